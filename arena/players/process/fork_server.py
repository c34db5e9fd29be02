"""The process from which a worker's bots are forked.

It is a new interpreter, so it has never held the run's seed. For each bot it forks a template,
which imports the bot once and then forks a fresh process for every batch. When the worker is gone,
for whatever reason, it ends all that descends from it.
"""

import contextlib
import gc
import os
import pickle
import select
import signal
import socket
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from struct import Struct

from arena.players.process import host, sandbox, wire
from arena.players.process.launcher import cannot_start
from arena.plugins.installed import installed_sources
from arena.system import linux, processes

EXIT = Struct("<?i")
"""On a template's socket: whether the template itself has ended, and the exit code."""


def _fork(work: Callable[[], object]) -> int:
    if pid := os.fork():
        return pid
    try:
        linux.die_with_parent()
        work()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _run_command(job: wire.Job, requests: int, answers: int) -> None:
    source = job.spec.source
    os.dup2(requests, 0)
    os.dup2(answers, 1)
    os.closerange(3, 1 << 20)
    sandbox.confine(job)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.chdir(source.path or job.scratch)
        os.execvp(source.command[0], source.command)
    except OSError as error:
        os.write(2, cannot_start(source.command, error).encode() + b"\n")
        os._exit(127)


def _run_python(bot: host.Host, control: socket.socket, requests: int, answers: int) -> None:
    control.close()
    # Left open until the exit, so that nothing can be missed between their end and the exit code.
    bot.serve(open(requests, "rb"), open(answers, "wb"))  # noqa: SIM115


def _be_template(job: wire.Job, channel: int, log: int) -> None:
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.setsid()
    linux.adopt_orphans()
    os.dup2(log, 1)
    os.dup2(log, 2)
    os.closerange(3, channel)
    os.closerange(channel + 1, 1 << 20)
    control = socket.socket(fileno=channel)
    control.set_inheritable(False)
    host.move_in(job)
    bot = None
    if not job.spec.source.command:
        bot = host.Host(job)
        sandbox.confine(job)
        bot.load()
    gc.freeze()  # or each collection would copy the template's pages
    gc.set_threshold(20_000)  # more than the views of one request
    while True:
        room, pipes, _, _ = socket.recv_fds(control, wire.LENGTH.size, 2)
        if not room:
            return
        for pipe in pipes:
            os.set_inheritable(pipe, False)
        if bot:
            (bot.room,) = wire.LENGTH.unpack(room)
        child = _fork(
            partial(_run_python, bot, control, *pipes)
            if bot
            else partial(_run_command, job, *pipes)
        )
        for pipe in pipes:
            os.close(pipe)
        while (ended := os.wait())[0] != child:
            pass
        control.sendall(EXIT.pack(False, os.waitstatus_to_exitcode(ended[1])))


def _reap(templates: dict[int, int]) -> None:
    with contextlib.suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if channel := templates.pop(ended[0], None):
                with contextlib.suppress(OSError):
                    os.write(channel, EXIT.pack(True, os.waitstatus_to_exitcode(ended[1])))
                os.close(channel)
    processes.kill_descendants(os.getpid(), spare=frozenset(templates))


def _serve(worker: socket.socket) -> None:
    woken, wake = os.pipe2(os.O_NONBLOCK)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    templates: dict[int, int] = {}
    while True:
        if woken in select.select([worker.fileno(), woken], [], [])[0]:
            os.read(woken, 1 << 16)
            _reap(templates)
            continue
        header, handles, _, _ = socket.recv_fds(worker, wire.LENGTH.size, 2)
        if not header:
            return
        job = pickle.loads(worker.recv(wire.LENGTH.unpack(header)[0], socket.MSG_WAITALL))
        channel, log = handles
        pid = _fork(partial(_be_template, job, channel, log))
        templates[pid] = channel
        os.close(log)
        worker.sendall(wire.LENGTH.pack(pid))


def main(handle: str, folder: str) -> None:
    linux.adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: None)  # it leaves after the worker, to clean up
    installed_sources()  # looked up once for all templates
    worker = socket.socket(fileno=int(handle))
    try:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            _serve(worker)
    finally:
        with contextlib.suppress(ChildProcessError):
            while True:
                processes.kill_descendants(os.getpid())
                os.wait()
        processes.remove_folder(Path(folder))
        os._exit(0)
