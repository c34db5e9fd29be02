"""These commands are for the browser and the ladder: serve and submit."""

import sys
from pathlib import Path

import click

from arena.cli import options
from arena.errors import InputError
from arena.standings.formats.json import as_json
from arena.system import this_system
from arena.text import printable_lines

_ONLY_BUNDLED_BOTS = (
    "So visitors can play only the bundled bots. To play the entrants' bots on this machine alone, "
    "add `--sandbox off`."
)


@click.command()
@click.argument("target", metavar="RUN|CONFIG", type=options.PATH)
@click.option(
    "--host",
    default="127.0.0.1",
    help="Listen on this address. Default: 127.0.0.1, which only this machine can reach.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    help="Listen on this port. Default: 8000.",
)
@click.option("--url", help="Give the address that visitors use, if a proxy stands in front.")
@options.private
@options.out(help="Keep the ladder in this folder. Default: results/<name>.")
@options.workers
@options.scheduler
@click.option(
    "--sandbox",
    type=click.Choice(["auto", "off"], case_sensitive=False),
    help="With off, you can play a run's entrants on a system that has no sandbox.",
)
@options.game_files
def serve(
    target: Path,
    host: str,
    port: int,
    url: str | None,
    private: bool,
    out: Path | None,
    workers: int | None,
    scheduler: str | None,
    sandbox: str | None,
) -> None:
    """Serve a run's pages, or a config as a ladder that entrants submit to.

    A run may still be playing. A ladder takes uploads through secret links, and plays them: give
    a config with a roster, as in `arena serve cup/arena.yaml --host 0.0.0.0`.

    \b
    Example:
      arena serve results/cup
    """
    from arena.config.file import load_config
    from arena.config.run_folder import default_folder
    from arena.ladder.serving import running
    from arena.ladder.state import LadderState
    from arena.store import STORE_FILE

    try:
        from arena.web import address, server
        from arena.web.ladder.routes import ladder_site_of
    except ModuleNotFoundError as error:
        raise InputError(
            f"serve needs the web extra ({error.name} is missing). "
            'In a clone of Arena, run: pip install ".[web]"'
        ) from None

    is_config = target.is_file() or target.suffix.lower() in (".yaml", ".yml")
    is_config &= not target.is_dir() and target.name != STORE_FILE
    if not is_config and (out or workers or scheduler):
        raise InputError(
            f"{target} is not a config. --out, --workers and --scheduler are only for a ladder, "
            "which is served from its config."
        )
    if is_config and sandbox:
        raise InputError(f"{target}: a ladder follows its config. Put `sandbox: {sandbox}` there.")
    where = address.listen(host, port, url)
    server.check_privacy(where, private)
    if not is_config:
        is_trusted = sandbox == "off" and where.is_loopback
        with server.site_of(target, where, private, is_trusted=is_trusted) as site:
            if not is_trusted and (shortfall := this_system().sandbox_shortfall()):
                options.say([f"{shortfall} {_ONLY_BUNDLED_BOTS}"])
            options.say(site.live.snapshot.summary.reader.missing_games())
            server.answer(site, lambda: click.echo(f"{where.public}/"))
        return

    file = load_config(target)
    folder = out or default_folder(file.name)
    state = LadderState(file, folder, where.public, where.is_loopback)
    with running(state, workers, scheduler), ladder_site_of(state, where, private) as site:

        def greet() -> None:
            click.echo(f"{where.public}/\nThe organiser's link: {state.members.organiser_link}")
            options.say([f"The entrants' links are in {folder / 'links.csv'}."])
            if file.config.seed is not None and not where.is_loopback:
                options.say([f"{target}: remove `seed`. Whoever guesses it knows the dice."])

        server.answer(site, greet)


@click.command()
@click.argument("file", type=options.PATH)
@click.argument("link")
@options.text_or_json
def submit(file: Path, link: str, form: str) -> None:
    """Send a file, notebook, archive or folder to a ladder.

    The exit code is 2 unless the ladder admits it.

    \b
    Example:
      arena submit ada.py https://example.org/entrant/3f9a...
    """
    from arena.cli.progress import Progress
    from arena.ladder import submit as ladder

    link = ladder.checked_link(link)
    name, data = ladder.parcel(file)
    receipt = ladder.send(link, name, data)
    options.say([f"Sent {name} as upload {receipt.number}."])
    with Progress() as progress:
        answer = ladder.await_verdict(receipt, progress.status)
    passed, text = bool(answer["admitted"]), str(answer.get("text", ""))
    if form == "json":
        click.echo(as_json({"passed": passed, "upload": receipt.number, "text": text}))
    else:
        click.echo(printable_lines(text))
    refused = "It was not admitted. If an earlier version of yours is playing, that one plays on."
    options.say(["", "It joins the ladder." if passed else refused])
    sys.exit(0 if passed else 2)
