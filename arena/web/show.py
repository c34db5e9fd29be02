"""This is the page that presents a finished contest."""

import sys

from arena.report.live import RunSnapshot
from arena.report.replays import Replays
from arena.report.show import Show
from arena.web.site import Site


def show_page(site: Site, run: RunSnapshot, reached: str = "", is_rehearsal: bool = False) -> str:
    """Return a run's show, as a page of this site. At its end, it posts to the path `reached`."""

    def prepare() -> tuple[Show, Replays]:
        show, replays = Show(run.summary), Replays()
        for _, game in show.games:
            replays.add(game, around=sys.maxsize, analysed=False)
        return show, replays

    show, replays = run.kept("show", prepare)
    values = {"show": show, "replays": replays, "reached": reached, "is_rehearsal": is_rehearsal}
    return site.render("show_page.html", **values)
