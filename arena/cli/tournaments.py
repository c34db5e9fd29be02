"""These commands play a config and keep its run: run, backup, bots, games and schema."""

from pathlib import Path

import click

from arena.cli import options
from arena.games import Game
from arena.standings.formats.json import as_json


@click.command()
@click.argument("config", type=options.PATH)
@options.out(help="Keep the results in this folder. Default: results/<name>.")
@options.workers
@options.scheduler
@options.flag("--retry-faults", help="Try faulty games and failed imports again.")
@options.flag("--dry-run", help="Count the games to play, and play none.")
@options.flag("--no-report", help="Print the standings, and write no report.html.")
@options.sandbox
@options.min_games
def run(
    config: Path,
    out: Path | None,
    workers: int | None,
    scheduler: str | None,
    retry_faults: bool,
    dry_run: bool,
    no_report: bool,
    sandbox: str | None,
    min_games: int | None,
) -> None:
    """Play a config's tournaments and print the standings.

    Games that the run's folder already holds are not played again. CONFIG is a YAML file, or the
    name of a bundled one, such as demo.

    \b
    Example:
      arena run cup/arena.yaml --out results/final
    """
    from arena.cli.last_run import LastRun
    from arena.config.file import load_config
    from arena.config.run_folder import default_folder
    from arena.submissions.sources import bundled

    bundled_configs = {Path(path.stem): path for path in bundled("configs").glob("*.yaml")}
    file = load_config(config if config.is_file() else bundled_configs.get(config, config), sandbox)
    folder = out or default_folder(file.name)
    last_run = LastRun(file, folder, (no_report, min_games))
    if not (retry_faults or dry_run or scheduler) and (answer := last_run.answer()):
        options.say(answer.remarks)
        click.echo(answer.standings)
    else:
        from arena.cli import running

        with running.planning(file, folder, workers, scheduler, retry_faults) as planned:
            if dry_run:
                planned.count_games()
                return
            planned.play()
        planned.show_results(last_run, min_games, with_report=not no_report)
    report = folder / "report.html"
    if not no_report:
        options.say(["", f"Report: {report}"])
    elif report.exists():
        options.say(["", f"{report} was not updated. `arena report` writes it again."])


@click.command()
@options.run_folder
@click.argument("dest", type=options.PATH)
def backup(run: Path, dest: Path) -> None:
    """Copy a run, with a ladder's uploads, links and finals, into the folder DEST.

    The run may be played or served meanwhile. DEST is a new or empty folder, or an earlier backup
    of the same run. It can be used as the run itself, and only you can read it.

    \b
    Example:
      arena backup results/cup backups/cup
    """
    from arena.ladder.backup import back_up

    stores = ", ".join(sorted(store.as_posix() for store in back_up(run, dest)))
    options.say([f"Backed up in {dest}: {stores}. Keep the config and the roster with it."])


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@options.optional_game(help="List only this game's bots.")
@options.config
@options.text_or_json
def bots(
    paths: tuple[Path, ...], game: Game | None, config: Path | None, sandbox: str | None, form: str
) -> None:
    """List the bots that are bundled, installed or under PATHS.

    \b
    Example:
      arena bots cup/submissions --game grabby
    """
    from arena.config.file import load_config
    from arena.plugins.installed import all_games
    from arena.session import Session
    from arena.standings.formats.text import grid_as_text
    from arena.standings.grids import Grid

    with Session(load_config(config, sandbox), targets=list(map(str, paths))) as session:
        session.read_plugins()
        for path in paths:
            session.catalog.add(path.resolve())
        for known in () if game else all_games():
            session.catalog.of_game(known)  # This adds the stock bots of the installed games.
        listed = session.catalog.of_game(game) if game else session.catalog.bots
    rows = [[b.name, b.game, b.origin, b.offer.summary] for b in listed if not b.problem]
    rows.sort(key=lambda row: (row[1], row[0]))
    if form == "json":
        click.echo(as_json([dict(zip(("name", "game", "origin", "summary"), r)) for r in rows]))
    else:
        click.echo(grid_as_text(Grid("", ["Name", "Game", "Origin", "Summary"], rows, 4)))
    options.say(session.catalog.warnings)
    options.say(bot.failure for bot in listed if bot.problem)


@click.command()
@options.game_files
@options.text_or_json
def games(form: str) -> None:
    """List the games that can be played, including OpenSpiel's.

    \b
    Example:
      arena games --format json
    """
    from arena.authoring import game_list
    from arena.plugins import openspiel_games
    from arena.standings.formats.text import grid_as_text

    rows = game_list.every_game()
    click.echo(as_json(rows) if form == "json" else grid_as_text(game_list.as_grid(rows)))
    if not openspiel_games.is_installed():
        options.say([f"OpenSpiel has about 90 more, which need {openspiel_games.EXTRA}"])


@click.command()
def schema() -> None:
    """Print the JSON Schema of a config, for editors.

    \b
    Example:
      arena schema > arena.schema.json
    """
    from arena.config.schema import json_schema

    click.echo(as_json(json_schema()))
