"""This module asks a bot for the moves of one game, where no referee plays a whole batch."""

from typing import Any

from arena.faults import Fault
from arena.players.player import BreakdownError, Player, no_such_move


class SeatedBot:
    """A SeatedBot is a player in one seat of one game. It is started when it is first asked.

    `seed` is that seat's bot seed. Show the bot each of its views in order, because it may keep
    a memory of them and draw from its `rng`.
    """

    def __init__(self, player: Player, seed: int) -> None:
        self._player, self._seeds = player, [seed]
        self._is_started = False

    def choose(self, view: Any) -> int | Fault:
        """Return the index of the bot's move among `view.moves`, or the bot's fault."""
        player = self._player
        try:
            if not self._is_started:
                self._is_started = True
                player.start()
            (answer,) = player.ask(self._seeds, (view,))
            player.check()
        except BreakdownError as error:
            player.close()
            return error.fault
        if isinstance(answer, int) and answer >= len(view.moves):
            return no_such_move(view.moves)
        return answer

    def close(self) -> None:
        self._player.close()
