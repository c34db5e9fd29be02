"""The fork server is the process from which a worker's bots are forked.

It is a new interpreter, so it has never held the run's seed. For each bot it forks a template, and
supervises that template's system calls. When the worker is gone, for whatever reason, it ends all
that descends from it.
"""

import contextlib
import gc
import inspect
import os
import pickle
import select
import signal
import socket
import time
from functools import partial
from pathlib import Path

from arena.players.process import sandbox, template, wire
from arena.submissions.sources import installed_sources
from arena.system import folders, proc, this_system, toolchains
from arena.system.linux import LinuxSystem
from arena.system.supervisor import CallSupervisor

WHILE_RUNNING, WHILE_HELD = 0.05, 0.005
"""The server checks at these intervals whether the worker is stopped, or has gone on again."""


class ForkServer:
    def __init__(self, worker: socket.socket) -> None:
        system = this_system()
        assert isinstance(system, LinuxSystem)
        self._system, self._worker = system, worker
        self._channels: dict[int, int] = {}
        """Each template's process id has here the socket on which the worker hears of its end."""
        self._held: list[int] = []
        """These templates are paused because the worker is stopped."""
        self._supervisors: dict[int, CallSupervisor] = {}
        """Each confined template has a supervisor, which is kept by the descriptor of its listener.
        """
        self._poll = select.poll()
        self._system.prepare_filters()

    def serve(self) -> None:
        self._system.adopt_orphans()
        woken, wake = os.pipe2(os.O_NONBLOCK)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        for handle in (self._worker.fileno(), woken):
            self._poll.register(handle, select.POLLIN)
        looked = time.monotonic()
        while True:
            patience = WHILE_HELD if self._held else WHILE_RUNNING
            events = dict(self._poll.poll(1000 * patience))
            for listener in events.keys() & self._supervisors.keys():
                self._supervise(listener, events[listener])
            if woken in events:
                os.read(woken, 1 << 16)
                self._reap()
            if self._worker.fileno() in events and not self._take_job():
                return
            if time.monotonic() >= looked + patience:
                looked = time.monotonic()
                self._follow_worker()

    def _take_job(self) -> bool:
        """Fork the template that the worker asks for. Return False if the worker is gone."""
        header, handles, _, _ = socket.recv_fds(self._worker, wire.LENGTH.size, 2)
        if not header:
            return False
        (length,) = wire.LENGTH.unpack(header)
        job = pickle.loads(self._worker.recv(length, socket.MSG_WAITALL))
        channel, log = handles
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                work = partial(template.serve, self._system, job, channel, log, theirs)
                pid = template.fork(self._system, work)
            listeners = socket.recv_fds(ours, 1, 1)[1]
        for listener in listeners:
            self._supervisors[listener] = CallSupervisor(listener, pid, job.writable)
            self._poll.register(listener, select.POLLIN)
        self._channels[pid] = channel
        os.close(log)
        self._worker.sendall(wire.LENGTH.pack(pid))
        return True

    def _supervise(self, listener: int, event: int) -> None:
        if event & select.POLLIN:
            self._supervisors[listener].answer()
        elif event & select.POLLHUP:  # The template and all that it started have ended.
            self._poll.unregister(listener)
            del self._supervisors[listener]
            os.close(listener)

    def _follow_worker(self) -> None:
        """Pause and resume the bots with the worker, since Ctrl-Z does not reach their sessions."""
        if not proc.is_stopped(os.getppid()):
            while self._held:
                self._system.resume(self._held.pop())
        elif not self._held:
            self._held = [pid for pid in self._channels if not proc.is_stopped(pid)]
            for pid in self._held:
                self._system.pause(pid)

    def _reap(self) -> None:
        """Report the templates that have ended, and kill the orphans that they have left.

        The signal also comes for each template that is paused or resumed, which leaves no orphan.
        """
        has_reaped = False
        with contextlib.suppress(ChildProcessError):
            while True:
                pid, status = os.waitpid(-1, os.WNOHANG)
                if not pid:
                    break
                has_reaped = True
                if channel := self._channels.pop(pid, None):
                    with contextlib.suppress(OSError):
                        os.write(channel, wire.EXIT.pack(True, os.waitstatus_to_exitcode(status)))
                    os.close(channel)
        if has_reaped:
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
    toolchains.readable()
    inspect.signature(object.__init__)  # This compiles the tokenizer's patterns.


def main(handle: str, folder: str) -> None:
    # The server must outlive the worker, in order to clean up.
    signal.signal(signal.SIGTERM, lambda *_: None)
    _warm_up()
    gc.freeze()  # This lets a template find its bot's generators quickly.
    server = ForkServer(socket.socket(fileno=int(handle)))
    try:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            server.serve()
    finally:
        server.end_all()
        folders.remove_folder(Path(folder))
        os._exit(0)
