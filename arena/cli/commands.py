"""This module gathers the subcommands, and turns their errors into exit codes."""

import sys
from typing import Any, NoReturn

import click

from arena.cli import authors, classes, coaching, forgetting, results, tournaments, web
from arena.errors import ArenaError, InputError
from arena.text import printable_lines
from arena.version import __version__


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
        except Exception as error:
            from arena.plugins.game_files import blame

            if words := blame(error):
                _exit_with(words, 2)
            raise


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
