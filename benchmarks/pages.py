"""This benchmark measures how quickly a served run answers."""

import contextlib
import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

from benchmarks.measuring import ARENA, run_arena

BOTS, REQUESTS = 20, 15
OPENER = build_opener(ProxyHandler({}))


@contextlib.contextmanager
def _serving(run: Path) -> Iterator[str]:
    command = [*ARENA, "serve", str(run), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip().rstrip("/")
        finally:
            server.terminate()


def _get(url: str) -> tuple[float, str]:
    started = time.perf_counter()
    with OPENER.open(url) as response:
        text = response.read().decode()
    return 1000 * (time.perf_counter() - started), text


def _paths(url: str) -> dict[str, list[str]]:
    """Return different pages of each kind, so that only the standings come from a cache."""
    home = _get(f"{url}/")[1]
    bots = list(dict.fromkeys(re.findall(r"/bots/\w+", home)))[:REQUESTS]
    pairings = re.findall(r"/pairings/\w+/\w+", home)[:: BOTS + 1]
    games = re.findall(r"/games/[\w-]+", _get(url + pairings.pop())[1])[:REQUESTS]
    return {
        "the standings": ["/"] * REQUESTS,
        "a bot's page": bots,
        "a pairing": pairings[:REQUESTS],
        "its biggest swings": [f"{path}?show=swings" for path in pairings[:REQUESTS]],
        "a game": games,
    }


def pages(folder: Path) -> None:
    bots = [
        {"name": f"bot{n}", "bot": "threshold", "params": {"stop_at": 21 + n % 5}}
        for n in range(BOTS)
    ]
    with contextlib.ExitStack() as exits:
        urls = []
        for size in (1_000_000, 10_000):
            (place := folder / f"pages{size}").mkdir()
            games = -(-size // (BOTS * (BOTS - 1) // 2))
            run_arena(place, "none", game="heckmeck", games=games, bots=bots)
            started = time.perf_counter()
            urls.append(exits.enter_context(_serving(place / "run")))
            print(f"With {size:,} games, it starts in {time.perf_counter() - started:.1f} s")
        large, small = map(_paths, urls)
        for kind in large:
            times = [
                [_get(url + path)[0] for url, path in zip(urls, both)]
                for both in zip(large[kind], small[kind])
            ]
            a, b = map(median, zip(*times))
            print(f"{kind}, 1,000,000 games over 10,000: {a / b:.2f}; {a:.1f} and {b:.1f} ms")
