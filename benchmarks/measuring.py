"""This module times whole commands."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

HERE = Path(__file__).parent
ARENA = [sys.executable, "-m", "arena"]
ROUNDS = int(os.environ.get("ROUNDS", "3"))
RELEASE = "a6e14ff"
"""Some benchmarks compare Arena with this commit, which is the latest release."""


class Cost(NamedTuple):
    """A Cost has a command's CPU time over all its processes, and the largest one's memory."""

    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str


def measure(command: Sequence[object], folder: Path) -> Cost:
    started = time.perf_counter()
    with (folder / "stdout").open("w+") as out, (folder / "stderr").open("w+") as err:
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"{command} failed:\n{(folder / 'stderr').read_text()}")
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(seconds, cpu, usage.ru_maxrss / 1024, (folder / "stdout").read_text())


def run_arena(
    folder: Path,
    isolation: str,
    *options: object,
    sandbox: str = "auto",
    arena: Sequence[str] = ARENA,
    plugins: Sequence[str] = (),
    **tournament: Any,
) -> Cost:
    """Play a new run in `folder`/run, and return its cost from start-up to report."""
    config = {"seed": 1, "isolation": isolation, "sandbox": sandbox, "tournaments": [tournament]}
    (folder / "config.yaml").write_text(json.dumps(config | {"plugins": plugins}))
    shutil.rmtree(folder / "run", ignore_errors=True)
    return measure([*arena, "run", "config.yaml", "--out", "run", *options], folder)


def ratio(title: str, unit: str, ours: Callable[[], float], theirs: Callable[[], float]) -> None:
    """Take both figures in turn, several times, since a machine's speed drifts."""
    pairs = [(ours(), theirs()) for _ in range(ROUNDS)]
    ratios = sorted(a / b for a, b in pairs)
    a, b = map(median, zip(*pairs))
    spread = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
    print(f"{title}: {median(ratios):.2f} ({spread}); {a:,.1f} and {b:,.1f} {unit}", flush=True)


def peers(name: str, *installs: str) -> Path:
    """Install packages in a separate environment, and return the path of that Python.

    Each of `installs` has the arguments of one call of `pip install`.
    """
    home = HERE / ".peers" / name
    python = home / "bin" / "python"
    if not (home / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        for words in map(shlex.split, installs):
            subprocess.run([python, "-m", "pip", "install", "--quiet", *words], check=True)
        (home / "ready").touch()
    return python


def released_arena() -> list[str]:
    """Return the command of the latest release, which is installed from this clone's history."""
    archive = HERE / ".peers" / f"{RELEASE}.tar.gz"
    if not archive.exists():
        archive.parent.mkdir(exist_ok=True)
        command = ["git", "archive", "--prefix=arena/", "--output", str(archive), RELEASE]
        subprocess.run(command, cwd=HERE.parent, check=True)
    return [str(peers(RELEASE, shlex.quote(f"{archive}[web]"))), "-m", "arena"]
