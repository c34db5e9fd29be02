"""This benchmark measures what a coordinator and a Dask scheduler spend on each batch."""

import importlib.util
import json
import subprocess
import sys
import time
from pathlib import Path

import psutil

from arena.execution.batch import MOST_GAMES_FOR_A_PYTHON_BOT
from benchmarks.measuring import run_arena
from benchmarks.speed import BOTS

FEW, MANY = 10, 60


def cluster(folder: Path) -> None:
    if not importlib.util.find_spec("distributed"):
        print("The cluster benchmark is skipped: it needs the dask extra.")
        return
    address_file = folder / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", str(address_file)]
    dask = [sys.executable, "-m", "dask"]
    commands = (
        [*dask, "scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", *common],
        [*dask, "worker", "--nthreads", "1", "--no-nanny", *common],
    )
    started = [psutil.Popen(command, stderr=subprocess.DEVNULL) for command in commands]

    def costs(batches: int) -> list[float]:
        before = sum(started[0].cpu_times()[:2])
        options = "--scheduler", json.loads(address_file.read_text())["address"]
        games, bots = batches * MOST_GAMES_FOR_A_PYTHON_BOT, BOTS["heckmeck"]
        cost = run_arena(folder, "process", *options, game="heckmeck", games=games, bots=bots)
        return [cost.cpu_seconds, sum(started[0].cpu_times()[:2]) - before, cost.seconds]

    try:
        deadline = time.monotonic() + 60
        while not (address_file.exists() and address_file.read_text().endswith("}")):
            if time.monotonic() > deadline:
                sys.exit("The Dask scheduler did not start.")
            time.sleep(0.1)
        costs(1)  # This first run waits for the worker to start.
        coordinator, scheduler, batch = (
            (b - a) / (MANY - FEW) for a, b in zip(costs(FEW), costs(MANY))
        )
    finally:
        for process in started[::-1]:
            process.terminate()
            process.wait()
    print(
        f"A batch of the fastest isolated bots over the coordinator's CPU time for it: "
        f"{batch / coordinator:.0f}; {batch * 1000:.0f} and {coordinator * 1000:.1f} ms, "
        f"and {scheduler * 1000:.1f} ms in the scheduler"
    )
