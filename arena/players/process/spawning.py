"""Bots started afresh for every batch, on systems without fork. There is no sandbox here."""

import contextlib
import pickle
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

from arena.players.player import Sandbox
from arena.players.process import wire
from arena.players.process.launcher import Launcher, cannot_start
from arena.submissions import commands
from arena.system import System, folders, python, this_system


def _bridge(work: Callable[[socket.socket], object]) -> Any:
    """One end of a socket pair whose other end a thread serves: Windows cannot poll pipes."""
    ours, theirs = socket.socketpair()

    def serve() -> None:
        with theirs, contextlib.suppress(OSError, ValueError):
            work(theirs)

    threading.Thread(target=serve, daemon=True).start()
    ours.setblocking(False)
    with ours:
        return ours.makefile("rwb", buffering=0)


def _reading(pipe: Any) -> Any:
    def copy(target: socket.socket) -> None:
        with pipe:
            while data := pipe.read(1 << 16):
                target.sendall(data)

    return _bridge(copy)


def _writing(pipe: Any, first: bytes) -> Any:
    def copy(origin: socket.socket) -> None:
        with pipe:
            data = first or origin.recv(1 << 16)
            while data:
                data = data[pipe.write(data) :] or origin.recv(1 << 16)

    return _bridge(copy)


class SpawningLauncher(Launcher):
    def __init__(self, system: System, sandbox: Sandbox) -> None:
        super().__init__(system, sandbox)
        self._janitor = subprocess.Popen(
            python.command(__name__, self.folder),
            stdin=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )

    def launch(self, job: wire.Job, log_room: int) -> "_SpawnedProcess":
        return _SpawnedProcess(self, job)

    def note(self, pid: int) -> None:
        """Tell the janitor of a new bot or, with the negated id, of one that has ended."""
        assert self._janitor.stdin is not None
        self._janitor.stdin.write(b"%d\n" % pid)

    def close(self) -> None:
        self._janitor.communicate()


class _SpawnedProcess:
    is_template = False

    def __init__(self, launcher: SpawningLauncher, job: wire.Job) -> None:
        source = job.spec.source
        environment = python.bare_environment()
        command = python.command("arena.players.process.host")
        if source.command:
            environment |= job.home
            program = commands.program(source.command, job.start_in, environment["PATH"])
            command = [program, *source.command[1:]]
        try:
            child = self._child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if job.builds else subprocess.PIPE,
                bufsize=0,
                cwd=job.start_in,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            raise cannot_start(job, error.errno or 0) from None
        self._launcher, self.pid = launcher, child.pid
        launcher.note(self.pid)
        first = b"" if source.command else wire.frame(pickle.dumps(job))
        self.requests = _writing(child.stdin, first)
        self.answers = _reading(child.stdout)
        self.log = self.answers if job.builds else _reading(child.stderr)
        self.exit_notice = _bridge(lambda _: self._linger())

    def _linger(self) -> None:
        """Wait for the exit, and then a moment for its last words to cross the bridges."""
        self._child.wait()
        time.sleep(0.05)

    def exit_code(self, patience: float) -> int | None:
        try:
            return self._child.wait(patience)
        except subprocess.TimeoutExpired:
            return None

    def end(self, keep_template: bool) -> None:
        self._launcher.system.kill_family(self.pid)
        self._child.wait()
        self._launcher.note(-self.pid)
        for stream in (self.requests, self.answers, self.exit_notice):
            stream.close()


def main(folder: str) -> None:
    """The janitor: once its worker is gone, it ends the bots that were left."""
    running: dict[int, psutil.Process] = {}
    for pid in map(int, sys.stdin):
        with contextlib.suppress(psutil.Error, KeyError):
            if pid > 0:
                running[pid] = psutil.Process(pid)
            else:
                del running[-pid]
    for pid, process in running.items():
        if process.is_running():
            this_system().kill_family(pid)
    folders.remove_folder(Path(folder))
