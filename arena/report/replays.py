"""This module packs games for the browser's viewer, which knows no rules and gets every drawing."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from arena.coach.decisions import MISTAKE, chances, decisions, goal_of
from arena.games import BoardStep
from arena.games.interface import AIMS
from arena.games.replay import with_state_before
from arena.report.boards import board_of, for_browser
from arena.store.games import StoredGame
from arena.text import printable

MOST_FRAMES = 1500
"""At most this many frames of one game are drawn at a time."""


def script_json(data: object) -> str:
    """Return JSON that cannot end the script element that holds it."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


class Swing(NamedTuple):
    """A Swing is the best chance that any of a game's losers had, with its seat and step."""

    chance: float
    seat: int
    step: int


def swing(
    stored: StoredGame, by_step: Iterable[Sequence[float] | None], first: int = 0
) -> Swing | None:
    losers = [seat for seat, place in enumerate(stored.ranks) if place > 1]
    estimated = ((step, by_seat) for step, by_seat in enumerate(by_step, first) if by_seat)
    swings = (Swing(by_seat[seat], seat, step) for step, by_seat in estimated for seat in losers)
    return None if stored.record.faults else max(swings, default=None)


def _steps(stored: StoredGame) -> Iterator[list[Any]]:
    """Yield the game's start and each of its steps, for the browser."""
    board, state = board_of(stored.game), stored.start()
    yield for_browser(BoardStep(None, True, board.position(state, None)))
    for number, (before, step) in enumerate(with_state_before(state, stored.steps(state))):
        shown = board.step(before, step, state, None)
        yield for_browser(shown, shown.seat is not None and stored.by_stand_in(shown.seat, number))


class Replays:
    """Replays holds games for the viewer."""

    def __init__(self) -> None:
        self.games: dict[str, dict[str, Any]] = {}
        self.swings: dict[str, Swing | None] = {}
        self.size = self.frames = 0
        """`size` counts the bytes of JSON so far, and `frames` the frames of all games."""

    def add(self, stored: StoredGame, around: int | None = None, most: int = MOST_FRAMES) -> None:
        """Add a game. If it has more than `most` frames, keep only that many.

        They are centred on the step `around`, or else on the first fault, or else begin at the
        start.
        """
        faults, last = stored.record.faults, sum(1 for _ in stored.steps(stored.start()))
        centre = around if around is not None else faults[0].step if faults else 0
        first = max(0, min(centre - most // 2, last + 1 - most))
        steps = range(first, min(first + most, last + 1))
        end_of_own_play = min(steps.stop, faults[0].step + 1) if faults else steps.stop
        by_step = list(chances(stored, range(first, max(first, end_of_own_play))))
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
            "game": stored.game.name,
            "rules": stored.tournament.rules,
            "frames": list(islice(_steps(stored), first, steps.stop)),
            "aim": AIMS[goal_of(stored)],
            "chances": [seats and [round(1000 * chance) for chance in seats] for seats in by_step],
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
        return {"games": list(self.games.values())}
