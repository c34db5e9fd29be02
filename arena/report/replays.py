"""Games as the viewer takes them. It is given every drawing, and knows no rules."""

import json
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from arena.coach.decisions import MISTAKE, chances, decisions, goal_of
from arena.games import Row, Scene
from arena.games.interface import AIMS
from arena.report import frames
from arena.store.games import StoredGame
from arena.text import printable

MOST_FRAMES = 1500
"""That are drawn of one game at a time."""
ENDS_TURN, BY_STAND_IN = 1, 2


def script_json(data: object) -> str:
    """JSON that cannot end the script element it stands in."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


class Swing(NamedTuple):
    """The best chance that any of a game's losers had."""

    chance: float
    seat: int
    step: int


def swing(
    stored: StoredGame, by_step: Iterable[Sequence[float] | None], first: int = 0
) -> Swing | None:
    losers = [seat for seat, place in enumerate(stored.ranks) if place > 1]
    known = ((step, own) for step, own in enumerate(by_step, first) if own)
    found = (Swing(own[seat], seat, step) for step, own in known for seat in losers)
    return None if stored.record.faults else max(found, default=None)


class Reel:
    """Words, pieces and rows are listed once for all its games, which refer to them by number."""

    def __init__(self) -> None:
        self._parts: list[object] = []
        self._numbers: dict[Hashable, int] = {}
        self.games: dict[str, dict[str, Any]] = {}
        self.swings: dict[str, Swing | None] = {}
        self.size = self.frames = 0
        """In bytes, and in all."""

    def _part(self, part: Hashable) -> int:
        if part not in self._numbers:
            self._numbers[part] = len(self._parts)
            self._parts.append(part)
            self.size += len(script_json(part)) + 1
        return self._numbers[part]

    def _row(self, row: Row, marked: tuple[int, ...]) -> int:
        key = row, marked
        if key not in self._numbers:
            pieces = tuple(self._part((*own, at in marked)) for at, own in enumerate(row.pieces))
            self._numbers[key] = self._part((row.label, row.seat, pieces))
        return self._numbers[key]

    def frame(self, seat: int | None, caption: str, scene: Scene, by_stand_in: bool) -> list[Any]:
        """The seat, the caption, the event, flags, and the rows."""
        rows = [
            self._row(row, tuple(piece for own, piece in scene.marked if own == at))
            for at, row in enumerate(scene.rows)
        ]
        flags = ENDS_TURN * scene.ends_turn + BY_STAND_IN * by_stand_in
        return [seat, self._part(printable(caption)), self._part(scene.event), flags, rows]

    def add(self, stored: StoredGame, around: int | None = None, most: int = MOST_FRAMES) -> None:
        """A longer game than `most` frames is cut: `around` a step, or else its first fault."""
        faults, last = stored.record.faults, sum(1 for _ in stored.steps(stored.start()))
        centre = around if around is not None else faults[0].step if faults else 0
        first = max(0, min(centre - most // 2, last + 1 - most))
        steps = range(first, min(first + most, last + 1))
        sound = range(
            first, max(first, min(steps.stop, faults[0].step + 1 if faults else last + 1))
        )
        by_step = list(chances(stored, sound))
        game = {
            "id": stored.permanent_id,
            "plain": stored.id,
            "tournament": printable(stored.tournament.name),
            "players": list(map(printable, stored.players)),
            "ranks": list(stored.ranks),
            "scores": list(stored.scores),
            "faults": [(seat, step, printable(fault.message)) for seat, step, fault in faults],
            "steps": last,
            "first": first,
            "frames": [
                self.frame(own.seat, own.caption, own.scene(), own.by_stand_in)
                for own in islice(frames.frames(stored, first), len(steps))
            ],
            "aim": AIMS[goal_of(stored)],
            "chances": [own and [round(1000 * chance) for chance in own] for own in by_step],
            "mistakes": {
                step + 1: (
                    price.kind,
                    str(price.best),
                    round(price.chance, 1),
                    round(price.cost, 1),
                )
                for step, _, _, price in decisions(stored, None, steps[:-1])
                if price and price.cost >= MISTAKE
            },
        }
        self.games[stored.permanent_id] = game
        self.swings[stored.permanent_id] = swing(stored, by_step, first)
        self.size += len(script_json(game)) + 1
        self.frames += len(steps)

    def data(self) -> dict[str, Any]:
        return {"parts": self._parts, "games": list(self.games.values())}
