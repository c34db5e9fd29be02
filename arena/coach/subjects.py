"""Which games an analysis is of: a bot's in a run, or new ones."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arena.coach import analysis, duel
from arena.coach.comparison import Comparison
from arena.coach.decisions import Price, decisions
from arena.entries.lookup import find_entrant
from arena.errors import InputError, suggestion
from arena.games.interface import share_ahead
from arena.plugins.installed import find_game
from arena.session import BotReference
from arena.store import STORE_FILE
from arena.store.games import StoredGame
from arena.store.reader import Reader, reading
from arena.store.tournaments import StoredTournament

GAMES_OF_A_RUN, NEW_GAMES = 2000, 300


class Subject(NamedTuple):
    """A bot in a tournament."""

    stored: StoredTournament
    entry: int

    @property
    def name(self) -> str:
        return self.stored.tournament.entries[self.entry].name

    def games(self, most: int) -> Iterator[tuple[StoredGame, int]]:
        """With its seat. Of too many, the first deals of tables from all over the schedule."""
        own, tables = self.stored.tournament, list(self.stored.tables_of(self.entry))
        deals = max(1, most // own.players)
        if len(tables) > deals:
            tables = [tables[at * len(tables) // deals] for at in range(deals)]
        for at, table in enumerate(tables):
            share = (at + 1) * deals // len(tables) - at * deals // len(tables)
            for game in islice(self.stored.games_at(table, range(own.games)), share * own.players):
                yield game, game.players.index(self.name)


def must_play(
    target: Path | None, in_a_run: str | None, game: str | None, for_new_games: Mapping[str, object]
) -> bool:
    """Whether the target is a bot, and not a run. The options must fit what it is."""
    if target and (target.name == STORE_FILE or os.path.isfile(target / STORE_FILE)):
        if idle := [name for name, value in for_new_games.items() if value is not None]:
            raise InputError(f"{target} is a run, whose games are played. Leave out --{idle[0]}.")
        return False
    if in_a_run or not game:
        raise InputError(
            f"{target or 'A class'} is not a run. Give a run's folder with --bot NAME, or a "
            "submission or a bot's name with --game."
        )
    return True


def subjects(run: Reader, name: str, tournaments: Sequence[StoredTournament]) -> list[Subject]:
    """By a bot's name; by "new" or "old" in a comparison; or by an entrant's name, id or alias."""
    every = [
        (Subject(stored, at), entry)
        for stored in tournaments
        for at, entry in enumerate(stored.tournament.entries)
    ]
    found = [one for one, entry in every if entry.name == name] or [
        one
        for one, entry in every
        if one.stored.tournament.is_comparison and entry.seed_name == name
    ]
    if not found:
        try:
            entrant = find_entrant(run, name)
        except InputError:
            entrant = -1
        found = [one for one, entry in every if entry.entrant == entrant]
    if not found:
        hint = suggestion(name, (entry.name for _, entry in every))
        raise InputError(f'{run.folder}: has no bot "{name}".{hint}')
    return found


def games_in(
    run: Reader, name: str | None, game: str | None, tournament: str | None, most: int | None
) -> tuple[str, list[tuple[StoredGame, int]]]:
    """The bot's own name, and its games with its seat."""
    tournaments = run.only(tournament)
    if game:
        tournaments = [s for s in tournaments if s.tournament.game == find_game(game).name]
        if not tournaments:
            raise InputError(f"{run.folder}: has no such tournament of {game}.")
    if name is None and not tournaments[0].tournament.is_comparison:
        hint = suggestion("", (e.name for s in tournaments for e in s.tournament.entries))
        raise InputError(f"{run.folder}: say whose moves to price, with --bot.{hint}")
    found = subjects(run, name or "new", tournaments)
    if len(kinds := list(dict.fromkeys(one.stored.tournament.game for one in found))) > 1:
        raise InputError(f'"{name}" plays {" and ".join(kinds)} there. Choose one with --game.')
    if len(names := list(dict.fromkeys(one.name for one in found))) > 1:
        raise InputError(f'"{name}" has several bots. Choose from {", ".join(names)}.')
    own = found[0].stored.tournament
    _check_judge(own.game, own.players, own.rules)
    games = [game for one in found for game in one.games((most or GAMES_OF_A_RUN) // len(found))]
    if not games:
        reason = own.entries[found[0].entry].reason or "it has no complete deal yet"
        raise InputError(f'{run.folder}: no game of "{names[0]}" counts: {reason}')
    return names[0], games


def analyse_run(
    folder: Path,
    name: str | None,
    game: str | None,
    tournament: str | None,
    most: int | None,
    status: Callable[[str], object] = lambda text: None,
) -> tuple[analysis.Analysis, list[tuple[StoredGame, int]]]:
    """Return the analysis of a bot in a run, and the games that it is of with the bot's seat."""
    with reading(folder) as run:
        name, games = games_in(run, name, game, tournament, most)
    found = analysis.analyse(name, games, status)
    analysis.require_decisions(found, games)
    return found, games


def _check_judge(name: str, players: int, rules: dict[str, object]) -> None:
    game = find_game(name)
    if game.judge(players, msgspec.convert(rules, game.Rules)) is None:
        raise InputError(f"{game.name} has no engine that could price its moves.")


def play_for_analysis(
    setup: duel.DuelSetup,
    bot: duel.Side,
    against: BotReference | None,
    games: int | None,
    seed: int | None,
    out: Path,
) -> Comparison:
    """Play new games of a bot, and keep them as a run in the folder `out`."""
    if setup.players in setup.game.players:
        _check_judge(setup.game.name, setup.players, {})
    terms = setup.terms(seed, NEW_GAMES if games is None else games)._replace(label="analyse")
    comparison = duel.compare(setup, bot, duel.Side(against or setup.game.champion), terms, out)
    if comparison.was_interrupted:
        raise KeyboardInterrupt
    return comparison


def decision_rows(
    run: Reader, name: str | None, tournament: str | None
) -> Iterator[dict[str, Any]]:
    tournaments = run.only(tournament)
    games: Iterable[tuple[StoredGame, int | None]]
    if name is None:
        games = ((game, None) for stored in tournaments for game in stored.games())
    else:
        games = (game for one in subjects(run, name, tournaments) for game in one.games(1 << 62))
    for game, own in games:
        for step, state, move, price in decisions(game, None if own is None else [own]):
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
