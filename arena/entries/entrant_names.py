"""This module finds entrants by what an organiser may call them or their people."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from arena.entries.identity import id_key, name_key, team_key
from arena.store.records import Entrant


def names_of(entrant: Entrant) -> list[str]:
    """Return the ids, names, logins and aliases of an entrant and of its people."""
    names = [
        name
        for person in entrant.people
        for name in (person.id, person.name, *person.other_ids, person.email, person.alias)
    ]
    names += (person.id_number for person in entrant.people)
    return list(dict.fromkeys(filter(None, [*names, entrant.name, entrant.alias])))


def _spellings(name: str) -> Iterator[tuple[str, str]]:
    """Yield the keys of a name, from the exact one to the loosest."""
    yield "exact", name
    yield "folded", team_key(name)
    yield "loose", id_key(name) if name.isdecimal() else name_key(name) or name


class EntrantNames:
    """EntrantNames is an index of entrants by all of their names."""

    def __init__(self, entrants: Sequence[Entrant]) -> None:
        self._names = list(map(names_of, entrants))
        self._numbers: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for number, names in enumerate(self._names):
            for name in names:
                for spelling in _spellings(name):
                    self._numbers[spelling].add(number)

    @property
    def every(self) -> list[str]:
        return [name for names in self._names for name in names]

    def called(self, name: str) -> set[int]:
        """Return the numbers of the entrants whom this name fits best."""
        matches = (self._numbers.get(spelling) for spelling in _spellings(name.strip()))
        return set(next(filter(None, matches), ()))

    def key_for(self, number: int) -> str:
        """Return a name that fits this entrant alone, if it has one."""
        names = self._names[number]
        return next((name for name in names if self.called(name) == {number}), names[0])
