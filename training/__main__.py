"""Rebuild the champions' tables from a seed."""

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
@click.option("--out", type=Path, default=Path(__file__).parent.parent / "bots")
def main(seed: int, only: str | None, workers: int, out: Path) -> None:
    """Rebuild the champions' tables. Example: python -m training --seed 1"""
    with ProcessPoolExecutor(workers) as pool:
        counts = heckmeck.STEPS if only != "grabby" else {}
        networks = {players: pool.submit(heckmeck.train, players, seed) for players in counts}
        if only != "heckmeck":
            _save(out / "grabby_champion/duel.npz", pool.submit(grabby.solve_all).result())
        if networks:
            layers = {
                f"{players}_{depth}": layer.astype(np.float16)
                for players, network in networks.items()
                for depth, layer in enumerate(network.result())
            }
            _save(out / "heckmeck_champion/weights.npz", layers)


if __name__ == "__main__":
    main()
