"""This module tries unusual rules of OpenSpiel's games in another process.

OpenSpiel's C++ code trusts most parameters, so a board with no rows crashes whoever plays on it.
"""

import contextlib
import random
from functools import cache, partial

import msgspec

from arena.games import replay
from arena.games.state import CHANCE, OVER
from arena.plugins.installed import find_game
from arena.system.child import Child, GoneError

_STEPS = 200


class _Trial:
    def __init__(self, name: str, players: int, rules: bytes) -> None:
        self._game, self._players = find_game(name), players
        self._rules = msgspec.json.decode(rules, type=self._game.Rules)

    def flaw(self) -> str | None:
        try:
            return self._play()
        except MemoryError:
            return "a game needs more memory than this computer has."
        except (ValueError, RuntimeError, IndexError) as error:
            return " ".join(str(error).split())

    def _play(self) -> str | None:
        state, rng = self._game.start(self._players, self._rules), random.Random(0)
        luck = replay.deal_luck(rng.randbytes(16))
        for _ in range(_STEPS):
            if state.seat == OVER:
                break
            if state.seat == CHANCE:
                state.chance(luck)
            elif state.moves:
                state.view()
                state.apply_any(rng)
            else:
                return "a player has no move, although the game is not over."
        return None

    def close(self) -> None:
        """A trial holds nothing that needs to be released."""


@cache
def flaw_under(name: str, players: int, rules: bytes) -> str | None:
    """Return what goes wrong early in a random game under these rules, which are JSON."""
    with contextlib.closing(Child(partial(_Trial, name, players, rules))) as child:
        try:
            return child.call(_Trial.flaw)
        except GoneError:
            return "OpenSpiel crashes."
