"""This module says what each move of Heckmeck is worth, and what went wrong with a poor one."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial

from arena.games.heckmeck.dice import WORM
from arena.games.heckmeck.engine import network
from arena.games.heckmeck.engine.turns import SolvedTurns, by_turn, solved_turns
from arena.games.heckmeck.moves import Move
from arena.games.heckmeck.rules import HeckmeckState
from arena.games.interface import Judge, achieved
from arena.games.state import CHANCE, OVER

LAST_TILES = 3
_Solved = tuple[list[float], SolvedTurns | None, int]
"""This holds a state's chances, and where its turn is among some that were solved together."""


class HeckmeckJudge(Judge):
    def __init__(self, players: int) -> None:
        self.goal = "places" if players > 2 else "first"
        self._estimate = partial(network.estimate, goal=self.goal)

    def chances(self, states: Sequence[HeckmeckState]) -> Iterator[list[float]]:
        return (chances for chances, _, _ in self._solved(states))

    def chances_and_values(
        self, states: Sequence[HeckmeckState]
    ) -> Iterator[tuple[list[float], list[float] | None]]:
        """Solve each turn only once, for both."""
        turns_of = lru_cache(1)(SolvedTurns.turns)
        for state, (chances, solved, turn) in zip(states, self._solved(states)):
            values = turns_of(solved)[turn].values(state.view()) if state.seat >= 0 else None
            yield chances, values

    def _solved(self, states: Sequence[HeckmeckState]) -> Iterator[_Solved]:
        running = self._running(state for state in states if state.seat != OVER)
        for state in states:
            is_over = state.seat == OVER
            yield (achieved(state.ranks(), self.goal), None, 0) if is_over else next(running)

    def _running(self, states: Iterable[HeckmeckState]) -> Iterator[_Solved]:
        for some, turns, solved in solved_turns(by_turn(states), self._estimate, every_seat=True):
            hands = [state.hand for state in some]
            rolling = solved.rolling(turns, hands).tolist()
            landed = solved.landed(turns, hands, [state.roll for state in some]).tolist()
            for state, before, after, turn in zip(some, rolling, landed, turns.tolist()):
                yield before if state.seat == CHANCE else after, solved, turn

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
