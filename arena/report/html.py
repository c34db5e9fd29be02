"""RUN/report.html: all pages in one file that needs nothing else."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path

from arena.report import sample, selection
from arena.report.digest import Bot, Digest, Section
from arena.report.links import Links
from arena.report.pages import one_file, write_page
from arena.report.reel import Reel
from arena.report.selection import Shown
from arena.standings.tally import Tallies

PAGE_BYTES = 4_700_000
MOST_BOT_PAGES, MOST_ROWS, MOST_CAUSES = 400, 6000, 1000
"""In all. A row is a line of the standings, or one bot's results against another."""


def _by_interest(section: Section) -> Iterator[tuple[Section, Bot]]:
    """A leader and a bot in trouble, in turn."""
    troubled = [bot for bot in section.bots if bot.line.reason or bot.name in section.causes]
    for bot in filter(None, chain.from_iterable(zip_longest(section.bots, troubled))):
        yield section, bot


def _pages(digest: Digest) -> dict[str, Shown]:
    studies = {
        section: sample.study_all(section.stored) if section.can_replay else {}
        for section in digest.sections
    }
    pages: dict[str, Shown] = {}
    in_turn = chain.from_iterable(zip_longest(*map(_by_interest, digest.sections)))
    for section, bot in filter(None, in_turn):
        if bot.key not in pages and len(pages) < MOST_BOT_PAGES:
            study = studies[section].get(bot.name)
            pages[bot.key] = Shown(section, bot, list(section.highlights(bot)), study)
    return pages


def _results(digest: Digest, pages: dict[str, Shown], most: int) -> dict[str, object]:
    """By a bot's key: its name, and by opponent the percentage finished ahead and the games."""
    found: dict[str, object] = {}
    for key, (section, bot) in digest.bots.items():
        own = section.opponents(bot)[: max(most, len(section.heat))] if key in pages else ()
        found[key] = bot.name, {o.bot.key: (round(100 * o.share), o.games) for o in own}
    return found


def write_report(tallies: Tallies, with_seed: bool = False, private: bool = False) -> Path:
    digest = Digest(tallies, private)
    pages, rows, reel = _pages(digest), MOST_ROWS, Reel()

    def page(games: object) -> bytes:
        opponents = max(1, rows // max(1, len(pages)))
        return one_file(
            "report.html",
            digest=digest,
            seed=digest.run.seed if with_seed else None,
            links=Links(reel.games, pages),
            pages=pages.values(),
            most_lines=max(20, rows // 3 // len(digest.sections)),
            most_opponents=opponents,
            most_causes=max(1, MOST_CAUSES * rows // MOST_ROWS // max(1, len(troubled))),
            has_heat_maps=rows > MOST_ROWS // 8,
            results=_results(digest, pages, opponents),
            games=games,
            reel=reel,
        )

    troubled = [key for key, own in pages.items() if own.bot.name in own.section.causes]
    while (size := len(page([]))) > PAGE_BYTES * 0.55 and rows > 100:
        rows //= 2
        pages = dict(list(pages.items())[: max(40, len(pages) * 2 // 3)])
    # A game also takes a line in the list and some links, and the last one may go over.
    for share in (0.8, 0.6, 0.3, 0):
        reel = Reel()
        room = int((PAGE_BYTES - size) * share)
        if len(whole := page(selection.fill(reel, digest.sections, pages, room))) <= PAGE_BYTES:
            break
    path = digest.reader.folder / "report.html"
    write_page(path, whole, private=private or with_seed)
    return path
