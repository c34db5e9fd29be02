"""A served ladder, as its organiser and its entrants reach it."""

import contextlib
import csv
import hashlib
import json
import time
from functools import partial

import arena
from arena.config.file import load_config
from arena.ladder import submit
from arena.ladder.coordinator import Coordinator, CoordinatorOptions
from arena.ladder.state import LadderState
from arena.store.verdicts import Verdict
from arena.submissions import files
from arena.system.child import Child
from arena.system.listings import File
from tests.kit import fetch, until

ROSTER = "name,id,alias\nAnn Secret,90417,heron\nBob Ray,90418,Bob Ray\nZoë Ünal,90419,wren\n"


def eventually(condition, seconds=120):
    """Wait as `until` does, but look less often: a page or a rating costs the games their time."""
    return until(lambda: condition() or time.sleep(0.15), seconds)


def state_in(desk):
    """Return the state that a server would have for cup.yaml and the folder `run`."""
    state = LadderState(
        load_config(desk.folder / "cup.yaml"), desk.folder / "run", "http://cup", True
    )
    state.follow_files()
    return state


class Ladder:
    def __init__(self, desk, *options, bots=("greedy",), top=None, **tournament):
        self.desk, self._options, self.port = desk, options, 0
        desk.write("roster.csv", ROSTER)
        self._config = list(bots), {"entrants": "roster.csv", **(top or {})}, tournament
        self.configure()
        self.start()

    def configure(self, **more):
        bots, top, tournament = self._config
        self.desk.config(bots, top=top | more, **tournament)

    def start(self):
        words = "cup.yaml", "--out", "run", "--port", self.port, "--workers", 1, *self._options
        self.process, self.url = self.desk.serve(*words)
        self.organiser = self.process.stdout.readline().split()[-1]
        self.port = self.url.rpartition(":")[2].strip("/")

    def links(self):
        with (self.desk.folder / "run/links.csv").open(encoding="utf-8-sig") as file:
            return {row["name"].split()[0]: row["link"] for row in csv.DictReader(file)}

    def send(self, who, content, name="bot.py"):
        """Send an upload, and return the address of its verdict."""
        link = self.links().get(who, who)
        data = content.encode() if isinstance(content, str) else content
        return f"{link}/uploads/{submit.send(link, name, data).number}"

    def state(self, upload):
        return json.loads(fetch(upload, Accept="application/json")[1])["state"]

    def verdict(self, upload):
        eventually(lambda: self.state(upload) != "being checked", 200)
        return self.state(upload)

    def upload(self, *what):
        return self.verdict(self.send(*what))

    def rows(self, out="run"):
        try:
            return self.desk.rows(out)
        except arena.InputError:
            return {}

    def await_games(self, out="run", **games):
        def counts():
            return {name: row["games"] for name, row in self.rows(out).items()}

        eventually(lambda: games.items() <= counts().items())


class Unserved:
    """A ladder in the folder `run` without its server, whose uploads pass without a check."""

    def __init__(self, desk, bots=("greedy",), top=None, **tournament):
        self.desk, self.folder = desk, desk.folder / "run"
        desk.write("roster.csv", ROSTER.replace("90418,Bob Ray", "90418,owl"))
        self.configure(bots, top, **tournament)
        self.state = state_in(desk)

    def configure(self, bots=("greedy",), top=None, **tournament):
        self.desk.config(list(bots), top={"entrants": "roster.csv", **(top or {})}, **tournament)

    def admit(self, member, content, name="bot.py"):
        """Return the upload. The roster's first person is member 1."""
        data, uploads = (
            content.encode() if isinstance(content, str) else content,
            self.state.uploads,
        )
        uploads.add(member, name, data, False)
        version = files.fingerprint([File(".", hashlib.sha256(data).hexdigest())])
        verdict = Verdict(True, "", fingerprint=version, seconds_a_game={"heckmeck": 0})
        uploads.judge(uploads.of(member)[-1], verdict)
        return uploads.of(member)[-1]

    @contextlib.contextmanager
    def coordinator(self, final=0):
        """Yield a function that lets it play for a moment, and returns whether all is played."""
        self.state.follow_files()
        options = CoordinatorOptions(self.folder, 1, None, final)
        with contextlib.closing(Child(partial(Coordinator, self.state.file, options))) as child:
            child.wait_until_made()
            yield lambda: child.call(Coordinator.play, 0.05).is_complete

    def play(self, final=0):
        with self.coordinator(final) as step:
            until(step)
