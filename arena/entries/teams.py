"""This module divides a roster into entrants: teams, and people who are in none."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.entries.identity import as_entrant, name_words, team_key
from arena.store.people import Person
from arena.store.records import Entrant
from arena.text import shorten

_NO_TEAM = re.compile(r"[-\u2013\u2014?]*|#?n/a|none|noteam")
"""An organiser may write one of these in place of an empty cell."""


class Lineup(NamedTuple):
    """A Lineup is an entrant, together with the places of its people on the roster."""

    places: tuple[int, ...]
    entrant: Entrant


def _team_of(person: Person) -> str:
    """Return the key of a person's team, which is empty if the roster gives them none."""
    key = team_key(person.team)
    return "" if _NO_TEAM.fullmatch(key) else key


def teams_on(roster: Sequence[Person]) -> dict[str, frozenset[int]]:
    """Return the places of each team that a roster names, by the team's key."""
    teams: dict[str, set[int]] = {}
    for at, person in enumerate(roster):
        if key := _team_of(person):
            teams.setdefault(key, set()).add(at)
    return {key: frozenset(places) for key, places in teams.items()}


def contradicts_roster(roster: Sequence[Person], together: Iterable[int], is_ladder: bool) -> bool:
    """Return whether the roster keeps apart some of these people, who handed in together.

    A ladder's links follow its roster, so there nothing else makes a team.
    """
    teams = [_team_of(roster[at]) for at in together]
    return len(set(teams)) > 1 or (is_ladder and len(teams) > 1 and not teams[0])


def _as_team(people: Sequence[Person], name: str) -> Entrant:
    """Return these people as a team. Its alias is made of theirs, as its name may tell on them."""
    people = sorted(people, key=lambda person: (name_words(person.name), person.id or ""))
    name = unicodedata.normalize("NFC", name)
    name = name or shorten(" & ".join(person.name for person in people), 200)
    alias = shorten(" & ".join(sorted({person.alias for person in people if person.alias})), 200)
    marks = as_entrant(people[0]).marks if len(people) == 1 else {"person": ""}
    return Entrant(name, None, alias or None, None, True, marks, members=(*people,), team=name)


def lineups_of(
    roster: Sequence[Person], handed_in: Iterable[tuple[frozenset[int], str]] = ()
) -> list[Lineup]:
    """Return a roster's entrants, in the order of their first people.

    `handed_in` has the places of people who handed in together, each with their group's name.
    """
    mates = {at: frozenset([at]) for at in range(len(roster))}
    mates |= {at: places for places in teams_on(roster).values() for at in places}
    names = {at: person.team for at, person in enumerate(roster) if _team_of(person)}
    for together, name in handed_in:
        joined = frozenset[int]().union(*(mates[at] for at in together))
        mates |= dict.fromkeys(joined, joined)
        names |= {at: name for at in together if name and at not in names}
    lineups, seen = [], set[int]()
    for first, person in enumerate(roster):
        if first not in seen:
            places = sorted(mates[first])
            seen.update(places)
            name = next((names[at] for at in places if at in names), "")
            is_team = name or len(places) > 1
            people = [roster[at] for at in places]
            entrant = _as_team(people, name) if is_team else as_entrant(person)
            lineups.append(Lineup((*places,), entrant))
    return lineups
