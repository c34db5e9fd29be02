"""RUN/report.html: one file that needs nothing else."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from arena.errors import InputError
from arena.plugins.installed import find_game
from arena.report import sample
from arena.report.pages import Pages, write_page
from arena.standings import grids
from arena.standings.lines import Line, TournamentStandings
from arena.standings.tally import Tallies
from arena.store.games import StoredGame
from arena.store.tournaments import Cause, StoredTournament

PAGE_BYTES = 4_700_000
GAMES_SHOWN, LONGEST_GAME_BYTES = 12, 120_000
HEAT_MAP_BOTS = 60
OUTPUT_SHOWN = 2000


class Axis(NamedTuple):
    """The scale on which intervals are drawn."""

    low: float
    high: float

    def percent(self, value: float) -> str:
        return f"{100 * (value - self.low) / (self.high - self.low):.2f}%"

    def ticks(self) -> range:
        span = self.high - self.low
        step = next(s for e in range(9) for s in (10**e, 2 * 10**e, 5 * 10**e) if span / s <= 5)
        return range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step)


def _axis(lines: list[Line]) -> Axis:
    ends = [end for line in lines for end in (line.low, line.high) if end is not None] or [0]
    margin = (max(ends) - min(ends)) * 0.04 + 1
    return Axis(min(ends) - margin, max(ends) + margin)


class Part:
    """What the page shows of one tournament."""

    def __init__(self, section: StoredTournament, table: TournamentStandings) -> None:
        self.table = table
        self.axis = _axis(table.standings)
        self.rules = section.tournament.rules
        self.places = grids.places(table)
        self.heat = list(table.head_to_head)[:HEAT_MAP_BOTS]
        self.causes: dict[str, list[Cause]] = {}
        for cause in section.causes():
            self.causes.setdefault(cause.bot, []).append(cause)
        self.entries = {entry.name: entry for entry in section.tournament.entries}
        try:
            find_game(section.tournament.game)
            games = sample.spread_games(section)
            self.figures = sample.figures(games)
            self.ordinary = _for_many_bots(games)
            firsts = dict.fromkeys(own[0].game for own in self.causes.values())
            self.faulty = [game for id in firsts if (game := section.game(id))]
            for game in (*self.ordinary, *self.faulty) if section.tournament.probe else ():
                game.verify()
            self.sampled, self.can_replay = len(games), True
        except InputError:
            self.figures, self.ordinary, self.faulty = {}, [], []
            self.sampled, self.can_replay = 0, False


def _for_many_bots(games: list[StoredGame]) -> list[StoredGame]:
    """A game of each bot as far as there is room, or else a few of each table."""
    chosen: dict[str, StoredGame] = {}
    seen: set[str] = set()
    for game in games:
        if not seen.issuperset(game.players) and len(chosen) < 5 * GAMES_SHOWN:
            seen.update(game.players)
            chosen[game.id] = game
    for game in games[:: 1 + len(games) // GAMES_SHOWN]:
        if len(chosen) < GAMES_SHOWN:
            chosen[game.id] = game
    return list(chosen.values())


def _replays(parts: list[Part], room: int) -> Iterator[dict[str, Any]]:
    """Every bot's first fault, then ordinary games while there is room."""
    faulty = {game.id: game for part in parts for game in part.faulty}
    for game in faulty.values():
        data = sample.replay(game, min(LONGEST_GAME_BYTES, room * 3 // 4 // len(faulty)))
        yield data
    left = room // 4 if faulty else room
    for part in parts:
        own = left // len(parts)
        for game in (game for game in part.ordinary if game.id not in faulty):
            data = sample.replay(game, LONGEST_GAME_BYTES)
            own -= sample.size(data)
            if own < 0:
                break
            yield data


def _without_folders(config: Any, key: str = "") -> Any:
    """Absolute paths would tell the organiser's user name to whoever reads the page."""
    if isinstance(config, dict):
        return {name: _without_folders(value, name) for name, value in config.items()}
    if isinstance(config, list):
        return [_without_folders(value, key) for value in config]
    is_path = key in ("plugins", "from", "dir", "command", "entrants") and isinstance(config, str)
    return f".../{Path(config).name}" if is_path and Path(config).is_absolute() else config


def write_report(tallies: Tallies, with_seed: bool = False, private: bool = False) -> Path:
    run = tallies.run if private else tallies.run.published()
    parts = [Part(*pair) for pair in zip(run.tournaments, tallies.standings(run).tournaments)]
    config = run.run.config if private else _without_folders(run.run.config)
    pages = Pages()

    def page(replays: list[dict[str, Any]]) -> bytes:
        return pages.render(
            "report.html",
            replays,
            run=run.run,
            seed=run.run.seed if with_seed else None,
            config=config and yaml.safe_dump(config, sort_keys=False, allow_unicode=True),
            parts=parts,
            private=private,
            output_of=lambda entry: run.versions.output(entry)[:OUTPUT_SHOWN],
            game_of={
                (game["tournament"], bot): game["permanent"]
                for game in reversed(replays)
                for bot in game["players"]
            },
        )

    path = run.folder / "report.html"
    write_page(path, page(list(_replays(parts, PAGE_BYTES - len(page([]))))))
    return path
