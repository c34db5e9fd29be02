"""These benchmarks compare large fields with small ones. Each bot is a one-file submission."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from arena.submissions.sources import bundled
from benchmarks.measuring import ARENA, measure, ratio, run_arena
from benchmarks.speed import BOTS, GAMES

_HEAVY_BOT = """
import threading
import arena, numpy as np

# This stands for a library such as ONNX Runtime, whose import takes long and leaves a thread.
sum(n * n for n in range(10_000_000))
threading.Thread(target=threading.Event().wait, daemon=True).start()
HIDDEN = np.sin(np.arange(256 * 256)).reshape(256, 256) / 16

class Heavy(arena.Bot):
    name, game = "heavy", "heckmeck"

    def move(self, view):
        values = np.tanh(HIDDEN @ np.tanh(HIDDEN[view.total]))
        return view.moves[values[: len(view.moves)].argmax()]
"""


def _hand_in(folder: Path, bots: int, top: str = "") -> list[object]:
    code = (bundled("bots") / "heckmeck_greedy.py").read_text()
    shutil.rmtree(folder / "subs", ignore_errors=True)
    (folder / "subs").mkdir()
    for n in range(bots):
        (folder / f"subs/bot{n}.py").write_text(top + code.replace('"greedy"', f'"bot{n}"'))
    return [{"from": "subs"}]


def _speed(folder: Path, bots: int, total: int, **tournament: Any) -> Callable[[], float]:
    def speed() -> float:
        config: dict[str, Any] = tournament | {"game": "heckmeck", "bots": _hand_in(folder, bots)}
        return total / run_arena(folder, "process", "--workers", 1, **config).cpu_seconds

    return speed


def fields(folder: Path) -> None:
    speed, unit = partial(_speed, folder), "games per CPU second"
    ratio("40 bots over 2", unit, speed(40, 15_600, games=20), speed(2, 15_600, games=15_600))
    many = speed(200, 4000, players=4, games=8, max_tables=500)
    ratio("200 bots at tables of four over 4", unit, many, speed(4, 4000, players=4, games=4000))


def imports(folder: Path) -> None:
    """Count how often bots are imported. Each import writes a mark, so the sandbox is off."""
    marks = folder / "imports"
    top = f"import numpy\nwith open({str(marks)!r}, 'a') as mark: mark.write('.')\n"
    bots = _hand_in(folder, 100, top)
    marks.write_text("")
    run_arena(folder, "process", "--workers", 1, sandbox="off", game="heckmeck", games=2, bots=bots)
    first = len(marks.read_text())
    measure([*ARENA, "run", "config.yaml", "--out", "run"], folder)
    print(
        f"Imports of 100 bots that load NumPy, on one worker: {first}, "
        f"and {len(marks.read_text()) - first} with nothing left to play"
    )


@contextmanager
def _busy_processes(count: int) -> Iterator[None]:
    """Keep so many processes computing. They end by themselves if this one is killed."""
    code = f"import os\nwhile os.getppid() == {os.getpid()}: sum(range(100_000))"
    processes = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(count)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def load(folder: Path) -> None:
    """Play a bot that cannot be forked, on a busy machine and on an idle one."""
    (folder / "heavy.py").write_text(_HEAVY_BOT)
    bots = [{"from": "heavy.py"}, "greedy"]
    config: dict[str, Any] = {"game": "heckmeck", "games": 3000, "bots": bots}

    def cpu_seconds(others: int) -> float:
        with _busy_processes(others):
            return run_arena(folder, "process", "--workers", 1, **config).cpu_seconds

    title = "A bot with a large library, beside eight busy processes over on an idle machine"
    ratio(title, "CPU seconds", partial(cpu_seconds, 8), partial(cpu_seconds, 0))


def side_by_side(folder: Path) -> None:
    games = 2 * GAMES

    def seconds(place: str, workers: int, games: int) -> float:
        (folder / place).mkdir(exist_ok=True)
        config: dict[str, Any] = {"game": "heckmeck", "games": games, "bots": BOTS["heckmeck"]}
        return run_arena(folder / place, "process", "--workers", workers, **config).seconds

    def apart() -> float:
        with ThreadPoolExecutor() as threads:
            return games / max(threads.map(partial(seconds, workers=1, games=games // 2), "ab"))

    title = "Two workers over two runs of one, side by side"
    ratio(title, "games per second", lambda: games / seconds("a", 2, games), apart)
