"""Rebuild the games' tables from a seed."""

import os
import shutil
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path
from typing import Any

import click

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The matrices are small, and one thread repeats exactly.

import numpy as np

from training import crowd, grabby, heckmeck, trio
from training.stages import checkpointed, teach

HERE = Path(__file__).parent
Tables = dict[str, dict[str, Any]]


def _heckmeck(pool: Executor, work: Path, seed: int, effort: float) -> Tables:
    futures = {
        (goal, n): pool.submit(
            checkpointed, work / f"{goal}-{n}.pickle", heckmeck.train, n, seed, effort, goal
        )
        for goal, counts in heckmeck.STEPS.items()
        for n in counts
    }
    tables: Tables = {f"heckmeck/engine/{goal}.npz": {} for goal in heckmeck.STEPS}
    for (goal, players), future in futures.items():
        for depth, layer in enumerate(future.result()):
            tables[f"heckmeck/engine/{goal}.npz"][f"{players}_{depth}"] = layer.astype(np.float16)
        click.echo(f"heckmeck: {goal}, {players} players")
    return tables


def _duel(pool: Executor, work: Path, seed: int, effort: float) -> Tables:
    return {"grabby/engine/duel.npz": checkpointed(work / "duel.pickle", grabby.solve_all)}


def _trio(pool: Executor, work: Path, seed: int, effort: float) -> Tables:
    return {"grabby/engine/trio.npz": trio.solve_all(pool, work / "trio", effort, click.echo)}


def _crowd(pool: Executor, work: Path, seed: int, effort: float) -> Tables:
    students = {players: crowd.Student(players, seed) for players in crowd.STEPS}
    steps = {players: max(1, round(effort * full)) for players, full in crowd.STEPS.items()}
    arrays = {
        f"{players}_{name}_{depth}": layer.astype(np.float16)
        for players, student in teach(students, steps, pool, work / "crowd", click.echo).items()
        for name, layers in student.networks._asdict().items()
        for depth, layer in enumerate(layers)
    }
    return {"grabby/engine/crowd.npz": arrays}


PARTS = {
    "heckmeck": [_heckmeck],
    "grabby": [_duel, _trio, _crowd],
    "trio": [_trio],
    "crowd": [_crowd],
}


@click.command()
@click.option("--seed", default=1, show_default=True)
@click.option("--only", type=click.Choice(list(PARTS)))
@click.option("--effort", default=1.0, help="The share of the full training to do.")
@click.option("--workers", default=os.cpu_count())
@click.option("--out", type=Path, default=HERE.parent / "arena/games")
@click.option("--work", type=Path, default=HERE / ".work", help="The folder for checkpoints.")
def main(seed: int, only: str | None, effort: float, workers: int, out: Path, work: Path) -> None:
    """Rebuild the games' tables, or resume doing so. Example: python -m training --seed 1"""
    work /= f"{only or 'all'}-{seed}-{effort}"
    with ProcessPoolExecutor(workers) as pool:
        for part in PARTS[only] if only else (*PARTS["grabby"], *PARTS["heckmeck"]):
            for name, arrays in part(pool, work, seed, effort).items():
                (path := out / name).parent.mkdir(parents=True, exist_ok=True)
                np.savez_compressed(path, **arrays)
                click.echo(f"{path}: {path.stat().st_size:,} bytes")
    shutil.rmtree(work)


if __name__ == "__main__":
    main()
