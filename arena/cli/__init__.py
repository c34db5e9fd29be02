"""This package is the `arena` command. A subcommand imports what it needs only when it runs."""

import atexit
import contextlib
import gc
import io
import os
import signal
import sys
from typing import Any, NoReturn

import click

from arena.cli import authors, classes, coaching, forgetting, results, tournaments, web
from arena.errors import ArenaError, InputError
from arena.system.python import ONE_THREAD
from arena.text import printable_lines
from arena.version import __version__

_RUN_BOTS = ("run", "check", "play", "replay", "compare", "analyse", "analyze", "tune")
"""These commands may run a bot in Arena's own process."""


def _exit_with(message: str, code: int) -> NoReturn:
    click.echo(printable_lines(message), err=True)
    sys.exit(code)


class _Arena(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ArenaError as error:
            _exit_with(str(error), 2 if isinstance(error, InputError) else 1)
        except KeyboardInterrupt:
            message = "\nInterrupted."
            if ctx.invoked_subcommand == "run":
                message += " Finished games are stored. Run the same command to go on."
            _exit_with(message, 130)
        except BrokenPipeError:
            raise  # Click then exits quietly, as `arena export | head` expects.
        except OSError as error:
            _exit_with(f"{error.filename or 'arena'}: {error.strerror or error}.", 1)


@click.group(cls=_Arena, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="arena")
def arena() -> None:
    """Write a board-game bot and learn how good it is.

    \b
    Example:
      arena init cup
      arena run cup/arena.yaml
    """


for _module in (tournaments, results, classes, forgetting, authors, coaching, web):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            arena.add_command(_command)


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
    os.environ.update(ONE_THREAD | dict(os.environ))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    arena(prog_name="arena")
