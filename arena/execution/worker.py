"""A worker plays batches: it starts the bots, calls the referee and works out the luck."""

import contextlib
import time
from collections import Counter
from collections.abc import Hashable

import msgspec
from msgspec.structs import replace

from arena.errors import InputError, MachineError
from arena.execution.batch import Batch, BatchResult
from arena.execution.referee import Referee
from arena.games.replay import Replay
from arena.players.cache import PlayerCache, key_of
from arena.players.player import BreakdownError, Player
from arena.plugins.game_files import blame
from arena.plugins.installed import find_game
from arena.store.records import unpack_choices
from arena.system import this_system

START_TRIES = 3
"""A bot that fails to start this many times in a row is not started again."""
SECONDS_FOR_TROUBLE_TO_PASS = 1.0
"""A worker waits this long before its second try, since a disk that another worker's bot has filled
is free again once that bot is stopped.
"""


def _luck(batch: Batch, result: BatchResult) -> dict[int, list[float]]:
    game, records = find_game(batch.setting.game), result.records
    replays = [Replay(record.seed, unpack_choices(record.choices)) for record in records.values()]
    rules = msgspec.convert(batch.setting.rules, game.Rules)
    lucks = game.luck_many(replays, batch.setting.players, rules)
    return dict(zip(records, map(list, lucks), strict=True))


class Worker:
    def __init__(self, cache: PlayerCache) -> None:
        self._cache = cache
        self._system = this_system()
        self._batches = 0
        self._failed_starts: Counter[Hashable] = Counter()
        self._start_errors: dict[Hashable, BreakdownError] = {}

    def play(self, batch: Batch) -> BatchResult:
        """Play a batch. If the machine is in trouble, none of its games comes back."""
        for is_second_try in (False, True):
            if is_second_try:
                time.sleep(SECONDS_FOR_TROUBLE_TO_PASS)
            try:
                with self._on_one_core(batch):
                    return self._play(batch)
            except MachineError as error:
                trouble = str(error)
            except ConnectionError:
                raise
            except OSError as error:
                trouble = f"A worker could not go on, and no bot is blamed for that: {error}"
            except Exception as error:
                if words := blame(error):
                    raise InputError(words) from None
                raise
            self._cache.close()  # The loaded bots may have been prepared amid the trouble.
        return BatchResult(batch.id, error=MachineError(trouble))

    def _on_one_core(self, batch: Batch) -> contextlib.AbstractContextManager[None]:
        # Now and then a batch is not pinned, so that the kernel can move us off a crowded core.
        self._batches += 1
        is_pinned = self._batches % 32 and any(bot.isolated for bot in batch.bots.values())
        return self._system.one_core() if is_pinned else contextlib.nullcontext()

    def _play(self, batch: Batch) -> BatchResult:
        self._cache.make_room_for(batch.bots.values(), batch.setting)
        referee = Referee(self._within_reach(batch), lambda bot: self._start(batch, bot))
        result = referee.play()
        if any(bot.isolated for bot in batch.bots.values()):
            # A bot may have caught the error of a full disk, and played worse for it.
            self._cache.require_room()
        result.room = self._cache.room()
        result.changed = [b for b in batch.bots if not self._cache.unchanged(batch.bots[b].source)]
        if result.changed:
            result.records, result.begun = {}, {}
        if batch.options.luck:
            result.luck = _luck(batch, result)
        self._log_faults(batch, result)
        return result

    def _within_reach(self, batch: Batch) -> Batch:
        """Return the batch, cut short if this worker cannot run all its bots at once."""
        most, bots = self._cache.most_at_once, set[int]()
        for index, slot in enumerate(batch.slots if len(batch.bots) > most else ()):
            bots.update(slot.table.bots)
            if len(bots) > most and index:
                return replace(batch, slots=batch.slots[:index])
        return batch

    def _start(self, batch: Batch, bot: int) -> Player:
        key = key_of(batch.bots[bot], batch.setting)
        if self._failed_starts[key] >= START_TRIES:
            raise self._start_errors[key].with_traceback(None)
        player = self._cache.player(batch.bots[bot], batch.setting)
        try:
            player.start()
        except BreakdownError as error:
            player.close()
            self._failed_starts[key] += not error.from_outside
            self._start_errors[key] = error
            raise
        except MachineError:
            player.close()
            raise
        del self._failed_starts[key]
        return player

    def _log_faults(self, batch: Batch, result: BatchResult) -> None:
        for index, record in result.records.items():
            for seat, _, fault in record.faults:
                bot = batch.bots[batch.slots[index].table.bots[record.member_in(seat)]]
                log = self._cache.log(bot.name, bot.source)
                log.note(f"fault ({fault.kind}): {fault.message}", fault.traceback)
