"""This module sets the attributes of a process that the standard library does not reach."""

import ctypes
import os
from functools import cache

SET_PDEATHSIG, SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 1, 36, 38
_CAPABILITY_VERSION = 0x20080522


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: object) -> int:
    """Call the C library, raising OSError on failure."""
    words = (ctypes.c_long(a) if isinstance(a, int) else a for a in arguments)
    result = int(getattr(_libc(), function)(*words))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def forbid_new_privileges() -> None:
    """Keep this process, and all that it starts, from gaining rights through setuid programs."""
    call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def drop_privileges() -> None:
    """Give up root's capabilities, if any, and the means to gain any."""
    forbid_new_privileges()
    call("capset", (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)())
