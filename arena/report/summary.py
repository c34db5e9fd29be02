"""This module summarises a run for its pages, so that no page has to read every game's result."""

from base64 import b32encode
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from hashlib import blake2b
from itertools import count, takewhile
from math import ceil, floor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml

from arena.errors import InputError
from arena.plugins.installed import find_game
from arena.rating.elo import Estimate
from arena.rating.units import ELO, POINTS, Unit
from arena.standings import cups, grids, history, lead
from arena.standings.lines import Standing, TournamentStandings
from arena.standings.pairings import Games
from arena.standings.tally import Tallies, Tally
from arena.store.causes import Cause
from arena.store.games import StoredGame
from arena.store.reader import Reader
from arena.store.records import Entry
from arena.store.tournaments import StoredTournament

HEAT_MAP_BOTS = 60


class Axis(NamedTuple):
    """An Axis is the range of ratings on which intervals are drawn."""

    low: float
    high: float

    @classmethod
    def of(cls, ends: Sequence[float], unit: Unit) -> "Axis":
        low, high = min(ends, default=0), max(ends, default=0)
        margin = (high - low) * 0.04 + 10.0**-unit.decimals
        return cls(low - margin, high + margin)

    def percent(self, value: float) -> str:
        return f"{100 * (value - self.low) / (self.high - self.low):.1f}%"

    def ticks(self) -> list[float]:
        span = self.high - self.low
        steps = (digit * 10.0**power for power in range(-3, 16) for digit in (1, 2, 5))
        step = next(step for step in steps if span / step <= 5)
        ticks = (
            round(n * step, 3) for n in range(ceil(self.low / step), floor(self.high / step) + 1)
        )
        return [int(tick) if tick.is_integer() else tick for tick in ticks]


class ListedBot(NamedTuple):
    """A ListedBot is a bot as the pages show it, with its entry and its line of the standings."""

    key: str
    """The key identifies the bot in URLs. It depends on the bot's and the tournament's names."""
    number: int
    """This is the bot's index among the tournament's entries."""
    entry: Entry
    line: Standing
    place: str

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def figure(self) -> str:
        """This is what a rated bot's place rests on."""
        unit = ELO if self.line.score_low is None else POINTS
        return unit.amount(self.line.rating.value) if self.line.rating else ""


class OpponentResult(NamedTuple):
    """An OpponentResult is a bot's share of the points in its games against one opponent."""

    bot: ListedBot
    share: float
    games: int


class Highlight(NamedTuple):
    """A Highlight is a game that a bot's page recommends, such as its best win."""

    title: str
    opponent: ListedBot
    game: StoredGame
    seat: int
    """This is the seat of the bot whose page it is."""


def _key(tournament: str, name: str) -> str:
    digest = blake2b(repr((tournament, name)).encode(errors="backslashreplace")).digest()
    return b32encode(digest[:10]).decode()[:10].lower()


class Section:
    """A Section holds what the pages show of one tournament."""

    def __init__(
        self, number: int, stored: StoredTournament, tally: Tally, table: TournamentStandings
    ) -> None:
        self.number, self.stored, self.table = number, stored, table
        self.is_finished = not tally.unfinished()
        self.is_knockout, self._tally, self.unit = table.bracket is not None, tally, table.unit
        knockout = stored.tournament.knockout
        self.lead = (
            cups.statement(table, knockout) if knockout else lead.statement(table, self.is_finished)
        )
        self.notes = list(takewhile(lambda note: note != self.lead, table.notes))
        """These leave out the lead, and the advice to the organiser that follows it."""
        self.games_left = tally.games_left()
        self.pairings, self._meetings = tally.pairings(), tally.fit.meetings
        entries = {entry.name: (at, entry) for at, entry in enumerate(stored.tournament.entries)}
        self.bots = [
            ListedBot(_key(table.name, line.bot), *entries[line.bot], line, grids.place(line))
            for line in table.standings
        ]
        self.named = {bot.name: bot for bot in self.bots}
        self.rated = [bot for bot in self.bots if bot.line.elo is not None]
        self.has_groups = any(bot.line.group != 1 for bot in self.rated)
        self.heat = [] if self.is_knockout else self.rated[:HEAT_MAP_BOTS]
        self.axis = Axis.of([end for bot in self.rated for end in bot.line.rating or ()], self.unit)
        self.causes: dict[str, list[Cause]] = {}
        for cause in stored.causes():
            self.causes.setdefault(cause.bot, []).append(cause)
        self.versions: dict[int | None, list[history.RatedVersion]] = {}
        """This lists the rated versions of each entrant, by the entrant's number."""

    @cached_property
    def can_replay(self) -> bool:
        try:
            find_game(self.stored.tournament.game)
            first = next(self.stored.games(), None)
            if first and self.stored.tournament.probe:
                first.verify()
        except InputError:
            return False
        return True

    def chance_stronger(self, bot: ListedBot, other: ListedBot) -> float:
        return self._tally.chance_stronger(bot.number, other.number)

    def opponents(self, bot: ListedBot) -> list[OpponentResult]:
        """Return a bot's results against each opponent, in the order of the standings."""
        met = self._meetings.of_bot(bot.number)
        rivals = (other for other in self.rated if other.number in met)
        return [OpponentResult(rival, *met[rival.number]) for rival in rivals]

    def heat_row(self, bot: ListedBot) -> list[OpponentResult]:
        """Return a result for each column of the heat map. It has no games if they never met."""
        met = self._meetings.of_bot(bot.number)
        return [OpponentResult(other, *met.get(other.number, (0, 0))) for other in self.heat]

    def load(self, games: Games) -> list[StoredGame]:
        """Return these games, except any that was set aside meanwhile to be played again."""
        return [game for place in games.places() if (game := self.stored.game_at(*place))]

    def example(
        self, bot: ListedBot, other: ListedBot, result: int, may_have_fault: bool = False
    ) -> StoredGame | None:
        """Return a game with `other` that `bot` won (1), or in which it finished behind (-1).

        A win is a first place. A game without a fault is preferred, and then the one with the
        most places between the two.
        """
        games = self.pairings.of(bot.number, other.number)
        fits = games.is_win if result > 0 else games.results < 0
        games = games.where(fits & (may_have_fault | ~games.has_fault))
        best = np.lexsort((-games.places_apart, games.has_fault))[:1]
        return next(iter(self.load(games.where(best))), None)

    def highlights(self, bot: ListedBot) -> Iterator[Highlight]:
        opponents = self.opponents(bot) if self.can_replay else []
        leaders = [rival for rival in opponents if rival.bot.line.place == 1 != bot.line.place]
        article = "a" if sum(rated.line.place == 1 for rated in self.rated) > 1 else "the"
        leader = f"{article} winner" if self.is_finished else f"{article} leader"
        has_won = bot.line.wins > bot.line.ties
        for title, result, others in (
            (f"A loss against {leader}", -1, leaders),
            ("Best win", 1, [rival for rival in opponents if has_won and rival.share > 0]),
            ("Worst loss", -1, [rival for rival in opponents[::-1] if rival.share < 1]),
        ):
            for other, _, _ in others[:HEAT_MAP_BOTS]:
                if game := self.example(bot, other, result, may_have_fault=others is leaders):
                    yield Highlight(title, other, game, game.players.index(bot.name))
                    break


