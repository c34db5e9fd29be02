"""The roll shows the organiser who needs their attention."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.errors import nearest
from arena.games.wording import game_title, listed
from arena.ladder.membership import keeps_link
from arena.ladder.overview import Overview
from arena.ladder.state import LadderState
from arena.report.summary import RunSummary
from arena.store.uploads import Upload
from arena.text import count

_MOST_NAMED = 60


class Group(NamedTuple):
    id: str
    title: str
    entrants: list[Overview]


class Departure(NamedTuple):
    """A Departure is somebody who has left the roster, and those who could get their uploads."""

    overview: Overview
    likely_heir: Overview | None
    heirs: list[Overview]

    def question(self, heir: Overview) -> str:
        name, uploads = heir.listing.name, count(len(self.overview.sent), "upload")
        link = f" The old link then opens the page of {name} too."
        return (
            f"Give the {uploads} of {self.overview.listing.name} to {name}? The work then plays "
            f"and is graded under that name.{link * keeps_link(self.overview.member, heir.member)} "
            "This cannot be undone."
        )


def _names(entrants: Sequence[Overview]) -> str:
    names = [entrant.listing.name for entrant in entrants]
    more = [f"{len(names) - _MOST_NAMED} more"] if len(names) > _MOST_NAMED else []
    return listed(names[:_MOST_NAMED] + more)


class Roll:
    def __init__(self, state: LadderState, private: RunSummary) -> None:
        sent: dict[int, list[Upload]] = {}
        for upload in state.uploads.every():
            sent.setdefault(upload.member, []).append(upload)
        self._games = list(dict.fromkeys(one.game for one in private.run.tournaments))
        self.entrants = [
            Overview(private, state.uploads, member, sent.get(member.number, []))
            for member in state.members.present
        ]
        self._departed = [
            Overview(private, state.uploads, member, sent[member.number])
            for member in state.members.by_number.values()
            if member.place is None and member.number in sent
        ]

    @property
    def has_work(self) -> bool:
        return any(entrant.sent or entrant.bots for entrant in self.entrants)

    def groups(self) -> list[Group]:
        """Return the entrants in groups, beginning with those who need help most."""
        with_bot = [one for one in self.entrants if one.games]
        sound = [one for one in with_bot if not one.has_failed_last]
        return [
            Group("no-bot", "No bot", [one for one in self.entrants if not one.games]),
            Group(
                "failed",
                "Last upload failed, an earlier one plays",
                [one for one in with_bot if one.has_failed_last],
            ),
            Group("faults", "Playing, with faults", [one for one in sound if one.has_faults]),
            Group("playing", "Playing", [one for one in sound if not one.has_faults]),
        ]

    def departures(self) -> list[Departure]:
        heirs = [one for one in self.entrants if not one.sent]
        named = {one.listing.name: one for one in heirs}
        return [
            Departure(one, named.get(nearest(one.listing.name, named) or ""), heirs)
            for one in self._departed
        ]

    def who_is_missing(self) -> str:
        """Return the sentences that name those who would not be in a final that began now."""
        sentences = []
        for game in self._games:
            if lacking := [one for one in self.entrants if game not in one.games]:
                which = f" for {game_title(game)}" if len(self._games) > 1 else ""
                verb = "has" if len(lacking) == 1 else "have"
                sentences.append(f"{_names(lacking)} {verb} no bot{which}.")
        if self._departed:
            sentences.append(f"The work of {_names(self._departed)} is not on the roster.")
        return " ".join(sentences) or "Every entrant has a bot."
