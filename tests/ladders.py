"""A served ladder, as its organiser and its entrants reach it."""

import csv
import json

import arena
from arena.web.ladder import submit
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
