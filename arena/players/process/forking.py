"""Bots forked from templates: the worker's side of the fork server."""

import contextlib
import io
import os
import pickle
import select
import socket
import subprocess

from arena.players.player import Sandbox
from arena.players.process import wire
from arena.players.process.launcher import Launcher
from arena.system import System, folders, python


def _pipe(ours: str) -> tuple[io.FileIO, int]:
    """A pipe of which we read ("r") or write ("w") one end, without blocking."""
    reading, writing = os.pipe()
    own, other = (reading, writing) if ours == "r" else (writing, reading)
    os.set_blocking(own, False)
    return io.FileIO(own, ours), other


class ForkingLauncher(Launcher):
    def __init__(self, system: System, sandbox: Sandbox) -> None:
        super().__init__(system, sandbox)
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

    def template(self, job: wire.Job) -> "_Template":
        return _Template(self, job)

    def fork(self, job: wire.Job, handles: list[int]) -> int:
        data = pickle.dumps(job)
        socket.send_fds(self._server, [wire.LENGTH.pack(len(data))], handles)
        self._server.sendall(data)
        pid = self._server.recv(wire.LENGTH.size, socket.MSG_WAITALL)
        if not pid:
            raise ConnectionError("the process that starts bots has ended")
        return int(wire.LENGTH.unpack(pid)[0])

    def kill(self, template: int) -> None:
        # The id of a template that has ended may be another process's by now.
        if template in self.system.children(self._process.pid):
            self.system.kill_descendants(template)
            self.system.kill(template)

    def check(self) -> None:
        """Templates die with the fork server, which is no bot's fault."""
        if self._process.poll() is not None or not self.system.usage(self._process.pid):
            raise ConnectionError("the process that starts bots has ended")

    def close(self) -> None:
        # Closing alone would go unnoticed while a forked worker holds a copy of the socket.
        with self._server, contextlib.suppress(OSError):
            self._server.shutdown(socket.SHUT_RDWR)
        self._process.wait()
        folders.remove_folder(self.folder)


class _Template:
    def __init__(self, launcher: ForkingLauncher, job: wire.Job) -> None:
        self.job = job
        self.system = launcher.system
        self.launcher = launcher
        self.alive = False

    def launch(self, log_room: int) -> "_Process":
        if self.alive and self._has_ended():  # while idle, so by no fault of the bot's
            self.kill()
            self.launcher.check()
        if not self.alive:
            self.control, channel = socket.socketpair()
            self.log, log = _pipe("r")
            with channel, open(log, "wb"):
                self.pid = self.launcher.fork(self.job, [channel.fileno(), log])
            self.alive = True
        self.system.bring_along(self.pid)
        return _Process(self, log_room)

    def _has_ended(self) -> bool:
        poll = select.poll()
        poll.register(self.control, select.POLLIN)
        return bool(poll.poll(0))

    def kill(self) -> None:
        if self.alive:
            self.alive = False
            self.launcher.kill(self.pid)
            self.control.close()

    def close(self) -> None:
        if self.alive:
            self.kill()
            self.log.close()
        folders.remove_folder(self.job.folder)


class _Process:
    is_template = True

    def __init__(self, template: _Template, log_room: int) -> None:
        self._template = template
        self._code: int | None = None
        self.pid, self.log, self.exit_notice = template.pid, template.log, template.control
        self.requests, requests = _pipe("w")
        self.answers, answers = _pipe("r")
        with contextlib.suppress(ConnectionError):  # then the exit code tells why
            socket.send_fds(template.control, [wire.LENGTH.pack(log_room)], [requests, answers])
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
            notice = wire.ExitNotice.unpack(data)
            self._code = notice.code
            if notice.of_template:
                self._template.kill()  # in case it only claims to have ended
                self._template.launcher.check()
        return self._code

    def end(self, keep_template: bool) -> None:
        keep_template &= self.is_template
        if self._template.alive and keep_template:
            self._template.system.kill_descendants(self.pid)
            keep_template = self.exit_code(2) is not None
        if not keep_template:
            self._template.kill()
        self.requests.close()
        self.answers.close()
