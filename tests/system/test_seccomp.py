"""A small interpreter runs the filter, so that arm64's rules are tested too."""

import errno
import os
import platform
import re
import struct
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
I386 = 0x40000003
ALLOWED, PRETENDED = None, 0
SIGCHLD, NEW_USER_NAMESPACE, THREAD, THREAD_WITH_ITS_OWN_FILES = 17, 0x10000000, 0x3D0F00, 0x10900


@pytest.fixture(params=ARCHITECTURES)
def machine(request):
    return request.param


def error_of(machine, call, *arguments, is_recent=True, architecture=None):
    from arena.system import call_numbers, call_rules, seccomp

    rules = call_rules.allowed_calls(
        is_supervised=False, landlock_stops_truncation=is_recent, landlock_stops_signals=is_recent
    )
    number = call_numbers.number_of(call, machine) if isinstance(call, str) else call
    padded = [*arguments, *[0] * (6 - len(arguments))]
    data = struct.pack("<II8x6Q", number, architecture or ARCHITECTURES[machine], *padded)
    steps, held = seccomp.program(rules, seccomp.fail(errno.ENOSYS), machine), 0
    for code, if_true, if_false, value in steps:
        if code == 0x06:
            return ALLOWED if value == 0x7FFF0000 else value & 0xFFFF
        if code in (0x20, 0x54):
            held = struct.unpack_from("<I", data, value)[0] if code == 0x20 else held & value
        else:
            holds = held == value if code == 0x15 else held >= value
            for _ in range(if_true if holds else if_false):
                next(steps)
    raise AssertionError("the filter ran off its end")


def test_a_call_that_no_rule_names_is_missing(machine):
    io_uring_setup, clone3, openat2, file_getattr, file_setattr = 425, 435, 437, 468, 469
    for number in (io_uring_setup, clone3, openat2, file_getattr, file_setattr, 600, 1 << 30):
        assert error_of(machine, number) == errno.ENOSYS
    assert error_of(machine, "read") is ALLOWED
    assert error_of(machine, "read", architecture=I386) == errno.ENOSYS


def test_some_calls_are_allowed_only_with_harmless_arguments(machine):
    assert error_of(machine, "clone", SIGCHLD) is error_of(machine, "clone", THREAD) is ALLOWED
    assert error_of(machine, "clone", SIGCHLD | NEW_USER_NAMESPACE) == errno.EPERM
    assert error_of(machine, "clone", THREAD_WITH_ITS_OWN_FILES) == errno.EPERM
    assert error_of(machine, "prlimit64", 0) is ALLOWED
    assert error_of(machine, "prlimit64", 77) == errno.EPERM
    assert error_of(machine, "socket", 2, 1) == errno.EACCES
    assert error_of(machine, "sendto", 3, 1, 1, 0, 0) is ALLOWED
    assert error_of(machine, "sendto", 3, 1, 1, 0, 1 << 32) == errno.EPERM
    assert error_of(machine, "ioctl", 3, 0x40086602) == errno.ENOTTY  # FS_IOC_SETFLAGS
    assert error_of(machine, "fchmodat") == error_of(machine, "fchownat") == PRETENDED


def test_the_filter_closes_what_an_old_landlock_leaves_open(machine):
    assert error_of(machine, "truncate") is error_of(machine, "kill", 1) is ALLOWED
    assert error_of(machine, "truncate", is_recent=False) == errno.EACCES
    assert error_of(machine, "kill", 1, is_recent=False) == errno.EPERM
    assert error_of(machine, "kill", os.getpid(), is_recent=False) is ALLOWED
    assert error_of(machine, "pidfd_send_signal", is_recent=False) == errno.ENOSYS
    assert error_of(machine, "openat", 0, 0, os.O_RDONLY | os.O_TRUNC) == errno.EACCES
    assert error_of(machine, "openat", 0, 0, os.O_WRONLY | os.O_TRUNC) is ALLOWED


@pytest.mark.parametrize(
    ("machine", "header"),
    [("x86_64", "x86_64-linux-gnu/asm/unistd_64.h"), ("aarch64", "asm-generic/unistd.h")],
)
def test_the_numbers_are_those_of_the_kernel_headers(machine, header):
    from arena.system.call_numbers import NUMBERS, number_of

    path = Path("/usr/include", header)
    if not path.exists():
        pytest.skip(f"there is no {header} on this {platform.machine()}")
    defined = dict(re.findall(r"#define __NR_(\w+)\s+(\d+)$", path.read_text(), re.MULTILINE))
    compared = [call for call in NUMBERS if call in defined]
    assert len(compared) > 150
    assert {call: number_of(call, machine) for call in compared} == {
        call: int(defined[call]) for call in compared
    }
