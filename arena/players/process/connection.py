"""This module talks to a bot in its own process, without ever blocking on it."""

import contextlib
import math
import selectors
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from arena.faults import Fault
from arena.players.machine import MachineCheck
from arena.players.output import BotLog
from arena.players.player import BreakdownError, Player, Views
from arena.players.process import jvm
from arena.players.process.launcher import Launcher, Process, cannot_start, obstacle
from arena.players.process.meter import LONG_TICK, TICK, Meter
from arena.players.process.running_bots import LONG_WAIT, RunningBots
from arena.players.process.stopwatch import Stopwatch
from arena.players.process.time_account import TimeAccount
from arena.players.process.wire import Job
from arena.submissions.blame import portable
from arena.submissions.mistakes.table import TOO_SLOW
from arena.submissions.toolbox_guard import with_refusal

_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
_LEAST_MEMORY, _SHARED_BY_FORKS = 8 << 20, 16 << 20
_KILLED = (-9, -15)
"""A process has these exit codes after SIGKILL and SIGTERM."""
FINE_TICK = 0.005
"""A thinking bot is checked this often if it has a bank or uses the clock, and checks are cheap."""


class IsolatedPlayer(Player):
    """An IsolatedPlayer is a bot in a process of its own, which is held to its limits.

    Each protocol is a subclass, which says what to send and which view the bot is working on.
    """

    process: Process
    memory = _LEAST_MEMORY

    def __init__(
        self, launcher: Launcher, job: Job, log: BotLog, running: RunningBots, machine: MachineCheck
    ) -> None:
        self._launcher, self._system, self._machine = launcher, launcher.system, machine
        self.job, self._limits = job, job.spec.limits
        self._log, self._running_bots = log, running
        self.running = self._ready = False
        self._last_output = b""
        self._exchanges = 0
        self._stopwatch = Stopwatch(self._system, ())
        self._account = TimeAccount(self._limits)
        self.bank_used = self._account.bank_used

    def greet(self) -> None:
        """Wait until the bot says that it is ready, or raise BreakdownError."""
        raise NotImplementedError

    def due(self) -> int:
        """Return the index of the view that the bot is working on."""
        raise NotImplementedError

    def request_moves(self, seeds: list[int], views: Views) -> Sequence[int | Fault]:
        """Send the bot these views, and return its answers."""
        raise NotImplementedError

    def show_time(self, view: int, left: float) -> None:
        """Let the bot see the seconds that are `left` for a view, if its protocol can do that."""

    def start(self) -> None:
        started = time.monotonic()
        try:
            self._launch()
            self.greet()
        except BreakdownError as error:
            self._confirm(error.fault, error.request)
            raise
        system, pid = self._system, self.process.pid
        below = system.descendants(pid) if system.can_read_proc else []
        self._stopwatch = Stopwatch(system, below if self.process.is_template else [pid, *below])
        self.start_cost = self._stopwatch.cpu_seconds()
        if not (self.start_cost or self.process.is_template):
            self.start_cost = time.monotonic() - started
        self._ready = True

    def _launch(self) -> None:
        working_copy = self._launcher.create_folders(self.job)
        self.process = self._launcher.launch(self.job, self._log.room)
        self.running = True
        self._meter = Meter(self._system, self.process, self.job, working_copy=working_copy)
        self._selector = _Selector()
        for stream in (self.process.answers, self.process.log, self.process.exit_notice):
            self._selector.register(stream, selectors.EVENT_READ)
        self._next_check = time.monotonic() + self._check_interval

    def ask(self, seeds: list[int], views: Views) -> Sequence[int | Fault]:
        self._account.begin(seeds, is_for_group=self.form.method != "move" and len(seeds) > 1)
        return self._timed(partial(self.request_moves, seeds, views), len(views))

    def _timed(
        self, request: Callable[[], Sequence[int | Fault]], moves: int
    ) -> Sequence[int | Fault]:
        """Make a request for so many moves, which the time account has begun."""
        self._stopwatch.start()
        try:
            answers = request()
        except BreakdownError as error:
            self.charged, error.of_group = self._stopwatch.seconds(), self._account.is_for_group
            self._confirm(error.fault, error.request)
            raise
        # The limit is checked only every tick. A request that passed is never shown as above it.
        allowed = sum(self._account.seconds) or moves * self._limits.move_seconds
        self.charged = min(self._stopwatch.seconds(), allowed)
        if not isinstance(answers, bytes):
            for fault in {answer for answer in answers if isinstance(answer, Fault)}:
                self._confirm(fault, answers.index(fault))
        return answers

    def forget(self, seed: int) -> None:
        """Drop the game's bank. Neither protocol tells a bot that a game is over."""
        self.bank_used.pop(seed, None)

    def _confirm(self, fault: Fault, request: int) -> None:
        """Raise the error that lies behind a fault, if there is one.

        A bot that writes too much may fail before it is measured, and then has a memory fault. Any
        other bot that meets a full disk has no fault at all.
        """
        if self.running and fault.kind != "memory":
            try:
                self._meter.check_files()
            except BreakdownError as error:
                raise BreakdownError(error.fault, request) from None
        self._machine.rule_out(fault)

    @property
    def _check_interval(self) -> float:
        """Return the seconds between two checks of a bot that answers at once.

        The more bots share the core, the less each can have done in that time.
        """
        return LONG_TICK * min(max(1, self._running_bots.count / 2), 20)

    @property
    def _tick(self) -> float:
        """Return the seconds between two checks of a bot that is thinking."""
        is_fine = self._ready and (self.uses_clock or self._limits.bank_seconds)
        return FINE_TICK if is_fine and self._system.can_read_proc else TICK

    def _notice_use_of_clock(self) -> None:
        self.uses_clock = self.uses_clock or self.job.progress.shows_use_of_clock()

    def exchange(self, *parts: bytes) -> Iterator[bytes]:
        """Send the parts, and yield what the bot sends, until the caller has enough."""
        self._exchanges += 1
        process, selector = self.process, self._selector
        self._running_bots.resume(process.pid)
        started = time.monotonic()
        unsent = self._send(list(parts))
        # On a shared core, a quick bot has usually answered by the time the write returns.
        may_skip_wait = not unsent and started < self._next_check
        if may_skip_wait and (received := process.answers.read(1 << 16)):
            yield received
        check_at = min(self._next_check, started + self._tick)
        waited, patience = 0.0, LONG_WAIT
        while True:
            if unsent:
                selector.register(process.requests, selectors.EVENT_WRITE)
            before = time.monotonic()
            ready = [key.fileobj for key, _ in selector.select(patience)]
            now = time.monotonic()
            if patience == LONG_WAIT and now > started + LONG_WAIT:
                self._running_bots.pause_all(but=process.pid)
                if process.answers not in ready:
                    self._notice_use_of_clock()
                patience = self._tick
                check_at = min(check_at, now if patience == FINE_TICK else math.inf)
            waited += min(now - before, 2 * TICK)
            self._stopwatch.note_wait(min(now - before, 2 * TICK), process.answers in ready)
            if unsent:
                selector.unregister(process.requests)
                unsent = self._send(unsent)
            if process.log in ready:
                self._read_log()
            if is_check_due := now >= check_at:
                self._next_check = now + self._check_interval
            # Answers are read before the clock, so that a bot never pays for a late worker.
            if process.answers in ready or process.exit_notice in ready:
                if is_check_due:
                    self._meter.check_memory()
                if received := process.answers.read(1 << 16):
                    yield received
                else:
                    raise self._death()
            if is_check_due:
                self._check_limits(now, waited)
                check_at, waited = now + self._tick, 0.0
                patience = patience if patience == LONG_WAIT else self._tick

    def _send(self, parts: list[bytes | memoryview]) -> list[bytes | memoryview]:
        """Write as much as the bot's pipe takes, and return the rest."""
        for at, part in enumerate(parts):
            try:
                written = self.process.requests.write(part) or 0
            except OSError:  # The bot's timeout or exit code will tell why.
                break
            if written < len(part):
                return [memoryview(part)[written:], *parts[at + 1 :]]
        return []

    def _read_log(self) -> bool:
        data = self.process.log.read(1 << 16)
        if data:
            printed = jvm.without_notice(data)
            self._log.write(printed)
            self._last_output = (self._last_output + printed[-2000:])[-2000:]
        elif data is not None:
            with contextlib.suppress(KeyError, ValueError):
                self._selector.unregister(self.process.log)
        return bool(data)

    def _drain_log(self) -> None:
        for _ in range(16):
            if not self._read_log():
                return

    def _check_limits(self, now: float, waited: float) -> None:
        request = self.due()
        spent = self._meter.seconds_on((self._exchanges, request), now, waited)
        if self._ready:
            if not self._account.is_for_group:
                self.slowest = max(self.slowest, spent)
            self._notice_use_of_clock()
            self.show_time(request, self._account.allowed(request) - spent)
            words = self._account.charge(request, spent, self.uses_clock)
        else:
            limit = self._limits.start_seconds
            words = (
                f"took more than {limit:g} s to start (start_seconds)" if spent > limit else None
            )
        if words:
            advice = TOO_SLOW if self._ready and not self.job.spec.source.command else ""
            machine = self._system.describe()
            fault = Fault("timeout", words, seconds=spent, machine=machine, advice=advice)
            raise BreakdownError(fault, request)

    def last_output(self) -> str:
        words = self._last_output.decode(errors="replace").strip()
        return portable(words, self.job.source.path, 2000)

    def _death(self) -> BreakdownError:
        code = self.process.exit_code(0.5)
        self._drain_log()
        if code is None:
            cause = "closed its output"
        elif code >= 0:
            cause = f"exited with code {code}"
        else:
            names = {number.value: number.name for number in signal.Signals}
            cause = f"was killed by {names.get(-code, f'signal {-code}')}"
        source = self.job.spec.source
        if source.command and (error_number := self.job.progress.read()):
            return cannot_start(self.job, error_number)
        if fault := jvm.memory_fault(self.last_output(), self._limits.memory_mb):
            return BreakdownError(fault, self.due())
        if self._ready:
            cause += " instead of answering"
        elif self.job.setting:
            cause += " while starting"
            if source.command and (reason := obstacle(self.job)):
                cause += f": {reason}"
        cause = with_refusal(cause, self._last_output, source.toolbox)
        fault = Fault("crash", cause, traceback=self.last_output())
        return BreakdownError(fault, self.due(), from_outside=code in _KILLED)

    def _protocol_error(self, message: str) -> BreakdownError:
        return BreakdownError(Fault("protocol", message), self.due())

    def check(self, seconds: float = math.inf) -> None:
        self._meter.check_memory_after(seconds)

    def close(self) -> None:
        if self.running:
            self.running = False
            if self._ready:  # A fork shares most of an empty interpreter with the other forks.
                is_forked = self._system.can_fork and not self.job.spec.source.command
                added = self._meter.most_resident - (_SHARED_BY_FORKS if is_forked else 0)
                self.memory = max(self.memory, added)
            self._notice_use_of_clock()
            self._running_bots.remove(self.process.pid)
            self.process.end(keep_template=self._ready)
            self._drain_log()
            self._log.flush()
            self._launcher.clear_folders(self.job)
            self.job.progress.clear()
