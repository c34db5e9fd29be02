"""This module decides those system calls of a confined bot that depend on their target.

A seccomp filter cannot see paths, and Landlock does not cover modes and times. So the kernel hands
these calls to a supervisor outside the sandbox, and the caller waits for its answer.
"""

import contextlib
import ctypes
import errno
import fcntl
import os
import platform
import re
import stat
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.system import libc
from arena.system.call_numbers import number_of
from arena.system.call_rules import MODES_AND_TIMES, SIGNALS

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_NOTIFICATION, _ANSWER = struct.Struct("=QIIiIQ6Q"), struct.Struct("=QqiI")
_LET_IT_PASS = 1
_CURRENT_FOLDER, _NO_FOLLOWING, _EMPTY_PATH = -100, 0x100, 0x1000
_LONGEST_PATH, _TWO_TIMES = 4096, 32
_CALLS = {
    number_of(call, platform.machine()): call for call in f"{MODES_AND_TIMES} {SIGNALS}".split()
}


class _Target(NamedTuple):
    """A _Target is a file as a call names it: a descriptor and a relative path's address."""

    descriptor: int
    path_address: int = 0
    flags: int = 0


def _as_int(argument: int) -> int:
    return ctypes.c_int(argument).value


def _read_memory(caller: int, address: int, size: int) -> bytes:
    with open(f"/proc/{caller}/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address)


def _path_for_us(caller: int, target: _Target) -> bytes:
    """Return a path that leads this process to the file that the caller means."""
    descriptor, process = _as_int(target.descriptor), b"/proc/%d/" % caller
    start = process + (b"cwd" if descriptor == _CURRENT_FOLDER else b"fd/%d" % descriptor)
    if not target.path_address:
        return start
    path = _read_memory(caller, target.path_address, _LONGEST_PATH).partition(b"\0")[0]
    if not path and target.flags & _EMPTY_PATH:
        return start
    return os.path.join(start, re.sub(rb"^/proc/(thread-)?self/", process, path))


class CallSupervisor:
    """A CallSupervisor answers the calls of one `session`, which the kernel reports on `listener`.

    Modes and times change only inside the `writable` folders. Anywhere else, the call reports
    success and does nothing. Signals reach only the session's processes.
    """

    def __init__(self, listener: int, session: int, writable: Sequence[Path]) -> None:
        self.listener = listener
        self._session, self._writable = session, writable

    def answer(self) -> None:
        """Answer one call. The listener must be readable."""
        notification = bytearray(_NOTIFICATION.size)
        with contextlib.suppress(FileNotFoundError):  # A signal has interrupted the caller.
            fcntl.ioctl(self.listener, _RECEIVE, notification)
            id, caller, _, number, _, _, *arguments = _NOTIFICATION.unpack(notification)
            try:
                error, flags = 0, self._decide(_CALLS[number], caller, arguments)
            except OSError as failure:
                error, flags = failure.errno or errno.EPERM, 0
            except (OverflowError, ValueError):
                error, flags = errno.EFAULT, 0
            fcntl.ioctl(self.listener, _SEND, _ANSWER.pack(id, 0, -error, flags))

    def _decide(self, call: str, caller: int, arguments: list[int]) -> int:
        """Do what the call asks, and return the answer's flags. Raise OSError if it is to fail."""
        first, second, third, fourth = arguments[:4]
        match call:
            case "chmod":
                self._set_mode(caller, _Target(_CURRENT_FOLDER, first), second)
            case "fchmod":
                self._set_mode(caller, _Target(first), second)
            case "fchmodat":
                self._set_mode(caller, _Target(first, second), third)
            case "fchmodat2":
                self._set_mode(caller, _Target(first, second, fourth), third)
            case "utimensat":
                self._set_times(caller, _Target(first, second, fourth), third)
            case _:
                self._check_receiver(_as_int(first))
                return _LET_IT_PASS
        return 0

    def _check_receiver(self, receiver: int) -> None:
        is_whole_group = receiver in (0, -self._session)
        if not is_whole_group and (receiver < 0 or os.getsid(receiver) != self._session):
            raise PermissionError(errno.EPERM, "The receiver is outside the sandbox.")

    def _set_mode(self, caller: int, target: _Target, mode: int) -> None:
        """Set a plain file's mode. Arena must still be able to read the file afterwards."""
        with self._if_writable(caller, target) as file:
            if file and stat.S_ISREG(os.stat(file).st_mode):
                os.chmod(file, mode & 0o777 | stat.S_IRUSR)

    def _set_times(self, caller: int, target: _Target, times_address: int) -> None:
        with self._if_writable(caller, target) as file:
            if file:
                times = _read_memory(caller, times_address, _TWO_TIMES) if times_address else None
                times = times and times.ljust(_TWO_TIMES, b"\0")
                libc.call("utimensat", _CURRENT_FOLDER, os.fsencode(file), times, 0)

    @contextlib.contextmanager
    def _if_writable(self, caller: int, target: _Target) -> Iterator[str | None]:
        """Yield a name for the target if it lies in a writable folder, and otherwise None.

        The file is held open meanwhile, so the bot cannot put another in its place.
        """
        is_link_meant = target.path_address and target.flags & _NO_FOLLOWING
        flags = os.O_PATH | (os.O_NOFOLLOW if is_link_meant else 0)
        handle = os.open(_path_for_us(caller, target), flags)
        try:
            name = f"/proc/self/fd/{handle}"
            folders_above = Path(os.readlink(name)).parents
            is_inside = any(folder in folders_above for folder in self._writable)
            yield name if is_inside and not stat.S_ISLNK(os.fstat(handle).st_mode) else None
        finally:
            os.close(handle)
