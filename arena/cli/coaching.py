"""These commands help to make a bot better: compare, analyse and tune."""

import contextlib
import copy
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.cli import options
from arena.standings.formats.json import as_json

if TYPE_CHECKING:
    from arena.coach.duel import DuelSetup
    from arena.config.yaml_tree import Node
    from arena.rating.sequential import Requirement

REQUIREMENT_NOT_MET = 3
"""`compare` exits with this code if the games do not show what --require asks for."""

_luck = click.option(
    "--luck",
    type=click.Choice(["on", "off"]),
    callback=lambda context, option, word: word and word == "on",
    help="Subtract each game's luck. Default: on, where the game can.",
)


def _setup_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that it passes on to `_setup` as they are."""
    return options.config(options.rules(options.openings()(options.seed(options.workers(command)))))


@contextlib.contextmanager
def _setup(**fields: Any) -> Iterator["DuelSetup"]:
    """Yield a DuelSetup that shows its progress. Its fields are named like the options."""
    from arena.cli.progress import Progress
    from arena.coach.duel import DuelSetup

    with Progress() as progress:
        yield DuelSetup(**fields, say=options.say, status=progress.status)


@click.command()
@click.argument("new")
@click.argument("old")
@options.game
@click.option(
    "--players", type=int, help="Copies of OLD take the other seats. Default: the fewest."
)
@options.pairs("--new-param", "new_params", help="Set a param of NEW.")
@options.pairs("--old-param", "old_params", help="Set a param of OLD.")
@click.option(
    "--margin",
    type=click.FloatRange(0, 1000),
    help="Bots that differ by less than this many Elo count as the same. Default: 10. "
    "In a game for points, give points.",
)
@click.option(
    "--require",
    type=click.Choice(["better", "not-worse"], case_sensitive=False),
    help="Exit with 3 unless NEW is shown to be better, or to be at most --margin Elo weaker. "
    "Stop as soon as that is settled.",
)
@options.number("--max-games", help="Stop after this many games at the latest. Default: 100,000.")
@options.number(
    "--games", help="Play this many games, rounded up to whole deals, and do not stop early."
)
@options.out(help="Keep the games as a run in this folder.")
@_luck
@_setup_options
@options.form
def compare(
    new: str,
    old: str,
    new_params: "Node | None",
    old_params: "Node | None",
    margin: float | None,
    require: "Requirement | None",
    max_games: int | None,
    games: int | None,
    out: Path | None,
    form: str,
    **setup_options: Any,
) -> None:
    """Play until it is clear whether NEW is stronger than OLD.

    Each of them is a bot's name, a submission, or SUBMISSION:BOT. The verdict is better, worse,
    same or undecided. Ctrl-C prints the result so far. A deal is one game for each player, with
    NEW in a different seat each time.

    \b
    Example:
      arena compare ada.py ada-before.py --game heckmeck
    """
    from arena.coach import duel, verdict

    sides = duel.Side(new, new_params), duel.Side(old, old_params)
    with _setup(**setup_options) as setup:
        plan = setup.plan(games, max_games, margin, require)
        comparison = duel.compare(setup, *sides, plan, out)
    names = verdict.told_apart(comparison, (new, old))
    click.echo(verdict.render(comparison, names, form))
    if form not in ("text", "json"):
        options.say("\n".join(verdict.notes(comparison, names)).splitlines())
    if form != "text":
        options.say(verdict.about_requirement(comparison, names))
    if comparison.was_interrupted:
        raise KeyboardInterrupt
    if out:
        from arena.report import html
        from arena.standings.tally import Tallies
        from arena.store.reader import reading

        with reading(out) as stored:
            options.say([f"Report: {html.write_report(Tallies(stored))}"])
    if require and not comparison.meets_requirement:
        sys.exit(REQUIREMENT_NOT_MET)


@click.command()
@click.argument("target", metavar="RUN|BOT")
@click.option("--bot", metavar="NAME", help="In a run, analyse this bot's moves.")
@click.option("--tournament", metavar="NAME", help="In a run, use only this tournament's games.")
@click.option("--game", metavar="GAME", help="Play this game. In a run, use only this game.")
@options.number("--games", help="Analyse this many games. Default: 300 new, or 2,000 from a run.")
@click.option("--against", metavar="BOT", help="This bot takes the other seats. Default: champion.")
@click.option("--players", type=int, help="Seat this many players. Default: the fewest.")
@options.pairs("--param", "params", help="Set a param of the bot.")
@options.out(help="Keep the new games in this folder. Default: results/analyse-<bot>.")
@_setup_options
@options.text_or_json
def analyse(
    target: str,
    bot: str | None,
    tournament: str | None,
    game: str | None,
    games: int | None,
    against: str | None,
    players: int | None,
    params: "Node | None",
    out: Path | None,
    form: str,
    **setup_options: Any,
) -> None:
    """Show which moves cost a bot its chance to win.

    Give a run and --bot to analyse stored games. Or give a submission or a bot's name and --game,
    and Arena first plays the games.

    \b
    Example:
      arena analyse ada.py --game heckmeck
    """
    from arena.authoring import advice
    from arena.cli.progress import Progress
    from arena.coach import duel, subjects
    from arena.config.run_folder import default_folder

    run = Path(target)
    for_new_games = {"against": against, "players": players, "params": params, "out": out}
    if to_play := subjects.game_to_play(run, bot, tournament, game, for_new_games | setup_options):
        run = out or default_folder(f"analyse-{run.stem}")
        with _setup(game=to_play, players=players, **setup_options) as setup:
            played = subjects.play_new_games(setup, duel.Side(target, params), against, games, run)
        games = played.games
        options.say([f"The games are in {run}. Seed {played.plan.seed}."])
    with Progress() as progress:
        analysis, seated = subjects.analyse_run(run, bot, game, tournament, games, progress.status)
    click.echo(as_json(analysis) if form == "json" else advice.as_text(analysis, seated, run))


analyze = copy.copy(analyse)
analyze.name, analyze.hidden = "analyze", True
analyze.help = (analyse.help or "").replace("analyse", "analyze")


@click.command()
@click.argument("bot")
@options.game
@click.option(
    "--param",
    "params",
    multiple=True,
    required=True,
    metavar="KEY=VALUES",
    help="Try these values, given as LOW:HIGH, as LOW:HIGH:STEP, or with commas between them.",
)
@click.option("--against", multiple=True, metavar="BOT", help="Play this bot. Default: champion.")
@click.option("--players", type=int, help="Seat this many players. Default: the fewest.")
@options.number("--max-games", help="Play at most this many games in all. Default: 20,000.")
@_luck
@_setup_options
@options.text_or_json
def tune(
    bot: str,
    params: tuple[str, ...],
    against: tuple[str, ...],
    max_games: int | None,
    form: str,
    **setup_options: Any,
) -> None:
    """Search for a bot's best params, and measure the gain.

    Ctrl-C prints the best values so far.

    \b
    Example:
      arena tune threshold --game heckmeck --param stop_at=21:36 --against greedy
    """
    from arena.authoring import advice
    from arena.coach import space, tuning

    with _setup(**setup_options) as setup:
        result = tuning.tune(setup, bot, space.by_param(params), against, max_games or tuning.GAMES)
    click.echo(as_json(result) if form == "json" else advice.tuning_as_text(result))
    if result.interrupted:
        raise KeyboardInterrupt
