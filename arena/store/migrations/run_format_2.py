"""Format 2 of a run adds faults as data, entrants, versions, permanent ids and rules' identity."""

import json
import re
import sqlite3
from base64 import b32encode
from collections import Counter
from hashlib import blake2b
from pathlib import Path
from typing import Any

_FAULTS_AS_DATA = """
ALTER TABLE {faults} RENAME message TO summary;
ALTER TABLE {faults} RENAME detail TO traceback;
ALTER TABLE {faults} ADD file TEXT;
ALTER TABLE {faults} ADD line INTEGER;
ALTER TABLE {faults} ADD exception TEXT;
ALTER TABLE {faults} ADD seconds REAL DEFAULT 0;
ALTER TABLE {faults} ADD legal_moves TEXT;
ALTER TABLE {faults} ADD machine TEXT DEFAULT '';
"""

SCRIPT = f"""
{_FAULTS_AS_DATA.format(faults="faults")}
{_FAULTS_AS_DATA.format(faults="replaced_faults")}
ALTER TABLE replaced_games ADD attempt INTEGER;
ALTER TABLE replaced_faults ADD attempt INTEGER;
CREATE INDEX attempts ON replaced_games (table_id, number);
CREATE INDEX attempts_faults ON replaced_faults (table_id, number);
ALTER TABLE timings ADD slowest REAL DEFAULT 0;
ALTER TABLE tables ADD permanent TEXT;
CREATE INDEX permanent_labels ON tables (permanent);

-- code and probe identify the rules of a game from a package.
ALTER TABLE settings RENAME TO first_settings;
CREATE TABLE settings (
    id INTEGER PRIMARY KEY, tournament TEXT, game TEXT, players INTEGER, rules TEXT, seed TEXT,
    revision INTEGER, code TEXT, probe TEXT,
    UNIQUE (tournament, game, players, rules, seed, revision)
);
INSERT INTO settings SELECT *, 0, '', '' FROM first_settings;
DROP TABLE first_settings;

-- Each file is kept once, in parts compressed with zlib. Snapshots and builds list files as JSON.
CREATE TABLE contents (digest TEXT, part INTEGER, data BLOB, PRIMARY KEY (digest, part));
CREATE TABLE snapshots (fingerprint TEXT PRIMARY KEY, files TEXT);
CREATE TABLE builds (
    fingerprint TEXT, platform TEXT, files TEXT, PRIMARY KEY (fingerprint, platform)
);
-- `entrant` is an index into the run's entrants. A version from format 1 has a number for a
-- fingerprint, and no date.
CREATE TABLE versions (
    id INTEGER PRIMARY KEY, entrant INTEGER, fingerprint TEXT, name TEXT, first_seen TEXT,
    output TEXT DEFAULT '', UNIQUE (entrant, fingerprint)
);
-- This holds every row that the standings have had. `version` is 0 for a bundled bot.
CREATE TABLE entered (
    setting INTEGER, name TEXT, fingerprint TEXT, version INTEGER, entry TEXT,
    UNIQUE (setting, name, fingerprint, version)
);
"""

Json = dict[str, Any]


def fill(db: sqlite3.Connection, path: Path) -> None:
    for table in ("faults", "replaced_faults"):
        _split_messages(db, table)
    _count_attempts(db)
    bots = {str(row[0]): row[1:] for row in db.execute("SELECT id, name, fingerprint FROM bots")}

    def label_of(setting: int, members: str) -> str:
        identity = json.dumps([setting, *(bots[bot] for bot in members.split(","))])
        return "p" + b32encode(blake2b(identity.encode()).digest()[:10]).decode()[:12].lower()

    db.create_function("label_of", 2, label_of)
    db.execute("UPDATE tables SET permanent = label_of(setting, bots)")
    for (text,) in db.execute("SELECT value FROM meta WHERE key = 'run'").fetchall():
        run = json.loads(text)
        _find_entrants(db, run)
        _find_versions(db, run, bots)
        db.execute("UPDATE meta SET value = ? WHERE key = 'run'", [json.dumps(run)])


def _fault(kind: str, message: str) -> Json:
    """Return the parts of a fault, which format 1 kept as one message."""
    summary, _, legal_moves = message.partition("; the legal moves were: ")
    if kind != "illegal" or not legal_moves:
        summary, legal_moves = message, ""
    place = re.match(r"(.+?):(\d{1,9}): (?:([A-Z]\w*)(?::|$))?", summary)
    file, line, exception = place.groups("") if place else ("", "0", "")
    return {
        "kind": kind,
        "summary": summary,
        "file": file,
        "line": int(line),
        "exception": exception,
        "legal_moves": legal_moves,
    }


def _split_messages(db: sqlite3.Connection, table: str) -> None:
    db.create_function("part", 3, lambda kind, message, part: _fault(kind, message)[part])
    parts = ("summary", "file", "line", "exception", "legal_moves")
    changes = ", ".join(f"{part} = part(kind, summary, '{part}')" for part in parts)
    db.execute(f"UPDATE {table} SET {changes}")


