"""Bots forked from templates: the worker's side of the fork server."""

import contextlib
import io
import os
import pickle
import socket
import subprocess

from arena.players.player import BotSpec, Sandbox, Setting
from arena.players.process import wire
from arena.players.process.fork_server import EXIT
from arena.players.process.launcher import Launcher
from arena.system import affinity, processes, python


def _pipe(ours: str) -> tuple[io.FileIO, int]:
    """A pipe of which we read ("r") or write ("w") one end, without blocking."""
    own, other = os.pipe()[:: 1 if ours == "r" else -1]
    os.set_blocking(own, False)
    return io.FileIO(own, ours), other


class ForkingLauncher(Launcher):
    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__(sandbox)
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

    def template(self, spec: BotSpec, setting: Setting | None) -> "_Template":
        return _Template(self, self.job(spec, setting))

    def fork(self, job: wire.Job, handles: list[int]) -> int:
        data = pickle.dumps(job)
        socket.send_fds(self._server, [wire.LENGTH.pack(len(data))], handles)
        self._server.sendall(data)
        pid = self._server.recv(wire.LENGTH.size, socket.MSG_WAITALL)
        if not pid:
            raise ConnectionError("the process that starts bots has ended")
        return int(wire.LENGTH.unpack(pid)[0])

    def kill(self, template: int) -> None:
        if template in processes.children(self._process.pid):  # or its id may be another's by now
            processes.kill_descendants(template)
            processes.kill(template)

    def check(self) -> None:
        """Templates die with the fork server, which is no bot's fault."""
        if self._process.poll() is not None or not processes.usage(self._process.pid):
            raise ConnectionError("the process that starts bots has ended")

    def close(self) -> None:
        self._server.close()
        self._process.wait()
        processes.remove_folder(self.folder)


class _Template:
    def __init__(self, launcher: ForkingLauncher, job: wire.Job) -> None:
        self.job = job
        self.launcher = launcher
        self.alive = False

    def launch(self, log_room: int) -> "_Process":
        if not self.alive:
            self.control, channel = socket.socketpair()
            self.log, log = _pipe("r")
            with channel, open(log, "wb"):
                self.pid = self.launcher.fork(self.job, [channel.fileno(), log])
            self.alive = True
        affinity.bring_along(self.pid)
        return _Process(self, log_room)

    def kill(self) -> None:
        if self.alive:
            self.alive = False
            self.launcher.kill(self.pid)
            self.control.close()

    def close(self) -> None:
        if self.alive:
            self.kill()
            self.log.close()
        processes.remove_folder(self.job.folder)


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
                notice = self.exit_notice.recv(EXIT.size)
            except TimeoutError:
                return None
            except ConnectionError:
                notice = b""
            whole, self._code = EXIT.unpack(notice) if len(notice) == EXIT.size else (True, 1)
            if whole:
                self._template.kill()  # in case it only claims to have ended
                self._template.launcher.check()
        return self._code

    def end(self, keep_template: bool) -> None:
        if self._template.alive and keep_template:
            processes.kill_descendants(self.pid)
            keep_template = self.exit_code(2) is not None
        if not keep_template:
            self._template.kill()
        self.requests.close()
        self.answers.close()
