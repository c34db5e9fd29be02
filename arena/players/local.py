"""A trusted Python bot, in this process."""

import contextlib
import io
import os
import sys
import time
from collections.abc import Iterator, Sequence
from typing import Any

from arena.config.schema import Setting
from arena.faults import Fault
from arena.games import State
from arena.players import generators, output
from arena.players.loaded_bot import LoadedBot
from arena.players.machine import MachineCheck
from arena.players.player import BotSpec, BreakdownError
from arena.players.process.running_bots import LONG_WAIT, RunningBots
from arena.players.profile import Spot
from arena.submissions.errors import LoadError
from arena.submissions.loading import Classes
from arena.system import this_system


def _resident() -> int:
    usage = this_system().usage(os.getpid())
    return usage.resident if usage else 0


class LocalPlayer:
    """Serves batch after batch. Without a `log`, it prints where this process does."""

    charged, slowest, draws, memory = 0.0, 0.0, False, 0
    spots: Sequence[Spot] = ()

    def __init__(
        self,
        spec: BotSpec,
        setting: Setting,
        classes: Classes,
        log: output.BotLog | None,
        running_bots: RunningBots,
        machine: MachineCheck,
        inherited: list[Any] | None,
    ) -> None:
        self._system, self._machine = this_system(), machine
        self._waited = self._system.seconds_waited_for_a_core()
        self._classes, self._running_bots, self._inherited = classes, running_bots, inherited
        self._spec, self._setting, self._log = spec, setting, log
        self._bot: LoadedBot | None = None
        self._generators: generators.Generators | None = None
        self._stream = log and output.stream(log.write, lambda: log.room)
        self._no_input = io.StringIO()

    @contextlib.contextmanager
    def _captured(self) -> Iterator[None]:
        streams = sys.stdin, sys.stdout, sys.stderr
        if self._stream:
            sys.stdin, sys.stdout, sys.stderr = self._no_input, self._stream, self._stream
        try:
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams

    def _load(self) -> None:
        others = {id(one): one for one in generators.find()} if self._inherited is not None else {}
        try:
            with self._captured():
                self._bot = LoadedBot(self._spec, self._setting, self._classes)
        except LoadError as error:
            self._machine.rule_out(error.fault)
            raise BreakdownError(error.fault) from None
        if self._inherited is not None:
            own = [one for one in generators.find() if id(one) not in others]
            is_class = self._spec.source.kind == "class"
            self._generators = generators.Generators(own + self._inherited if is_class else own)

    def start(self) -> None:
        if self._bot is None:
            before = _resident()
            self._load()
            self.memory = max(0, _resident() - before)
        if self._generators:
            self._generators.reseed()

    def ask(self, seeds: list[int], states: list[State]) -> list[int | Fault]:
        assert self._bot is not None
        self._running_bots.pause_all()
        own = self._generators if self._generators and self._generators.is_look_due() else None
        if own:  # the global ones may have served another bot since
            own.remember()
        started, cpu_before = time.perf_counter(), time.thread_time()
        with self._captured(), self._bot.namespace:
            answers = self._bot.decide(seeds, [state.view() for state in states])
        self.charged = self._without_waiting(time.perf_counter() - started, cpu_before)
        if Fault in map(type, answers):
            for fault in {answer for answer in answers if isinstance(answer, Fault)}:
                self._machine.rule_out(fault)
        if own:
            own.look()
            self.draws = own.drawn
        return answers

    def _without_waiting(self, seconds: float, cpu_before: float) -> float:
        """Take the wait for a core out of a request's time. Only a long one is worth the look."""
        if seconds < LONG_WAIT:
            return seconds
        before, self._waited = self._waited, self._system.seconds_waited_for_a_core()
        return min(seconds, max(time.thread_time() - cpu_before, seconds - self._waited + before))

    def check(self, seconds: float = 0) -> None:
        """Limits do not apply to a trusted bot."""

    def close(self) -> None:
        if self._bot:
            with self._captured():
                self._bot.forget()
        if self._log:
            self._log.flush()
