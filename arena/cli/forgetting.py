"""This command removes a person from a run: forget."""

import sys
from pathlib import Path

import click

from arena.cli import options
from arena.errors import InputError


@click.command()
@options.run_folder
@click.argument("entrant")
@options.flag("--yes", help="Do not ask first.")
def forget(run: Path, entrant: str, yes: bool) -> None:
    """Remove a person's name, id, code, output, uploads and link from a run and its finals.

    Their games stay under a neutral name, so no rating moves. A team keeps its code while it has
    other members. ENTRANT is a name, id or alias. This cannot be undone.

    \b
    Example:
      arena forget results/cup 5005
    """
    from arena.ladder.forget import forgetting

    with forgetting(run, entrant) as planned:
        options.say([*planned.what_goes, *planned.what_is_left])
        if not yes and not (sys.stdin and sys.stdin.isatty()):
            raise InputError("Nothing was changed, as there is no terminal to ask in. Add --yes.")
        if not yes and not click.confirm("Forget them?", err=True):
            options.say(["Nothing was changed."])
            sys.exit(1)
        options.say(planned.carry_out())
