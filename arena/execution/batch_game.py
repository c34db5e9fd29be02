"""This module adds to a game in progress what the referee of a batch keeps with it."""

from collections.abc import Callable

from arena.execution import seeds
from arena.execution.batch import Batch, Slot
from arena.execution.game_in_progress import GameInProgress
from arena.games import State


def seeds_of(slot: Slot, by_seat: bool) -> tuple[bytes, list[int], list[int]]:
    """Return a game's deal, the bot seed of each seat, and its seating."""
    table, number = slot
    players = len(table.bots)
    deal_index, rotation = divmod(number, players)
    deal = seeds.deal_seed(table.seed, deal_index)
    seating = seeds.seating(deal, players, rotation)
    return deal, seeds.bot_seeds(deal, players, number, by_seat), seating


class BatchGame(GameInProgress):
    """A BatchGame is a game of a batch, with the bot of each seat."""

    __slots__ = ("bank_used", "bots", "index", "queue_for")
    queue_for: "list[Callable[[BatchGame], None]]"
    """Each seat has a function here that puts the game in the queue of whoever moves for it."""

    def __init__(self, batch: Batch, index: int, state: State) -> None:
        table, number = slot = batch.slots[index]
        # Points are known only at the end, so a game for points goes on after any fault.
        plays_on, openings = batch.setting.score_decides, batch.setting.openings
        super().__init__(
            state, *seeds_of(slot, batch.options.seeds_by_seat), number, plays_on, openings
        )
        self.index = index
        self.bots = [table.bots[member] for member in self.seating]
        self.bank_used: tuple[tuple[int, int, float], ...] = ()
        """This is what `GameSoFar.bank_used` describes."""

    def bank_used_before(self, move: int) -> float:
        """Return how much of its bank the seat that is due had used before the move."""
        seat = self.state.seat
        return max((used for at, by, used in self.bank_used if by == seat and at < move), default=0)

    def note_bank_used(self, used: float) -> None:
        """Note the bank after the move that is due. A move that is asked for again counts once."""
        move = len(self.choices)
        self.bank_used = tuple(item for item in self.bank_used if item[0] < move)
        if used > self.bank_used_before(move):
            self.bank_used += ((move, self.state.seat, used),)
