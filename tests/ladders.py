"""A served ladder, as its organiser and its entrants reach it."""

import contextlib
import csv
import hashlib
import json

import arena
from arena.config.file import load_config
from arena.store.uploads import Verdict
from arena.submissions import files
from arena.web import address
from arena.web.child import Child
from arena.web.ladder import submit
from arena.web.ladder.coordinator import Coordinator, Terms
from arena.web.ladder.office import Office
from tests.kit import fetch, until

ROSTER = "name,id,alias\nAnn Secret,90417,heron\nBob Ray,90418,Bob Ray\nZoë Ünal,90419,wren\n"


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
        """The address of its verdict."""
        link = self.links().get(who, who)
        data = content.encode() if isinstance(content, str) else content
        return f"{link}/uploads/{submit.send(link, name, data).number}"

    def state(self, upload):
        return json.loads(fetch(upload, Accept="application/json")[1])["state"]

    def verdict(self, upload):
        until(lambda: self.state(upload) != "being checked", 200)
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

        until(lambda: games.items() <= counts().items(), 120)


class Unserved:
    """A ladder in the folder `run` without its server, whose uploads pass without a check."""

    def __init__(self, desk, bots=("greedy",), top=None, **tournament):
        self.desk, self.folder = desk, desk.folder / "run"
        desk.write("roster.csv", ROSTER.replace("90418,Bob Ray", "90418,owl"))
        self.configure(bots, top, **tournament)
        where = address.listen("127.0.0.1", 0, None)
        where.listener.close()
        self.office = Office(load_config(desk.folder / "cup.yaml"), self.folder, where)
        self.office.follow_files()

    def configure(self, bots=("greedy",), top=None, **tournament):
        self.desk.config(list(bots), top={"entrants": "roster.csv", **(top or {})}, **tournament)

    def admit(self, member, content, name="bot.py"):
        """Return the upload. The roster's first person is member 1."""
        data, uploads = (
            content.encode() if isinstance(content, str) else content,
            self.office.uploads,
        )
        uploads.add(member, name, data, False)
        version = files.fingerprint([files.File(".", hashlib.sha256(data).hexdigest())])
        verdict = Verdict(True, "", fingerprint=version, seconds_a_game={"heckmeck": 0})
        uploads.judge(uploads.of(member)[-1], verdict, {})
        return uploads.of(member)[-1]

    @contextlib.contextmanager
    def coordinator(self, final=0):
        """Yield a function that lets it play for a moment, and returns whether all is played."""
        self.office.follow_files()
        with contextlib.closing(Child()) as child:
            child.make(Coordinator, self.office.file, Terms(self.folder, 1, None, final))
            child.call("open")
            yield lambda: child.call("play", 0.05).is_complete

    def play(self, final=0):
        with self.coordinator(final) as step:
            until(step)
