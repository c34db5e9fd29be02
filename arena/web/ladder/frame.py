"""This module works out what a ladder adds to every page: its news, its final and the reader."""

from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Literal

import flask

from arena.ladder.deadlines import has_passed
from arena.ladder.overview import news_of
from arena.ladder.state import LadderState
from arena.ladder.uploaded import entrant_numbers
from arena.report import podium
from arena.store.uploads import Member
from arena.web.ladder.final import FinalPages
from arena.web.ladder.visits import Visits
from arena.web.site import Site


def _entrants_of(member: Member | None, site: Site, state: LadderState) -> list[int]:
    """Return the numbers that a member has in a site's run, with those of their earlier names."""
    if member is None:
        return []
    snapshot, members = site.live.snapshot, state.members
    find = partial(
        entrant_numbers, members.by_number.values(), snapshot.summary.tallies.run.run.entrants
    )
    numbers = snapshot.kept(("entrant numbers", members.changes), find)
    owners = [member, *members.formerly(member)]
    return [numbers[owner.number] for owner in owners if owner.number in numbers]


class FinalStatus:
    """A FinalStatus tells how one final stands. It has a `site` once it has begun."""

    def __init__(
        self, state: LadderState, site: Site | None, reader: Member | None, is_kept_back: bool
    ) -> None:
        self._state, self._site, self._reader = state, site, reader
        self.is_kept_back = is_kept_back
        self.home = site.links.home if site and not is_kept_back else None
        self._snapshot = site.live.snapshot if site else None
        self.summary = self._snapshot.summary if self._snapshot else None

    @property
    def stage(self) -> Literal["waiting", "playing", "stuck", "finished"]:
        if self.summary and self.summary.is_finished:
            return "finished"
        if "final" in self._state.troubles:
            return "stuck"
        return "playing" if self.summary else "waiting"

    @property
    def has_results(self) -> bool:
        """This says whether everybody may see who has won."""
        return self.stage == "finished" and not self.is_kept_back

    @property
    def games_left(self) -> int:
        return sum(section.games_left for section in self.summary.sections) if self.summary else 0

    @property
    def podiums(self) -> list[podium.Podium]:
        assert self._snapshot
        return self._snapshot.kept("podiums", partial(podium.podiums, self._snapshot.summary))

    @cached_property
    def readers_entrants(self) -> list[int]:
        return _entrants_of(self._reader, self._site, self._state) if self._site else []


class Frame:
    """A Frame serves one request to `site`, which is the ladder's own or that of a final."""

    def __init__(
        self, state: LadderState, ladder: Site, finals: FinalPages, visits: Visits, site: Site
    ) -> None:
        self._state, self._ladder, self._finals, self._site = state, ladder, finals, site
        self.links, self.reader = ladder.links, visits.reader()
        """These links lead to the ladder's own pages, even from those of a final."""
        visit = flask.g.get("visit")
        self.is_signed_in = self.reader is not None and not (visit and visit.by_organiser)
        self.is_own_page = self.is_signed_in and visit is not None
        self.has_signed_out = self.reader is None and "signed-out" in flask.request.args
        self.is_final_site = site is not ladder
        self.is_practice = state.is_final and not self.is_final_site
        self.deadline = state.deadlines.of(self.reader)
        self.is_extended = self.deadline != state.deadlines.general
        self.is_past_deadline = has_passed(self.deadline)
        self.now = datetime.now(UTC)

    @cached_property
    def final(self) -> FinalStatus | None:
        """This is the final that the page belongs to, or else the latest one."""
        if not self._state.is_final:
            return None
        site = self._site if self.is_final_site else self._finals.site(self._state.final)
        is_kept_back = not self.is_final_site and self._state.keeps_back(self._state.final)
        return FinalStatus(self._state, site, self.reader, is_kept_back)

    @property
    def latest_final_home(self) -> str | None:
        latest = self._finals.site(self._state.final)
        return (
            latest.links.home if latest and not self._state.keeps_back(self._state.final) else None
        )

    @property
    def news(self) -> str:
        return news_of(self._state, self._ladder.live.snapshot.summary)

    @property
    def readers_bots(self) -> list[str]:
        """These are the keys of the reader's bots on this site, whose rows the page marks."""
        entrants = _entrants_of(self.reader, self._site, self._state)
        bots = self._site.live.snapshot.summary.bots.items() if entrants else ()
        return [key for key, (_, bot) in bots if bot.entry.entrant in entrants]

    @property
    def draft_key(self) -> str:
        """The browser keeps drafts under this name, which tells nothing about the link."""
        assert self.reader
        writer = "own" if self.is_signed_in else "organiser"
        return f"arena-draft-{self._state.unique_name[:12]}-{self.reader.number}-{writer}"
