"""These benchmarks compare Grabby's champion and coach with those of the latest release."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import ARENA, RELEASE, measure, ratio, released_arena, run_arena

CHAMPION_GAMES = {2: 8000, 3: 1500, 4: 600}
ANALYSED_GAMES = {2: 2000, 4: 600}
"""This and CHAMPION_GAMES give a number of games for each number of players."""


def _play(folder: Path, arena: Sequence[str], bot: str, players: int, games: int) -> float:
    """Play a table of one bot's copies, and return the games for each CPU second."""
    bots = [{"name": f"copy{seat}", "bot": bot} for seat in range(players)]
    table: dict[str, Any] = {"game": "grabby", "players": players, "games": games, "bots": bots}
    return games / run_arena(folder, "process", "--workers", 1, arena=arena, **table).cpu_seconds


def grabby_champion(folder: Path) -> None:
    for players, games in CHAMPION_GAMES.items():
        ratio(
            f"Grabby's champion against itself, {players} players, over {RELEASE}",
            "games per CPU second",
            partial(_play, folder, ARENA, "champion", players, games),
            partial(_play, folder, released_arena(), "champion", players, games),
        )


def _analyse(folder: Path, arena: Sequence[str], games: int) -> float:
    return games / measure([*arena, "analyse", "run", "--bot", "copy0"], folder).cpu_seconds


def grabby_analyse(folder: Path) -> None:
    """Have both versions analyse the same stored games of `odds`, each from a run of its own."""
    for players, games in ANALYSED_GAMES.items():
        sides = []
        for name, arena in (("ours", ARENA), ("released", released_arena())):
            (folder / name).mkdir(exist_ok=True)
            _play(folder / name, arena, "odds", players, games)
            sides.append(partial(_analyse, folder / name, arena, games))
        title = f"Analysing Grabby's odds, {players} players, over {RELEASE}"
        ratio(title, "games per CPU second", *sides)
