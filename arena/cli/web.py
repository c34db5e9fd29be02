"""Commands for the browser: serve."""

from pathlib import Path

import click

from arena.cli import options
from arena.errors import InputError


@click.command()
@click.argument("target", metavar="RUN", type=options.PATH)
@click.option("--host", default="127.0.0.1", help="Default: 127.0.0.1, for this machine alone.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="Default: 8000.")
@click.option("--url", help="The address that visitors use, as behind a proxy.")
@click.option("--private", is_flag=True, help="Show real names, ids, tracebacks and output.")
def serve(target: Path, host: str, port: int, url: str | None, private: bool) -> None:
    """Serve a run's pages, with every game. It may still be playing.

    \b
    Example:
      arena serve results/cup
    """
    try:
        from arena.web import address, server
    except ModuleNotFoundError as error:
        raise InputError(
            f"serve needs the web extra ({error.name} is missing). "
            'In a clone of Arena, run: pip install ".[web]"'
        ) from None

    where = address.listen(host, port, url)
    server.check_privacy(where, private)
    with server.site_of(target, where, private) as site:
        server.answer(site, lambda: click.echo(f"{where.public}/"))


COMMANDS = (serve,)
