"""The process from which a worker's bots are forked.

It is a new interpreter, so it has never held the run's seed. For each bot it forks a template.
When the worker is gone, for whatever reason, it ends all that descends from it.
"""

import contextlib
import gc
import inspect
import os
import pickle
import select
import signal
import socket
from functools import partial
from pathlib import Path

from arena.players.process import sandbox, template, wire
from arena.submissions.sources import installed_sources
from arena.system import folders, this_system

WHILE_RUNNING, WHILE_HELD = 0.05, 0.005
"""Seconds between looks at whether the worker is stopped."""


class ForkServer:
    def __init__(self, worker: socket.socket) -> None:
        self._system = this_system()
        self._worker = worker
        self._channels: dict[int, int] = {}
        """By a template's process id, the socket on which the worker hears of its end."""
        self._held: list[int] = []
        """The templates that stand still because the worker does."""

    def serve(self) -> None:
        self._system.adopt_orphans()
        woken, wake = os.pipe2(os.O_NONBLOCK)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        while True:
            patience = WHILE_HELD if self._held else WHILE_RUNNING
            ready, _, _ = select.select([self._worker.fileno(), woken], [], [], patience)
            if not ready:
                self._follow_worker()
                continue
            if woken in ready:
                os.read(woken, 1 << 16)
                self._reap()
                continue
            header, handles, _, _ = socket.recv_fds(self._worker, wire.LENGTH.size, 2)
            if not header:
                return
            (length,) = wire.LENGTH.unpack(header)
            job = pickle.loads(self._worker.recv(length, socket.MSG_WAITALL))
            channel, log = handles
            work = partial(template.serve, self._system, job, channel, log)
            pid = template.fork(self._system, work)
            self._channels[pid] = channel
            os.close(log)
            self._worker.sendall(wire.LENGTH.pack(pid))

    def _follow_worker(self) -> None:
        """Bots are in sessions of their own, which Ctrl-Z does not reach."""
        system = self._system
        if not system.is_paused(os.getppid()):
            while self._held:
                system.resume(self._held.pop())
        elif not self._held:
            self._held = [pid for pid in self._channels if not system.is_paused(pid)]
            for pid in self._held:
                system.pause(pid)

    def _reap(self) -> None:
        with contextlib.suppress(ChildProcessError):
            while True:
                pid, status = os.waitpid(-1, os.WNOHANG)
                if not pid:
                    break
                if channel := self._channels.pop(pid, None):
                    notice = wire.ExitNotice(True, os.waitstatus_to_exitcode(status))
                    with contextlib.suppress(OSError):
                        os.write(channel, notice.pack())
                    os.close(channel)
        self._system.kill_descendants(os.getpid(), spare=frozenset(self._channels))

    def end_all(self) -> None:
        with contextlib.suppress(ChildProcessError):
            while True:
                self._system.kill_descendants(os.getpid())
                os.wait()


def _warm_up() -> None:
    """Do once what each template would do again."""
    installed_sources()
    sandbox.readable_by_all()
    inspect.signature(object.__init__)  # which compiles the tokenizer's patterns


def main(handle: str, folder: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: None)  # it leaves after the worker, to clean up
    _warm_up()
    gc.freeze()  # so that a template finds its bot's generators quickly
    server = ForkServer(socket.socket(fileno=int(handle)))
    try:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            server.serve()
    finally:
        server.end_all()
        folders.remove_folder(Path(folder))
        os._exit(0)
