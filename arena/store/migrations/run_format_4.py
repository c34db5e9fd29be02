"""Format 4 of a run keeps each bot's limits, and a seal for each tournament of a final.

It has one form for anchors, and renames the key `is_ladder` to `has_open_field`. It also fills in
what format 1 and the earliest stores of format 2 did not record. A store of format 3 may have begun
as one of those, and then has the same gaps.
"""

import json
import sqlite3
from datetime import UTC, datetime
from itertools import repeat
from pathlib import Path

from arena.store.migrations import capped_games, stored_config
from arena.store.migrations.stored_config import Json

SCRIPT = """
-- Each row holds the outcome of an import as JSON. Its key hashes all that bears on the outcome.
CREATE TABLE IF NOT EXISTS imports (key TEXT PRIMARY KEY, outcome TEXT);
-- Each bot that has played gets a row. The negative rowids put these rows first, so that a fuller
-- description of the same bot, under another seed, overrides them.
INSERT INTO entered (rowid, setting, name, fingerprint, version, entry)
SELECT -row_number() OVER (ORDER BY bot DESC), setting, name, fingerprint, 0,
    json_object('name', name, 'submission', '', 'fingerprint', fingerprint)
FROM (SELECT DISTINCT setting, value AS bot FROM tables, json_each('[' || bots || ']'))
JOIN bots ON bots.id = bot
WHERE (setting, name, fingerprint) NOT IN (SELECT setting, name, fingerprint FROM entered);
"""


def fill(db: sqlite3.Connection, path: Path) -> None:
    _add_missing_columns(db)
    for (text,) in db.execute("SELECT value FROM meta WHERE key = 'run'").fetchall():
        run = json.loads(text)
        run.pop("adopted", None)
        last_written = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        run["date"] = run.get("date") or last_written.isoformat(timespec="seconds")
        configured = run["config"].get("tournaments") or repeat({})  # A comparison has no config.
        pairs = list(zip(run["tournaments"], configured))
        for tournament, listed in pairs:
            _update_tournament(db, run, tournament, listed)
        db.execute("UPDATE meta SET value = ? WHERE key = 'run'", [json.dumps(run)])
        is_of_ladder = any(tournament["has_open_field"] for tournament in run["tournaments"])
        is_final = is_of_ladder and not path.with_name("ladder.sqlite").exists()
        if is_final:
            seals = {
                tournament["name"]: stored_config.seal_of(run, tournament, listed)
                for tournament, listed in pairs
            }
            db.execute("INSERT OR IGNORE INTO meta VALUES ('seals', ?)", [json.dumps(seals)])


def _update_tournament(db: sqlite3.Connection, run: Json, tournament: Json, listed: Json) -> None:
    tournament["has_open_field"] = tournament.pop("is_ladder", False)
    given = tournament.pop("anchor", None) or []
    anchors = given if isinstance(given, list) else [given]
    tournament["anchors"] = {anchor["bot"]: anchor["elo"] for anchor in anchors}
    if tournament.get("tables_left") is None:
        tournament["tables_left"] = _tables_left(db, tournament, run["seed"])
    for entry in tournament["entries"]:
        if entry["kind"]:
            entry["limits"] = stored_config.limits_of(entry, run, tournament, listed)


def _add_missing_columns(db: sqlite3.Connection) -> None:
    def lacks(table: str, column: str) -> bool:
        return (column,) not in db.execute(
            "SELECT name FROM pragma_table_info(?)", [table]
        ).fetchall()

    if lacks("timings", "draws"):
        db.execute("ALTER TABLE timings ADD draws INTEGER DEFAULT 0")
    if lacks("games", "capped"):
        db.execute("ALTER TABLE games ADD capped INTEGER DEFAULT 0")
        # `attempt` must stay the last column, after those that `games` has.
        db.execute("ALTER TABLE replaced_games RENAME attempt TO capped")
        db.execute("ALTER TABLE replaced_games ADD attempt INTEGER")
        db.execute("UPDATE replaced_games SET attempt = capped, capped = 0")
        capped_games.mark(db)


def _tables_left(db: sqlite3.Connection, tournament: Json, seed: str) -> int | None:
    """Count the scheduled tables without a withdrawn bot. Return None if nobody is withdrawn.

    Only the tables that have begun are stored, so an unfinished run may have more.
    """
    withdrawn = {
        (entry.get("earlier_name") or entry["name"], entry["fingerprint"])
        for entry in tournament["entries"]
        if entry["reason"] and entry["kind"]
    }
    if not withdrawn:
        return None
    bots = db.execute("SELECT id, name, fingerprint FROM bots")
    ids = {str(row[0]) for row in bots if row[1:] in withdrawn}
    rules = json.dumps(tournament["rules"], sort_keys=True)
    tables = db.execute(
        "SELECT bots FROM tables JOIN settings ON settings.id = setting WHERE position IS NOT NULL "
        "AND (tournament, game, players, rules, seed) = (?, ?, ?, ?, ?)",
        (tournament["name"], tournament["game"], tournament["players"], rules, seed),
    )
    return sum(ids.isdisjoint(members.split(",")) for (members,) in tables)
