"""This module removes a person from a copy of ladder.sqlite, and from links.csv."""

import csv
import io
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import msgspec

from arena.classroom.forgetting.search import Listed, people_in
from arena.classroom.forgetting.spellings import with_texts_changed
from arena.classroom.forgetting.traces import Traces
from arena.entries.identity import as_entrant
from arena.standings import formats
from arena.store.database import write_meta
from arena.store.people import Person
from arena.store.records import Entrant, from_json, to_json
from arena.store.snapshots import Snapshots
from arena.store.uploads import heirs_in, new_token
from arena.store.verdicts import Flaw, Verdict

_FORGOTTEN = {"forgotten": "yes"}
"""A forgotten member has these marks. Their row stays, so that nobody else gets its number."""


class UploadsStore:
    """An UploadsStore is a copy of a ladder's uploads, from which people can be removed."""

    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        self._db, self.path = db, path
        self._entrants: dict[int, Entrant] = {}
        self._tokens: dict[int, str] = {}
        self._new_tokens: dict[str, str | None] = {}
        """This maps each token that ends to the one that a team gets in its place."""
        query = "SELECT number, token, place, person, marks FROM members"
        for number, token, place, text, marks_text in db.execute(query):
            stored, marks = json.loads(text), json.loads(marks_text)
            people = msgspec.convert(stored if isinstance(stored, list) else [stored], list[Person])
            alone = as_entrant(people[0])
            self._tokens[number] = token
            self._entrants[number] = msgspec.structs.replace(
                alone if len(people) == 1 else Entrant(people[0].team, team=people[0].team),
                on_roster=place is not None,
                marks=(alone.marks if len(people) == 1 else {}) | marks,
                members=tuple(people),
                is_forgotten=marks == _FORGOTTEN,
            )

    def people(self) -> Iterator[Listed]:
        return people_in(self.path, self._entrants)

    def earlier_names(self, traces: Traces) -> list[str]:
        """Return the names from which the organiser has handed work over to these people."""
        gone, _ = traces.entrants_in(self.path)
        heirs = heirs_in(self._db).items()
        earlier = (self._entrants[one] for one, heir in heirs if heir in gone and one not in gone)
        return [entrant.name for entrant in earlier if not entrant.is_forgotten]

    def _builds_of(self, members: set[int]) -> set[str]:
        rows = self._db.execute("SELECT member, verdict FROM uploads JOIN verdicts ON upload = id")
        verdicts = (json.loads(text) for member, text in rows if member in members)
        return {build for verdict in verdicts for build in verdict.get("builds", ())}

    def remove(self, traces: Traces) -> int:
        """Remove the people, and return how many uploads go with them."""
        db, (gone, teams) = self._db, traces.entrants_in(self.path)
        builds, uploads = self._builds_of(gone) - self._builds_of(self._entrants.keys() - gone), 0
        for number in gone:
            of_member = "FROM uploads WHERE member = ?"
            db.execute(f"DELETE FROM verdicts WHERE upload IN (SELECT id {of_member})", [number])
            db.execute("DELETE FROM withdrawn WHERE member = ?", [number])
            uploads += db.execute(f"DELETE {of_member}", [number]).rowcount
            person = to_json(Person(f"forgotten {number}", None, None))
            row = number, new_token(), person, to_json(_FORGOTTEN)
            db.execute("REPLACE INTO members VALUES (?, ?, NULL, ?, ?)", row)
            self._new_tokens[self._tokens[number]] = None
        in_teams_text = traces.in_teams_text(self.path, teams)
        for number in teams:
            team = traces.team_without_them(self._entrants[number], in_teams_text)
            people = team.members if len(team.members) > 1 else team.members[0]
            self._new_tokens[self._tokens[number]] = token = new_token()
            change = "UPDATE members SET token = ?, person = ?, marks = ? WHERE number = ?"
            db.execute(change, (token, to_json(people), to_json(team.marks), number))
        query = "SELECT id, member, name, verdict FROM uploads LEFT JOIN verdicts ON upload = id"
        for id, member, name, text in db.execute(query).fetchall():
            cleaned = (in_teams_text if member in teams else traces.in_strangers_text).replaced
            if member in teams:  # The name is not part of a version's fingerprint.
                db.execute("UPDATE uploads SET name = ? WHERE id = ?", (cleaned(name), id))
            if text:
                verdict = from_json(text, Verdict)
                verdict.text, verdict.summary = cleaned(verdict.text), cleaned(verdict.summary)
                flaws = with_texts_changed(msgspec.to_builtins(verdict.flaws), cleaned)
                verdict.flaws = msgspec.convert(flaws, list[Flaw])
                verdict.notes = list(map(cleaned, verdict.notes))
                verdict.imports = {
                    key: outcome
                    for key, outcome in verdict.imports.items()
                    if with_texts_changed(json.loads(outcome), cleaned) == json.loads(outcome)
                }
                db.execute("REPLACE INTO verdicts VALUES (?, ?)", (id, to_json(verdict)))
        kept = [digest for (digest,) in db.execute("SELECT digest FROM uploads")]
        Snapshots(db).remove_builds(builds, kept)
        write_meta(db, "field", new_token())
        return uploads

    def links_without_them(self, text: str, traces: Traces) -> str:
        """Return links.csv without their rows, and with the new links of their teams."""
        in_teams_text = traces.in_teams_text(self.path, traces.entrants_in(self.path)[1])
        rows = []
        for row in csv.DictReader(io.StringIO(text.lstrip("\ufeff"))):
            start, _, token = (row.get("link") or "").rpartition("/")
            if token in self._new_tokens:
                is_theirs = traces.is_key(row.get("id") or row.get("name") or "")
                if is_theirs or not self._new_tokens[token]:
                    continue
                if "team" in row:
                    row["team"] = in_teams_text.replaced(row["team"])
                row["link"] = f"{start}/{self._new_tokens[token]}"
            rows.append(row)
        return formats.named("csv").rows(rows) + "\n"
