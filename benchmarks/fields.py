"""These benchmarks compare large fields with small ones. Each bot is a one-file submission."""

import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from arena.submissions.sources import bundled
from benchmarks.measuring import ARENA, measure, ratio, run_arena
from benchmarks.speed import BOTS, GAMES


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
