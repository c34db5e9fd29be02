"""These commands are for authors of bots: init, new, check, play and replay."""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from arena.cli import options
from arena.errors import InputError
from arena.system import this_system


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
def init(folder: Path) -> None:
    """Make a contest folder that is ready to run.

    \b
    Example:
      arena init cup
    """
    from arena.authoring.scaffold import new_contest

    written = new_contest(folder)
    click.echo("\n".join(map(str, written)))
    options.say([f"Next: arena run {this_system().quote([str(written[0])])}"])


@click.command()
@click.argument("name")
@options.game
@click.option(
    "--out",
    type=options.PATH,
    default=".",
    metavar="DIR",
    help="Write it into this folder. Default: the current one.",
)
@click.option("--package", is_flag=True, help="Make it installable, with a test.")
def new(name: str, game: str, out: Path, package: bool) -> None:
    """Write a bot that already plays.

    \b
    Example:
      arena new ada --game heckmeck
    """
    from arena.authoring.scaffold import new_bot
    from arena.plugins.installed import find_game

    written = new_bot(name, find_game(game), out, package)
    click.echo("\n".join(map(str, written)))
    then = (
        ["pip", "install", "-e", f"{written[0].parent}/"]
        if package
        else ["arena", "check", *written]
    )
    options.say([f"Next: {this_system().quote(list(map(str, then)))}"])


@click.command()
@click.argument("target", metavar="FILE")
@options.config
@options.sandbox
@click.option(
    "--games",
    type=click.IntRange(1, 100_000),
    default=40,
    help="Play this many games against each bundled bot. Default: 40.",
)
@click.option("--only", metavar="GAME", help="Play just this game of an earlier check.")
@click.option(
    "--debug", is_flag=True, help="With --only, run the bot in this process, with no sandbox."
)
@click.option("--profile", is_flag=True, help="Show where the bot's time goes.")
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
    from arena.authoring import findings
    from arena.authoring.check import examinations
    from arena.cli.progress import Progress
    from arena.config.file import load_config
    from arena.session import Session
    from arena.standings.formats.json import as_json

    if debug and not only:
        raise InputError("--debug needs --only, as in the command that a fault shows.")
    file = load_config(config, sandbox).isolating()
    found = []
    with Session(file, targets=[target], workers=workers, here=bool(only)) as session:
        for bot in examinations(session, target, games, lambda line: options.say([line])):
            if only:
                bot.keep_only(only, debug)
            with Progress() as progress:
                session.play(bot.trials, partial(bot.tell_progress, progress.status))
            if profile:
                bot.profile()
            found.append(bot.conclude())
            if form == "text":
                click.echo(findings.as_text(found[-1]))
    passed = all(finding.passed for finding in found)
    if form == "json":
        click.echo(as_json({"passed": passed, "bots": found}))
    elif len(found) > 1:
        click.echo(findings.summary(found))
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
@options.sandbox
@options.rule
@options.seed
def play(
    bots: tuple[str, ...],
    game: str,
    seat: int,
    config: Path | None,
    sandbox: str | None,
    rules: tuple[str, ...],
    seed: int | None,
) -> None:
    """Play against bots at the terminal.

    \b
    Example:
      arena play --game heckmeck champion greedy
    """
    import secrets

    from arena.authoring import by_hand
    from arena.authoring.human_game import HumanGame
    from arena.config.arguments import assignments
    from arena.config.file import load_config
    from arena.plugins.installed import find_game
    from arena.session import Session

    kind = find_game(game)
    if seat > len(bots):
        raise InputError(f"--seat: the seats are 0 to {len(bots)}.")
    with Session(load_config(config, sandbox), targets=bots) as session:
        setting = session.setting(kind, len(bots) + 1, assignments(rules))
        found = [session.find(kind, bot) for bot in bots]
        names = [bot.name for bot in found]
        opponents = [
            session.enter(bot, f"{bot.name} {n}" if names.count(bot.name) > 1 else bot.name)
            for n, bot in enumerate(found, 1)
        ]
        best = [bot for bot in session.catalog.of_game(kind) if bot.offer.name == kind.champion]
        adviser = session.enter(best[0], "the adviser") if best else None
        options.say(session.warnings)
        seed = secrets.randbits(53) if seed is None else seed
        with closing(
            HumanGame(session.players, setting, opponents, adviser, seat, seed)
        ) as human_game:
            by_hand.play(human_game)


@click.command()
@options.run_folder
@click.argument("game_id", metavar="ID")
@click.option("--step", type=click.IntRange(0), help="Show only the position after this step.")
@click.option("--debug", is_flag=True, help="Ask the bot again in this process, with no sandbox.")
@click.option(
    "--bot", metavar="NAME", help="With --debug, ask this bot. Default: the bot that faulted."
)
@click.option("--current", is_flag=True, help="With --debug, use the bot's files as they are now.")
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


COMMANDS = (init, new, check, play, replay)