def _count_attempts(db: sqlite3.Connection) -> None:
    """Number the attempts at each game that was set aside.

    The rows were added in order, and the faults of one attempt were added together, by seat.
    """
    seen: Counter[tuple[int, int]] = Counter()
    for row, *game in db.execute("SELECT rowid, table_id, number FROM replaced_games").fetchall():
        db.execute("UPDATE replaced_games SET attempt = ? WHERE rowid = ?", (seen[*game], row))
        seen[*game] += 1
    attempts: Counter[tuple[int, int]] = Counter()
    before: tuple[list[int], int] = [], 0
    rows = db.execute("SELECT rowid, seat, table_id, number FROM replaced_faults").fetchall()
    for row, seat, *game in rows:
        if game != before[0] or seat <= before[1]:
            attempts[*game] += 1
        before = game, seat
        attempt = attempts[*game] - 1
        db.execute("UPDATE replaced_faults SET attempt = ? WHERE rowid = ?", (attempt, row))


def _declared_name(entry: Json) -> str:
    name: str = entry["name"].removeprefix(f"{entry['submission']}/")
    return "" if name == entry["submission"] else name


def _entries(run: Json) -> list[tuple[str, Json]]:
    """Return the entries of all tournaments, each with its game."""
    return [(stored["game"], entry) for stored in run["tournaments"] for entry in stored["entries"]]


def _find_entrants(db: sqlite3.Connection, run: Json) -> None:
    """Make an entrant of each submission."""
    entrants: list[Json] = []
    numbers: dict[tuple[str, str], int] = {}
    for game, entry in sorted(_entries(run), key=lambda pair: not pair[1]["place"]):
        if entry["reason"]:
            entry["fault"] = _reason_as_fault(db, entry)
        if entry["submission"] == "bundled":
            continue
        name, place = entry["submission"], entry["place"]
        if not place:  # A bot that failed to load has no place.
            place = next((at for other, at in numbers if other == name), "")
        if (name, place) not in numbers:
            numbers[name, place] = len(entrants)
            entrants.append(_entrant(name, place, entry))
        entry["entrant"] = numbers[name, place]
        if entry["kind"]:
            names = entrants[entry["entrant"]]["names"].setdefault(game, {})
            names.setdefault(_declared_name(entry), entry["name"])
    run["entrants"] = entrants


def _entrant(name: str, place: str, entry: Json) -> Json:
    entrant: Json = {"name": name, "marks": {"submission": name}, "names": {}}
    if place:
        entrant["marks"]["place"] = place
    if entry["kind"] == "command":
        entrant["marks"]["program"] = entry["name"]
    if canvas := re.fullmatch(r"(.+?)_(?:late_)?(\d+)_\d{3,}_.+", name, re.IGNORECASE):
        entrant |= {"name": canvas[1], "id": canvas[2]}
        entrant["marks"] |= {"canvas": canvas[2], "submission": canvas[1]}
    elif moodle := re.fullmatch(r"(.+)_(\d+)_assignsubmission_.*", name):
        entrant |= {"name": moodle[1], "id": moodle[2]}
        entrant["marks"]["submission"] = moodle[1]
    return entrant


def _reason_as_fault(db: sqlite3.Connection, entry: Json) -> Json:
    if not entry["faults"]:
        return _fault("start", entry["reason"])
    message = entry["reason"].partition("The first: ")[2]
    row = db.execute("SELECT kind FROM faults WHERE summary = ? LIMIT 1", [message]).fetchone()
    return _fault(row[0] if row else "crash", message)


def _find_versions(db: sqlite3.Connection, run: Json, bots: dict[str, tuple[str, str]]) -> None:
    """Make a version of each fingerprint under a bot's name, since format 1 kept no files."""
    latest = {(game, entry["name"]): entry for game, entry in _entries(run) if "entrant" in entry}
    played = {
        (int(bot), setting, game)
        for setting, game, members in db.execute(
            "SELECT setting, game, bots FROM tables JOIN settings ON settings.id = setting"
        )
        for bot in members.split(",")
    }
    numbers: dict[tuple[str, str], dict[str, int]] = {}
    for bot, setting, game in sorted(played):
        name, fingerprint = bots[str(bot)]
        if (entry := latest.get((game, name))) is None:
            continue
        if entry["fingerprint"] != fingerprint:
            entry = entry | {"fingerprint": fingerprint, "reason": None, "faults": 0, "fault": None}
        number_of = numbers.setdefault((game, name), {})
        version = entry["entrant"], str(number_of.setdefault(fingerprint, len(number_of) + 1))
        db.execute("INSERT OR IGNORE INTO versions (entrant, fingerprint) VALUES (?, ?)", version)
        db.execute(
            "INSERT INTO entered SELECT ?, ?, ?, id, ? FROM versions "
            "WHERE (entrant, fingerprint) = (?, ?)",
            (setting, name, fingerprint, json.dumps(entry), *version),
        )
