"""This module removes a person from a copy of arena.sqlite. It changes no game."""

import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from arena.classroom.forgetting import config_lines
from arena.classroom.forgetting.renaming import Renaming, neutral_fault
from arena.classroom.forgetting.search import Listed, people_in
from arena.classroom.forgetting.traces import Traces
from arena.entries.field import bot_fingerprint
from arena.execution.seeds import table_seed
from arena.faults import Fault
from arena.players.player import BotSpec
from arena.store.database import read_meta, write_meta
from arena.store.records import FAULT_COLUMNS, Entry, Run, from_json, to_json
from arena.store.snapshots import Snapshots
from arena.submissions.sources import Source

_FAULT_TEXTS = ("summary", "file", "traceback", "advice")


def _entries_in(value: Any) -> Iterator[Entry]:
    """Yield the entries at any depth of JSON data."""
    if _is_entry(value):
        yield msgspec.convert(value, Entry)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _entries_in(item)


def _is_entry(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() >= {"name", "submission", "fingerprint"}


def _is_build_of(build: str, entry: Entry) -> bool:
    spec = BotSpec("", Source("command", "", None, build), entry.offer, entry.params)
    return bot_fingerprint(spec) == entry.fingerprint


class RunStore:
    """A RunStore is a copy of a run's store, from which people can be removed."""

    def __init__(self, db: sqlite3.Connection, path: Path, run: Run) -> None:
        self._db, self.path, self.run = db, path, run
        self._entered = [
            (row, from_json(text, Entry))
            for row, text in db.execute("SELECT rowid, entry FROM entered ORDER BY rowid")
        ]
        self.entries = [entry for _, entry in self._entered]
        self.entries += _entries_in(json.loads(read_meta(db, "run")))

    def people(self) -> Iterator[Listed]:
        return people_in(self.path, dict(enumerate(self.run.entrants)), self.entries)

    def remove(self, traces: Traces, renaming: Renaming) -> list[str]:
        """Remove the people, and return the lines of the config that named them."""
        db, changed = self._db, {}
        for entry in self.entries:
            if (new := renaming.entry(entry)) != entry:
                changed[entry.seed_name, entry.fingerprint or ""] = entry, new
        rows = db.execute("SELECT id, name, fingerprint FROM bots")
        bots = {row[0]: changed[row[1:]] for row in rows if row[1:] in changed}
        renamed = {bot for bot, (old, new) in bots.items() if old.seed_name != new.seed_name}
        self._keep_table_seeds(renamed)
        for bot, (_, new) in bots.items():
            db.execute("UPDATE bots SET name = ? WHERE id = ?", (new.seed_name, bot))
        for row, entry in self._entered:
            if (new := renaming.entry(entry)) != entry:
                values = new.seed_name, to_json(new), row
                db.execute("UPDATE entered SET name = ?, entry = ? WHERE rowid = ?", values)
        self._remove_output(traces, renaming, {bot: old for bot, (old, _) in bots.items()})
        self._remove_code(renaming)
        seed_names = {old.seed_name: new.seed_name for old, new in changed.values()}
        return self._describe(traces, renaming, seed_names)

    def _keep_table_seeds(self, bots: set[int]) -> None:
        """Keep the seeds of these bots' tables, which can be derived only from their old names."""
        db = self._db
        names = dict(db.execute("SELECT id, name FROM bots"))
        settings = db.execute("SELECT id, tournament, seed FROM settings").fetchall()
        for setting, tournament, seed in settings:
            seeds = {}
            for (table,) in db.execute("SELECT bots FROM tables WHERE setting = ?", [setting]):
                if not bots.isdisjoint(members := list(map(int, table.split(",")))):
                    seeds[table] = table_seed(seed, tournament, [names[m] for m in members]).hex()
            if seeds:
                key = f"table seeds {setting}"
                write_meta(db, key, json.dumps(seeds | json.loads(read_meta(db, key) or "{}")))

    def _remove_output(self, traces: Traces, renaming: Renaming, bots: dict[int, Entry]) -> None:
        """Remove what their bots wrote, and their names from what other bots wrote."""
        db = self._db
        teams_bots = {
            (e.seed_name, e.fingerprint) for e in self.entries if e.entrant in renaming.teams
        }
        rows = db.execute("SELECT id, name, fingerprint FROM bots")
        of_teams = {row[0] for row in rows if row[1:] in teams_bots}
        theirs = {bot for bot, entry in bots.items() if renaming.is_theirs(entry)}
        of_teams |= bots.keys() - theirs

        def cleaned(text: str | None, is_teams: bool) -> str | None:
            spellings = renaming.in_teams_text if is_teams else traces.in_strangers_text
            return text and spellings.replaced(text)

        def cleaned_fault(column: str, bot: int, *columns: Any) -> Any:
            fault = Fault(*columns)
            if bot in theirs:
                known = msgspec.structs.replace(fault, exception=fault.exception or "")
                return getattr(neutral_fault(known), column)
            value = getattr(fault, column)
            return cleaned(value, bot in of_teams) if column in _FAULT_TEXTS else value

        db.create_function("cleaned_fault", -1, cleaned_fault)
        changes = ", ".join(
            f"{column} = cleaned_fault('{column}', bot, {FAULT_COLUMNS})"
            for column in Fault.__struct_fields__
        )
        for table in ("faults", "replaced_faults"):
            db.execute(f"UPDATE {table} SET {changes}")
        db.executemany("DELETE FROM libraries WHERE bot = ?", [[bot] for bot in theirs])
        query = "SELECT id, entrant, fingerprint, name, output FROM versions"
        for id, entrant, fingerprint, name, output in db.execute(query).fetchall():
            is_teams = entrant in renaming.teams
            values = fingerprint, cleaned(name, is_teams), cleaned(output, is_teams)
            if entrant in renaming.gone:
                values = renaming.version(entrant, fingerprint), None, ""
            change = "UPDATE versions SET fingerprint = ?, name = ?, output = ? WHERE id = ?"
            db.execute(change, (*values, id))

    def _remove_code(self, renaming: Renaming) -> None:
        """Keep only the files that others need. Imports and builds are made again when wanted."""
        db = self._db
        db.execute("DELETE FROM imports")  # An import's key does not tell whose it is.
        db.execute(
            "DELETE FROM snapshots WHERE fingerprint NOT IN (SELECT fingerprint FROM versions)"
        )
        programs = [entry for entry in self.entries if entry.kind == "command"]
        builds = []
        for (build,) in db.execute("SELECT DISTINCT fingerprint FROM builds"):
            owners = [entry for entry in programs if _is_build_of(build, entry)]
            if not owners or any(renaming.entry(entry) != entry for entry in owners):
                builds.append(build)
        Snapshots(db).remove_builds(builds)

    def _describe(
        self, traces: Traces, renaming: Renaming, seed_names: dict[str, str]
    ) -> list[str]:
        db, run = self._db, self.run

        def renamed(value: Any) -> Any:
            if _is_entry(value):
                return msgspec.to_builtins(renaming.entry(msgspec.convert(value, Entry)))
            if isinstance(value, list):
                return list(map(renamed, value))
            if not isinstance(value, dict):
                return value
            new = {key: renamed(item) for key, item in value.items()}
            if "anchors" in value and "entries" in value:
                names = {a["name"]: b["name"] for a, b in zip(value["entries"], new["entries"])}
                new["anchors"] = {names[name]: elo for name, elo in value["anchors"].items()}
            if _is_entry(value.get("entry")) and new["entry"]["name"] != value["entry"]["name"]:
                new["name"] = new["entry"]["name"]  # The config's `grading` names this opponent.
            return new

        spellings = traces.in_organisers_text(renaming.bots, renaming.other_bots)
        config, lines = config_lines.without_them(run.config, traces, spellings)
        entrants = msgspec.to_builtins([renaming.entrant(*one) for one in enumerate(run.entrants)])
        for entrant in entrants:
            if "note" in entrant:
                entrant["note"] = spellings.replaced(entrant["note"])
        changes = {"config": config, "entrants": entrants, "name": spellings.replaced(run.name)}
        write_meta(db, "run", to_json(renamed(json.loads(read_meta(db, "run"))) | changes))
        for key, text in db.execute("SELECT key, value FROM meta").fetchall():
            if key.startswith("sendings "):
                sent = {seed_names.get(name, name): n for name, n in json.loads(text).items()}
                write_meta(db, key, to_json(sent))
            elif key == "seals":
                seals = json.loads(text)
                for seal in seals.values():
                    seal["gauntlet"] = [seed_names.get(name, name) for name in seal["gauntlet"]]
                write_meta(db, key, to_json(seals))
        return lines
