"""macOS and the BSDs, and what Linux shares with them."""

import contextlib
import os
import signal

from arena.system.portable import System


class PosixSystem(System):
    def kill(self, pid: int) -> None:
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGKILL)

    def kill_family(self, pid: int) -> None:
        super().kill_family(pid)
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
