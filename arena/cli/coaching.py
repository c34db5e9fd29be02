"""These commands help to make a bot better: compare, analyse and tune."""

import contextlib
import copy
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import options
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.coach.duel import DuelSetup

_luck = click.option(
    "--luck",
    type=click.Choice(["on", "off"]),
    callback=lambda context, option, word: word and word == "on",
    help="Subtract each game's luck. Default: on, where the game can.",
)


@contextlib.contextmanager
def _setup(
    game: str,
    players: int,
    config: Path | None,
    sandbox: str | None,
    rules: tuple[str, ...],
    workers: int | None,
) -> Iterator["DuelSetup"]:
    from arena.cli.progress import Progress
    from arena.coach.duel import DuelSetup
    from arena.config.arguments import assignments
    from arena.config.file import load_config
    from arena.plugins.installed import find_game

    kind, file, changes = find_game(game), load_config(config, sandbox), assignments(rules)
    with Progress() as progress:
        yield DuelSetup(kind, players, file, changes, workers, options.say, progress.status)


@click.command()
@click.argument("new")
@click.argument("old")
@options.game
@click.option("--players", default=2, help="Copies of OLD take the other seats. Default: 2.")
@click.option(
    "--new-param", "new_params", multiple=True, metavar="KEY=VALUE", help="Set a param of NEW."
)
@click.option(
    "--old-param", "old_params", multiple=True, metavar="KEY=VALUE", help="Set a param of OLD."
)
@options.config
@options.sandbox
@options.rule
@click.option(
    "--margin",
    type=click.FloatRange(0, 1000),
    default=10.0,
    help="Bots that differ by less than this many Elo count as the same. Default: 10.",
)
@click.option(
    "--max-games", type=click.IntRange(1), help="Stop after this many games. Default: 100,000."
)
@click.option(
    "--games", type=click.IntRange(1), help="Play exactly this many games, and do not stop early."
)
@click.option("--out", type=options.PATH, metavar="RUN", help="Keep the games as a run.")
@_luck
@options.seed
@options.workers
@options.form
def compare(
    new: str,
    old: str,
    game: str,
    players: int,
    new_params: tuple[str, ...],
    old_params: tuple[str, ...],
    config: Path | None,
    sandbox: str | None,
    rules: tuple[str, ...],
    margin: float,
    max_games: int | None,
    games: int | None,
    out: Path | None,
    luck: bool | None,
    seed: int | None,
    workers: int | None,
    form: str,
) -> None:
    """Play until it is clear whether NEW is stronger than OLD.

    Each of them is a bot's name, a submission, or SUBMISSION:BOT. The verdict is better, worse,
    same or undecided. Ctrl-C prints the interval so far.

    \b
    Example:
      arena compare ada.py ada-before.py --game heckmeck
    """
    from arena.coach import duel, verdict
    from arena.config.arguments import assignments

    sides = duel.Side(new, assignments(new_params)), duel.Side(old, assignments(old_params))
    with _setup(game, players, config, sandbox, rules, workers) as setup:
        terms = setup.terms(seed, games, max_games, luck, margin)
        comparison = duel.compare(setup, *sides, terms, out)
    click.echo(verdict.render(comparison, (new, old), form))
    if form not in ("text", "json"):
        options.say(verdict.notes(comparison, (new, old)))
    if comparison.was_interrupted:
        raise KeyboardInterrupt
    if out:
        from arena.report import html
        from arena.standings.tally import Tallies
        from arena.store.reader import reading

        with reading(out) as stored:
            options.say([f"Report: {html.write_report(Tallies(stored))}"])


