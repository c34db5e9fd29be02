"""This module turns games into JSON for the browser's viewer. `page/replay.js` describes it."""

import json
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from arena.coach.decisions import MISTAKE, Decision, assess, judge_of
from arena.games import CHANCE, OVER, BoardStep, Step
from arena.games.interface import AIMS, Goal
from arena.report.boards import board_of, for_browser
from arena.report.frames import percentages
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
    if stored.record.faults:
        return None
    losers = [seat for seat, place in enumerate(stored.ranks) if place > 1]
    estimated = ((step, by_seat) for step, by_seat in enumerate(by_step, first) if by_seat)
    swings = ((by_seat[seat], seat, step) for step, by_seat in estimated for seat in losers)
    biggest = max(swings, default=None)
    return Swing(*biggest) if biggest else None


def _first_step(stored: StoredGame, around: int | None, most: int) -> int:
    """Return the step at which the part of a game that is kept begins."""
    faults = stored.record.faults
    centre = around if around is not None else faults[0].step if faults else 0
    if centre <= most // 2:
        return 0
    last = sum(1 for _ in stored.steps(stored.start()))
    return max(0, min(centre - most // 2, last + 1 - most))


class _Replay:
    """A _Replay plays a game through once, and keeps the positions and frames of one part."""

    def __init__(self, stored: StoredGame, around: int | None, most: int) -> None:
        self.stored, self.first = stored, _first_step(stored, around, most)
        self._words = {"": 0}
        board, state = board_of(stored.game), stored.start()
        made, skipped = stored.steps(state), max(0, self.first - 1)
        deque(islice(made, skipped), maxlen=0)
        self.positions = [state.copy()]
        self.steps: list[Step] = []
        """Each step is the one that follows the position with the same index."""
        frames = (
            [] if self.first else [for_browser(BoardStep(None, True, board.position(state, None)))]
        )
        for number, step in enumerate(islice(made, most - len(frames)), skipped):
            shown = board.step(self.positions[-1], step, state, None)
            is_stand_in = shown.seat is not None and stored.by_stand_in(shown.seat, number)
            frames.append(for_browser(shown, is_stand_in))
            self.positions.append(state.copy())
            self.steps.append(step)
        moves = [0 if step.seat == CHANCE else self._word(step.move) for step in self.steps]
        last = skipped + len(self.steps) + sum(1 for _ in made)
        if self.first:
            del self.positions[0], self.steps[0]
        is_over, faults = state.seat == OVER, stored.record.faults
        has_own_places = is_over and list(state.ranks()) == list(stored.ranks)
        self.json = {
            "id": stored.permanent_id,
            "plain": stored.id,
            "tournament": printable(stored.tournament.name),
            "game": stored.game.name,
            "rules": stored.tournament.rules,
            "players": list(map(printable, stored.players)),
            "ranks": list(stored.ranks),
            "scores": list(stored.scores),
            "ending": "faults" if not is_over else "cap" if state.stopped_at_cap() else "rules",
            "why": printable(board.tie_break(state)) if has_own_places else "",
            "faults": [(seat, step, printable(fault.message)) for seat, step, fault in faults],
            "opening": stored.opening_steps,
            "steps": last,
            "first": self.first,
            "frames": frames,
            "moves": moves if self.first else [0, *moves],
            "words": list(map(printable, self._words)),
        }

    def _word(self, text: str) -> int:
        """Return the index of a text among `words`, which holds each text only once."""
        return self._words.setdefault(str(text), len(self._words))

    def add_analysis(
        self, goal: Goal, chances: Sequence[Sequence[float] | None], made: Iterable[Decision]
    ) -> None:
        mistakes = []
        priced = [(decision, decision.price) for decision in made if decision.price]
        for (step, state, move, _), price in sorted(priced, key=lambda pair: -pair[1].cost):
            if price.cost >= MISTAKE:
                view, label = state.view(), self.stored.game.label
                texts = price.kind, label(view, move), label(view, price.best), price.best
                figures = round(price.chance), round(price.cost)
                mistakes.append([step, state.seat, *figures, *map(self._word, texts)])
        unknown = [None] * len(self.stored.players)
        by_step = [percentages(by_seat, goal) if by_seat else unknown for by_seat in chances]
        if priced or any(chances):
            self.json |= {
                "aim": AIMS[goal],
                "chances": list(map(list, zip(*by_step))),
                "mistakes": mistakes,
                "words": list(map(printable, self._words)),
            }


class Replays:
    """Replays holds games for the viewer."""

    def __init__(self) -> None:
        self.games: dict[str, dict[str, Any]] = {}
        self.swings: dict[str, Swing | None] = {}
        self.frames = 0
        """This counts the frames of all games."""

    def add(
        self,
        stored: StoredGame,
        around: int | None = None,
        most: int = MOST_FRAMES,
        analysed: bool = True,
    ) -> None:
        """Add a game. If it has more than `most` frames, keep only that many.

        They are centred on the step `around`, or else on the first fault, or else begin at the
        start. A game that is not `analysed` has no chances, prices or swing, and needs no judge.
        Raise InputError if the game was played under other rules.
        """
        replay, id = _Replay(stored, around, most), stored.permanent_id
        self.swings[id] = None
        if analysed and (judge := judge_of(stored)):
            ((chances, made),) = assess(judge, [replay])
            replay.add_analysis(judge.goal, chances, made)
            self.swings[id] = swing(stored, chances, replay.first)
        self.games[id] = replay.json
        self.frames += len(replay.positions)

    def data(self) -> dict[str, Any]:
        return {"games": list(self.games.values())}
