"""This module works out how the show tells one match: its running score, and which game to play."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.coach.decisions import chances
from arena.games.state import counted_scores
from arena.report.replays import MOST_FRAMES, swing
from arena.report.summary import ListedBot, Section
from arena.store.games import StoredGame
from arena.store.records import Match

MOST_TICKS = 200
"""The score of a longer match grows by several games at a time."""


class Tick(NamedTuple):
    """A Tick is the score after so many games, and the colour of the last one's winner, if any."""

    games: int
    scores: tuple[str, str]
    winner: int | None


def _excitement(game: StoredGame) -> float:
    """Return the best chance that the loser ever had. It is 0 if the game has no estimates."""
    biggest = swing(game, chances(game, range(MOST_FRAMES)))
    return biggest.chance if biggest else 0


def _games_that_matter(games: Sequence[StoredGame], planned: int) -> int:
    """Return after how many games one side could not be caught any more."""
    lead, side = 0, games[0].players[0]
    for played, game in enumerate(games, 1):
        seat = game.players.index(side)
        lead += game.ranks[1 - seat] - game.ranks[seat]
        if abs(lead) > max(planned, len(games)) - played:
            return played
    return len(games)


def _most_exciting(games: Sequence[StoredGame], most_searched: int) -> int:
    """Return the index of the game with the biggest swing, among those that ended closest."""

    def dullness(at: int) -> tuple[bool, bool, float, int]:
        game = games[at]
        is_tie, margin = game.ranks[0] == game.ranks[1], abs(game.scores[0] - game.scores[1])
        return bool(game.record.faults), is_tie, margin, -at

    closest = sorted(range(len(games)), key=dullness)[:most_searched]
    return max(closest, key=lambda at: _excitement(games[at]))


class ToldMatch:
    """A ToldMatch has the `ticks` of a decided match. `featured` leads to the tick at its index."""

    def __init__(self, section: Section, match: Match, title: str, most_searched: int) -> None:
        entries, stored = section.stored.tournament.entries, section.stored
        self.title, self.planned = title, stored.tournament.games
        self.bots: list[ListedBot] = [section.named[entries[bot].name] for bot in match.bots]
        self.through = self.bots[match.through == match.bots[1]]
        table = next(table for table in stored.tables() if table.label == match.label)
        games = list(stored.games_at(table, stored.tournament.numbers_at(match.label)))
        open_games = games if match.scores else games[: _games_that_matter(games, self.planned)]
        exciting = _most_exciting(open_games, most_searched) if section.can_replay else None
        self.featured = None if exciting is None else games[exciting]
        seating = (self.featured or games[0]).players
        self.colours = [seating.index(bot.name) for bot in self.bots]
        """Throughout the match, each bot has the colour of its seat in the featured game."""
        self.ticks, self.featured_tick = [Tick(0, ("0", "0"), None)], 0
        totals, every = [0.0, 0.0], -(-len(games) // MOST_TICKS)
        for at, game in enumerate(games):
            seats = [game.players.index(bot.name) for bot in self.bots]
            ranks = [game.ranks[seat] for seat in seats]
            winner = None if ranks[0] == ranks[1] else int(ranks[1] < ranks[0])
            if match.scores:
                scores = counted_scores(game.ranks, game.scores)
                totals = [round(total + scores[seat], 6) for total, seat in zip(totals, seats)]
            elif winner is not None:
                totals[winner] += 1
            if at == exciting:
                self.featured_tick = len(self.ticks)
            if (at + 1) % every == 0 or at + 1 == len(games) or exciting in (at, at + 1):
                colour = None if winner is None else self.colours[winner]
                self.ticks.append(Tick(at + 1, (f"{totals[0]:.10g}", f"{totals[1]:.10g}"), colour))

    @property
    def is_level(self) -> bool:
        first, second = self.ticks[-1].scores
        return first == second
