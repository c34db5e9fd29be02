"""These functions do from Python or a notebook what the `arena` command does."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any

import msgspec

from arena.authoring.single_games import Params, SingleGamesLender
from arena.coach import duel, subjects, tuning, verdict
from arena.coach.duel import DuelSetup, Side
from arena.config.arguments import mapping_node
from arena.config.file import config_from, load_config
from arena.config.yaml_tree import Node
from arena.errors import InputError
from arena.ladder.planning import plan_for
from arena.plugins.bot import Bot
from arena.plugins.installed import all_games, open_game
from arena.rating.sequential import Requirement
from arena.report import updating
from arena.session import BotReference, Session
from arena.standings import tally
from arena.standings.lines import flat_rows
from arena.store.reader import reading

Location = str | os.PathLike[str]
_LENDER = SingleGamesLender()


def play_game(
    game: str,
    bots: Sequence[BotReference | tuple[BotReference, Params]],
    *,
    seed: int | None = None,
    rules: Params | None = None,
    params: Sequence[Params | None] | None = None,
    openings: int | None = None,
) -> dict[str, Any]:
    """Play one game, and return it as `arena export` would.

    The bots sit in the order given. Each is a class, a bot's name or a submission's path.
    Classes run in this process, so their `print` and `breakpoint()` work.
    To set params, give `params` a mapping or None for each bot, or give a bot as (bot, params).
    """
    if params is not None and (isinstance(params, Mapping) or len(params) != len(bots)):
        raise InputError("params needs a mapping or None for each bot, as in [{'n': 1}, None].")
    seats = [
        (bot[0], {**bot[1], **(of_seat or {})}) if isinstance(bot, tuple) else (bot, of_seat)
        for bot, of_seat in zip(bots, params or repeat(None))
    ]
    with _LENDER.lend() as games:
        return games.play(open_game(game), seats, rules or {}, seed, openings)


def ask(
    bot: BotReference,
    view: Any,
    *,
    params: Params | None = None,
    rules: Params | None = None,
    seed: int = 0,
) -> Any:
    """Return the move that a new instance of the bot makes. Raise ArenaError if it has a fault."""
    game = next((game for game in all_games() if game.has_view(view)), None)
    if game is None:
        raise InputError(f"A {type(view).__name__} is no game's view. `make_view` builds one.")
    with _LENDER.lend() as games:
        return games.ask(game, bot, params, view, rules or {}, seed)


def run_config(
    config: Location | Mapping[str, Any],
    *,
    out: Location | None = None,
    bots: Sequence[type[Bot]] = (),
    workers: int | None = None,
) -> list[dict[str, Any]]:
    """Do what `arena run` does, and return the rows of `load_standings`.

    `config` is a path, or a mapping with the same keys. `bots` are classes that the config can
    name. They run without isolation, and count as changed in every call.
    """
    file = config_from(config) if isinstance(config, Mapping) else load_config(Path(config))
    with Session(file, out=None if out is None else Path(out), workers=workers) as session:
        session.run(plan_for(session, bots))
    with reading(session.folder) as run:
        tallies = tally.Tallies(run)
        updating.update_report(tallies)
        return flat_rows(tallies.standings())


def load_standings(run: Location) -> list[dict[str, Any]]:
    """Return a row for each bot of each tournament, best first, as `pandas.DataFrame` takes it."""
    with reading(Path(run)) as reader:
        return flat_rows(tally.Tallies(reader).standings())


def load_games(
    run: Location, *, tournament: str | None = None, steps: bool = False
) -> Iterator[dict[str, Any]]:
    """Yield the games that count, one at a time, as `arena export` gives them."""
    with reading(Path(run), at_leisure=True) as reader:
        for stored in reader.only(tournament):
            for game in stored.games():
                yield game.exported(bool(steps))


def load_decisions(
    run: Location, bot: str | None = None, *, tournament: str | None = None
) -> Iterator[dict[str, Any]]:
    """Yield each move of this bot, or of all bots, with its view, its cost and the game's result.

    Only the games that count are used.
    """
    with reading(Path(run), at_leisure=True) as reader:
        yield from subjects.decision_rows(reader, bot, tournament)


def _node(values: Params | None) -> Node:
    return mapping_node(values or {})


def _name_of(bot: BotReference) -> str:
    return bot.__name__ if isinstance(bot, type) else os.fspath(bot)


def compare(
    new: BotReference,
    old: BotReference,
    game: str,
    *,
    players: int | None = None,
    new_params: Params | None = None,
    old_params: Params | None = None,
    config: Location | None = None,
    rules: Params | None = None,
    margin: float | None = None,
    max_games: int | None = None,
    games: int | None = None,
    out: Location | None = None,
    luck: bool | None = None,
    seed: int | None = None,
    workers: int | None = None,
    require: Requirement | None = None,
    openings: int | None = None,
) -> dict[str, Any]:
    """Do what `arena compare` does, and return its JSON.

    With `require`, the field `requirement_met` stands for the command's exit code.
    """
    setup = DuelSetup(open_game(game), players, config, _node(rules), workers, seed, luck, openings)
    sides = Side(new, _node(new_params)), Side(old, _node(old_params))
    plan = setup.plan(games, max_games, margin, require)
    comparison = duel.compare(setup, *sides, plan, None if out is None else Path(out))
    if comparison.was_interrupted:
        raise KeyboardInterrupt
    return verdict.as_data(comparison, (_name_of(new), _name_of(old)))


def analyse(
    target: BotReference,
    bot: str | None = None,
    *,
    game: str | None = None,
    tournament: str | None = None,
    games: int | None = None,
    against: BotReference | None = None,
    players: int | None = None,
    params: Params | None = None,
    out: Location | None = None,
    config: Location | None = None,
    rules: Params | None = None,
    seed: int | None = None,
    workers: int | None = None,
    openings: int | None = None,
) -> dict[str, Any]:
    """Do what `arena analyse` does, and return its JSON. New games are kept only with `out`."""
    run = Path(target) if isinstance(target, str | os.PathLike) else None
    for_new_games = {"against": against, "players": players, "params": params, "out": out}
    for_new_games |= {"config": config, "rules": rules, "seed": seed, "openings": openings}
    with tempfile.TemporaryDirectory() as scratch:
        to_play = subjects.game_to_play(run, bot, tournament, game, for_new_games)
        folder = run if run and not to_play else Path(out or scratch)
        if to_play:
            setup = DuelSetup(
                to_play, players, config, _node(rules), workers, seed, False, openings
            )
            side = Side(target, _node(params))
            games = subjects.play_new_games(setup, side, against, games, folder).games
        analysed, _ = subjects.analyse_run(folder, bot, game, tournament, games)
    return dict(msgspec.to_builtins(analysed))


def tune(
    bot: BotReference,
    game: str,
    params: Params,
    *,
    against: BotReference | Sequence[BotReference] = (),
    players: int | None = None,
    max_games: int = tuning.GAMES,
    config: Location | None = None,
    rules: Params | None = None,
    luck: bool | None = None,
    seed: int | None = None,
    workers: int | None = None,
    openings: int | None = None,
) -> dict[str, Any]:
    """Do what `arena tune` does, and return its JSON. After Ctrl-C, it has the best values so far.

    A param's values are a tuple of two ends, a `range`, a list, or text as for the command.
    """
    setup = DuelSetup(open_game(game), players, config, _node(rules), workers, seed, luck, openings)
    opponents = [against] if isinstance(against, str | os.PathLike | type) else against
    return dict(msgspec.to_builtins(tuning.tune(setup, bot, params, opponents, max_games)))
