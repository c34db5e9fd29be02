"""This module says what each move of Heckmeck is worth, and what went wrong with a poor one."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from arena.games.heckmeck.dice import WORM
from arena.games.heckmeck.engine import network
from arena.games.heckmeck.engine.turns import by_turn, solved_turns
from arena.games.heckmeck.moves import Move
from arena.games.heckmeck.rules import HeckmeckState
from arena.games.interface import Judge, achieved
from arena.games.state import CHANCE, OVER

LAST_TILES = 3


class HeckmeckJudge(Judge):
    def __init__(self, players: int) -> None:
        self.goal = "places" if players > 2 else "first"
        self._estimate = partial(network.estimate, goal=self.goal)

    def chances(self, states: Sequence[HeckmeckState]) -> Iterator[list[float]]:
        running = self._running_chances(state for state in states if state.seat != OVER)
        for state in states:
            yield achieved(state.ranks(), self.goal) if state.seat == OVER else next(running)

    def _running_chances(self, states: Iterable[HeckmeckState]) -> Iterator[list[float]]:
        for some, turns, solved in solved_turns(by_turn(states), self._estimate, every_seat=True):
            hands = [state.hand for state in some]
            rolling = solved.rolling(turns, hands).tolist()
            landed = solved.landed(turns, hands, [state.roll for state in some]).tolist()
            for state, before, after in zip(some, rolling, landed):
                yield before if state.seat == CHANCE else after

    def values(self, states: Sequence[HeckmeckState]) -> Iterator[list[float]]:
        for some, indices, solved in solved_turns(
            by_turn(states), self._estimate, every_seat=False
        ):
            turns = solved.turns()
            for state, index in zip(some, indices.tolist()):
                yield turns[index].values(state.view())

    def mistake(self, state: HeckmeckState, values: Sequence[float], played: str) -> str:
        worth, move = dict(zip(state.moves, values)), Move(played)
        best = max(reversed(worth), key=worth.__getitem__)
        if best.action == "steal" and move.action != "steal":
            return "passes up a steal"
        if len(state.grill) <= LAST_TILES:
            return "misplays the last tiles"
        # The face and what follows it can both be wrong. The one that cost more is named.
        mended = max((other for other in worth if other.face == move.face), key=worth.__getitem__)
        if worth[best] - worth[mended] > worth[mended] - worth[move]:
            return "takes worms too late" if best.face == WORM else "keeps the wrong face"
        if move.action == "roll":
            return "rolls once too often"
        if mended.action == "steal":
            return "passes up a steal"
        return "stops too early" if mended.action == "roll" else "steals when the grill is better"
