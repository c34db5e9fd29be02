"""Rebuild the games' tables from a seed."""

import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import click

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the matrices are small, and one thread repeats exactly

import numpy as np

from training import grabby, heckmeck


def _save(path: Path, arrays: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(path, **arrays)
    click.echo(f"{path}: {path.stat().st_size:,} bytes")


@click.command()
@click.option("--seed", default=1, show_default=True)
@click.option("--only", type=click.Choice(["heckmeck", "grabby"]))
@click.option("--workers", default=os.cpu_count())
@click.option("--out", type=Path, default=Path(__file__).parent.parent / "arena/games")
def main(seed: int, only: str | None, workers: int, out: Path) -> None:
    """Rebuild the games' tables. Example: python -m training --seed 1"""
    with ProcessPoolExecutor(workers) as pool:
        networks = {
            goal: {n: pool.submit(heckmeck.train, n, seed, goal=goal) for n in counts}
            for goal, counts in heckmeck.STEPS.items()
            if only != "grabby"
        }
        if only != "heckmeck":
            _save(out / "grabby/duel.npz", pool.submit(grabby.solve_all).result())
        for goal, by_count in networks.items():
            layers = {
                f"{players}_{depth}": layer.astype(np.float16)
                for players, network in by_count.items()
                for depth, layer in enumerate(network.result())
            }
            _save(out / f"heckmeck/{goal}.npz", layers)


if __name__ == "__main__":
    main()
