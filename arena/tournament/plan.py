"""A plan is a config that is checked and ready to play."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from arena.config.schema import Setting
from arena.entries.found import FoundBot
from arena.players.player import BotSpec
from arena.rating.contenders import GROWTHS
from arena.store.records import (
    GRADING_SUFFIX,
    Entrant,
    Seal,
    Tournament,
)
from arena.submissions.snapshots import Version
from arena.tournament.grading_match import MOST_GAMES
from arena.tournament.schedule import Schedule

PLAYOFF_SUFFIX = " (playoff)"


class TournamentPlan(NamedTuple):
    """A TournamentPlan is one tournament. Its schedule numbers the bots in the order of `bots`."""

    tournament: Tournament
    bots: tuple[BotSpec, ...]
    schedule: Schedule
    versions: dict[str, Version]
    """These are the versions of its entries, by fingerprint."""
    gauntlet: tuple[str, ...] = ()
    """These are the seed names of the gauntlet's bots."""
    precedences: Mapping[str, int] = {}
    """This has the precedence of each uploaded bot, by its seed name."""
    opponents: tuple[BotSpec, ...] = ()
    """These are the bots of the `opponents` in the tournament's grading."""
    baseline: BotSpec | None = None
    """This is the bot of the `baseline` in the tournament's grading."""

    @property
    def seed_names(self) -> list[str]:
        """These are the seed names of `bots`, in their order."""
        return [entry.seed_name for entry in self.tournament.entries[: len(self.bots)]]

    @property
    def seal(self) -> Seal:
        return Seal(self.tournament.games, self.gauntlet)

    @property
    def setting(self) -> Setting:
        return Setting.of(self.tournament)

    @property
    def matches(self) -> int:
        """A knockout has at most this many matches, not counting its byes."""
        if not (knockout := self.tournament.knockout):
            return 0
        guests = len(knockout.order) if knockout.league else 0
        bots = min(len(self.bots) - guests, knockout.top or len(self.bots)) + guests
        return max(0, bots - 1) + (knockout.third_place and bots > 3)

    @property
    def games(self) -> int:
        """The tournament has at most this many games, not counting a playoff."""
        return self.tournament.games * (self.tournament.tables + 2 * self.matches)

    @property
    def most_playoff_games(self) -> int:
        return int((GROWTHS[-1] - 1) * self.games) if self.tournament.playoff else 0

    @property
    def most_games_by_name(self) -> dict[str, int]:
        """This has the most games of the tournament, its playoff and its grading matches."""
        name, grading, players = self.tournament.name, self.tournament.grading, self.setting.players
        games = {name: self.games}
        if self.tournament.playoff:
            games[name + PLAYOFF_SUFFIX] = self.most_playoff_games
        if grading and grading.results:
            games[name + GRADING_SUFFIX] = len(grading.results) * (MOST_GAMES // players * players)
        return games


class Plan(NamedTuple):
    name: str
    folder: Path
    seed: int | None
    config: dict[str, Any]
    tournaments: tuple[TournamentPlan, ...]
    failed: tuple[FoundBot, ...]
    warnings: tuple[str, ...]
    entrants: tuple[Entrant, ...]
    past_entrants: tuple[Entrant, ...]
    """These are the entrants that the run had when this plan was made."""
    builds: dict[str, Version]
    """These are the folders that were built, by the fingerprints of their sources."""
    imports: dict[str, str]
    is_sealed: bool = False
    """A sealed run keeps the field and the settings that it began with, and retries no game."""
    is_finished: bool = False
    """A finished run is sealed and has all its games. Its tournaments are as they are stored."""
    upload_numbers: Mapping[tuple[int, str], int] = {}
    """This has the number of each uploaded version, by its entrant and fingerprint."""

    @property
    def round_robins(self) -> list[TournamentPlan]:
        return [planned for planned in self.tournaments if not planned.tournament.knockout]

    @property
    def games(self) -> int:
        return sum(sum(planned.most_games_by_name.values()) for planned in self.tournaments)
