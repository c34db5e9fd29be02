"""These benchmarks compare the learnt engines' speed with that of the latest release."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.measuring import ARENA, RELEASE, Cost, measure, ratio, released_arena, run_arena

CHAMPION_GAMES, ANALYSED_GAMES, COMPARED_GAMES = 3000, 2000, 2000
FAST_BOTS = "greedy", "threshold"
Command = Callable[[Sequence[str]], Cost]
"""A Command is given the words that start one version of Arena, and returns what its run cost."""


def _over_release(title: str, games: int, command: Command) -> None:
    def speed(arena: Sequence[str]) -> float:
        return games / command(arena).cpu_seconds

    ours, theirs = partial(speed, ARENA), partial(speed, released_arena())
    ratio(f"{title}, over {RELEASE}", "games per CPU second", ours, theirs)


def champion(folder: Path) -> None:
    """Time `arena run` of Heckmeck's champion against itself."""
    bots = ["champion", {"name": "twin", "bot": "champion"}]

    def run(arena: Sequence[str]) -> Cost:
        return run_arena(
            *(folder, "process", "--workers", 1),
            arena=arena,
            game="heckmeck",
            games=CHAMPION_GAMES,
            bots=bots,
        )

    _over_release("Heckmeck's champion against itself", CHAMPION_GAMES, run)


def _run_of(arena: Sequence[str]) -> str:
    return "analysed" if arena == ARENA else "analysed-by-release"


def _analyse_new(folder: Path, arena: Sequence[str]) -> Cost:
    bot, opponent = FAST_BOTS
    shutil.rmtree(folder / _run_of(arena), ignore_errors=True)
    options = "--game", "heckmeck", "--games", ANALYSED_GAMES, "--seed", 1, "--workers", 1
    command = *arena, "analyse", bot, "--against", opponent, "--out", _run_of(arena), *options
    return measure(command, folder)


def _analyse_again(folder: Path, arena: Sequence[str]) -> Cost:
    return measure([*arena, "analyse", _run_of(arena), "--games", ANALYSED_GAMES], folder)


def _compare(folder: Path, arena: Sequence[str]) -> Cost:
    options = "--game", "heckmeck", "--games", COMPARED_GAMES, "--seed", 1, "--workers", 1
    return measure([*arena, "compare", *FAST_BOTS, "--luck", "on", *options], folder)


def coach(folder: Path) -> None:
    """Time `arena analyse` and `arena compare` with luck, for two fast bots."""
    _over_release("Heckmeck, analyse of new games", ANALYSED_GAMES, partial(_analyse_new, folder))
    _over_release("Heckmeck, analyse of a run", ANALYSED_GAMES, partial(_analyse_again, folder))
    _over_release("Heckmeck, compare with luck", COMPARED_GAMES, partial(_compare, folder))