def _without_folders(config: Any, key: str = "") -> Any:
    """Return a config with each absolute path cut to its last part, to hide the user's name."""
    if isinstance(config, dict):
        return {name: _without_folders(value, name) for name, value in config.items()}
    if isinstance(config, list):
        return [_without_folders(value, key) for value in config]
    is_path = key in ("plugins", "from", "dir", "command", "entrants") and isinstance(config, str)
    return f".../{Path(config).name}" if is_path and Path(config).is_absolute() else config


def history_of(run: Reader) -> list[history.RatedVersion]:
    """Return the run's rated versions, or nothing while no entrant has a second version."""
    entrants = [version.entrant for version in run.versions.by_id().values()]
    return history.of_run(run) if len(set(entrants)) < len(entrants) else []


def _on_present_scale(
    versions: list[history.RatedVersion], present: history.RatedVersion
) -> list[history.RatedVersion]:
    """Return an entrant's versions, with the one that plays as the standings have it.

    The history also counts outdated games, so its figure for that version may differ a little. The
    others are moved along with it, so that a page shows one rating and true differences.
    """
    others = [rated for rated in versions if rated.entry.fingerprint != present.entry.fingerprint]
    in_history = next((rated.rating for rated in versions if rated not in others), None)
    if not (in_history and present.rating):  # The history is older than this version.
        others = [rated._replace(gain_since=None) for rated in others]
    else:
        shift = present.rating[0] - in_history[0]
        others = [
            rated._replace(rating=rated.rating and Estimate(*rated.rating).shifted(shift))
            for rated in others
        ]
    return sorted([*others, present], key=lambda rated: rated.version.number)


class RunSummary:
    """A RunSummary holds all that the pages show of a run.

    Unless it is `private`, its `reader` and its `sections` hold only what may be published.
    """

    def __init__(
        self,
        tallies: Tallies,
        private: bool = False,
        known_history: list[history.RatedVersion] | None = None,
    ) -> None:
        self.tallies, self.private = tallies, private
        self.reader = reader = tallies.run if private else tallies.run.published()
        self.run, self.standings = reader.run, tallies.standings(reader)
        tables = self.standings.tournaments
        self.sections = list(
            map(Section, count(1), reader.tournaments, tallies.tournaments, tables)
        )
        self.bots = {bot.key: (section, bot) for section in self.sections for bot in section.bots}
        self.is_finished = all(section.is_finished for section in self.sections)
        config = self.run.config if private else _without_folders(self.run.config)
        self.config = config and yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
        self.date = datetime.fromisoformat(self.run.date)
        self._find_versions(history_of(tallies.run) if known_history is None else known_history)

    def _find_versions(self, rated_versions: list[history.RatedVersion]) -> None:
        named = {section.table.name: section for section in self.sections}
        for rated in rated_versions:
            if rated.tournament in named:
                named[rated.tournament].versions.setdefault(rated.version.entrant, []).append(rated)
        versions = self.tallies.run.versions.by_id().values()
        by_files = {(version.entrant, version.fingerprint): version for version in versions}
        for section, (_, _, entry, line, _) in self.bots.values():
            if version := by_files.get((entry.entrant or 0, entry.version)):
                figures = line.rating, line.games, line.faults, line.repeats, None, section.unit
                present = history.RatedVersion(version, "", section.table.name, entry, *figures)
                earlier = section.versions.get(version.entrant, [])
                section.versions[version.entrant] = _on_present_scale(earlier, present)
