"""This module lays out a knockout's bracket for the pages, whole or as far as it has been told."""

from collections.abc import Container
from typing import NamedTuple

from arena.report.summary import ListedBot, Section
from arena.standings.lines import BracketMatch
from arena.tournament.bracket import count_rounds, round_name

Slot = tuple[int, int]
"""A Slot is the number of a round and that of a match in it. Both are counted from 0."""
MOST_ROUNDS = 7
"""A page draws at most this many of the last rounds."""


class Side(NamedTuple):
    bot: ListedBot | None
    """This is None while it is not known who takes this side."""
    score: str = ""
    is_through: bool | None = None


class Box(NamedTuple):
    """A Box is a match as it is drawn. A bye has one side."""

    slot: Slot
    sides: list[Side]

    def who(self, is_through: bool) -> ListedBot | None:
        return next((side.bot for side in self.sides if side.is_through is is_through), None)


class Column(NamedTuple):
    title: str
    boxes: list[Box]


class Bracket:
    """A Bracket has the results of the matches in `told`, or of all. Byes are always told."""

    def __init__(self, section: Section, told: Container[Slot] | None = None) -> None:
        self._section, self._told, self._rounds = section, told, section.table.bracket or []
        seeds = sum(bool(bot.line.seed) for bot in section.bots)
        self.columns: list[Column] = []
        self.for_third: Box | None = None
        if not self._rounds:
            return
        pairs: list[list[ListedBot | None]]
        pairs = [[section.named[name] for name in match.bots] for match in self._rounds[0]]
        for number in range(count_rounds(seeds)):
            boxes = [self._box((number, at), bots) for at, bots in enumerate(pairs)]
            self.columns.append(Column(round_name(number, seeds), boxes))
            pairs = [[a.who(True), b.who(True)] for a, b in zip(boxes[::2], boxes[1::2])]
        knockout = section.stored.tournament.knockout
        if knockout and knockout.third_place and seeds >= 4:
            losers = [box.who(False) for box in self.columns[-2].boxes]
            self.for_third = self._box((len(self.columns) - 1, 1), losers)
        del self.columns[:-MOST_ROUNDS]

    def _match(self, slot: Slot) -> BracketMatch | None:
        number, at = slot
        matches = self._rounds[number] if number < len(self._rounds) else []
        match = matches[at] if at < len(matches) else None
        is_told = self._told is None or slot in self._told or (match and len(match.bots) == 1)
        return match if is_told else None

    def _box(self, slot: Slot, bots: list[ListedBot | None]) -> Box:
        match = self._match(slot)
        if match is None:
            return Box(slot, list(map(Side, bots)))
        sides = [
            Side(
                self._section.named[name],
                match.score_of(at),
                name == match.through if match.through else None,
            )
            for at, name in enumerate(match.bots)
        ]
        return Box(slot, sides)

    def last_rounds(self) -> "Bracket":
        """Keep only what a projector has room for. Return self."""
        return self.around(self.columns[-1].boxes[0].slot) if self.columns else self

    def around(self, slot: Slot, rounds: int = 4) -> "Bracket":
        """Keep only so many rounds, and the part of them that has this match. Return self."""
        numbers = [column.boxes[0].slot[0] for column in self.columns]
        first = max(0, min(slot[0] - numbers[0], len(numbers) - rounds))
        columns = self.columns[first : first + rounds]
        last = columns[-1].boxes[0].slot[0]
        root = min(slot[1] >> (last - slot[0]), len(columns[-1].boxes) - 1)
        self.columns = [
            Column(title, [box for box in boxes if box.slot[1] >> (last - box.slot[0]) == root])
            for title, boxes in columns
        ]
        self.for_third = self.for_third if last == numbers[-1] else None
        return self
