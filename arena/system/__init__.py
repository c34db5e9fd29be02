"""This package says what this machine can do. Each operating system has a module in it."""

import os
import sys

from arena.system.portable import System


def this_system() -> System:
    """Return this machine's system, without the features that ARENA_DISABLE lists.

    The features are landlock, seccomp, supervisor, pin, proc and fork. Without fork, Linux is
    treated like macOS, and so lacks the others too. `landlock6` disables version 6 of Landlock and
    all later ones.
    """
    disabled = os.environ.get("ARENA_DISABLE", "").split(",")
    if sys.platform == "win32":
        return System()
    if sys.platform == "linux" and "fork" not in disabled:
        from arena.system.linux import LinuxSystem

        return LinuxSystem(disabled)
    from arena.system.posix import PosixSystem

    return PosixSystem()


__all__ = ["System", "this_system"]
