"""A run's entrants: knowing them again, and the names that they have been given."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from arena.store.records import Entrant

_MARKS = ("id", "person", "canvas", "program", "place", "submission", "fingerprint")
"""The surest first."""


def pair_up(now: Sequence[Entrant], then: Sequence[Entrant]) -> dict[int, int]:
    """For those who are in both lists, their earlier number by their present one.

    A mark pairs two only if nobody else who is still unpaired has it.
    """
    pairs: dict[int, int] = {}
    for mark in _MARKS:
        taken = set(pairs.values())
        new = _by_mark({at: one for at, one in enumerate(now) if at not in pairs}, mark)
        old = _by_mark({at: one for at, one in enumerate(then) if at not in taken}, mark)
        for value in new.keys() & old.keys():
            users = {now[new[value]].marks.get("canvas"), then[old[value]].marks.get("canvas")}
            if mark == "id" or len(users - {None}) < 2:
                pairs[new[value]] = old[value]
    return pairs


def _by_mark(entrants: Mapping[int, Entrant], mark: str) -> dict[str, int]:
    marked = {at: one.marks[mark] for at, one in entrants.items() if mark in one.marks}
    counts = Counter(marked.values())
    return {value: at for at, value in marked.items() if counts[value] == 1}


class Register:
    """Starts from the run's `known` entrants. Each keeps their number."""

    def __init__(self, known: Sequence[Entrant]) -> None:
        self.entrants = [replace(one, on_roster=False, late=False) for one in known]
        self._present: set[int] = set()
        self._holders: dict[tuple[str, str], int] = {}
        for number, entrant in enumerate(known):
            for game, names in entrant.names.items():
                self._holders |= {(game, name): number for name in names.values()}
            self._holders |= dict.fromkeys(entrant.seed_names.items(), number)

    def admit(self, applicants: Sequence[Entrant]) -> list[int]:
        """Their numbers."""
        absent = [number for number in range(len(self.entrants)) if number not in self._present]
        pairs = pair_up(applicants, [self.entrants[number] for number in absent])
        numbers = []
        for at, applicant in enumerate(applicants):
            if at in pairs:
                number = absent[pairs[at]]
                known = self.entrants[number]
                self.entrants[number] = replace(
                    applicant,
                    alias=applicant.alias if applicant.on_roster else known.alias,
                    marks=known.marks | applicant.marks,
                    names=known.names,
                    seed_names=known.seed_names,
                )
            else:
                number = len(self.entrants)
                self.entrants.append(applicant)
            numbers.append(number)
        self._present.update(numbers)
        return numbers

    def holder(self, game: str, name: str) -> int | None:
        return self._holders.get((game, name))

    def give(self, number: int, game: str, own_name: str, name: str) -> None:
        entrant = self.entrants[number]
        names = entrant.names | {game: entrant.names.get(game, {}) | {own_name: name}}
        self.entrants[number] = replace(entrant, names=names)
        self._holders[game, name] = number

    def fix_seed_name(self, number: int, game: str, name: str) -> None:
        entrant = self.entrants[number]
        self.entrants[number] = replace(entrant, seed_names=entrant.seed_names | {game: name})
        self._holders[game, name] = number
