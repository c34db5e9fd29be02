"""This module decides who the roster's entrants are, and which work counts for each of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from arena.entries.download_mark import download_mark
from arena.entries.entrant_names import EntrantNames
from arena.entries.found import FoundBot, Work
from arena.entries.identity import team_key
from arena.entries.matching import Matcher, Owner
from arena.entries.overrides import HOW_TO_SETTLE, Ruling, config_line, rulings_by_entrant
from arena.entries.teams import contradicts_roster, lineups_of, teams_on
from arena.store.people import Person
from arena.store.records import Entrant
from arena.submissions.sources import Source
from arena.text import shorten


class Circumstances(NamedTuple):
    """Circumstances are what a config and its run add to the roster and the works."""

    rulings: Sequence[Ruling] = ()
    references: Mapping[int, str] = {}
    """This has what an override must say to name a work, by the work's index."""
    is_ladder: bool = False


@dataclass
class Share:
    """A Share is an entrant on the roster, with their work. Works are given by their indices."""

    entrant: Entrant
    handed_in: list[int] = field(default_factory=list)
    """These works came from the entrant's people, whether or not they count."""
    counting: dict[int, Work] = field(default_factory=dict)


def _any_late(answers: Iterable[bool | None]) -> bool | None:
    return max((answer for answer in answers if answer is not None), default=None)


def _content(work: Work) -> object:
    """Return a value that is equal for the same files, however they were named or packed."""
    version = work[0].version
    return (*sorted(file.digest for file in version.files if file.digest),) if version else id(work)


