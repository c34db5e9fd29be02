"""This module runs a trusted Python bot in this process."""

import contextlib
import io
import os
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from arena.config.schema import Setting
from arena.faults import Fault
from arena.players import generators, output
from arena.players.in_process import InProcessPlayer
from arena.players.machine import MachineCheck
from arena.players.player import BotSpec, BreakdownError, Views
from arena.players.process.running_bots import LONG_WAIT, RunningBots
from arena.submissions.loading import Classes
from arena.system import this_system

if TYPE_CHECKING:
    from arena.players.rows import Rows


def _resident() -> int:
    usage = this_system().usage(os.getpid())
    return usage.resident if usage else 0


class _Capture:
    """While a _Capture is entered, what is printed goes to a bot's log, and stdin is empty."""

    def __init__(self, log: output.BotLog) -> None:
        stream = output.BotStdout(log.write, lambda: log.room)
        self._of_bot = io.StringIO(), stream, stream

    def __enter__(self) -> None:
        self._of_process = sys.stdin, sys.stdout, sys.stderr
        sys.stdin, sys.stdout, sys.stderr = self._of_bot

    def __exit__(self, *error: object) -> None:
        sys.stdin, sys.stdout, sys.stderr = self._of_process


class LocalPlayer(InProcessPlayer):
    """A LocalPlayer is an InProcessPlayer whose time, memory and generators are watched.

    What the bot prints goes to `log`, if there is one. Isolated bots are paused while it thinks.
    """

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
        super().__init__(spec, setting, classes)
        self._system, self._machine = this_system(), machine
        self._waited = self._system.seconds_waited_for_a_core()
        self._running_bots, self._inherited, self._log = running_bots, inherited, log
        self._generators: generators.Generators | None = None
        self._captured = _Capture(log) if log else contextlib.nullcontext()

    def _load(self) -> None:
        earlier = [] if self._inherited is None else generators.find()
        resident_before = _resident()
        try:
            with self._captured:
                super()._load()
        except BreakdownError as error:
            self._machine.rule_out(error.fault)
            raise
        self.memory = max(0, _resident() - resident_before)
        if self._inherited is not None:
            earlier_ids = set(map(id, earlier))
            made = [item for item in generators.find() if id(item) not in earlier_ids]
            is_class = self._spec.source.kind == "class"
            self._generators = generators.Generators(made + self._inherited if is_class else made)

    def start(self) -> None:
        super().start()
        if self._generators:
            self._generators.reseed()

    def ask(self, seeds: list[int], views: Views) -> Sequence[int | Fault]:
        return self._watch(partial(super().ask, seeds, views))

    def act(self, rows: "Rows") -> Sequence[int | Fault]:
        return self._watch(partial(super().act, rows))

    def _watch(self, request: Callable[[], Sequence[int | Fault]]) -> Sequence[int | Fault]:
        self._running_bots.pause_all()
        watched = self._generators if self._generators and self._generators.is_check_due() else None
        if watched:  # Another bot may have drawn from the global generators meanwhile.
            watched.remember()
        started, cpu_before = time.perf_counter(), time.thread_time()
        try:
            with self._captured:
                answers = request()
        finally:
            self.charged = self._without_waiting(time.perf_counter() - started, cpu_before)
        if not isinstance(answers, bytes) and Fault in map(type, answers):
            for fault in {answer for answer in answers if isinstance(answer, Fault)}:
                self._machine.rule_out(fault)
        if watched:
            watched.check()
            self.draws = watched.drawn
        return answers

    def _without_waiting(self, seconds: float, cpu_before: float) -> float:
        """Return a request's time without the wait for a core, which matters only in a long one."""
        if seconds < LONG_WAIT:
            return seconds
        before, self._waited = self._waited, self._system.seconds_waited_for_a_core()
        return min(seconds, max(time.thread_time() - cpu_before, seconds - self._waited + before))

    def close(self) -> None:
        with self._captured:
            super().close()
        if self._log:
            self._log.flush()
