"""This benchmark times `arena run` on a run that has all its games."""

import json
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.measuring import ARENA, HERE, measure, ratio

REPEATS = 5
"""Each figure is the median of this many commands, since one takes only a moment."""
SUBMISSIONS = 40


def _copies(folder: Path, source: Path, name: str, number: int) -> list[dict[str, str]]:
    """Write a collection of copies of a bot, and return a tournament's `bots` for it."""
    folder.mkdir()
    for copy in range(number):
        text = source.read_text().replace(f'"{name}"', f'"copy-{copy}"')
        (folder / f"copy{copy}.py").write_text(text)
    return [{"from": folder.name}]


def _configs(folder: Path) -> dict[str, str]:
    """Write the configs, and return the argument of `arena run` for each, by its title."""
    greedy, array_greedy = HERE.parent / "bots/heckmeck_greedy.py", HERE / "bots/array_greedy.py"
    students = _copies(folder / "students", greedy, "greedy", SUBMISSIONS)
    twins = _copies(folder / "twins", array_greedy, "array-greedy", 2)
    tournaments = {
        "100 games": {"games": 100, "bots": ["greedy", "random"]},
        f"{SUBMISSIONS} submissions": {"games": 2, "max_tables": 80, "bots": students},
        "40,000 games": {"games": 40_000, "bots": twins},
    }
    configs = {}
    for number, (title, tournament) in enumerate(tournaments.items()):
        configs[title] = f"config{number}.yaml"
        config = {"seed": 1, "tournaments": [{"game": "heckmeck", **tournament}]}
        (folder / configs[title]).write_text(json.dumps(config))
    return configs | {"the demo": "demo"}


def idle(folder: Path) -> None:
    folder /= "idle"
    folder.mkdir()

    def milliseconds(*arguments: str) -> float:
        costs = (measure([*ARENA, *arguments], folder) for _ in range(REPEATS))
        return 1000 * median(cost.cpu_seconds for cost in costs)

    for title, config in _configs(folder).items():
        measure([*ARENA, "run", config], folder)
        ratio(
            f"A run with nothing to play, {title}, over arena --version",
            "ms of CPU time",
            partial(milliseconds, "run", config),
            partial(milliseconds, "--version"),
        )
