"""This module runs a submission's `build` command, confined as its bot will be."""

import contextlib
import os
import re
import selectors
import stat
import time
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from arena.faults import Fault
from arena.players.machine import MachineCheck
from arena.players.player import BreakdownError
from arena.players.process import jvm
from arena.players.process.footprint import measure
from arena.players.process.launcher import Launcher, Process, cannot_start, obstacle
from arena.players.process.meter import TICK, Meter
from arena.players.process.wire import Job
from arena.submissions.blame import portable
from arena.submissions.errors import LoadError
from arena.submissions.toolbox_guard import with_refusal
from arena.system import folders
from arena.text import shorten

LEAST_MEMORY_MB = 2048
"""A build gets at least this much memory, since compilers need more than most bots."""
_PROGRAMS_BEGIN_WITH = (b"\x7fELF", b"#!")
_MOST_OUTPUT = 1 << 16
"""A failed build shows this many bytes of what it printed."""


class _Build:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._output = b""

    def _read(self, process: Process) -> bytes | None:
        data: bytes | None = process.log.read(1 << 16)
        self._output += (data or b"")[: 2 * _MOST_OUTPUT - len(self._output)]
        return data

    def _wait(self, process: Process, meter: Meter) -> int | None:
        """Wait until the build ends, and return its exit code."""
        limits = self._job.spec.limits
        with selectors.DefaultSelector() as selector:
            for stream in (process.log, process.exit_notice):
                selector.register(stream, selectors.EVENT_READ)
            looked = time.monotonic()
            while True:
                ready = [key.fileobj for key, _ in selector.select(TICK)]
                if process.log in ready and self._read(process) == b"":
                    selector.unregister(process.log)
                if process.exit_notice in ready:
                    return process.exit_code(1)
                now = time.monotonic()
                if now < looked + TICK:
                    continue
                spent, looked = meter.seconds_on("build", now, now - looked), now
                if spent > limits.build_seconds:
                    words = f"took more than {limits.build_seconds:g} s (build_seconds)"
                    raise BreakdownError(Fault("timeout", words, seconds=spent))

    def run(self, launcher: Launcher) -> None:
        job = self._job
        job.scratch.create()
        files_before = measure(job.writable)
        process = launcher.launch(job, log_room=0)
        meter = Meter(launcher.system, process, job, files_before)
        try:
            process.requests.close()
            code = self._wait(process, meter)
        finally:
            process.end(keep_template=True)
            while self._read(process):
                pass
        meter.check_files()
        if error_number := self._job.progress.read():
            raise cannot_start(self._job, error_number)
        if code != 0:
            causes = f"exited with code {code}", obstacle(self._job)
            raise BreakdownError(Fault("crash", ": ".join(filter(None, causes))))

    def failure(self, fault: Fault, place: str) -> Fault:
        printed = jvm.without_notice(self._output).decode(errors="replace").strip()
        # A compiler quotes the author's lines, so only Arena's temporary folders are taken out.
        for folder in self._job.writable:
            printed = printed.replace(f"{folder.parent}{os.sep}", "")
        printed = shorten(printed, _MOST_OUTPUT)
        summary = f"{place}: the build failed: {fault.summary}"
        if error := re.search(r"^.*\berror\b.*$", printed, re.IGNORECASE | re.MULTILINE):
            summary += f". {portable(error[0], None, 300)}"
        summary = with_refusal(summary, self._output, self._job.spec.source.toolbox)
        return Fault("build", summary, place, seconds=fault.seconds, traceback=printed)


def _make_outputs_usable(folder: Path) -> None:
    """Let Arena read all that a build has made, and run the programs and scripts among it.

    Where there is no supervisor, the build could not set their run bits itself.
    """
    for name, inside, status in folders.walk(folder):
        if stat.S_ISREG(status.st_mode):
            with contextlib.suppress(OSError):
                os.chmod(name, mode := status.st_mode | stat.S_IRUSR, dir_fd=inside)
                with open(name, "rb", opener=partial(os.open, dir_fd=inside)) as file:
                    if file.read(4).startswith(_PROGRAMS_BEGIN_WITH):
                        os.chmod(name, mode | stat.S_IXUSR, dir_fd=inside)


def build(launcher: Launcher, job: Job, place: str, machine: MachineCheck) -> None:
    """Run a build. Raise LoadError, with all that it printed, if it fails.

    `place` names the line of its bot.yaml.
    """
    attempt = _Build(job)
    try:
        attempt.run(launcher)
    except BreakdownError as error:
        failure = attempt.failure(error.fault, place)
        machine.rule_out(replace(error.fault, traceback=failure.traceback))
        raise LoadError(failure) from None
    finally:
        launcher.discard(job)
    if folder := job.spec.source.path:
        _make_outputs_usable(folder)
