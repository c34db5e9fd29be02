"""This module joins the three-player tables and a network into one policy for a crowd."""

from typing import NamedTuple

import numpy as np

from arena.games.arrays import Array
from arena.games.grabby.engine.crowd import CrowdRounds
from arena.games.networks import Layers


def _with_tables(tabled: Array, learnt: Array) -> Array:
    return np.where(tabled.any(axis=2, keepdims=True), tabled, learnt)


class CrowdPolicy(NamedTuple):
    layers: Layers
    uses_tables: bool = True

    def chances(self, rounds: CrowdRounds) -> Array:
        """Return the chances of the next step. The network is asked only where it is needed."""
        players = rounds.players
        if players == 3 and self.uses_tables:
            found = rounds.tabled()
            is_open: Array = found.sum(axis=2).min(axis=1) == 0
        elif rounds.step < players:
            return self._learnt(rounds)
        else:
            found = np.zeros((len(rounds.bets), 4, rounds.no_bet + 1), rounds.beliefs.dtype)
            is_open = np.ones(len(found), bool)
        if rounds.step >= players:
            must_pass = rounds.buttons[:, rounds.step - players] == 1
            found[must_pass, :, -1] = 1
            is_open &= ~must_pass
        (rows,) = is_open.nonzero()
        if len(rows) == len(found):
            return _with_tables(found, self._learnt(rounds))
        if len(rows):
            found[rows] = _with_tables(found[rows], self._learnt(rounds.only(rows)))
        return found

    def corrected(self, rounds: CrowdRounds, learnt: Array) -> Array:
        """Return the policy's chances, given those of its network."""
        has_tables = rounds.players == 3 and self.uses_tables
        return _with_tables(rounds.tabled(), learnt) if has_tables else learnt

    def _learnt(self, rounds: CrowdRounds) -> Array:
        shown = rounds.network_input()
        return rounds.chances(shown, shown.answer_of(self.layers))
