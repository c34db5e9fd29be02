"""This module keeps long work on the disk in stages, so that it can go on after an interruption."""

import pickle
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, TypeVar

from training.crowd import Student

T = TypeVar("T")
STAGES = 20


def checkpointed(path: Path, make: Callable[..., T], *arguments: Any) -> T:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        (draft := path.with_suffix(".part")).write_bytes(pickle.dumps(make(*arguments)))
        draft.replace(path)
    found: T = pickle.loads(path.read_bytes())
    return found


def teach(
    students: dict[int, Student],
    steps: Mapping[int, int],
    pool: Executor,
    folder: Path,
    say: Callable[[str], object],
) -> dict[int, Student]:
    """Train all player counts at once, each with the values that the others had a stage ago."""
    for stage in range(STAGES):
        futures = {}
        for players, student in students.items():
            values = {n: other.networks.values for n, other in students.items() if n < players}
            part = range(stage * steps[players] // STAGES, (stage + 1) * steps[players] // STAGES)
            path = folder / f"{players}-{stage}.pickle"
            futures[players] = pool.submit(
                checkpointed, path, student.study, values, part, steps[players]
            )
        students = {players: future.result() for players, future in futures.items()}
        say(f"{folder.name}: stage {stage + 1} of {STAGES}")
    return students
