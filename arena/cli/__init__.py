"""This package is the `arena` command. A subcommand imports what it needs only when it runs."""

import atexit
import contextlib
import gc
import io
import os
import signal
import sys

_RUN_BOTS = ("run", "check", "play", "replay", "compare", "analyse", "analyze", "tune")
"""These commands may run a bot in Arena's own process."""


def _fix_the_order_of_sets() -> None:
    """Start Python again with a fixed hash seed, if the command runs bots.

    A bot that plays in Arena's own process then walks through a set in the same order in every
    run. The hash seed can be chosen only when an interpreter starts.
    """
    is_fixed = os.environ.get("PYTHONHASHSEED") == "0"
    os.environ["PYTHONHASHSEED"] = "0"  # Workers that are spawned inherit this.
    runs_bots = len(sys.argv) > 1 and sys.argv[1] in _RUN_BOTS
    if runs_bots and not is_fixed and sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


def main() -> None:
    _fix_the_order_of_sets()
    gc.set_threshold(20_000)  # Imports leave no garbage to collect.
    atexit.register(gc.freeze)  # The exit need not look for garbage either.
    # These imports wait until here, so that an interpreter that starts again is spared them.
    from arena.cli.commands import arena
    from arena.system.python import ONE_THREAD

    os.environ.update(ONE_THREAD | dict(os.environ))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    arena(prog_name="arena")
