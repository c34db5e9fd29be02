"""This benchmark measures how the cost of `arena rate` grows with the field."""

from pathlib import Path

import numpy as np

from benchmarks.measuring import ARENA, Cost, measure, ratio


def _write_sheet(path: Path, players: int) -> None:
    """Write a score sheet with twenty games for each player, against random opponents."""
    rng, games = np.random.default_rng(1), 20 * players
    elo = 200 * rng.normal(size=players)
    one = rng.integers(players, size=games)
    other = (one + rng.integers(1, players, size=games)) % players
    wins = rng.random(games) < 1 / (1 + 10 ** ((elo[other] - elo[one]) / 400))
    rows = (
        f"{game},p{a},{2 - won}\n{game},p{b},{1 + won}\n"
        for game, (a, b, won) in enumerate(zip(one.tolist(), other.tolist(), wins.tolist()))
    )
    path.write_text("game,player,rank\n" + "".join(rows))


def rate(folder: Path) -> None:
    costs: list[Cost] = []

    def seconds(players: int) -> float:
        _write_sheet(folder / "sheet.csv", players)
        costs.append(measure([*ARENA, "rate", "sheet.csv"], folder))
        return costs[-1].seconds

    title = "Rating 5,000 players with 100,000 games, over 500 with 10,000"
    ratio(title, "s", lambda: seconds(5000), lambda: seconds(500))
    print(f"  Peak memory: {costs[0].peak_mb:.0f} and {costs[1].peak_mb:.0f} MB")
