"""Sides that are made to exploit a table whose policy they know."""

from collections.abc import Mapping

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby import Move, View
from arena.games.grabby.engine.crowd import GAIN, Networks, Rounds
from arena.games.grabby.rules import round_order
from training.matches import Champions
from training.outcomes import Outcomes, Table, own_worths, values_of, victim_chances

DOUBT = 0.02
"""The worth of a move that the table seldom makes is learnt less well, and so counts for less."""


def _best(worths: Array, chances: Array) -> Array:
    best: Array = (worths + DOUBT * np.log(chances + 0.002)).argmax(axis=1)
    return best


class Responder(Champions):
    """Makes the move that it has learnt to be worth most against a table that plays so."""

    def __init__(
        self, seed: int, tables: Mapping[int, Table], networks: Mapping[int, Networks]
    ) -> None:
        super().__init__(seed, {players: own.policy for players, own in tables.items()})
        self._hitters = {players: own.hitters for players, own in tables.items()}
        self._worths = {players: own.worths for players, own in networks.items()}
        values = {players: own.values for players, own in networks.items()}
        tabulated = values_of(values, uses_tables=False)
        self._outcomes = {players: Outcomes(players, tabulated) for players in networks}

    def dial(self, place: int) -> Array:
        """Of dials that are worth about the same, any: some tables learn."""
        worths = self.start.sight().of(self._worths[self.start.players])[..., place]
        return _best(worths + 0.03 * self.rng.standard_normal(worths.shape), self.dials[:, place])

    def bet(self, dials: Array) -> Array:
        worths, own = self.sight.of(self._worths[self.start.players]), (range(len(dials)), dials)
        return _best(np.where(self.sight.legal, worths, -np.inf)[own], self.chances[own])

    def victim(self, view: View) -> Move:
        order = round_order(view.buttons, view.seat)
        start = Rounds.begin(np.zeros(1, int), np.array([[view.buttons[seat] for seat in order]]))
        hits, hitters = self._outcomes[len(order)].hits(start), self._hitters[len(order)]
        usual = victim_chances(hitters.hits(start) if hitters else hits)[:, 0, 1:]
        (best,) = _best(GAIN * own_worths(hits)[:, 0, 1:], usual)
        return Move(f"remove {order[1 + best]}")


class Sharper(Champions):
    """Reads the table's bets exactly, and bets on the likeliest sum. It dials 0 or 3 and, if it
    `bluffs`, first bets as with the other. Otherwise it dials 1 or 2.
    """

    def __init__(self, seed: int, bluffs: bool) -> None:
        super().__init__(seed)
        self._bluffs = bluffs

    def dial(self, place: int) -> Array:
        return self.rng.choice((0, 3) if self._bluffs else (1, 2), len(self.dials))

    def bet(self, dials: Array) -> Array:
        rounds = self.rounds
        if self._bluffs and rounds.step < rounds.players:
            dials = np.where(rounds.buttons[:, rounds.step] > 1, 3 - dials, dials)
        hits = self.sight.odds[:, 0].reshape(len(dials), 4, -1)[np.arange(len(dials)), dials]
        best: Array = np.where(self.sight.legal[:, 0], hits, -1).argmax(axis=1)
        return best
