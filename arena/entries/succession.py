"""This module tells which earlier entrant each entrant continues, while teams change."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.entries.identity import as_entrant, pair_up, team_key, was_on_roster
from arena.store.people import Person
from arena.store.records import Entrant


class _Overlap(NamedTuple):
    """An _Overlap counts the people of an earlier team and a present entrant."""

    shared: int
    before: int
    staying: int
    """This many of the earlier team's people are still on the roster."""
    now: int
    has_same_name: bool

    @property
    def strength(self) -> int:
        """This is 0 unless the entrant continues the team, and is higher for a surer case."""
        if self.shared == self.before == self.now:
            return 3
        has_core = self.shared in (self.staying, self.now)
        has_majority = 2 * self.shared > max(self.staying, self.now)
        if self.has_same_name and (has_core or has_majority):
            return 2
        return int(self.shared == self.staying == self.now)


def _pair_people(now: Sequence[Person], then: Sequence[Person]) -> dict[int, int]:
    return pair_up(list(map(as_entrant, now)), list(map(as_entrant, then)))


def has_lost_people(now: Entrant, then: Entrant) -> bool:
    """Return whether somebody who was in a team is not in the entrant that continues it."""
    before = then.members
    return len(before) > 1 and len(_pair_people(now.members, before)) < len(before)


def _overlaps(now: Sequence[Entrant], teams: dict[int, Entrant]) -> dict[tuple[int, int], _Overlap]:
    """Return the overlaps, by the numbers of the present entrant and of the earlier team."""
    present = [(at, person) for at, entrant in enumerate(now) for person in entrant.members]
    earlier: dict[tuple[str, str | None], Person] = {}
    teams_of = defaultdict(list)
    for was, team in teams.items():
        for person in team.members:
            earlier[person.name, person.id] = person
            teams_of[person.name, person.id].append(was)
    keys = list(earlier)
    pairs = _pair_people([person for _, person in present], list(earlier.values()))
    links = [(present[new][0], was) for new, old in pairs.items() for was in teams_of[keys[old]]]
    staying = Counter(was for _, was in links)
    return {
        (at, was): _Overlap(
            shared,
            len(teams[was].members),
            staying[was],
            len(now[at].members),
            team_key(now[at].team) == team_key(teams[was].team),
        )
        for (at, was), shared in Counter(links).items()
    }


def _pair_teams(now: Sequence[Entrant], then: Sequence[Entrant]) -> dict[int, int]:
    """Return the earlier team that each entrant continues. The latest roster's teams go first."""
    options = []
    for on_roster in (True, False):
        teams = {at: was for at, was in enumerate(then) if was.team and was.on_roster == on_roster}
        for (at, was), overlap in _overlaps(now, teams).items() if teams else ():
            # A former team comes back only under its name, or with all of its people.
            if overlap.strength > (0 if on_roster else 1):
                options.append((overlap.strength, on_roster, overlap.shared, at, was))
    pairs: dict[int, int] = {}
    taken = set()
    for *_, at, was in sorted(options, reverse=True):
        if at not in pairs and was not in taken:
            pairs[at] = was
            taken.add(was)
    return pairs


def _singles(entrants: Sequence[Entrant], paired: set[int]) -> dict[int, Entrant]:
    """Return the unpaired entrants who are not several people. A team of one is its member."""
    return {
        at: replace(entrant, name=entrant.people[0].name, id=entrant.people[0].id)
        if entrant.team
        else entrant
        for at, entrant in enumerate(entrants)
        if at not in paired and len(entrant.members) <= 1
    }


def _pair_among(now: dict[int, Entrant], then: dict[int, Entrant]) -> dict[int, int]:
    new, old = list(now), list(then)
    pairs = pair_up(list(now.values()), list(then.values()))
    return {new[at]: old[was] for at, was in pairs.items()}


def predecessors(now: Sequence[Entrant], then: Sequence[Entrant]) -> dict[int, int]:
    """Return the earlier number of each entrant who continues one, by their present number.

    A team is known by its people. Its name only tells which part goes on when they change.
    """
    pairs = _pair_teams(now, then)
    pairs |= _pair_among(_singles(now, set(pairs)), _singles(then, set(pairs.values())))
    # A new team takes over the games that its work played while that was nobody's.
    taken = set(pairs.values())
    teams = {at: team for at, team in enumerate(now) if team.team and at not in pairs}
    unowned = {at: was for at, was in enumerate(then) if not (was_on_roster(was) or at in taken)}
    return pairs | _pair_among(teams, unowned)
