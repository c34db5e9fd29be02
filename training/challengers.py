"""This module has challengers that exploit a table whose policy they know."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby import Move, View
from arena.games.grabby.engine.crowd import GAIN, CrowdRounds, Networks
from arena.games.grabby.engine.crowd_policy import CrowdPolicy
from arena.games.grabby.moves import DIALS, MOVES, OFFERS
from arena.games.grabby.rules import GrabbyState, round_order
from training.matches import PASS, Champions, States, champion_policies
from training.outcomes import Outcomes, Table, hitter_worths, values_of, victim_chances

RARITY_PENALTY = 0.02
"""The worth of a move that the table seldom makes is learnt less well, and so counts for less."""


def _best(worths: Array, chances: Array) -> Array:
    best: Array = (worths + RARITY_PENALTY * np.log(chances + 0.002)).argmax(axis=1)
    return best


class Reader(Champions):
    """A Reader dials and bets by what the bets so far imply, if the table follows `policies`.

    It makes its other moves as the champion does.
    """

    def __init__(self, seed: int, policies: Mapping[int, CrowdPolicy]) -> None:
        super().__init__(seed)
        self.rng, self._policies = np.random.default_rng(seed), policies

    def begin(self, states: States) -> None:
        buttons = np.array([[state.buttons[seat] for seat in state.order] for state in states])
        self.start = start = CrowdRounds.begin(np.zeros(len(states), int), buttons)
        self.dials = self._policies[start.players].chances(start)
        self._look(start.dialled(self.dials))

    def _look(self, rounds: CrowdRounds) -> None:
        self.rounds = rounds
        if rounds.step < 2 * rounds.players:
            self.chances = self._policies[rounds.players].chances(rounds)

    def watch(self, moves: Array) -> None:
        self._look(self.rounds.after(moves, self.chances))

    def many(self, states: Sequence[GrabbyState | None], step: int) -> list[Move]:
        if step < 0:
            return [OFFERS[DIALS][dial] for dial in self.dial(step).tolist()]
        holes = self.bet(np.array([(state and state.dials[state.seat]) or 0 for state in states]))
        return [PASS if hole == self.rounds.no_bet else MOVES[hole] for hole in holes.tolist()]

    @abstractmethod
    def dial(self, place: int) -> Array: ...

    @abstractmethod
    def bet(self, dials: Array) -> Array: ...


class Responder(Reader):
    """A Responder makes the move that it has learnt to be worth most against the table."""

    def __init__(
        self, seed: int, tables: Mapping[int, Table], networks: Mapping[int, Networks]
    ) -> None:
        super().__init__(seed, {players: table.policy for players, table in tables.items()})
        self._hitters = {players: table.hitters for players, table in tables.items()}
        self._worths = {players: learnt.worths for players, learnt in networks.items()}
        values = {players: learnt.values for players, learnt in networks.items()}
        tabulated = values_of(values, uses_tables=False)
        self._outcomes = {players: Outcomes(players, tabulated) for players in networks}

    def dial(self, place: int) -> Array:
        """Dial any of the numbers that are worth about the same, since some opponents learn."""
        worths = self.start.network_input().answer_of(self._worths[self.start.players])[..., place]
        return _best(worths + 0.03 * self.rng.standard_normal(worths.shape), self.dials[:, place])

    def bet(self, dials: Array) -> Array:
        shown, dialled = self.rounds.network_input(), (range(len(dials)), dials)
        worths = shown.answer_of(self._worths[self.start.players])
        return _best(np.where(shown.legal, worths, -np.inf)[dialled], self.chances[dialled])

    def one(self, state: GrabbyState) -> Move:
        return self._victim(state.view()) if len(state.order) > 2 else super().one(state)

    def _victim(self, view: View) -> Move:
        order = round_order(view.buttons, view.seat)
        start = CrowdRounds.begin(
            np.zeros(1, int), np.array([[view.buttons[seat] for seat in order]])
        )
        hits, hitters = self._outcomes[len(order)].hits(start), self._hitters[len(order)]
        usual = victim_chances(hitters.hits(start) if hitters else hits)[:, 0, 1:]
        (best,) = _best(GAIN * hitter_worths(hits)[:, 0, 1:], usual)
        return Move(f"remove {order[1 + best]}")


class Sharper(Reader):
    """A Sharper reads the table's bets exactly, and bets on the likeliest sum.

    If it `bluffs`, it dials 0 or 3 and places its first bet as if it had dialled the other.
    Otherwise it dials 1 or 2.
    """

    def __init__(self, seed: int, bluffs: bool) -> None:
        super().__init__(seed, champion_policies())
        self._bluffs = bluffs

    def dial(self, place: int) -> Array:
        return self.rng.choice((0, 3) if self._bluffs else (1, 2), len(self.dials))

    def bet(self, dials: Array) -> Array:
        rounds, shown = self.rounds, self.rounds.network_input()
        if self._bluffs and rounds.step < rounds.players:
            dials = np.where(rounds.buttons[:, rounds.step] > 1, 3 - dials, dials)
        hits = shown.odds[:, 0].reshape(len(dials), 4, -1)[np.arange(len(dials)), dials]
        best: Array = np.where(shown.legal[:, 0], hits, -1).argmax(axis=1)
        return best
