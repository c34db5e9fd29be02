"""This module starts bots by having them forked. It is the worker's side of the fork server."""

import contextlib
import io
import os
import pickle
import select
import socket
import subprocess
from pathlib import Path
from typing import NamedTuple

from arena.players.player import Sandbox
from arena.players.process import wire
from arena.players.process.launcher import Launcher
from arena.system import System, folders, python

_LARGE_REQUEST = 1 << 20


def _pipe(mode: str) -> tuple[io.FileIO, int]:
    """Return our end of a new pipe, which has this mode and never blocks, and the other end."""
    reading, writing = os.pipe()
    our_end, their_end = (reading, writing) if mode == "r" else (writing, reading)
    os.set_blocking(our_end, False)
    return io.FileIO(our_end, mode), their_end


def _wide_pipe() -> tuple[io.FileIO, int]:
    """Return what `_pipe("w")` does, but as a pair of sockets.

    They carry a large request in half the time, and a user's limit on the memory of pipes does not
    apply to them. A program gets a real pipe, since `/dev/stdin` cannot be opened on a socket.
    """
    ours, theirs = socket.socketpair()
    ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _LARGE_REQUEST)
    ours.shutdown(socket.SHUT_RD)
    ours.setblocking(False)
    theirs.setblocking(True)
    return io.FileIO(ours.detach(), "w"), theirs.detach()


class _RunningTemplate(NamedTuple):
    """A _RunningTemplate is the process that has imported a job's bot, and forks it on demand."""

    pid: int
    control: socket.socket
    """This socket carries the orders to fork, and brings back a `wire.EXIT` for each fork."""
    log: io.FileIO

    def has_ended(self) -> bool:
        poll = select.poll()
        poll.register(self.control, select.POLLIN)
        return bool(poll.poll(0))


class ForkingLauncher(Launcher):
    def __init__(self, system: System, sandbox: Sandbox) -> None:
        super().__init__(system, sandbox)
        self.templates: dict[Path, _RunningTemplate] = {}
        """The templates are kept by their job's folder."""
        self._server, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                python.command("arena.players.process.fork_server", theirs.fileno(), self.folder),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=python.bare_environment(),
                cwd=self.folder,
                start_new_session=True,
            )

    def launch(self, job: wire.Job, log_room: int) -> "_ForkedProcess":
        if job.folder in self.templates and self.templates[job.folder].has_ended():
            self.kill_template(job)  # It ended while idle, so the bot is not at fault.
            self.check()
        if job.folder not in self.templates:
            self.templates[job.folder] = self._fork_template(job)
        self.system.bring_along(self.templates[job.folder].pid)
        return _ForkedProcess(self, job, log_room)

    def _fork_template(self, job: wire.Job) -> _RunningTemplate:
        control, channel = socket.socketpair()
        our_log, log = _pipe("r")
        data = pickle.dumps(job)
        with channel, open(log, "wb"):
            socket.send_fds(self._server, [wire.LENGTH.pack(len(data))], [channel.fileno(), log])
            self._server.sendall(data)
            pid = self._server.recv(wire.LENGTH.size, socket.MSG_WAITALL)
        if not pid:
            raise ConnectionError("the process that starts bots has ended")
        return _RunningTemplate(wire.LENGTH.unpack(pid)[0], control, our_log)

    def kill_template(self, job: wire.Job) -> None:
        """End the job's template, if it has one, and all below it. Its log stays readable."""
        if template := self.templates.pop(job.folder, None):
            # The id of a template that has ended may belong to another process.
            if template.pid in self.system.children(self._process.pid):
                self.system.kill_descendants(template.pid)
                self.system.kill(template.pid)
            template.control.close()

    def discard(self, job: wire.Job) -> None:
        if template := self.templates.get(job.folder):
            self.kill_template(job)
            template.log.close()
        super().discard(job)

    def check(self) -> None:
        """Raise ConnectionError if the fork server has ended, so that no bot is blamed for that."""
        if self._process.poll() is not None or not self.system.usage(self._process.pid):
            raise ConnectionError("the process that starts bots has ended")

    def close(self) -> None:
        # Closing alone would go unnoticed while a forked worker holds a copy of the socket.
        with self._server, contextlib.suppress(OSError):
            self._server.shutdown(socket.SHUT_RDWR)
        self._process.wait()
        folders.remove_folder(self.folder)


class _ForkedProcess:
    is_template = True

    def __init__(self, launcher: ForkingLauncher, job: wire.Job, log_room: int) -> None:
        self._launcher, self._job = launcher, job
        self._code: int | None = None
        self.pid, self.exit_notice, self.log = launcher.templates[job.folder]
        self.requests, requests = _pipe("w") if job.spec.source.command else _wide_pipe()
        self.answers, answers = _pipe("r")
        with contextlib.suppress(ConnectionError):  # Then the exit code tells why.
            socket.send_fds(self.exit_notice, [wire.LENGTH.pack(log_room)], [requests, answers])
        os.close(requests)
        os.close(answers)

    def exit_code(self, patience: float) -> int | None:
        if self._code is None:
            self.exit_notice.settimeout(patience)
            try:
                data = self.exit_notice.recv(wire.EXIT.size)
            except TimeoutError:
                return None
            except ConnectionError:
                data = b""
            is_whole = len(data) == wire.EXIT.size
            template_has_ended, self._code = wire.EXIT.unpack(data) if is_whole else (True, 1)
            if template_has_ended:
                self._launcher.kill_template(self._job)  # It may only claim to have ended.
                self._launcher.check()
        return self._code

    def end(self, keep_template: bool) -> None:
        keep_template &= self.is_template
        if keep_template and self._job.folder in self._launcher.templates:
            self._launcher.system.kill_descendants(self.pid)
            keep_template = self.exit_code(2) is not None
        if not keep_template:
            self._launcher.kill_template(self._job)
        self.requests.close()
        self.answers.close()
