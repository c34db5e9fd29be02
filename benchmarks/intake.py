"""This benchmark measures what one upload costs a ladder, apart from its check and its games."""

import hashlib
import json
import os
import random
import shutil
import time
from contextlib import closing
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import mean

import psutil

from arena.config.file import load_config
from arena.ladder.coordinator import Coordinator, CoordinatorOptions
from arena.ladder.state import LadderState
from arena.report.live import LiveRun
from arena.store.reader import reading
from arena.store.records import Outcome, Record, pack_choices, pack_outcome
from arena.store.verdicts import Verdict
from arena.store.writer import writing
from arena.submissions import files
from arena.system.child import Child
from arena.system.listings import File
from benchmarks.ladder import ENTRANTS, source_of
from benchmarks.measuring import ratio

SMALL, LARGE = ENTRANTS, 10 * ENTRANTS
UPLOADS = 6
"""A figure is the mean of this many uploads. Half are first versions, and half replace one."""


def _cpu_seconds(coordinator: Coordinator) -> float:
    """Return the CPU time so far of this process and of those below it, which import the bots."""
    below = [process.cpu_times() for process in psutil.Process().children(recursive=True)]
    return time.process_time() + sum(os.times()[2:4]) + sum(sum(times[:4]) for times in below)


class Field:
    """A Field is a ladder without its server, whose uploads pass without a check."""

    def __init__(self, folder: Path, entrants: int) -> None:
        self._folder, self._rng, self._sent = folder / f"intake-{entrants}", random.Random(0), 0
        self._folder.mkdir()
        members = range(1, entrants + UPLOADS // 2 + 1)
        (self._folder / "roster.csv").write_text("name\n" + "".join(f"e{n}\n" for n in members))
        tournament = {"game": "heckmeck", "bots": ["greedy"], "games": 2}
        config = {"entrants": "roster.csv", "tournaments": [tournament]}
        (self._folder / "cup.yaml").write_text(json.dumps(config))
        self._file, self._run = load_config(self._folder / "cup.yaml"), self._folder / "run"
        self._uploads = LadderState(self._file, self._run, "http://127.0.0.1", True).uploads
        order = self._rng.sample(members, len(members))
        self._measured = order[entrants:] + order[: UPLOADS // 2]
        for member in order[:entrants]:
            self._admit(member)
        self._coordinator().close()
        shutil.copytree(self._run, self._folder / "unplayed")
        self._make_up_games()
        shutil.copytree(self._run, self._folder / "played")

    def _admit(self, member: int) -> None:
        self._sent += 1
        data = source_of(self._sent).encode()
        self._uploads.add(member, "bot.py", data, False)
        version = files.fingerprint([File(".", hashlib.sha256(data).hexdigest())])
        verdict = Verdict(True, "", fingerprint=version, seconds_a_game={"heckmeck": 0})
        self._uploads.judge(self._uploads.of(member)[-1], verdict)

    def _coordinator(self) -> Child[Coordinator]:
        child = Child(partial(Coordinator, self._file, CoordinatorOptions(self._run, 1, None)))
        child.wait_until_made()
        return child

    def _make_up_games(self) -> None:
        """Store a deal with drawn results at each table, since playing them takes minutes."""
        with reading(self._run) as reader:
            (tournament,), seed = reader.run.tournaments, reader.run.seed
        with writing(self._run) as store, store.transaction():
            stored = store.tournament(tournament, seed, {}, "")
            names = [entry.seed_name for entry in tournament.entries]
            for position, table in enumerate(combinations(names, 2)):
                deal, games = self._rng.randbytes(16), []
                for number, seating in enumerate([(0, 1), (1, 0)]):
                    outcome = Outcome(seating, self._rng.sample([1, 2], 2), [0, 0])
                    games.append(Record(number, deal, pack_outcome(outcome), pack_choices([]), ()))
                stored.add(table, str(position), position, games)

    def intake_ms(self, start: str) -> float:
        """Return the coordinator's CPU time for an upload, from the run that `start` names."""
        shutil.rmtree(self._run)
        shutil.copytree(self._folder / start, self._run)
        costs = []
        with closing(self._coordinator()) as coordinator:
            for member in self._measured:
                self._admit(member)
                before = coordinator.call(_cpu_seconds)
                coordinator.call(Coordinator.follow_the_field)
                costs.append(coordinator.call(_cpu_seconds) - before)
        return 1000 * mean(costs)

    def standings_ms(self) -> float:
        """Return the CPU time in which the server rates the played field for its pages."""
        before = time.process_time()
        LiveRun(self._folder / "played", private=False, has_entrants=True).close()
        return 1000 * (time.process_time() - before)


def intake(folder: Path) -> None:
    fields = Field(folder, LARGE), Field(folder, SMALL)
    sizes = f"{LARGE} entrants over {SMALL}"
    for start, words in ("played", "every table played"), ("unplayed", "every table waiting"):
        costs = (partial(field.intake_ms, start) for field in fields)
        ratio(f"CPU time to take in an upload, {sizes}, {words}", "ms", *costs)
    ratio(f"CPU time to rate all games anew, {sizes}", "ms", *(one.standings_ms for one in fields))
