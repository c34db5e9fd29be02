from collections import Counter
from itertools import combinations
from statistics import median

import pytest

from arena.config.schema import Setting
from arena.execution.batch import BatchResult, Effort, Table
from arena.execution.dispatcher import Dispatcher
from arena.execution.logs import private_logger
from arena.execution.scheduler import Scheduler, Wanted
from arena.players.player import BotSpec
from arena.submissions.sources import Source


class Pretend:
    """An executor that plays nothing, and reports a fixed time for each game on a busy machine."""

    capacity, room = 2, 48

    def __init__(self, seconds=0.0, start_cost=0.0):
        self.start_cost = start_cost
        self.seconds, self.waiting, self.batches = seconds, [], []

    def provide(self, sources):
        pass

    def submit(self, batch):
        self.waiting.append(batch)
        self.batches.append(batch)

    def results(self, timeout):
        batch = self.waiting.pop(0)
        charged = self.seconds * len(batch.slots)
        efforts = {bot: Effort(1, 9 * charged, charged, self.start_cost) for bot in batch.bots}
        return [
            BatchResult(
                batch.id, dict.fromkeys(range(len(batch.slots))), efforts=efforts, room=self.room
            )
        ]

    def close(self, abandon):
        pass


class Counting(Scheduler):
    def __init__(self, tables, games, enough=None, command=()):
        self._wanted = [Wanted(Table(n, bots, b""), range(games)) for n, bots in enumerate(tables)]
        super().__init__(
            Setting("grabby", 2, {}),
            [BotSpec("bot", Source("python", "bot", None, command=command))] * 100,
        )
        self.played, self.enough = Counter(), enough

    def wanted(self):
        return self._wanted

    def take(self, batch, result):
        self.played.update(batch.slots)
        self.finished = self.enough is not None and len(self.played) >= self.enough


def play(schedulers, executor):
    Dispatcher(executor, private_logger()).play(schedulers)


@pytest.mark.parametrize(("command", "most"), [(("./bot",), 128), ((), 1024)])
def test_batches_are_bounded_and_never_hold_a_deal_twice(command, most):
    games, executor = Counting([(0, bot) for bot in range(1, 60)], 10, command=command), Pretend()
    big, loads = Counting([(0, 1)], 8000, command=command), []
    play([games, big], executor)
    assert list(games.played.values()) == [1] * 590
    for batch in executor.batches:
        assert len({(table, number // 2) for table, number in batch.slots}) == len(batch.slots)
        assert len(batch.bots) <= 48
        loads += Counter(bot for table, _ in batch.slots for bot in table.bots).values()
    assert max(loads) == most


def test_a_class_needs_few_processes_and_few_imports():
    games, executor = Counting(combinations(range(100), 2), 20), Pretend()
    play([games], executor)
    assert list(games.played.values()) == [1] * 99_000
    assert 2 * 99_000 / sum(len(batch.bots) for batch in executor.batches) > 64
    loaded, imports = [], 0
    for batch in executor.batches:
        imports += len(batch.bots.keys() - loaded)
        loaded = ([bot for bot in loaded if bot not in batch.bots] + list(batch.bots))[-48:]
    assert imports < 400


def test_batches_shrink_for_slow_bots():
    executor = Pretend(seconds=0.25)
    play([Counting([(0, 1)], 256)], executor)
    assert max(len(batch.slots) for batch in executor.batches) == 4


@pytest.mark.parametrize(("start_cost", "most"), [(0.0, 42), (0.5, 240), (60.0, 600)])
def test_a_costly_start_is_spread_over_more_games_within_a_limit(start_cost, most):
    executor = Pretend(seconds=0.025, start_cost=start_cost)
    play([Counting([(0, 1)], 8000)], executor)
    assert median(len(batch.slots) for batch in executor.batches) == pytest.approx(most, abs=1)


def test_the_last_batches_are_smaller_only_if_there_are_several_workers():
    one, four = Pretend(), Pretend()
    four.capacity = 8
    for executor in (one, four):
        play([Counting([(0, 1)], 20 * 1024)], executor)
    assert len(one.batches) == 22
    assert max(len(batch.slots) for batch in four.batches) == 1024
    assert max(len(batch.slots) for batch in four.batches[-4:]) <= 256


def test_a_scheduler_that_stops_early_does_not_stop_the_next():
    first, second = Counting([(0, 1)], 200, enough=1), Counting([(0, 1)], 20)
    play([first, second], Pretend())
    assert (len(first.played), len(second.played)) == (2, 20)


class Stalling(Pretend):
    """Its first batch comes back only when no other is left."""

    capacity, ahead = 4, None

    def results(self, timeout):
        if self.ahead is None and len(self.waiting) > 1:
            self.waiting.insert(0, self.waiting.pop(1))
        elif self.ahead is None:
            self.ahead = {slot.table.position for batch in self.batches for slot in batch.slots}
        return super().results(timeout)


def test_a_troubled_bot_waits_for_the_game_that_may_withdraw_it():
    games, executor = Counting([(0, bot) for bot in range(1, 60)], 10), Stalling()
    games.troubled = {0}
    play([games], executor)
    assert executor.ahead == {0, 1, 2}
    assert list(games.played.values()) == [1] * 590


def test_other_bots_do_not_wait_for_a_troubled_one():
    games, executor = Counting([(0, bot) for bot in range(1, 60)], 10), Stalling()
    games.troubled = {1}
    play([games], executor)
    assert executor.ahead == set(range(59))


def test_a_batch_in_flight_comes_back_to_a_scheduler_that_was_replaced():
    old, new = Counting([(0, 1)], 200), Counting([(2, 3)], 20)
    dispatcher = Dispatcher(executor := Pretend(), private_logger())
    dispatcher.follow([old])
    dispatcher.step(0, lambda: [old])
    sent = [slot for batch in executor.batches for slot in batch.slots]
    assert len(old.played) < len(sent) < 200
    dispatcher.follow([new])
    while dispatcher.step(0, lambda: [new]):
        pass
    assert (old.played, len(new.played)) == (Counter(sent), 20)


def test_only_the_schedulers_in_turn_get_batches():
    first, second = Counting([(0, 1)], 20), Counting([(2, 3)], 20)
    dispatcher = Dispatcher(Pretend(), private_logger())
    dispatcher.follow([first, second])
    while dispatcher.step(0, lambda: [second]):
        pass
    assert (len(first.played), len(second.played)) == (0, 20)


def test_without_looking_ahead_games_go_out_as_they_are_wanted():
    tables = [(0, 3), (0, 1), (0, 2), (0, 4)]
    games, executor = Counting(tables, 1), Pretend()
    games.look_ahead = 1
    play([games], executor)
    assert [[slot.table.bots for slot in one.slots] for one in executor.batches] == [
        [table] for table in tables
    ]
