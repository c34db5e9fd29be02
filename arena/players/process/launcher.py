"""This module defines how bots' processes are started, on any system."""

import os
import tempfile
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Protocol

from arena.config.schema import Setting
from arena.faults import Fault
from arena.players.player import BotSpec, BreakdownError, Sandbox
from arena.players.process.wire import Job
from arena.submissions import commands
from arena.submissions.errors import LoadError
from arena.submissions.working_copy import WorkingCopy, needs_working_copy
from arena.system import System, disks, folders, python


def obstacle(job: Job, error_number: int = 0) -> str:
    """Return what keeps the job's command from running, or "" if nothing is known to."""
    search_path = python.bare_environment()["PATH"]
    return commands.obstacle(job.spec.source.command, job.start_in, search_path, error_number)


def cannot_start(job: Job, error_number: int) -> BreakdownError:
    name = Path(job.spec.source.command[0]).name if job.spec.source.command else "python"
    cause = job.spec.source.command and obstacle(job, error_number)
    words = f'the command "{name}" cannot be started: {cause or os.strerror(error_number)}'
    return BreakdownError(Fault("start", words))


class Process(Protocol):
    """A Process runs a bot for one batch. Its streams are raw and never block."""

    requests: Any
    answers: Any
    log: Any
    exit_notice: Any
    """This stream becomes readable when the process has ended."""
    pid: int
    """The bot consists of the process with this id and its descendants."""
    is_template: bool
    """This says whether `pid` has only forked the bot, and so shares its memory."""

    def exit_code(self, patience: float) -> int | None:
        """Return the exit code, which is negative after a signal.

        Return None if the process still runs after `patience` seconds.
        """

    def end(self, keep_template: bool) -> None:
        """End the bot and all that it started. The log stays readable."""


class Launcher(ABC):
    """A Launcher starts the processes of one worker's bots, whose files lie below `folder`."""

    def __init__(self, system: System, sandbox: Sandbox) -> None:
        self.system = system
        self._sandbox = sandbox
        self._working_copies: dict[Path, WorkingCopy] = {}
        """The working copies are kept by their job's folder."""
        with disks.working_in(temporary := disks.temporary_folder()):
            self.folder = Path(tempfile.mkdtemp(prefix="arena-", dir=temporary)).resolve()

    def job(self, spec: BotSpec, setting: Setting | None, builds: bool = False) -> Job:
        with disks.working_in(self.folder):
            job = Job(spec, setting, self._sandbox, Path(tempfile.mkdtemp(dir=self.folder)), builds)
            job.progress.clear()
            is_confined = self._sandbox.on and not self.system.sandbox_shortfall()
            if not builds and needs_working_copy(spec.source, is_confined):
                copy = WorkingCopy(spec.source, job.folder / "submission", is_confined)
                self._working_copies[job.folder], job.working_copy = copy, copy.places
        return job

    def create_folders(self, job: Job) -> WorkingCopy | None:
        """Make the folders for one batch. Return the bot's working copy, if it has one."""
        job.scratch.create()
        if copy := self._working_copies.get(job.folder):
            try:
                copy.create()
            except LoadError as error:
                raise BreakdownError(error.fault) from None
        return copy

    def clear_folders(self, job: Job) -> None:
        """Remove all that the bot has written in a batch."""
        job.scratch.remove()
        if copy := self._working_copies.get(job.folder):
            copy.remove_if_changed()

    @abstractmethod
    def launch(self, job: Job, log_room: int) -> Process:
        """Start a process for the job. `log_room` is how many more bytes it may print."""

    def discard(self, job: Job) -> None:
        """Free all that is kept of a job between its processes."""
        self._working_copies.pop(job.folder, None)
        folders.remove_folder(job.folder)

    @abstractmethod
    def close(self) -> None:
        """End every bot and remove the folder."""
