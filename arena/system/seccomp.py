"""A filter on system calls, for what Landlock does not cover. There is no way back.

It is classic BPF, assembled here. It sees a call's number and arguments, and no paths.
"""

import ctypes
import errno
import platform
import socket
import struct
import sys
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from arena.system import libc

_ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16
_X32 = 0x40000000
_SET_SECCOMP, _MODE_FILTER = 22, 2

Numbers = tuple[int, int]
"""A call's on x86-64 and on arm64."""

_SOCKETS = {
    "socket": (41, 198),
    "connect": (42, 203),
    "bind": (49, 200),
    "listen": (50, 201),
    "accept": (43, 202),
    "accept4": (288, 242),
}
_SHARED_STATE = {
    "shmget": (29, 194),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "semget": (64, 190),
    "semop": (65, 193),
    "semtimedop": (220, 192),
    "semctl": (66, 191),
    "msgget": (68, 186),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "mq_open": (240, 180),
    "mq_unlink": (241, 181),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
}
_OTHER_PROCESSES = {
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    "process_madvise": (440, 440),
    "perf_event_open": (298, 241),
    "bpf": (321, 280),
    "userfaultfd": (323, 282),
    "unshare": (272, 97),
    "setns": (308, 268),
}
_EXTENDED_ATTRIBUTES = {
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "setxattrat": (463, 463),
    "removexattrat": (466, 466),
}
_DONE_WITHOUT = {
    "io_uring_setup": (425, 425),
    "io_uring_enter": (426, 426),
    "io_uring_register": (427, 427),
    "timer_create": (222, 107),  # which could wake a paused bot
}
_OWN_GROUP = {"setsid": (112, 157), "setpgid": (109, 154)}
"""These report success and do nothing, so that one signal pauses all of a bot."""

_REFUSED = (
    (errno.EACCES, _SOCKETS),
    (errno.EPERM, _SHARED_STATE | _OTHER_PROCESSES),
    (errno.ENOTSUP, _EXTENDED_ATTRIBUTES),
    (errno.ENOSYS, _DONE_WITHOUT),
    (0, _OWN_GROUP),
)


class _Needs(NamedTuple):
    argument: int
    value: int
    mask: int = 0xFFFFFFFF


_ITSELF = [_Needs(0, 0)]
_ONLY_IF: dict[str, tuple[Numbers, list[_Needs]]] = {
    "socketpair": ((53, 199), [_Needs(0, socket.AF_UNIX), _Needs(1, socket.SOCK_STREAM, 0xF)]),
    "prlimit64": ((302, 261), _ITSELF),
    "setpriority": ((141, 140), [_Needs(0, 0), _Needs(1, 0)]),
    "ioprio_set": ((251, 30), [_Needs(0, 1), _Needs(1, 0)]),
    "sched_setaffinity": ((203, 122), _ITSELF),
    "sched_setparam": ((142, 118), _ITSELF),
    "sched_setscheduler": ((144, 119), _ITSELF),
    "sched_setattr": ((314, 274), _ITSELF),
    "migrate_pages": ((256, 238), _ITSELF),
    "move_pages": ((279, 239), _ITSELF),
}


class Instruction(NamedTuple):
    code: int
    skip_if_true: int
    skip_if_false: int
    value: int


def _only_if(needs: list[_Needs]) -> Iterator[Instruction]:
    for need in needs:
        yield Instruction(_LOAD, 0, 0, _ARGUMENTS + 8 * need.argument)
        yield Instruction(_AND, 0, 0, need.mask)
        yield Instruction(_IF_EQUAL, 1, 0, need.value)
        yield Instruction(_RETURN, 0, 0, _FAIL | errno.EPERM)
    yield Instruction(_RETURN, 0, 0, _ALLOW)


def program(machine: str) -> Iterator[Instruction]:
    column = list(_ARCHITECTURES).index(machine)
    # Another calling convention has other numbers, so it gets no calls at all.
    yield Instruction(_LOAD, 0, 0, _ARCHITECTURE)
    yield Instruction(_IF_EQUAL, 0, 2, _ARCHITECTURES[machine])
    yield Instruction(_LOAD, 0, 0, _NUMBER)
    yield Instruction(_IF_AT_LEAST, 0, 1, _X32)
    yield Instruction(_RETURN, 0, 0, _FAIL | errno.ENOSYS)
    for error, calls in _REFUSED:
        for numbers in calls.values():
            yield Instruction(_IF_EQUAL, 0, 1, numbers[column])
            yield Instruction(_RETURN, 0, 0, _FAIL | error)
    for numbers, needs in _ONLY_IF.values():
        checks = list(_only_if(needs))
        yield Instruction(_IF_EQUAL, 0, len(checks), numbers[column])
        yield from checks
    yield Instruction(_RETURN, 0, 0, _ALLOW)


@cache
def is_available() -> bool:
    if platform.machine() not in _ARCHITECTURES or sys.maxsize < 1 << 32:
        return False
    try:
        libc.call("prctl", _SET_SECCOMP, _MODE_FILTER, None, 0, 0)
    except OSError as error:
        return error.errno == errno.EFAULT  # it got as far as reading the filter
    return False


def install() -> None:
    instructions = [struct.pack("HBBI", *one) for one in program(platform.machine())]
    code = ctypes.create_string_buffer(b"".join(instructions))
    header = struct.pack("HP", len(instructions), ctypes.addressof(code))
    libc.drop_privileges()
    libc.call("prctl", _SET_SECCOMP, _MODE_FILTER, header, 0, 0)
