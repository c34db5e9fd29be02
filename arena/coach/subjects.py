"""This module chooses the games to analyse: a bot's stored games in a run, or new ones."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, tee
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arena.coach import analysis
from arena.coach.decisions import Price, decisions_by_game
from arena.coach.duel import DuelSetup, Side, compare
from arena.entries.lookup import find_entrant
from arena.errors import InputError, suggestion
from arena.games import Game
from arena.games.interface import share_ahead
from arena.plugins.installed import find_game, open_game
from arena.session import BotReference
from arena.store import STORE_FILE
from arena.store.games import StoredGame
from arena.store.reader import Reader, reading
from arena.store.tournaments import StoredTournament
from arena.tournament.comparison import Comparison

GAMES_OF_A_RUN, NEW_GAMES = 2000, 300
_ONLY_FOR_NEW_GAMES = "against", "players", "params", "out", "config", "rules", "seed", "openings"


class Subject(NamedTuple):
    """A Subject is a bot to analyse. `entry` is its index in the tournament's entries."""

    stored: StoredTournament
    entry: int

    @property
    def name(self) -> str:
        return self.stored.tournament.entries[self.entry].name

    def games(self, most: int) -> Iterator[tuple[StoredGame, int]]:
        """Yield about `most` of the bot's games, each with its seat.

        If it has more, take the first deals of tables from all over the schedule.
        """
        tournament, tables = self.stored.tournament, list(self.stored.tables_of(self.entry))
        deals = max(1, most // tournament.players)
        if len(tables) > deals:
            tables = [tables[at * len(tables) // deals] for at in range(deals)]
        for at, table in enumerate(tables):
            share = (at + 1) * deals // len(tables) - at * deals // len(tables)
            games = self.stored.games_at(table, tournament.numbers_at(table.label))
            for game in islice(games, share * tournament.players):
                yield game, game.players.index(self.name)


def game_to_play(
    target: Path | None,
    bot: str | None,
    tournament: str | None,
    game: str | None,
    options: Mapping[str, object],
) -> Game | None:
    """Return the game in which to play the target, or None if the target is a run.

    The target is None for a class. Raise InputError if an option does not fit the target.
    """
    if target and (target.name == STORE_FILE or os.path.isfile(target / STORE_FILE)):
        for name in _ONLY_FOR_NEW_GAMES:
            if options[name] is not None:
                option = {"params": "param", "rules": "rule"}.get(name, name)
                raise InputError(f"{target} is a run, so no game is played. Leave out --{option}.")
        return None
    if bot or tournament or not game:
        raise InputError(
            f"{target or 'A class'} is not a run. Give a run's folder with --bot NAME, or a "
            "submission or a bot's name with --game."
        )
    return open_game(game)


def subjects(run: Reader, name: str, tournaments: Sequence[StoredTournament]) -> list[Subject]:
    """Return the bots that a name means in these tournaments, or raise InputError.

    It is a bot's name, or else "new" or "old" in a comparison, or else it names an entrant.
    """
    every = [
        (Subject(stored, at), entry)
        for stored in tournaments
        for at, entry in enumerate(stored.tournament.entries)
    ]
    matches = [subject for subject, entry in every if entry.name == name] or [
        subject
        for subject, entry in every
        if subject.stored.tournament.is_comparison and entry.seed_name == name
    ]
    if not matches:
        with contextlib.suppress(InputError):
            entrant = find_entrant(run, name)
            matches = [subject for subject, entry in every if entry.entrant == entrant]
    if not matches:
        hint = suggestion(name, (entry.name for _, entry in every))
        raise InputError(f'{run.folder}: this run has no bot named "{name}".{hint}')
    return matches


def games_in(
    run: Reader, name: str | None, game: str | None, tournament: str | None, most: int | None
) -> tuple[str, list[tuple[StoredGame, int]]]:
    """Return the name under which a bot played, and its games, each with its seat."""
    tournaments = run.only(tournament)
    if game:
        wanted = open_game(game).name
        tournaments = [s for s in tournaments if s.tournament.game == wanted]
        if not tournaments:
            raise InputError(f"{run.folder}: no such tournament plays {game}. Leave out --game.")
    if name is None and not tournaments[0].tournament.is_comparison:
        hint = suggestion("", (e.name for s in tournaments for e in s.tournament.entries))
        raise InputError(f"{run.folder}: name the bot to analyse with --bot.{hint}")
    bots = subjects(run, name or "new", tournaments)
    if len(kinds := dict.fromkeys(bot.stored.tournament.game for bot in bots)) > 1:
        raise InputError(f'"{name}" plays {" and ".join(kinds)} there. Choose one with --game.')
    if len(names := dict.fromkeys(bot.name for bot in bots)) > 1:
        raise InputError(f'"{name}" has several bots. Choose one with --bot: {", ".join(names)}.')
    first = bots[0].stored.tournament
    _require_judge(find_game(first.game), first.players, first.rules)
    games = [game for bot in bots for game in bot.games((most or GAMES_OF_A_RUN) // len(bots))]
    if not games:
        reason = first.entries[bots[0].entry].reason or "it has not finished a deal yet."
        raise InputError(f'{run.folder}: "{bots[0].name}" has no game to analyse: {reason}')
    return bots[0].name, games


def analyse_run(
    folder: Path,
    name: str | None,
    game: str | None,
    tournament: str | None,
    most: int | None,
    status: Callable[[str], object] = lambda text: None,
) -> tuple[analysis.Analysis, list[tuple[StoredGame, int]]]:
    """Return the analysis of a bot in a run, and the analysed games, each with the bot's seat."""
    with reading(folder) as run:
        name, games = games_in(run, name, game, tournament, most)
    result = analysis.analyse(name, games, status)
    analysis.require_decisions(result, games)
    return result, games


def _require_judge(game: Game, players: int, rules: dict[str, object]) -> None:
    if game.judge(players, msgspec.convert(rules, game.Rules)) is None:
        raise InputError(f"{game.name} has no engine to judge moves. Use `arena compare` instead.")


def play_new_games(
    setup: DuelSetup, bot: Side, against: BotReference | None, games: int | None, out: Path
) -> Comparison:
    """Play new games of a bot, and keep them as a run in the folder `out`."""
    game, players = setup.game, setup.players or setup.game.players[0]
    if players in game.players:
        _require_judge(game, players, {})
    if against is None:
        with setup._replace(say=lambda lines: None).opened([]) as (session, _):
            against = best.name if (best := session.catalog.champion_of(game)) else "random"
    plan = setup.plan(NEW_GAMES if games is None else games)._replace(label="analyse")
    comparison = compare(setup, bot, Side(against), plan, out)
    if comparison.was_interrupted:
        raise KeyboardInterrupt
    return comparison


def decision_rows(
    run: Reader, name: str | None, tournament: str | None
) -> Iterator[dict[str, Any]]:
    """Yield the rows of `arena.load_decisions`."""
    tournaments = run.only(tournament)
    games: Iterable[tuple[StoredGame, int | None]]
    if name is None:
        games = ((game, None) for stored in tournaments for game in stored.games())
    else:
        games = (game for bot in subjects(run, name, tournaments) for game in bot.games(1 << 62))
    games, to_price = tee(games)
    for (game, _), decisions in zip(games, decisions_by_game(to_price)):
        for step, state, move, price in decisions:
            yield {
                "game": game.id,
                "tournament": game.tournament.name,
                "step": step,
                "bot": game.players[state.seat],
                "seat": state.seat,
                "view": state.view(),
                "move": move,
                **(price._asdict() if price else dict.fromkeys(Price._fields)),
                "rank": game.ranks[state.seat],
                "result": share_ahead(game.ranks, state.seat),
            }
