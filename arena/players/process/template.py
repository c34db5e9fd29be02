"""A template is the process that imports a bot once, and forks a fresh copy for every batch."""

import gc
import os
import signal
import socket
import traceback
from collections.abc import Callable
from functools import partial

from arena.players.process import host, sandbox, wire
from arena.players.process.leftovers import Leftovers
from arena.submissions import commands
from arena.system.linux import LinuxSystem


def fork(system: LinuxSystem, work: Callable[[], object]) -> int:
    """Do the work in a child that dies with this process, and return its id."""
    if pid := os.fork():
        return pid
    try:
        system.die_with_parent()
        work()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _run_command(system: LinuxSystem, job: wire.Job, requests: int, answers: int) -> None:
    source = job.spec.source
    os.dup2(requests, 0)
    os.dup2(2 if job.builds else answers, 1)
    os.closerange(3, 1 << 20)
    report_error = job.progress.writer()
    sandbox.confine(system, job)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.chdir(job.start_in)
        os.execvp(commands.program(source.command, job.start_in, ""), source.command)
    except OSError as error:
        report_error(error.errno or 0)
        os._exit(127)


def _run_python(
    bot: host.Host, leftovers: Leftovers, control: socket.socket, requests: int, answers: int
) -> None:
    control.close()
    leftovers.put_back()
    # The pipes stay open until the exit, so that the worker has an exit code when they end.
    bot.serve(open(requests, "rb"), open(answers, "wb"))  # noqa: SIM115


def _leave_the_server(system: LinuxSystem, channel: int, log: int) -> socket.socket:
    """Drop all that came from the fork server, except the two connections to the worker."""
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.setsid()
    system.adopt_orphans()
    os.dup2(log, 1)
    os.dup2(log, 2)
    os.closerange(3, channel)
    os.closerange(channel + 1, 1 << 20)
    control = socket.socket(fileno=channel)
    control.set_inheritable(False)
    return control


def _wait_for(child: int) -> int:
    """Return the child's exit code. Orphans that end meanwhile are reaped."""
    while True:
        pid, status = os.wait()
        if pid == child:
            return os.waitstatus_to_exitcode(status)


def _call_for_supervisor(system: LinuxSystem, job: wire.Job, server: socket.socket) -> None:
    """Give the fork server the listener for this template's calls, if there can be one."""
    listener = system.call_for_supervisor() if job.sandbox.on else None
    socket.send_fds(server, [b"."], [] if listener is None else [listener])


def serve(
    system: LinuxSystem, job: wire.Job, channel: int, log: int, server: socket.socket
) -> None:
    _call_for_supervisor(system, job, server)
    server.close()
    control = _leave_the_server(system, channel, log)
    host.enter_scratch(job)
    bot = None
    if not job.spec.source.command:
        bot = host.Host(job)
        sandbox.confine(system, job)
        leftovers = Leftovers(job.writable)
        bot.load()
        bot.hello.is_unforked = not (job.setting and leftovers.allow_a_fork())
    gc.freeze()  # Otherwise each collection would copy the template's pages.
    gc.set_threshold(20_000)  # The views of one request have fewer objects than this.
    while True:
        room, pipes, _, _ = socket.recv_fds(control, wire.LENGTH.size, 2)
        if not room:
            return None
        for pipe in pipes:
            os.set_inheritable(pipe, False)
        if bot:
            (bot.room,) = wire.LENGTH.unpack(room)
            work = partial(_run_python, bot, leftovers, control, *pipes)
            if bot.hello.is_unforked:
                return work()
            child = fork(system, work)
        else:
            child = fork(system, partial(_run_command, system, job, *pipes))
        for pipe in pipes:
            os.close(pipe)
        control.sendall(wire.EXIT.pack(False, _wait_for(child)))
