"""These benchmarks measure how quickly a served run answers, and what a report holds."""

import contextlib
import json
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, build_opener

from benchmarks.measuring import ARENA, measure, ratio, released_arena, run_arena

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


def _report_seconds(arena: Sequence[str], place: Path) -> float:
    return measure([*arena, "report", "run"], place).cpu_seconds


def _games_and_bytes(place: Path) -> tuple[int, int]:
    page = (place / "run" / "report.html").read_bytes()
    # The release calls this element "reel".
    (replays,) = re.findall(rb'<script id="(?:replays|reel)"[^>]*>(.*?)</script>', page, re.S)
    return len(json.loads(replays)["games"]), len(page)


def report(folder: Path) -> None:
    """Compare the games, the size and the CPU time of reports with those of the release."""
    commands = ARENA, released_arena()
    for count, games in (60, 4), (4, 100):
        bots = [
            {"name": f"bot{n}", "bot": "threshold", "params": {"stop_at": 21 + n % 8}}
            for n in range(count)
        ]
        places = [folder / f"report-{count}-{name}" for name in ("now", "released")]
        for arena, place in zip(commands, places):
            place.mkdir()
            run_arena(place, "none", arena=arena, game="heckmeck", games=games, bots=bots)
        now, released = (partial(_report_seconds, *both) for both in zip(commands, places))
        ratio(f"arena report, {count} bots, over the release", "CPU seconds", now, released)
        (held, size), (held_before, size_before) = map(_games_and_bytes, places)
        print(
            f"Games held, over the release: {held / held_before:.1f}; "
            f"{held:,} in {size / 1e6:.2f} MB and {held_before:,} in {size_before / 1e6:.2f} MB"
        )
