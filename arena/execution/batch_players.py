"""This module starts and ends the players of one batch, and counts the work that each does."""

from collections.abc import Callable, Sequence
from time import perf_counter

from arena.execution.batch import Batch, Effort
from arena.faults import Fault
from arena.players.player import Player
from arena.system import libraries

PATIENCE = 2.0
"""A batch never goes back unfinished for its slowness before this many seconds."""
Answers = Sequence[int | Fault]


class BatchPlayers:
    """BatchPlayers has a player for each bot of a batch that has been asked and not dismissed."""

    def __init__(self, batch: Batch, start: Callable[[int], Player]) -> None:
        self._batch, self._start = batch, start
        self._players: dict[int, Player] = {}
        self.efforts = {bot: Effort() for bot in batch.bots}

    def __contains__(self, bot: int) -> bool:
        return bot in self._players

    def of(self, bot: int) -> Player:
        """Return the bot's player, starting it if need be. Raise BreakdownError if that fails."""
        if bot not in self._players:
            player = self._players[bot] = self._start(bot)
            effort = self.efforts[bot]
            effort.is_array_bot, effort.start_cost = player.form.method == "act", player.start_cost
        return self._players[bot]

    def ask(self, bot: int, moves: int, request: Callable[[], Answers], is_alone: bool) -> Answers:
        """Make a `request` of the bot's player for so many moves, and check its memory after it.

        With `is_alone`, the player has a single game, which would be blamed for its memory.
        """
        player, effort = self._players[bot], self.efforts[bot]
        player.hurry_after = max(0.0, self._batch.options.hurry_after - effort.charged)
        started = perf_counter()
        try:
            answers = request()
        finally:
            effort.uses_clock |= player.uses_clock
            effort.moves += moves
            effort.seconds += perf_counter() - started
            effort.charged += player.charged
            effort.slowest = max(effort.slowest, player.slowest, player.charged / moves)
        if is_alone:
            player.check()
        else:
            player.check(player.charged)
        return answers

    def is_too_slow(self, bot: int) -> bool:
        """Return whether the batch's options want it back unfinished, because of this bot."""
        effort, options = self.efforts[bot], self._batch.options
        if effort.seconds < PATIENCE or not options.may_cut:
            return False
        if effort.seconds > options.stop_after and effort.uses_clock:
            return True
        games = sum(bot in slot.table.bots for slot in self._batch.slots)
        return effort.seconds > games * options.slow_game

    def dismiss(self, bot: int) -> None:
        if player := self._players.pop(bot, None):
            effort = self.efforts[bot]
            effort.draws |= player.draws
            effort.spots += tuple(player.spots)
            effort.libraries |= libraries.pinned(player.imported)
            player.close()
            effort.uses_clock |= player.uses_clock

    def dismiss_all(self) -> None:
        for bot in list(self._players):
            self.dismiss(bot)
