"""This benchmark plays one network in the three ways that the manual shows."""

import re
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from arena.games.arrays import Array
from arena.games.heckmeck import Rules, make_view, playouts
from benchmarks.bots.array_greedy import ArrayGreedy
from benchmarks.measuring import HERE, ratio, run_arena

GAMES = {"act": 20_000, "move_many": 4_000}
"""Each way plays this many games, and so does `move` as its baseline."""
WAYS = ("move", "move_many", "act")


def _fitted_layers(width: int) -> list[Array]:
    """Return two random hidden layers, and a last one that is fitted to the moves of `greedy`.

    A wholly random network takes no tiles, so its games would be untypically short.
    """
    seen: list[tuple[Array, Array]] = []

    def teacher(observations: Array, masks: Array) -> Array:
        actions = ArrayGreedy().act(observations, masks, np.zeros(len(masks)))
        seen.append((observations.copy(), np.eye(masks.shape[1])[actions]))
        return actions

    playouts(make_view(roll=[1, 2, 2, 3, 4, 5, 6, 6]), Rules(), Random(1), games=8, policy=teacher)
    values, wanted = map(np.concatenate, zip(*seen))
    rng, layers = np.random.default_rng(1), []
    for _ in range(2):
        layers.append(rng.normal(0, values.shape[1] ** -0.5, (values.shape[1] + 1, width)))
        values = np.maximum(values @ layers[-1][:-1] + layers[-1][-1], 0)
    layers.append(
        np.linalg.lstsq(np.column_stack([values, np.ones(len(values))]), wanted, rcond=None)[0]
    )
    return [layer.astype(np.float32) for layer in layers]


def write_bots(folder: Path, width: int = 256) -> None:
    """Write the manual's bots into a folder for each of the WAYS, with the same weights."""
    page = (HERE.parent / "docs/fast-bots.md").read_text("utf-8")
    shared, *bots = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    layers = _fitted_layers(width)
    for way, code in zip(WAYS, bots, strict=True):
        (home := folder / way).mkdir(parents=True, exist_ok=True)
        (home / "bot.py").write_text(code)
        (home / "network.py").write_text(shared)
        np.savez(home / "weights.npz", *layers)


def network(folder: Path) -> None:
    write_bots(folder / "networks")

    def per_cpu_second(way: str, games: int) -> float:
        bots = [{"from": f"networks/{way}"}, {"name": "twin", "bot": way}]
        cost = run_arena(folder, "process", "--workers", 1, game="heckmeck", games=games, bots=bots)
        return games / cost.cpu_seconds

    for way, words in (("act", "as an array bot"), ("move_many", "with move_many")):
        title = f"A 256 by 256 network against itself, {words} over with move"
        ours, theirs = (partial(per_cpu_second, one, GAMES[way]) for one in (way, "move"))
        ratio(title, "games per CPU second", ours, theirs)
