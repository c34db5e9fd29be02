"""In this benchmark a class uploads and browses for a minute, and the server is killed halfway."""

import csv
import json
import math
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPException
from pathlib import Path
from statistics import median

from arena.errors import ArenaError
from arena.ladder import submit
from benchmarks.measuring import ARENA, HERE, RELEASE, ratio, released_arena
from benchmarks.pages import OPENER

ENTRANTS = READERS = int(os.environ.get("ENTRANTS", "40"))
SECONDS, MOST_WAIT_SECONDS = 1.5 * ENTRANTS, 600


class LadderTraffic:
    def __init__(self, folder: Path, arena: Sequence[str]) -> None:
        self.folder, self.arena, self.done = folder, arena, threading.Event()
        self.down = [math.inf, math.inf]
        """These are the times at which the server was killed and at which it was back."""
        self.requests: list[tuple[float, float, str]] = []
        """Each request has its start, its end, and the reason why it failed, if it did."""
        self.standings: list[tuple[float, set[str]]] = []
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.start()
        with (folder / "run/links.csv").open(encoding="utf-8-sig") as file:
            self.links = [row["link"] for row in csv.DictReader(file)]

    def start(self) -> None:
        command = [*self.arena, "serve", "cup.yaml", "--out", "run", "--port", str(self.port)]
        self.server = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE)
        assert self.server.stdout
        self.server.stdout.readline()

    def kill_and_restart(self) -> None:
        self.down[0] = time.monotonic()
        self.server.kill()
        self.server.wait()
        self.start()
        self.down[1] = time.monotonic()

    def get(self, url: str) -> str:
        started, text, failure = time.monotonic(), "", "an empty page"
        try:
            with OPENER.open(url, timeout=60) as response:
                text = response.read().decode()
        except (OSError, HTTPException) as error:
            failure = str(error)
            time.sleep(0.2)
        self.requests.append((started, time.monotonic(), "" if text else f"{url}: {failure}"))
        return text

    def browse(self, seed: int) -> None:
        """Follow links from the standings to a game, with a page about every two seconds."""
        rng, path = random.Random(seed), "/"
        while not self.done.wait(rng.uniform(1, 3)):
            onward = "/bots/" if path == "/" else "/pairings/" if "bots" in path else "/games/"
            found = re.findall(rf'href="({onward}[\w/-]+)', self.get(self.url + path))
            path = rng.choice(found) if found and "games" not in path else "/"

    def watch(self) -> None:
        while not self.done.wait(0.5):
            if text := self.get(f"{self.url}/standings.json"):
                lines = json.loads(text)["tournaments"][0]["standings"]
                rated = {line["bot"] for line in lines if line["elo"] is not None}
                self.standings.append((time.monotonic(), rated))

    def take_part(self, number: int) -> tuple[float, float, bool]:
        """Upload a bot. Return the seconds to its verdict and rating, and whether it was kept
        whole.
        """
        time.sleep(number * SECONDS / ENTRANTS)
        link, source, upload = self.links[number], source_of(number), 0
        while not upload:
            started, failure = time.monotonic(), ""
            try:
                upload = submit.send(link, "bot.py", source.encode()).number
            except ArenaError as error:
                failure = f"An upload: {error}"
                time.sleep(0.2)
            self.requests.append((started, time.monotonic(), failure))
        while not re.search("PASS|passed its check", self.get(f"{link}/uploads/{upload}")):
            self.pause(started)
        verdict = time.monotonic()
        while not (rated := [at for at, names in self.standings if f"e{number}" in names]):
            self.pause(started)
        while not (kept := self.get(f"{link}/uploads/{upload}/file")):
            self.pause(started)
        return verdict - started, rated[0] - started, kept == source

    def pause(self, since: float) -> None:
        if time.monotonic() > since + MOST_WAIT_SECONDS:
            sys.exit("An upload that was acknowledged got no verdict or no rating.")
        time.sleep(0.5)


def source_of(number: int) -> str:
    return f"# {number}\n" + (HERE.parent / "bots/heckmeck_threshold.py").read_text()


def new_ladder(folder: Path) -> Path:
    """Return a new folder with the config and the roster of the class."""
    shutil.rmtree(folder := folder / "ladder", ignore_errors=True)
    folder.mkdir()
    (folder / "roster.csv").write_text("name\n" + "".join(f"e{n}\n" for n in range(ENTRANTS)))
    tournament = {"game": "heckmeck", "bots": ["greedy", "champion"]}
    (folder / "cup.yaml").write_text(
        json.dumps({"entrants": "roster.csv", "tournaments": [tournament]})
    )
    return folder


def _seconds_to_a_verdict(folder: Path, arena: Sequence[str]) -> float:
    """Put the class on a new ladder, print how it fared, and return its median wait."""
    traffic = LadderTraffic(new_ladder(folder), arena)
    with ThreadPoolExecutor(ENTRANTS + READERS + 1) as pool:
        try:
            others = [
                pool.submit(traffic.watch),
                *(pool.submit(traffic.browse, n) for n in range(READERS)),
            ]
            results = pool.map(traffic.take_part, range(ENTRANTS))
            time.sleep(SECONDS / 2 + 0.5)
            traffic.kill_and_restart()
            verdicts, ratings, whole = zip(*results)
        finally:
            traffic.done.set()
            time.sleep(3)
            traffic.down.append(time.monotonic())
            traffic.server.terminate()
            traffic.server.wait()
    for one in others:
        one.result()
    since, until, end = traffic.down
    outside = [one for one in traffic.requests if one[1] < since or until < one[0] < one[1] < end]
    failed, waits = [one for one in outside if one[2]], sorted(b - a for a, b, _ in outside)
    print("This version:" if arena == ARENA else f"{RELEASE}:")
    for asked, _, failure in failed:
        print(f"{asked - since:+.1f} s from the kill: {failure}")
    print(f"The restart took {until - since:.1f} s. Uploads lost: {whole.count(False)}")
    print(f"Outside it, {len(failed)} of {len(outside):,} requests failed", end="; ")
    print(f"median {1000 * median(waits):.0f} ms, 95% within {1000 * waits[-len(waits) // 20]:.0f}")
    for title, seconds in ("a verdict", verdicts), ("a first rating", ratings):
        print(f"Time to {title}: median {median(seconds):.1f} s, longest {max(seconds):.1f} s")
    if arena == ARENA and (failed or not all(whole)):
        sys.exit(1)
    return float(median(verdicts))


def ladder(folder: Path) -> None:
    ours, theirs = (
        partial(_seconds_to_a_verdict, folder, one) for one in (ARENA, released_arena())
    )
    ratio(f"Median time to a verdict, over {RELEASE}", "s", ours, theirs)
