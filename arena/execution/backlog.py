"""This module holds, by table, the games that are wanted and have not been given out."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Sequence

from arena.execution.batch import Slot, Table


class TableGames:
    """TableGames holds one table's waiting games, in a queue for each rotation.

    The games of one queue all have different deals, so they may share a batch.
    """

    __slots__ = ("queues", "table")

    def __init__(self, table: Table) -> None:
        self.table = table
        self.queues: dict[int, list[Sequence[int]]] = {}
        """Each queue is a list of parts, the earliest last. A part is some game numbers."""

    def add(self, numbers: Collection[int], first: bool) -> None:
        """Queue these games, ahead of the others if they are to go `first`."""
        players = len(self.table.bots)
        for rotation in range(players):
            if isinstance(numbers, range):
                part: Sequence[int] = numbers[(rotation - numbers.start) % players :: players]
            else:
                part = sorted(number for number in numbers if number % players == rotation)
            if part:
                queue = self.queues.setdefault(rotation, [])
                queue.insert(len(queue) if first else 0, part)

    def count(self) -> int:
        return sum(len(part) for queue in self.queues.values() for part in queue)

    def _earliest(self) -> int:
        return min(self.queues, key=lambda rotation: self.queues[rotation][-1][0])

    def next_part_size(self) -> int:
        """Return the size of the part that `take` would begin with."""
        return len(self.queues[self._earliest()][-1])

    def take(self, most: int) -> list[Slot]:
        """Remove and return at most so many games from the queue that is furthest behind."""
        rotation = self._earliest()
        queue, numbers = self.queues[rotation], list[int]()
        while queue and len(numbers) < most:
            part, wanted = queue.pop(), most - len(numbers)
            numbers += part[:wanted]
            if part[wanted:]:
                queue.append(part[wanted:])
        if not queue:
            del self.queues[rotation]
        return [Slot(self.table, number) for number in numbers]


def choose_group(tables: Iterable[TableGames], size: int, loaded: Collection[int]) -> set[int]:
    """Return at most `size` bots that fill many of these tables, including the first table.

    Bots are added one by one, each time the one that comes closest to completing the most tables. A
    bot that is `loaded` already counts double.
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
    # A table adds to the gain of the bots it lacks, ten times as much for each bot that it has.
    gain: Counter[int] = Counter()
    first_bots = deque(seats[0])
    while len(chosen) < size and (first_bots or gain):
        if first_bots:
            bot = first_bots.popleft()
        else:
            bot = max(gain, key=lambda bot: gain[bot] * (2 if bot in loaded else 1))
        chosen.add(bot)
        gain.pop(bot, None)
        for at in tables_of[bot]:
            lacking[at] -= 1
            for other in seats[at]:
                if other not in chosen:
                    gain[other] += 10 ** (len(seats[at]) - lacking[at])
    return chosen