class Allotment:
    """An Allotment has a share for each entrant on the roster, and notes for the organiser."""

    def __init__(
        self,
        works: Sequence[Work],
        roster: Sequence[Person],
        past: Sequence[Entrant],
        circumstances: Circumstances,
    ) -> None:
        self._works, self._roster, self._circumstances = works, roster, circumstances
        self._owners = self._match(past)
        together = ((owner.people, owner.team) for owner in self._owners.values())
        lineups = lineups_of(roster, together)
        self.shares = [Share(lineup.entrant) for lineup in lineups]
        self.warnings: list[str] = []
        self.unclaimed: dict[int, str] = {}
        """This has a note on each work that is nobody's, by its index."""
        entrants, rulings = [share.entrant for share in self.shares], circumstances.rulings
        ruled = rulings_by_entrant(rulings, entrants, self._names) if rulings else {}
        self._hand_out({at: n for n, lineup in enumerate(lineups) for at in lineup.places}, ruled)
        for number, share in enumerate(self.shares):
            self._settle(number, share, ruled.get(number))

    @cached_property
    def _names(self) -> EntrantNames:
        return EntrantNames([share.entrant for share in self.shares])

    def _people(self, places: Iterable[int]) -> str:
        return shorten(" and ".join(self._roster[at].name for at in sorted(places)), 300)

    def _reference(self, at: int) -> str:
        return self._circumstances.references.get(at) or self._works[at][0].source.name

    def _match(self, past: Sequence[Entrant]) -> dict[int, Owner]:
        handed_in = {
            at: work[0].submission
            for at, work in enumerate(self._works)
            if self._roster and work and work[0].submission and not work[0].is_config_command
        }
        matcher, owners = Matcher(self._roster, handed_in.values(), past), {}
        teams = teams_on(self._roster)
        for at, submission in handed_in.items():
            version = self._works[at][0].version
            owner = matcher.owner_of(submission, version.fingerprint if version else "")
            if not submission.owner and submission.sender is None:
                owner = self._with_team(at, owner, teams.get(team_key(submission.name)))
            if contradicts_roster(self._roster, owner.people, self._circumstances.is_ladder):
                note = (
                    f"{self._reference(at)} was handed in by {self._people(owner.people)}, who are "
                    "not one team on the roster. Until the roster's teams agree with it, it plays "
                    "as its own entrant, and gets no grade."
                )
                owner = Owner(frozenset(), note, "")
            owners[at] = owner
        return owners

    def _with_team(self, at: int, owner: Owner, team: frozenset[int] | None) -> Owner:
        """Return the owner of a work, given the team after which it is named, if there is one."""
        if team is None:
            return owner
        if owner.people <= team:
            return Owner(team, "", "")
        note = (
            f"{self._reference(at)} is ambiguous: it could be by {self._people(owner.people)}, or "
            "by the team of that name. It plays as its own entrant, and gets no grade."
        )
        return Owner(frozenset(), note, "")

    def _hand_out(self, number_of: Mapping[int, int], ruled: Mapping[int, Ruling]) -> None:
        """Give each work to its authors' share, unless an override gives it to others."""
        given = {ruling.work for ruling in ruled.values()}
        for at, owner in self._owners.items():
            if not owner.people:
                if at not in given:
                    line = config_line("ID", self._reference(at))
                    self.unclaimed[at] = (
                        f"{owner.note} To give it to its author, fill in their id or name and "
                        f"put this line {HOW_TO_SETTLE} {line}"
                    )
                    self.warnings.append(self.unclaimed[at])
                continue
            number = number_of[min(owner.people)]
            share, ruling = self.shares[number], ruled.get(number)
            if at not in given or (ruling and ruling.work is not None):
                share.handed_in.append(at)
                self.warnings += filter(None, [owner.note])
            else:
                self._note(
                    share,
                    f"{self._reference(at)} does not count for {share.entrant.name}, since an "
                    "override gives it to somebody else. To count it for both, put this line "
                    f"{HOW_TO_SETTLE} {self._line(number, at)}",
                )

    def _line(self, number: int, at: int) -> str:
        return config_line(self._names.key_for(number), self._reference(at))

    def _note(self, share: Share, note: str) -> None:
        self.warnings += note.splitlines()
        share.entrant = replace(share.entrant, note=f"{share.entrant.note}\n{note}".strip())

    def _is_late(self, at: int, people: Iterable[Person]) -> bool | None:
        submission = self._works[at][0].submission
        by_name = submission.owner.late if submission and submission.owner else None
        return _any_late([by_name, *(person.late for person in people)])

    def _was_sent_late(self, at: int) -> bool | None:
        return self._is_late(at, (self._roster[place] for place in self._owners[at].people))

    def _settle(self, number: int, share: Share, ruling: Ruling | None) -> None:
        """Choose the work that counts for an entrant, and find out whether it was late."""
        people = share.entrant.members
        if ruling and ruling.work is not None:
            at = ruling.work
            share.counting = {at: self._works[at]}
            share.entrant = replace(share.entrant, is_overridden=True)
            # The roster tells only when the work in the course system's download came.
            submission = self._works[at][0].submission
            is_known = at in share.handed_in or (submission and submission.owner)
            late = self._is_late(at, people if is_known else ())
        else:
            copies = self._distinct(share)
            share.counting = {same[0]: self._works[same[0]] for same in copies}
            self._fail_if_disputed(number, share, copies)
            # Work is on time if any copy of it was.
            lates = [
                min(map(self._was_sent_late, same), key=(False, None, True).index)
                for same in copies
            ]
            late = _any_late(lates or (person.late for person in people))
        if ruling and ruling.late is not None:
            late = ruling.late
        sent = (self._works[at][0].submission for at in share.handed_in)
        marks = share.entrant.marks | download_mark(one.owner for one in sent if one)
        share.entrant = replace(share.entrant, late=late, marks=marks)

    def _distinct(self, share: Share) -> list[list[int]]:
        """Return the entrant's works, with a team's copies of the same files in one list.

        A member who hands in no bot, such as only a report, does not compete with the others.
        """
        if len(share.entrant.members) == 1:
            return [[at] for at in share.handed_in]
        with_bot = [at for at in share.handed_in if not self._works[at][0].holds_no_bot]
        by_content: dict[object, list[int]] = {}
        for at in with_bot or share.handed_in[:1]:
            work = self._works[at]
            by_content.setdefault(at if work[0].is_uploaded else _content(work), []).append(at)
        return list(by_content.values())

    def _fail_if_disputed(self, number: int, share: Share, copies: list[list[int]]) -> None:
        """Put a failure in the place of a team's different works for one game."""
        if len(share.entrant.members) == 1:
            return
        games = {
            same[0]: {bot.game for bot in self._works[same[0]]}
            for same in copies
            if not self._works[same[0]][0].is_uploaded
        }
        disputed = {
            at
            for first, second in combinations(games, 2)
            if games[first] & games[second] or "" in games[first] | games[second]
            for at in (first, second)
        }
        if not disputed:
            return
        authors = {
            same[0]: self._people({place for at in same for place in self._owners[at].people})
            for same in copies
            if same[0] in disputed
        }
        name = share.entrant.name
        listed = "; ".join(f"{who}: {self._reference(at)}" for at, who in authors.items())
        cause = f"The members of {name} handed in different work, so none of it plays ({listed})."
        lines = "".join(f"\n  {self._line(number, at)}" for at in authors)
        self._note(share, f"{cause} To choose, put one of these lines {HOW_TO_SETTLE}{lines}")
        failed = set().union(*(games[at] for at in disputed))
        share.counting = {at: work for at, work in share.counting.items() if at not in disputed}
        share.counting[min(disputed)] = [
            FoundBot(name, game, Source("python", name, None)).failing(cause)
            for game in sorted(failed - {""}) or [""]
        ]
