"""This module confines a process with Linux's Landlock, which cannot be undone."""

import contextlib
import os
import struct
from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.system import libc

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE, _READ, _LIST, _TRUNCATE, _IOCTL = 1, 2, 4, 8, 1 << 14, 1 << 15
_FOR_FILES = _EXECUTE | _WRITE | _READ | _TRUNCATE | _IOCTL
_BIND_AND_CONNECT = _SOCKETS_AND_SIGNALS = 0b11
_FILE_RIGHTS = {1: 13, 2: 14, 3: 15, 5: 16, 9: 17}
"""This maps a version of Landlock to the number of kinds of file access that it can refuse."""
STOPS_TRUNCATION_FROM, STOPS_SIGNALS_FROM = 3, 6
"""These versions of Landlock came with Linux 6.2 and 6.12."""


def version() -> int:
    """Return the kernel's version of Landlock, or 0 if it has none."""
    try:
        return libc.call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def confine(abi: int, read: Iterable[Path], write: Iterable[Path], hidden: Sequence[Path]) -> None:
    """Confine this process to these resolved paths, with the features of Landlock version `abi`.

    A `hidden` path inside a readable one stays unreadable.
    """
    rights = (1 << max(n for since, n in _FILE_RIGHTS.items() if since <= abi)) - 1
    network = _BIND_AND_CONNECT if abi >= 4 else 0
    scopes = _SOCKETS_AND_SIGNALS if abi >= STOPS_SIGNALS_FROM else 0
    handled = struct.pack("QQQ", rights, network, scopes)
    ruleset = libc.call("syscall", _CREATE_RULESET, handled, len(handled), 0)

    def allow(path: Path, access: int) -> None:
        with contextlib.suppress(OSError):  # A path that does not exist needs no rule.
            handle = os.open(path, os.O_PATH | os.O_CLOEXEC)
            try:
                access &= rights if path.is_dir() else rights & _FOR_FILES
                libc.call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", access, handle), 0)
            finally:
                os.close(handle)

    def allow_reading(path: Path) -> None:
        if path not in holds_hidden:
            allow(path, _EXECUTE | _READ | _LIST)
            return
        # Landlock can only allow, so allow everything around what is hidden.
        allow(path, _LIST)
        with contextlib.suppress(OSError):
            for entry in path.iterdir():
                if entry not in hidden and not entry.is_symlink():
                    allow_reading(entry)

    holds_hidden = {parent for path in hidden for parent in path.parents}
    for path in read:
        allow_reading(path)
    for path in write:
        allow(path, rights)
    libc.drop_privileges()
    libc.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
