"""This module analyses a bounded sample of each bot's games, move by move."""

import random
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from arena.coach.analysis import Analysis, Blunder, Pricing, analyse
from arena.coach.decisions import Decision, decisions_by_game, judge_of
from arena.coach.subjects import Subject
from arena.errors import InputError
from arena.report.frames import told
from arena.store.games import StoredGame
from arena.store.tournaments import StoredTournament

GAMES_FOR_A_BOT = 60
MOVES_IN_ALL = 24_000
"""A report analyses about this many moves of a tournament, for all its bots together."""
MOVES_FOR_A_BOT = 24_000
"""About this many moves are analysed when only one bot is looked at."""

Seated = tuple[StoredGame, int]
_FIGURES = WeakKeyDictionary[StoredGame, list[tuple[int, str, bool]]]()
"""A game is replayed once for the figures of all its seats."""


class CostlyMove(NamedTuple):
    """A CostlyMove is a blunder in words. Its `chance` after the `best` move is in percent."""

    step: int
    seat: int
    played: str
    best: str
    chance: float
    cost: float


class Study(NamedTuple):
    """A Study says how a bot plays: the game's figures, an analysis and the worst moves."""

    games: int
    figures: dict[str, float]
    analysis: Analysis | None
    worst: list[tuple[CostlyMove, StoredGame]]


def spread_games(section: StoredTournament) -> list[StoredGame]:
    """Return the first deals of tables from all over the schedule, about as many for each bot."""
    tournament = section.tournament
    tables = list(islice(section.tables(), 0, None, 1 + tournament.tables // 5000))
    random.Random(0).shuffle(tables)
    rounds = -(-GAMES_FOR_A_BOT // tournament.players)
    taken: Counter[int] = Counter()
    deals: Counter[int] = Counter()
    games: list[StoredGame] = []
    moves = 0
    for level in range(rounds):
        for table in tables:
            if min(taken[bot] for bot in table.members) > level:
                continue
            if moves >= MOVES_IN_ALL * (1 if level else 2):
                return games
            first = deals[table.id] * tournament.players
            numbers = tournament.numbers_at(table.label)[first : first + tournament.players]
            deal = list(section.games_at(table, numbers))
            deals[table.id] += 1
            taken.update(table.members)
            moves += sum(len(game.record.choices) for game in deal)
            games += deal
    return games


def _figures_of(stored: StoredGame) -> list[tuple[int, str, bool]]:
    if stored not in _FIGURES:
        history = () if stored.record.faults else islice(stored.history(), MOVES_IN_ALL)
        _FIGURES[stored] = list(stored.game.figures(history))
    return _FIGURES[stored]


def _figures(games: Iterable[Seated]) -> dict[str, float]:
    """Return the rate of each figure that the game defines, over the games without a fault."""
    counts: dict[str, list[int]] = {}
    for stored, studied_seat in games:
        for seat, figure, happened in _figures_of(stored):
            if seat == studied_seat:
                counts.setdefault(figure, [0, 0])[happened] += 1
    return {figure: yes / (no + yes) for figure, (no, yes) in counts.items()}


def _in_words(blunder: Blunder, stored: StoredGame) -> tuple[CostlyMove, StoredGame]:
    state = stored.start()
    deque(islice(stored.steps(state), blunder.step), maxlen=0)
    moves = {str(move): move for move in state.moves}
    played, best = (
        told(None, stored.game.label(state.view(), moves[move]), stored.players)
        for move in (blunder.played, blunder.best)
    )
    figures = round(blunder.chance, 1), round(blunder.cost, 1)
    return CostlyMove(blunder.step, state.seat, played, best, *figures), stored


def _study(games: Sequence[Seated], priced: Pricing) -> Study:
    analysis = analyse("", games, priced=priced) if games and judge_of(games[0][0]) else None
    by_id = {game.id: game for game, _ in games}
    blunders = analysis.worst[:3] if analysis else []
    worst = [_in_words(one, by_id[one.game]) for one in blunders if round(one.cost, 1)]
    return Study(len(games), _figures(games), analysis, worst)


def study_all(section: StoredTournament) -> dict[str, Study]:
    """Return a study of each bot, by its name. Each game is priced once for all its seats."""
    by_game: dict[str, list[Decision]] = {}

    def priced(games: Sequence[Seated]) -> Iterator[list[Decision]]:
        new = [(game, None) for game, _ in games if game.id not in by_game]
        for (game, _), decisions in zip(new, decisions_by_game(new, range(2 * MOVES_IN_ALL))):
            by_game[game.id] = decisions
        for game, seat in games:
            yield [decision for decision in by_game[game.id] if decision.state.seat == seat]

    seated: dict[str, list[Seated]] = {}
    for game in spread_games(section):
        for seat, name in enumerate(game.players):
            seated.setdefault(name, []).append((game, seat))
    return {name: _study(games, priced) for name, games in seated.items()}


def study_one(section: StoredTournament, entry: int) -> Study | None:
    """Return a study of one bot, or None if the game is not installed with the same rules."""
    games, moves = [], 0
    for game, seat in Subject(section, entry).games(GAMES_FOR_A_BOT):
        if moves < MOVES_FOR_A_BOT:
            games.append((game, seat))
            moves += len(game.record.choices)
    try:
        return _study(games, lambda some: decisions_by_game(some, range(2 * MOVES_FOR_A_BOT)))
    except InputError:
        return None
