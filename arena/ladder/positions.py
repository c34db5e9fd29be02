"""This module numbers a ladder's tables so that a newcomer changes no other table's position."""

from bisect import bisect
from collections.abc import Mapping, Sequence

from arena.tournament.sampling import Members
from arena.tournament.schedule import Schedule

_BITS = 62
"""A position has to fit into one of SQLite's integers."""


def _between(names: Sequence[str], earlier: Mapping[str, int], end: int) -> dict[str, int] | None:
    """Return growing digits below `end` for sorted names, or None if `earlier` leaves no room."""
    digits = {name: earlier[name] for name in names if name in earlier}
    known, bounds = list(digits), [-1, *digits.values(), end]
    gaps: dict[int, list[str]] = {}
    for name in names:
        if name not in earlier:
            gaps.setdefault(bisect(known, name), []).append(name)
    for gap, new in gaps.items():
        step = (bounds[gap + 1] - bounds[gap]) // (len(new) + 1)
        if not step:
            return None
        digits |= {name: bounds[gap] + step * at for at, name in enumerate(new, 1)}
    return digits


class Positions:
    """Positions give each table a number that grows in the order of the schedule.

    The number has a large digit for each bot. The bots' digits follow the order of their sorted
    seed `names`, and leave gaps for newcomers. A sample has no such order, so its tables are
    simply counted.
    """

    def __init__(
        self, schedule: Schedule, names: Sequence[str], players: int, earlier: "Positions | None"
    ) -> None:
        self._names, self._runners = names, schedule.runners
        self._gauntlet = {names[bot] for bot in schedule.runners}
        self._base = 1 << (_BITS - players.bit_length()) // players
        self._digits: dict[str, int] = {}
        if earlier and earlier._digits and earlier._gauntlet == self._gauntlet:
            self._digits = _between(names, earlier._digits, self._base) or {}
        self.are_kept = bool(self._digits) and not schedule.is_sample
        """This says whether the tables that the earlier plan had too have the same positions."""
        if not self.are_kept:
            self._digits = {} if schedule.is_sample else _between(names, {}, self._base) or {}
        self._counted = {} if self._digits else {table: at for at, table in enumerate(schedule)}

    def of(self, table: Members) -> int:
        if not self._digits:
            return self._counted[table]
        runners = [bot for bot in table if bot in self._runners]
        position = len(runners)
        for bot in runners + [bot for bot in table if bot not in self._runners]:
            position = position * self._base + self._digits[self._names[bot]]
        return position
