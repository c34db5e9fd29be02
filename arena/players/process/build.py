"""Running a submission's `build` command, confined as its bot will be."""

import re
import selectors
import time

from msgspec.structs import replace

from arena.faults import Fault
from arena.players.player import BreakdownError
from arena.players.process.launcher import Process, Template, cannot_start, obstacle
from arena.players.process.meter import TICK, Meter
from arena.submissions.blame import portable
from arena.submissions.errors import LoadError

LEAST_MEMORY_MB = 2048
"""Compilers need more than most bots are given."""
_MOST_OUTPUT = 1 << 20


class _Build:
    def __init__(self, template: Template) -> None:
        self._template, self._job = template, template.job
        self._output = b""

    def _read(self, process: Process) -> bytes | None:
        data: bytes | None = process.log.read(1 << 16)
        self._output += (data or b"")[: _MOST_OUTPUT - len(self._output)]
        return data

    def _wait(self, process: Process) -> int | None:
        """For the exit code."""
        limits = self._job.spec.limits
        limits = replace(limits, memory_mb=max(limits.memory_mb, LEAST_MEMORY_MB))
        meter = Meter(self._template.system, process, limits)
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

    def run(self) -> None:
        process = self._template.launch(0)
        try:
            process.requests.close()
            code = self._wait(process)
        finally:
            process.end(keep_template=True)
            while self._read(process):
                pass
        if error_number := self._job.progress.read():
            raise cannot_start(self._job, error_number)
        if code != 0:
            causes = f"exited with code {code}", obstacle(self._job)
            raise BreakdownError(Fault("crash", ": ".join(filter(None, causes))))

    def failure(self, fault: Fault, place: str) -> Fault:
        printed = self._output.decode(errors="replace").strip()
        printed = portable(printed, self._job.spec.source.path, 4000)
        summary = f"{place}: the build failed: {fault.summary}"
        if error := re.search(r"^.*\berror\b.*$", printed, re.IGNORECASE | re.MULTILINE):
            summary += f". {error[0][:300]}"
        return Fault("build", summary, place, seconds=fault.seconds, traceback=printed)


def build(template: Template, place: str) -> None:
    """Or raise LoadError, with all that the build printed. `place` names its bot.yaml."""
    attempt = _Build(template)
    try:
        attempt.run()
    except BreakdownError as error:
        raise LoadError(attempt.failure(error.fault, place)) from None
    finally:
        template.close()