@click.command()
@click.argument("target", metavar="RUN|BOT")
@click.option("--bot", metavar="NAME", help="In a run, analyse this bot's moves.")
@click.option("--tournament", metavar="NAME", help="In a run, use only this tournament's games.")
@click.option(
    "--game", metavar="GAME", help="Let the bot play this game. In a run, use only this game."
)
@click.option(
    "--games",
    type=click.IntRange(1),
    help="Analyse this many games. Default: 300 new games, or 2,000 from a run.",
)
@click.option("--against", metavar="BOT", help="Who takes the other seats. Default: champion.")
@click.option("--players", type=int, help="Seat this many players. Default: 2.")
@click.option(
    "--param", "params", multiple=True, metavar="KEY=VALUE", help="Set a param of the bot."
)
@click.option(
    "--out",
    type=options.PATH,
    metavar="RUN",
    help="Keep the new games in this folder. Default: results/analyse-<bot>.",
)
@options.config
@options.sandbox
@options.rule
@options.seed
@options.workers
@options.text_or_json
def analyse(
    target: str,
    bot: str | None,
    tournament: str | None,
    game: str | None,
    games: int | None,
    against: str | None,
    players: int | None,
    params: tuple[str, ...],
    out: Path | None,
    config: Path | None,
    sandbox: str | None,
    rules: tuple[str, ...],
    seed: int | None,
    workers: int | None,
    form: str,
) -> None:
    """Which moves cost a bot its chance to win?

    Give a run and --bot to analyse stored games. Or give a submission or a bot's name and --game,
    and Arena first plays the games.

    \b
    Example:
      arena analyse ada.py --game heckmeck
    """
    from arena.authoring import advice
    from arena.cli.progress import Progress
    from arena.coach import duel, subjects
    from arena.config.arguments import assignments
    from arena.standings.formats.json import as_json
    from arena.tournament.plan import default_folder

    run = Path(target)
    for_new_games = {"against": against, "players": players, "param": params or None, "out": out}
    for_new_games |= {"config": config, "rule": rules or None, "seed": seed}
    if subjects.must_play(run, bot or tournament, game, for_new_games):
        run = out or default_folder(f"analyse-{run.stem}")
        side = duel.Side(target, assignments(params))
        with _setup(game or "", players or 2, config, sandbox, rules, workers) as setup:
            played = subjects.play_for_analysis(setup, side, against, games, seed, run)
        games = played.games
        options.say([f"The games are in {run}. Seed {played.terms.seed}."])
    with Progress() as progress:
        found, analysed = subjects.analyse_run(run, bot, game, tournament, games, progress.status)
    click.echo(as_json(found) if form == "json" else advice.as_text(found, analysed, run))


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
@click.option("--against", multiple=True, metavar="BOT", help="Default: champion.")
@click.option("--players", default=2, help="Seat this many players. Default: 2.")
@click.option(
    "--max-games",
    type=click.IntRange(1),
    help="Play at most this many games in all. Default: 20,000.",
)
@options.config
@options.sandbox
@options.rule
@_luck
@options.seed
@options.workers
@options.text_or_json
def tune(
    bot: str,
    game: str,
    params: tuple[str, ...],
    against: tuple[str, ...],
    players: int,
    max_games: int | None,
    config: Path | None,
    sandbox: str | None,
    rules: tuple[str, ...],
    luck: bool | None,
    seed: int | None,
    workers: int | None,
    form: str,
) -> None:
    """Search for a bot's best params, and measure the gain.

    Ctrl-C prints the best so far.

    \b
    Example:
      arena tune threshold --game heckmeck --param stop_at=21:36 --against greedy
    """
    from arena.authoring import advice
    from arena.coach import tuning
    from arena.standings.formats.json import as_json

    given: dict[str, str] = {}
    for pair in params:
        name, equals, values = (part.strip() for part in pair.partition("="))
        if not equals or name in given:
            raise InputError(f'--param {pair}: name each param once, as in "{name}=1:10".')
        given[name] = values
    with _setup(game, players, config, sandbox, rules, workers) as setup:
        terms = setup.terms(seed, max_games or tuning.GAMES, luck=luck)
        found = tuning.tune(setup, bot, given, against, terms)
    click.echo(as_json(found) if form == "json" else advice.tuning_as_text(found))
    if found.interrupted:
        raise KeyboardInterrupt


COMMANDS = (compare, analyse, analyze, tune)
