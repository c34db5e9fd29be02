"""This module starts bots afresh for every batch, on systems without fork. It has no sandbox."""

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


def _served_socket(work: Callable[[socket.socket], object]) -> Any:
    """Return one end of a socket pair, and have a thread do `work` on the other end.

    Windows cannot poll pipes, so their data is copied to and from such sockets.
    """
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

    return _served_socket(copy)


def _writing(pipe: Any, first: bytes) -> Any:
    def copy(origin: socket.socket) -> None:
        with pipe:
            data = first or origin.recv(1 << 16)
            while data:
                data = data[pipe.write(data) :] or origin.recv(1 << 16)

    return _served_socket(copy)


class SpawningLauncher(Launcher):
    def __init__(self, system: System, sandbox: Sandbox) -> None:
        super().__init__(system, sandbox)
        self._cleaner = subprocess.Popen(
            python.command(__name__, self.folder),
            stdin=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )

    def launch(self, job: wire.Job, log_room: int) -> "_SpawnedProcess":
        return _SpawnedProcess(self, job)

    def note(self, pid: int) -> None:
        """Tell the process that runs `main` of a new bot. A negated id means that it has ended."""
        assert self._cleaner.stdin is not None
        self._cleaner.stdin.write(b"%d\n" % pid)

    def close(self) -> None:
        self._cleaner.communicate()


class _SpawnedProcess:
    is_template = False

    def __init__(self, launcher: SpawningLauncher, job: wire.Job) -> None:
        source = job.spec.source
        environment = python.bare_environment()
        command = python.command("arena.players.process.host")
        if source.command:
            environment |= job.home | source.toolbox.environment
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
        self.exit_notice = _served_socket(lambda _: self._wait_for_exit())

    def _wait_for_exit(self) -> None:
        """Wait for the exit, and then a moment for the last output to reach the sockets."""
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
        for stream in {self.requests, self.answers, self.exit_notice} - {self.log}:
            stream.close()


def main(folder: str) -> None:
    """Wait until the worker is gone, then end the bots that it has left and remove its folder."""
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
