"""Grouping the games that a scheduler wants into batches.

Starting a bot's process costs as much as several games, and importing it can cost thousands. So
a batch gives each of its bots many games, and batches keep to a circle of as many bots as a
worker can hold, until those have played all that they can.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby, islice

from arena.execution.backlog import TableGames, circle
from arena.execution.batch import MOST_GAMES_FOR_A_BOT, Batch, BatchResult, Slot, Table
from arena.execution.scheduler import Scheduler
from arena.store.records import GameSoFar

BATCH_SECONDS, SECONDS_FOR_A_BOT = 2.0, 0.05
"""How long a batch should take, and how much longer for each of its bots."""
FIRST_GAMES = 2
"""A bot whose pace is still unknown gets this many games."""
FIRST_BOTS = 16
"""A batch has at most this many bots, until a worker has said how many it can hold."""
WELL_USED = 116
"""Once its bots have so many games on average, a batch gains nothing by growing."""
QUICK = 0.02
"""Below this many seconds a game, a bot's first pace is mostly that of its round trips."""


class Batcher:
    """Batches are sized by their bots' pace, and never hold a deal twice."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self._wanted = iter(scheduler.wanted())
        self._backlog: dict[Table, TableGames] = {}
        self._begun: dict[Slot, GameSoFar] = {}
        self._pace: dict[int, float] = {}
        self._tried: set[int] = set()
        self._room = FIRST_BOTS
        self._circle: set[int] = set()
        self._stage: dict[Table, TableGames] = {}
        """The tables within the circle."""
        self._stage_games, self._is_calm = 0, True
        self._flying: dict[int, set[Table]] = {}
        """The tables of each batch in flight, by its id."""
        self._ventured: set[int] = set()
        """The positions of troubled bots' tables that were begun ahead of an unfinished one."""

    def _add(self, table: Table, numbers: Collection[int], first: bool = False) -> None:
        games = self._backlog.setdefault(table, TableGames(table))
        games.add(numbers, first)
        if first and self._circle.issuperset(table.bots):
            self._stage[table] = games

    def _forget_dropped(self) -> None:
        for table in [t for t in self._backlog if not self.scheduler.dropped.isdisjoint(t.bots)]:
            del self._backlog[table]

    def _may_venture(self, table: Table, workers: int) -> bool:
        """A troubled bot's earliest games decide whether it stays, and may be in a slow batch.

        Only as many tables go ahead of them as give each worker a rotation.
        """
        scheduler = self.scheduler
        deciding = (
            flying.position
            for tables in self._flying.values()
            for flying in tables
            if not scheduler.troubled.isdisjoint(flying.bots)
            and scheduler.dropped.isdisjoint(flying.bots)
        )
        earliest = min(deciding, default=table.position)
        if table.position <= earliest:
            return True
        ahead = {position for position in self._ventured if position > earliest} | {table.position}
        if len(ahead) > max(1, workers // scheduler.setting.players):
            return False
        self._ventured = ahead
        return True

    def _next_stage(self, workers: int) -> bool:
        """Choose the tables to play next, and return whether there was anything left to play.

        A troubled bot's tables wait until no others do, and then go in the schedule's order.
        So few of them are played before it is known whether that bot stays.
        """
        scheduler = self.scheduler
        self._forget_dropped()
        more = list(islice(self._wanted, max(0, scheduler.look_ahead - len(self._backlog))))
        for table, numbers in more:
            self._add(table, numbers)
        self._forget_dropped()  # reading what is wanted can drop a bot too
        waiting = sorted(self._backlog.values(), key=lambda games: games.table.position)
        calm = [games for games in waiting if scheduler.troubled.isdisjoint(games.table.bots)]
        waiting = calm or [
            games for games in waiting[:1] if self._may_venture(games.table, workers)
        ]
        self._circle = circle(waiting, max(self._room, scheduler.setting.players), self._circle)
        self._stage = {g.table: g for g in waiting if self._circle.issuperset(g.table.bots)}
        self._stage_games = sum(
            len(part) for g in self._stage.values() for line in g.lines.values() for part in line
        )
        self._is_calm = bool(calm)
        return bool(waiting or more)

    def _playable(self) -> Iterator[TableGames]:
        scheduler, is_calm = self.scheduler, self._is_calm
        for table, games in self._stage.items():
            if scheduler.dropped.isdisjoint(table.bots) and (
                not is_calm or scheduler.troubled.isdisjoint(table.bots)
            ):
                yield games

    def _first_games(self) -> list[Slot]:
        """Take a few games for some bots that have had none, to learn their pace."""
        slots: list[Slot] = []
        bots: set[int] = set()
        is_new = self._circle - self._tried
        for least in range(self.scheduler.setting.players, 0, -1) if is_new else ():
            for games in self._playable():
                seated = games.table.bots
                if len(is_new.intersection(seated)) >= least and games.lines:
                    if bots and len(bots.union(seated)) > FIRST_BOTS:
                        break
                    slots += games.take(FIRST_GAMES)
                    bots.update(seated)
                    is_new.difference_update(seated)
        self._tried |= bots if slots else self._circle
        return slots

    def _many_games(self, most: int) -> list[Slot]:
        slots: list[Slot] = []
        load: Counter[int] = Counter()
        seconds, pace, players = 0.0, self._pace, self.scheduler.setting.players
        for games in self._playable():
            bots = games.table.bots
            if not all(bot in pace for bot in bots):
                continue
            room = MOST_GAMES_FOR_A_BOT - max(load[bot] for bot in bots)
            if room < min(games.in_next_line(), MOST_GAMES_FOR_A_BOT):
                continue  # a line in two parts would need two processes
            cost = max(1e-9, sum(pace[bot] for bot in bots))
            left = BATCH_SECONDS + SECONDS_FOR_A_BOT * len(load) - seconds
            taken = games.take(min(room, max(1, int(left / cost))))
            slots += taken
            seconds += cost * len(taken)
            load.update(dict.fromkeys(bots, len(taken)))
            is_full = len(slots) >= most or len(slots) * players >= WELL_USED * len(load)
            if is_full or left < cost * (len(taken) + 1):
                break
        return slots

    def _slots(self, workers: int) -> list[Slot]:
        fair_share = max(MOST_GAMES_FOR_A_BOT, self._stage_games // workers)
        slots = self._first_games() or self._many_games(fair_share)
        if not slots and (games := next(self._playable(), None)):  # the first games are still out
            slots = games.take(FIRST_GAMES)
        for table in {slot.table for slot in slots}:
            if not self._stage[table].lines:
                del self._stage[table], self._backlog[table]
        return slots

    def next_batch(self, batch_id: int, workers: int = 1) -> Batch | None:
        """Return the next batch, if there is one. `workers` is how many can be in flight."""
        scheduler = self.scheduler
        while not (slots := self._slots(workers)):
            if not self._next_stage(workers):
                return None
        tables = self._flying[batch_id] = {slot.table for slot in slots}
        bots = {bot: scheduler.bots_by_id[bot] for table in tables for bot in table.bots}
        batch = Batch(batch_id, scheduler.setting, bots, slots, scheduler.options)
        recall = scheduler.recall
        for index, slot in enumerate(slots if self._begun or recall else ()):
            if so_far := self._begun.pop(slot, None) or (recall and recall(slot)):
                batch.begun[index] = so_far
        return batch

    def settle(self, batch: Batch, result: BatchResult) -> None:
        """Learn the bots' pace, and line up again what was not finished."""
        del self._flying[batch.id]
        played: Counter[int] = Counter()
        for table, games in Counter(batch.slots[i].table for i in result.records).items():
            played.update(dict.fromkeys(table.bots, games))
        for bot, games in played.items():
            # A bot that was slow a moment ago may be again, so its batches grow only by doubling.
            seconds, before = result.efforts[bot].seconds / games, self._pace.get(bot, 0)
            self._pace[bot] = max(seconds, before / 2 if before > QUICK else 0)
        for index, begun in (batch.begun | result.begun).items():
            if index not in result.records:
                self._begun[batch.slots[index]] = begun
        unfinished = (slot for i, slot in enumerate(batch.slots) if i not in result.records)
        for table, slots in groupby(unfinished, lambda slot: slot.table):
            self._add(table, [slot.number for slot in slots], first=True)
        if result.room and not self._room <= result.room < 1.25 * self._room:
            is_cramped = len(self._circle) >= self._room or len(self._circle) > result.room
            self._room = result.room if result.room > self._room else result.room * 9 // 10
            if is_cramped:
                self._stage = {}
