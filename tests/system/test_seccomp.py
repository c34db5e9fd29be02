"""The filter for the machines that the tests do not run on, in a small interpreter."""

import errno
import struct
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Linux's own")
ARM64, I386 = 0xC00000B7, 0x40000003


def error_of(architecture, number, *arguments):
    from arena.system import seccomp

    data = struct.pack("<II8x6Q", number, architecture, *arguments, *[0] * (6 - len(arguments)))
    steps, held = seccomp.program("aarch64"), 0
    for code, if_true, if_false, value in steps:
        if code == 0x06:
            return None if value == 0x7FFF0000 else value & 0xFFFF
        if code in (0x20, 0x54):
            held = struct.unpack_from("<I", data, value)[0] if code == 0x20 else held & value
        else:
            for _ in range(
                if_true if (held == value if code == 0x15 else held >= value) else if_false
            ):
                next(steps)
    raise AssertionError("the filter ran off its end")


def test_arm64_refuses_what_x86_64_does():
    assert error_of(ARM64, 63) is None  # read
    assert error_of(ARM64, 198, 2, 1) == errno.EACCES  # socket
    assert error_of(ARM64, 199, 1, 1 | 0x80000) is None  # socketpair: a stream
    assert error_of(ARM64, 199, 1, 2) == errno.EPERM  # datagrams
    assert (error_of(ARM64, 261, 0), error_of(ARM64, 261, 77)) == (None, errno.EPERM)  # prlimit
    assert error_of(I386, 63) == errno.ENOSYS
