"""The bounded part of a run that the pages look at move by move."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from arena.coach.analysis import Analysis, Blunder, analyse
from arena.coach.decisions import Decision, decisions, judge_of
from arena.coach.subjects import Subject
from arena.errors import InputError
from arena.store.games import StoredGame
from arena.store.tournaments import StoredTournament

GAMES_FOR_A_BOT = 60
MOVES_IN_ALL = 24_000
"""Of a tournament's games, for a file that has all its bots. Longer games mean fewer."""
MOVES_FOR_A_BOT = 24_000
"""Where one bot is looked at."""

Seated = tuple[StoredGame, int]


class Study(NamedTuple):
    """How a bot plays."""

    games: int
    figures: dict[str, float]
    analysis: Analysis | None
    worst: list[tuple[Blunder, StoredGame]]


def spread_games(section: StoredTournament) -> list[StoredGame]:
    """The first deals of tables from all over the schedule, about equally many for each bot."""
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
            numbers = range(first, min(first + tournament.players, tournament.games))
            found = list(section.games_at(table, numbers))
            deals[table.id] += 1
            taken.update(table.members)
            moves += sum(len(game.record.choices) for game in found)
            games += found
    return games


def _figures(games: Iterable[Seated]) -> dict[str, float]:
    """The rate of each of the game's own figures. Games with faults are left out."""
    counts: dict[str, list[int]] = {}
    for stored, own in games:
        history = () if stored.record.faults else islice(stored.history(), MOVES_IN_ALL)
        for seat, figure, happened in stored.game.figures(history):
            if seat == own:
                counts.setdefault(figure, [0, 0])[happened] += 1
    return {figure: yes / (no + yes) for figure, (no, yes) in counts.items()}


class Studies:
    """With `shares_games`, a game is priced once for all its seats."""

    def __init__(self, shares_games: bool) -> None:
        self._priced: dict[str, list[Decision]] | None = {} if shares_games else None

    def _decisions(self, game: StoredGame, seats: Sequence[int]) -> Iterator[Decision]:
        if self._priced is None:
            return decisions(game, seats, range(2 * MOVES_FOR_A_BOT))
        if game.id not in self._priced:
            self._priced[game.id] = list(decisions(game, None, range(2 * MOVES_IN_ALL)))
        return (one for one in self._priced[game.id] if one.state.seat in seats)

    def of(self, games: Sequence[Seated]) -> Study:
        analysis = None
        if games and judge_of(games[0][0]):
            analysis = analyse("", games, priced=self._decisions)
        by_id = {game.id: game for game, _ in games}
        worst = [(one, by_id[one.game]) for one in analysis.worst[:3]] if analysis else []
        return Study(len(games), _figures(games), analysis, worst)


def study_all(section: StoredTournament) -> dict[str, Study]:
    seated: dict[str, list[Seated]] = {}
    for game in spread_games(section):
        for seat, name in enumerate(game.players):
            seated.setdefault(name, []).append((game, seat))
    studies = Studies(shares_games=True)
    return {name: studies.of(games) for name, games in seated.items()}


def study_one(section: StoredTournament, entry: int) -> Study | None:
    """None if the game is not installed, or not with these rules."""
    games, moves = [], 0
    for game, seat in Subject(section, entry).games(GAMES_FOR_A_BOT):
        if moves < MOVES_FOR_A_BOT:
            games.append((game, seat))
            moves += len(game.record.choices)
    try:
        return Studies(shares_games=False).of(games)
    except InputError:
        return None
