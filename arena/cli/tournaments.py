"""These commands play a config and keep its run: run, backup, bots and schema."""

from pathlib import Path

import click

from arena.cli import options
from arena.standings import formats
from arena.standings.formats.json import as_json
from arena.text import count, printable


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
    from arena.cli.progress import Progress, games_not_to_play
    from arena.config.file import load_config
    from arena.ladder.planning import plan_for
    from arena.report import html
    from arena.session import Session
    from arena.standings import tally
    from arena.store.reader import reading
    from arena.submissions.sources import bundled
    from arena.tournament import runner

    bundled_configs = {Path(path.stem): path for path in bundled("configs").glob("*.yaml")}
    file = load_config(config if config.is_file() else bundled_configs.get(config, config), sandbox)
    with Session(file, out=out, workers=workers, cluster=scheduler) as session:
        with Progress() as progress:
            session.on_loading = progress.status
            plan = plan_for(session, retry_faults=retry_faults)
        options.say([*session.warnings, *plan.warnings])
        if plan.is_sealed:
            state = "is finished, and keeps" if plan.is_finished else "goes on with"
            words = "the field, the rules and the limits that it began with"
            options.say([f"{plan.folder}: this final {state} {words}."])
        options.say(bot.failure for bot in plan.failed)
        if dry_run:
            games = runner.to_play(plan, retry_faults)
            for planned in plan.tournaments:
                name, tables = planned.tournament.name, planned.tournament.tables
                size = f"{count(len(planned.bots), 'bot')}, {count(tables, 'table')}"
                click.echo(printable(f"{name}: {size}, {count(games[name], 'game')}"))
                for grading in planned.most_games_by_name.keys() - {name}:
                    most = count(games[grading], "game")
                    click.echo(printable(f"{grading}: {most} at most"))
            click.echo(f"In all: {count(sum(games.values()), 'game')}")
            options.say(games_not_to_play(sum(games.values()), plan.games))
            return
        with Progress() as progress:
            session.run(plan, retry_faults, progress)
    with reading(plan.folder) as stored:
        tallies = tally.Tallies(stored, min_games=min_games)
        try:
            click.echo(formats.named("text").standings(tallies.standings()))
        finally:  # The report is written even if nobody reads stdout any more.
            if not no_report:
                options.say(["", f"Report: {html.write_report(tallies)}"])
            elif (earlier := plan.folder / "report.html").exists():
                options.say(["", f"{earlier} was not updated. `arena report` writes it again."])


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
@click.option("--game", metavar="GAME", help="List only this game's bots.")
@options.config
@options.text_or_json
def bots(
    paths: tuple[Path, ...], game: str | None, config: Path | None, sandbox: str | None, form: str
) -> None:
    """List the bots that are bundled, installed or under PATHS.

    \b
    Example:
      arena bots cup/submissions --game grabby
    """
    from arena.config.file import load_config
    from arena.plugins.installed import find_game
    from arena.session import Session
    from arena.standings.formats.text import grid_as_text
    from arena.standings.grids import Grid

    with Session(load_config(config, sandbox), targets=list(map(str, paths))) as session:
        session.read_plugins()
        for path in paths:
            session.catalog.add(path.resolve())
    listed = session.catalog.of_game(find_game(game)) if game else session.catalog.bots
    rows = [[b.name, b.game, b.origin, b.offer.summary] for b in listed if not b.problem]
    rows.sort(key=lambda row: (row[1], row[0]))
    if form == "json":
        click.echo(as_json([dict(zip(("name", "game", "origin", "summary"), r)) for r in rows]))
    else:
        click.echo(grid_as_text(Grid("", ["Name", "Game", "Origin", "Summary"], rows, 4)))
    options.say(session.catalog.warnings)
    options.say(bot.failure for bot in listed if bot.problem)


@click.command()
def schema() -> None:
    """Print the JSON Schema of a config, for editors.

    \b
    Example:
      arena schema > arena.schema.json
    """
    from arena.config.schema import json_schema

    click.echo(as_json(json_schema()))
