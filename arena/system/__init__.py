"""What this machine can do. Each system's code has a file, and is chosen here."""

import os
import sys

from arena.system.portable import System


def this_system() -> System:
    """Return this machine's system, without the features that ARENA_DISABLE lists.

    They are landlock, seccomp, supervisor, pin, proc and fork. Without fork, Linux takes the path
    of macOS, and so lacks the others too. `landlock6` takes away that version of Landlock and the
    later ones.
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
