"""This module filters system calls, for what Landlock does not cover. That cannot be undone.

The filter is classic BPF, assembled here from rules. It sees a call's number and its arguments, but
not the paths that they point to.
"""

import ctypes
import errno
import platform
import struct
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from arena.system import libc
from arena.system.call_numbers import MACHINES, number_of

_ARCHITECTURES = dict(zip(MACHINES, (0xC000003E, 0xC00000B7)))
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16
_X32 = 0x40000000
_SET_SECCOMP, _MODE_FILTER = 22, 2
_SET_MODE_FILTER, _NEW_LISTENER = 1, 8
_LOW_HALF, WHOLE_WORD = (1 << 32) - 1, (1 << 64) - 1


def fail(error_number: int) -> int:
    """Return the verdict that makes a call fail with this error."""
    return 0x00050000 | error_number


ALLOW, ASK_SUPERVISOR = 0x7FFF0000, 0x7FC00000
PRETEND = fail(0)
"""With this verdict, a call reports success and does nothing."""


class Argument(NamedTuple):
    """An Argument is the condition that an argument has this `value` in the bits of `mask`."""

    position: int
    value: int
    mask: int = _LOW_HALF


class Rule(NamedTuple):
    """A call gets this verdict `when` all the conditions hold."""

    call: str
    verdict: int
    when: tuple[Argument, ...] = ()


class Instruction(NamedTuple):
    code: int
    skip_if_true: int
    skip_if_false: int
    value: int


def _assemble(rule: Rule) -> list[Instruction]:
    """Return code that gives the rule's verdict if it applies, and otherwise falls through."""
    code = [Instruction(_RETURN, 0, 0, rule.verdict)]
    for position, value, mask in rule.when:
        for shift in (0, 32):  # BPF loads half an argument at a time.
            if half_mask := mask >> shift & _LOW_HALF:
                code[:0] = [
                    Instruction(_LOAD, 0, 0, _ARGUMENTS + 8 * position + shift // 8),
                    Instruction(_AND, 0, 0, half_mask),
                    Instruction(_IF_EQUAL, 0, len(code), value >> shift & _LOW_HALF),
                ]
    return code


def program(rules: Iterable[Rule], otherwise: int, machine: str) -> Iterator[Instruction]:
    """Assemble a filter in which the first rule that fits a call decides it."""
    # Another calling convention has other numbers, so it gets no calls at all.
    yield Instruction(_LOAD, 0, 0, _ARCHITECTURE)
    yield Instruction(_IF_EQUAL, 0, 2, _ARCHITECTURES[machine])
    yield Instruction(_LOAD, 0, 0, _NUMBER)
    yield Instruction(_IF_AT_LEAST, 0, 1, _X32)
    yield Instruction(_RETURN, 0, 0, fail(errno.ENOSYS))
    by_number: dict[int, list[Rule]] = defaultdict(list)
    for rule in rules:
        if (number := number_of(rule.call, machine)) is not None:
            by_number[number].append(rule)
    for number, of_call in by_number.items():
        code = [instruction for rule in of_call for instruction in _assemble(rule)]
        if of_call[-1].when:
            code.append(Instruction(_RETURN, 0, 0, otherwise))
        yield Instruction(_IF_EQUAL, 0, len(code), number)
        yield from code
    yield Instruction(_RETURN, 0, 0, otherwise)


@cache
def is_available() -> bool:
    if platform.machine() not in MACHINES or sys.maxsize < 1 << 32:
        return False
    try:
        libc.call("prctl", _SET_SECCOMP, _MODE_FILTER, None, 0, 0)
    except OSError as error:
        return error.errno == errno.EFAULT  # The kernel got as far as reading the filter.
    return False


@cache
def compiled(rules: tuple[Rule, ...], otherwise: int) -> bytes:
    """Return the filter for this machine, in the form that the kernel takes."""
    instructions = program(rules, otherwise, platform.machine())
    return b"".join(struct.pack("HBBI", *instruction) for instruction in instructions)


def _install(code: bytes, flags: int) -> int:
    buffer = ctypes.create_string_buffer(code)
    header = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
    libc.forbid_new_privileges()
    seccomp = number_of("seccomp", platform.machine())
    return libc.call("syscall", seccomp, _SET_MODE_FILTER, flags, header)


def install(code: bytes) -> None:
    """Put this process, and all that it starts, under a filter."""
    _install(code, 0)


def install_with_listener(code: bytes) -> int:
    """Install a filter, and return the descriptor on which a supervisor hears of its calls."""
    return _install(code, _NEW_LISTENER)
