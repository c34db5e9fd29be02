"""These benchmarks compare Arena's speed with that of its peers, and between its settings."""

import contextlib
import sqlite3
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import ARENA, HERE, measure, peers, ratio, run_arena

GAMES = 40_000
# `greedy` has nearly the strategy of pickomino-env's bot.
BOTS: dict[str, list[Any]] = {
    "heckmeck": ["greedy", {"name": "twin", "bot": "greedy"}],
    "grabby": ["random", {"name": "twin", "bot": "random"}],
}


def _per_cpu_second(folder: Path, game: str, isolation: str) -> float:
    cost = run_arena(folder, isolation, "--workers", 1, game=game, games=GAMES, bots=BOTS[game])
    return GAMES / cost.cpu_seconds


def _of_array_bots(folder: Path, game: str, games: int = GAMES) -> float:
    """Return the isolated games per CPU second of two array bots that play as BOTS do."""
    name = f"array-{BOTS[game][0]}"
    file = HERE / "bots" / f"{name.replace('-', '_')}.py"
    bots = [name, {"name": "twin", "bot": name}]
    config: dict[str, Any] = {"game": game, "games": games, "bots": bots, "plugins": [str(file)]}
    return games / run_arena(folder, "process", "--workers", 1, **config).cpu_seconds


def _of_pickomino_env(folder: Path) -> float:
    python, games = peers("pickomino", "pickomino-env==1.4.1"), 2_000
    cost = measure([python, HERE / "peer_pickomino.py", games], folder)
    if cost.output.count("finished") != games:
        print(f"  (the peer cut {cost.output.count('cut')} games short; they count as played)")
    return games / cost.cpu_seconds


def pickomino(folder: Path) -> None:
    for games in (GAMES, 5 * GAMES):
        ours = partial(_of_array_bots, folder, "heckmeck", games)
        title = f"Heckmeck, {games:,} games of array bots over pickomino-env"
        ratio(title, "games per CPU second", ours, partial(_of_pickomino_env, folder))


def array_bots(folder: Path) -> None:
    for game in BOTS:
        ours = partial(_of_array_bots, folder, game)
        plain = partial(_per_cpu_second, folder, game, "process")
        ratio(f"{game.title()}, array bots over plain bots", "games per CPU second", ours, plain)


def isolation(folder: Path) -> None:
    for game in BOTS:
        process, none = (partial(_per_cpu_second, folder, game, how) for how in ("process", "none"))
        ratio(f"{game.title()}, isolated over not", "games per CPU second", process, none)


def pelita(folder: Path) -> None:
    python = peers("pelita", "pelita==2.7.0")

    def theirs() -> float:
        cost = measure([python, HERE / "peer_pelita.py", 4_000], folder)
        return 1e6 * cost.seconds / int(cost.output.split()[-1])

    def ours() -> float:
        cost = run_arena(
            folder, "process", "--workers", 1, game="heckmeck", games=GAMES, bots=BOTS["heckmeck"]
        )
        with contextlib.closing(sqlite3.connect(folder / "run/arena.sqlite")) as db:
            (moves,) = db.execute("SELECT sum(moves) FROM timings").fetchone()
        return float(1e6 * cost.seconds / moves)

    ratio("Time per isolated move, Pelita over Arena", "µs", theirs, ours)


def workers(folder: Path) -> None:
    def speed(count: int) -> float:
        games, bots = 3 * GAMES, BOTS["heckmeck"]
        cost = run_arena(
            folder, "none", "--workers", count, game="heckmeck", games=games, bots=bots
        )
        return games / cost.seconds

    ratio("Two workers over one", "games per second", partial(speed, 2), partial(speed, 1))


def million(folder: Path) -> None:
    bots = [
        {"name": f"bot{n}", "bot": "threshold", "params": {"stop_at": 21 + n % 5}}
        for n in range(200)
    ]
    small, large = (
        run_arena(folder, "none", game="heckmeck", games=games, max_tables=10_000, bots=bots)
        for games in (10, 100)
    )
    print(
        f"Peak memory, 1,000,000 games over 100,000: {large.peak_mb / small.peak_mb:.2f}; "
        f"{large.peak_mb:.0f} and {small.peak_mb:.0f} MB"
    )
    rating = measure([*ARENA, "standings", "run"], folder)
    print(
        f"Playing 1,000,000 games of 200 bots over rating them: "
        f"{large.cpu_seconds / rating.cpu_seconds:.0f}; "
        f"{large.cpu_seconds:.0f} and {rating.cpu_seconds:.1f} CPU seconds"
    )
    store, page = (
        (folder / "run" / name).stat().st_size for name in ("arena.sqlite", "report.html")
    )
    print(f"The store takes {store / 1e6:.0f} bytes a game, and the report {page / 1e6:.1f} MB")
