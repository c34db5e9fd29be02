"""In this benchmark a class presses Try again and again, while it also submits."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import httpx

from arena.ladder import submit
from benchmarks.ladder import ENTRANTS, LadderTraffic, new_ladder, source_of
from benchmarks.measuring import ARENA

PAUSE_SECONDS, TRIES_EACH = 30, 3
OPPONENTS = ("threshold", "greedy", "champion")


class TryingClass:
    def __init__(self, links: list[str]) -> None:
        self._links = links
        self._client = httpx.Client(timeout=60, trust_env=False)
        self.statuses: list[int] = []

    def _ask(self, url: str, code: str = "", opponent: str = "") -> httpx.Response:
        form = {"game": "heckmeck", "opponent": f"bundled-{opponent}"}
        response = (
            self._client.post(url, data=form, files={"file": ("bot.py", code)})
            if code
            else self._client.get(url)
        )
        self.statuses.append(response.status_code)
        return response

    def seconds_for_a_try(self, number: int, turn: int) -> float:
        """Try a bot as the page does, and exit unless the result shows all its games."""
        url, started = f"{self._links[number]}/try", time.monotonic()
        code, opponent = (
            f"# {turn}\n{source_of(number)}",
            OPPONENTS[(number + turn) % len(OPPONENTS)],
        )
        answer = self._ask(url, code, opponent).json()
        while not answer["done"]:
            time.sleep(0.35)
            answer = self._ask(url).json()
        if "of 10 games" not in answer["html"]:
            sys.exit(f"A try has no full result: {answer['html']}")
        return time.monotonic() - started

    def seconds_for_a_verdict(self, number: int) -> float:
        started = time.monotonic()
        receipt = submit.send(self._links[number], "bot.py", source_of(number).encode())
        submit.await_verdict(receipt, lambda text: None)
        return time.monotonic() - started

    def take_part(self, number: int) -> tuple[list[float], float]:
        """Return the seconds for each try, and for the one upload that follows one of them."""
        started, tries, verdict = time.monotonic(), [], 0.0
        for turn in range(TRIES_EACH):
            due = started + PAUSE_SECONDS * (turn + number / ENTRANTS)
            time.sleep(max(0, due - time.monotonic()))
            self._ask(self._links[number])
            tries.append(self.seconds_for_a_try(number, turn))
            if turn == number % TRIES_EACH:
                verdict = self.seconds_for_a_verdict(number)
        return tries, verdict


def tries(folder: Path) -> None:
    traffic = LadderTraffic(new_ladder(folder), ARENA)
    entrants = TryingClass(traffic.links)
    try:
        alone = median([entrants.seconds_for_a_try(n, 0) for n in range(9)][3:])
        with ThreadPoolExecutor(ENTRANTS) as pool:
            of_entrants, verdicts = zip(*pool.map(entrants.take_part, range(ENTRANTS)))
        games = json.loads(traffic.get(f"{traffic.url}/standings.json"))["tournaments"][0]["games"]
    finally:
        traffic.server.terminate()
        traffic.server.wait()
    seconds = sorted(one for of_entrant in of_entrants for one in of_entrant)
    failed, usual = sum(status != 200 for status in entrants.statuses), median(seconds)
    print(f"{ENTRANTS} entrants try every {PAUSE_SECONDS} s, and each submits once.")
    print(f"Median time for a try, over that on an idle ladder: {usual / alone:.2f}", end="; ")
    print(f"{usual:.2f} and {alone:.2f} s. The longest took {seconds[-1]:.1f} s.")
    print(
        f"Meanwhile, the median verdict took {median(verdicts):.1f} s, and {games:,} games ended."
    )
    print(f"{failed} of {len(entrants.statuses):,} requests failed.")
    if failed:
        sys.exit(1)
