"""The games that are wanted and not yet given out, by table."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Sequence

from arena.execution.batch import Slot, Table


class TableGames:
    """TableGames has a table's games in a line for each rotation, so a line has no deal twice."""

    __slots__ = ("lines", "table")

    def __init__(self, table: Table) -> None:
        self.table = table
        self.lines: dict[int, list[Sequence[int]]] = {}
        """Each line is a list of parts, with the earliest part last."""

    def add(self, numbers: Collection[int], first: bool) -> None:
        players = len(self.table.bots)
        for rotation in range(players):
            if isinstance(numbers, range):
                part: Sequence[int] = numbers[(rotation - numbers.start) % players :: players]
            else:
                part = sorted(number for number in numbers if number % players == rotation)
            if part:
                line = self.lines.setdefault(rotation, [])
                line.insert(len(line) if first else 0, part)

    def _earliest(self) -> int:
        return min(self.lines, key=lambda rotation: self.lines[rotation][-1][0])

    def in_next_line(self) -> int:
        return len(self.lines[self._earliest()][-1])

    def take(self, most: int) -> list[Slot]:
        """Take at most so many games from the line that is furthest behind."""
        rotation = self._earliest()
        line, numbers = self.lines[rotation], list[int]()
        while line and len(numbers) < most:
            part, wanted = line.pop(), most - len(numbers)
            numbers += part[:wanted]
            if part[wanted:]:
                line.append(part[wanted:])
        if not line:
            del self.lines[rotation]
        return [Slot(self.table, number) for number in numbers]


def circle(tables: Iterable[TableGames], size: int, loaded: Collection[int]) -> set[int]:
    """Return at most `size` bots who fill many of these tables, the earliest included.

    Each next bot is the one that completes most tables. That counts double if it is `loaded`.
    """
    seats = [games.table.bots for games in tables]
    tables_of: defaultdict[int, list[int]] = defaultdict(list)
    for at, bots in enumerate(seats):
        for bot in bots:
            tables_of[bot].append(at)
    if len(tables_of) <= size:
        return set(tables_of)
    chosen: set[int] = set()
    lacking = list(map(len, seats))
    # A table counts ten times as much for each bot less that it lacks.
    promise: Counter[int] = Counter()
    first_bots = deque(seats[0])
    while len(chosen) < size and (first_bots or promise):
        if first_bots:
            bot = first_bots.popleft()
        else:
            bot = max(promise, key=lambda bot: promise[bot] * (2 if bot in loaded else 1))
        chosen.add(bot)
        promise.pop(bot, None)
        for at in tables_of[bot]:
            lacking[at] -= 1
            for other in seats[at]:
                if other not in chosen:
                    promise[other] += 10 ** (len(seats[at]) - lacking[at])
    return chosen
