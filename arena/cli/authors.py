"""These commands are for authors of bots: init, new, check, play and replay."""

import logging
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.authoring.languages import LANGUAGES
from arena.cli import options
from arena.errors import InputError
from arena.games import Game
from arena.standings.formats.json import as_json
from arena.system import this_system

if TYPE_CHECKING:
    from arena.config.yaml_tree import Node


def _show_files(written: list[Path], *next_command: object) -> None:
    click.echo("\n".join(map(str, written)))
    options.say([f"Next: {this_system().quote(list(map(str, next_command)))}"])


def _show_bots_output(log: logging.Logger) -> None:
    handler = logging.StreamHandler()
    handler.addFilter(lambda record: bool(vars(record).get("printed")))
    log.addHandler(handler)


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@options.flag("--ladder", help="Write a config and a roster for `arena serve`.")
def init(folder: Path, ladder: bool) -> None:
    """Make a contest folder that is ready to run, or a ladder that is ready to serve.

    \b
    Example:
      arena init cup --ladder
    """
    from arena.authoring.scaffold import new_contest, new_ladder

    written = new_ladder(folder) if ladder else new_contest(folder)
    _show_files(written, "arena", "serve" if ladder else "run", written[0])


@click.command()
@click.argument("name")
@options.optional_game(help="Write a bot for this game, or for the game in this file.")
@options.flag("--new-game", help="Write a whole game with its test, instead of a bot.")
@options.out(default=".", metavar="DIR", help="Write into this folder. Default: the current one.")
@options.flag("--package", help="Make it installable, with a test.")
@click.option(
    "--lang",
    "language",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    help="Write a folder in this language. Default: one Python file.",
)
def new(
    name: str, game: Game | None, new_game: bool, out: Path, package: bool, language: str | None
) -> None:
    """Write a bot that already plays, or a new game.

    \b
    Example:
      arena new ada --game heckmeck --lang python
    """
    from arena.authoring import scaffold
    from arena.plugins.game_files import file_of

    if new_game:
        if game or package or language:
            raise click.UsageError("--new-game writes a game, so it goes only with --out.")
        written = scaffold.new_game(name, out)
        _show_files(written, "arena", "play", "--game", written[0], "mcts")
        return
    if game is None:
        raise click.UsageError("Give --game GAME to write a bot, or --new-game to write a game.")
    written, file = scaffold.new_bot(name, game, out, package, language), file_of(game.name)
    its_game = ["--game", os.path.relpath(file.path)] if file else []
    if package:
        _show_files(written, "pip", "install", "-e", f"{written[0].parent}/")
    elif language:
        _show_files(written, "arena", "check", f"{written[0].parent}/", *its_game)
        options.say([f"The file to edit is {written[0]}.", *LANGUAGES[language].missing_tools()])
    else:
        _show_files(written, "arena", "check", *written, *its_game)


@click.command()
@click.argument("target", metavar="FILE")
@options.config
@click.option(
    "--games",
    type=click.IntRange(1, 100_000),
    default=40,
    help="Play this many games against each bundled bot. Default: 40.",
)
@click.option("--only", metavar="GAME", help="Play just this game, and show what the bot prints.")
@options.flag("--debug", help="With --only, run the bot in this process, with no sandbox.")
@options.flag("--profile", help="Show where the bot's time goes.")
@options.game_files
@options.workers
@options.text_or_json
def check(
    target: str,
    config: Path | None,
    sandbox: str | None,
    games: int,
    only: str | None,
    debug: bool,
    profile: bool,
    workers: int | None,
    form: str,
) -> None:
    """Check that a submission, or a folder of them, loads and plays.

    The exit code is 2 unless every bot passes.

    \b
    Example:
      arena check ada.py --config cup/arena.yaml
    """
    from arena.authoring import finding_text
    from arena.authoring.check import examinations
    from arena.cli.progress import Progress
    from arena.config.file import load_config
    from arena.session import Session

    if debug and not only:
        raise InputError('--debug needs --only. Add --debug to the command after "Reproduce it:".')
    file = load_config(config, sandbox).isolating()
    results = []
    with Session(file, targets=[target], workers=workers, here=bool(only)) as session:
        if only:
            _show_bots_output(session.log)
        for examination in examinations(session, target, games, options.say):
            if only:
                examination.keep_only(only, debug)
            with Progress() as progress:
                examination.play(progress.status)
            if profile:
                examination.profile()
            results.append(examination.conclude())
            if form == "text":
                click.echo(finding_text.as_text(results[-1]))
    passed = all(finding.passed for finding in results)
    if form == "json":
        click.echo(as_json({"passed": passed, "bots": results}))
    elif len(results) > 1:
        click.echo(finding_text.summary(results))
    sys.exit(0 if passed else 2)


@click.command()
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@options.game
@click.option(
    "--seat",
    type=click.IntRange(0),
    default=0,
    help="Take this seat. Default: 0, which moves first.",
)
@options.config
@options.rules
@options.openings(default=0, help="Make the first N moves at random. Default: 0.")
@options.seed
def play(
    bots: tuple[str, ...],
    game: Game,
    seat: int,
    config: Path | None,
    sandbox: str | None,
    rules: "Node | None",
    openings: int,
    seed: int | None,
) -> None:
    """Play against bots at the terminal.

    \b
    Example:
      arena play --game heckmeck champion greedy
    """
    from arena.authoring import by_hand
    from arena.config.file import load_config
    from arena.session import Session

    if seat > len(bots):
        raise InputError(f"--seat: the seats are 0 to {len(bots)}.")
    with Session(load_config(config, sandbox), targets=bots) as session:
        setting = session.setting(game, len(bots) + 1, rules, openings)
        options.say(session.warnings)
        session.on_notes = options.say
        by_hand.play(session, setting, [session.find(game, bot) for bot in bots], seat, seed)


@click.command()
@options.run_folder
@click.argument("game_id", metavar="ID")
@click.option("--step", type=click.IntRange(0), help="Show only the position after this step.")
@options.flag("--debug", help="Ask the bot again in this process, with no sandbox.")
@click.option(
    "--bot", metavar="NAME", help="With --debug, ask this bot. Default: the bot that faulted."
)
@options.flag("--current", help="With --debug, use the bot's files as they are now.")
@options.game_files
def replay(
    run: Path, game_id: str, step: int | None, debug: bool, bot: str | None, current: bool
) -> None:
    """Show a stored game move by move.

    \b
    Example:
      arena replay results/cup 5kq2m7xw3abc-12-0 --debug
    """
    from arena.authoring.played_code import PlayedCode
    from arena.authoring.review import review
    from arena.session import Session
    from arena.store.reader import reading

    if (bot or current) and not debug:
        raise InputError(f"{'--bot' if bot else '--current'} needs --debug.")
    with reading(run, at_leisure=debug) as stored, Session() as session:
        code = PlayedCode(stored, session, current, options.say) if debug else None
        review(stored.game(game_id), step, code, bot)
