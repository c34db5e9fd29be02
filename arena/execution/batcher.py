"""This module groups the games that a scheduler wants into batches.

Starting a bot's process costs as much as several games, and importing it can cost thousands. So a
batch gives each of its bots many games. Batches also keep to one group of bots, as large as a
worker can hold, until that group has played all its tables.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby, islice

from arena.execution.backlog import TableGames, choose_group
from arena.execution.batch import (
    MOST_GAMES_FOR_A_PROGRAM,
    MOST_GAMES_FOR_A_PYTHON_BOT,
    MOST_GAMES_ON_ARRAYS,
    Batch,
    BatchResult,
    Slot,
    Table,
)
from arena.execution.paces import BATCH_SECONDS, FIRST_GAMES, LONGEST_BATCH
from arena.execution.scheduler import DEALS_IN_A_SLICE, Scheduler
from arena.store.records import GameSoFar

FIRST_BOTS = 16
"""A batch has at most this many bots, until a worker has said how many it can hold."""
FULL_ENOUGH = 0.9
"""A batch stops growing once its bots have this part of the games that they may have."""


class Batcher:
    """A Batcher makes one scheduler's batches. None of them holds a deal twice.

    Their size follows from the bots' `Paces`.
    """

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self._wanted = iter(scheduler.wanted())
        self._backlog: dict[Table, TableGames] = {}
        self._begun: dict[Slot, GameSoFar] = {}
        self._paces = scheduler.paces
        self._tried: set[int] = set()
        self._room = FIRST_BOTS
        self._group: set[int] = set()
        self._group_tables: dict[Table, TableGames] = {}
        """These are the waiting tables whose bots are all in the group."""
        self._games_left = 0
        """This counts the games in the backlog, whether or not their bots are in the group."""
        self._group_games, self._skips_troubled = 0, True
        self._in_flight: dict[int, set[Table]] = {}
        """This has the tables of each batch in flight, by the id of the batch."""
        self._gone_ahead: set[int] = set()
        """Troubled bots' tables at these positions were begun ahead of an unfinished one."""

    def _add(self, table: Table, numbers: Collection[int], first: bool = False) -> None:
        games = self._backlog.setdefault(table, TableGames(table))
        games.add(numbers, first)
        self._games_left += len(numbers)
        if first and self._group.issuperset(table.bots):
            self._group_tables[table] = games

    def _forget_dropped(self) -> None:
        for table in [t for t in self._backlog if not self.scheduler.dropped.isdisjoint(t.bots)]:
            self._games_left -= self._backlog.pop(table).count()

    def _may_go_ahead(self, table: Table, workers: int) -> bool:
        """Return whether a troubled bot's table may be begun while earlier ones are in flight.

        Such a bot's earliest games decide whether it stays, and they may be in a slow batch. Only
        as many tables go ahead of them as give each worker a rotation.
        """
        scheduler = self.scheduler
        deciding = (
            other.position
            for tables in self._in_flight.values()
            for other in tables
            if not scheduler.troubled.isdisjoint(other.bots)
            and scheduler.dropped.isdisjoint(other.bots)
        )
        earliest = min(deciding, default=table.position)
        if table.position <= earliest:
            return True
        ahead = {position for position in self._gone_ahead if position > earliest}
        ahead.add(table.position)
        if len(ahead) > max(1, workers // scheduler.setting.players):
            return False
        self._gone_ahead = ahead
        return True

    def _next_group(self, workers: int) -> bool:
        """Choose the next group of bots, and return whether there was anything left to play.

        A troubled bot's tables wait until no others are left, and then go in the schedule's order.
        That way few of them are played before it is known whether the bot stays.
        """
        scheduler = self.scheduler
        self._forget_dropped()
        more = list(islice(self._wanted, max(0, scheduler.look_ahead - len(self._backlog))))
        for table, numbers in more:
            self._add(table, numbers)
        self._forget_dropped()  # Reading what is wanted can drop a bot too.
        waiting = sorted(self._backlog.values(), key=lambda games: games.table.position)
        untroubled = [games for games in waiting if scheduler.troubled.isdisjoint(games.table.bots)]
        waiting = untroubled or [
            games for games in waiting[:1] if self._may_go_ahead(games.table, workers)
        ]
        self._group = choose_group(waiting, max(self._room, scheduler.setting.players), self._group)
        self._group_tables = {g.table: g for g in waiting if self._group.issuperset(g.table.bots)}
        self._group_games = sum(games.count() for games in self._group_tables.values())
        self._skips_troubled = bool(untroubled)
        return bool(waiting or more)

    def _playable(self) -> Iterator[TableGames]:
        left_out = self.scheduler.troubled if self._skips_troubled else set()
        for table, games in self._group_tables.items():
            if self.scheduler.dropped.isdisjoint(table.bots) and left_out.isdisjoint(table.bots):
                yield games

    def _first_games(self) -> list[Slot]:
        """Take a few games for some bots that have had none, to learn their pace."""
        slots: list[Slot] = []
        bots: set[int] = set()
        untried = {bot for bot in self._group - self._tried if not self._paces.are_known([bot])}
        for least in range(self.scheduler.setting.players, 0, -1) if untried else ():
            for games in self._playable():
                seated = games.table.bots
                if len(untried.intersection(seated)) >= least and games.queues:
                    if bots and len(bots.union(seated)) > FIRST_BOTS:
                        break
                    slots += games.take(FIRST_GAMES)
                    bots.update(seated)
                    untried.difference_update(seated)
        self._tried |= bots if slots else self._group
        return slots

    def _most_games(self, bots: Collection[int]) -> int:
        """Return how many games a bot at this table may have in one batch."""
        if self._paces.array_bots.issuperset(bots):
            return MOST_GAMES_ON_ARRAYS
        has_program = any(self.scheduler.bots_by_id[bot].source.command for bot in bots)
        return MOST_GAMES_FOR_A_PROGRAM if has_program else MOST_GAMES_FOR_A_PYTHON_BOT

    def _many_games(self, workers: int) -> list[Slot]:
        """Take a fair share of the games of bots whose pace is known, or as many as fit the time.

        The last batches are smaller, so that the workers end together.
        """
        fair_share = min(MOST_GAMES_ON_ARRAYS, max(DEALS_IN_A_SLICE, self._group_games // workers))
        # Each worker has two batches in flight.
        last_share = max(DEALS_IN_A_SLICE, 2 * self._games_left // workers)
        slots: list[Slot] = []
        load: Counter[int] = Counter()
        seconds, planned = 0.0, BATCH_SECONDS
        paces, players = self._paces, self.scheduler.setting.players
        for games in self._playable():
            bots = games.table.bots
            if not paces.are_known(bots):
                continue
            limit = self._most_games(bots)
            most = min(fair_share, max(last_share, limit // 4))
            room = limit - max(load[bot] for bot in bots)
            if room < min(games.next_part_size(), limit):
                continue  # Splitting these games would cost a second process.
            planned += sum(paces.share_of(bot) for bot in bots if bot not in load)
            cost, left = paces.of_game(bots), min(planned, LONGEST_BATCH) - seconds
            taken = games.take(min(room, most, max(1, int(left / cost))))
            slots += taken
            seconds += cost * len(taken)
            load.update(dict.fromkeys(bots, len(taken)))
            is_full = len(slots) >= min(most, FULL_ENOUGH * limit * len(load) / players)
            if is_full or left < cost * (len(taken) + 1):
                break
        return slots

    def _slots(self, workers: int) -> list[Slot]:
        slots = self._first_games() or self._many_games(workers)
        # If no pace is known because the first games are still in flight, a few more go out.
        if not slots and (games := next(self._playable(), None)):
            slots = games.take(FIRST_GAMES)
        self._games_left -= len(slots)
        for table in {slot.table for slot in slots}:
            if not self._group_tables[table].queues:
                del self._group_tables[table], self._backlog[table]
        return slots

    def next_batch(self, batch_id: int, workers: int = 1) -> Batch | None:
        """Return the next batch, if there is one. `workers` is how many can be in flight."""
        scheduler = self.scheduler
        while not (slots := self._slots(workers)):
            if not self._next_group(workers):
                return None
        tables = self._in_flight[batch_id] = {slot.table for slot in slots}
        bots = {bot: scheduler.bots_by_id[bot] for table in tables for bot in table.bots}
        batch = Batch(batch_id, scheduler.setting, bots, slots, scheduler.options)
        batch.array_bots = frozenset(self._paces.array_bots.intersection(bots))
        recall = scheduler.recall
        for index, slot in enumerate(slots if self._begun or recall else ()):
            if so_far := self._begun.pop(slot, None) or (recall and recall(slot)):
                batch.begun[index] = so_far
        return batch

    def settle(self, batch: Batch, result: BatchResult) -> None:
        """Learn the bots' pace from a result, and queue again the games that were not finished."""
        del self._in_flight[batch.id]
        self._paces.learn(batch, result)
        for index, begun in (batch.begun | result.begun).items():
            if index not in result.records:
                self._begun[batch.slots[index]] = begun
        unfinished = (slot for i, slot in enumerate(batch.slots) if i not in result.records)
        for table, slots in groupby(unfinished, lambda slot: slot.table):
            self._add(table, [slot.number for slot in slots], first=True)
        if result.room and not self._room <= result.room < 1.25 * self._room:
            must_regroup = len(self._group) >= self._room or len(self._group) > result.room
            self._room = result.room if result.room > self._room else result.room * 9 // 10
            if must_regroup:
                self._group_tables = {}
