"""A setting in the store: a tournament's name, game, players, options, seed and rules."""

import json
import sqlite3

from msgspec.structs import replace

from arena.store import rules
from arena.store.records import Record, Tournament

_ALIKE = "FROM settings WHERE (tournament, game, players, rules) = (?, ?, ?, ?)"


def _key(tournament: Tournament) -> tuple[object, ...]:
    options = json.dumps(tournament.rules, sort_keys=True)
    return tournament.name, tournament.game, tournament.players, options


def find(db: sqlite3.Connection, tournament: Tournament, seed: str) -> int:
    values = *_key(tournament), seed, tournament.revision
    return int(
        db.execute(f"SELECT id {_ALIKE} AND seed = ? AND revision = ?", values).fetchone()[0]
    )


def with_any_seed(db: sqlite3.Connection, tournament: Tournament) -> list[int]:
    values = *_key(tournament), tournament.revision, tournament.probe
    return [
        id for (id,) in db.execute(f"SELECT id {_ALIKE} AND revision = ? AND probe = ?", values)
    ]


def as_tournament(db: sqlite3.Connection, setting: int) -> Tournament:
    """Without entries."""
    name, game, players, options, revision, probe = db.execute(
        "SELECT tournament, game, players, rules, revision, probe FROM settings WHERE id = ?",
        [setting],
    ).fetchone()
    return Tournament(name, game, players, json.loads(options), 0, 0, (), {}, revision, probe)


def enter(
    db: sqlite3.Connection, tournament: Tournament, seed: str, code: str
) -> tuple[int, Tournament]:
    """Return the id of the tournament's setting, and the tournament with its rules identified.

    `code` is the fingerprint of the game's package. Once that has changed, the stored games count
    only if they still replay.
    """
    key = *_key(tournament), seed
    known = db.execute(
        f"SELECT id, revision, code, probe {_ALIKE} AND seed = ? ORDER BY code = ? DESC, id DESC",
        (*key, code),
    ).fetchall()
    probe = rules.probe(tournament)
    for id, revision, old_code, old_probe in known:
        if old_probe in ("", probe) and (old_code == code or _replays(db, id, tournament)):
            db.execute("UPDATE settings SET code = ?, probe = ? WHERE id = ?", (code, probe, id))
            return id, replace(tournament, revision=revision, probe=probe)
    row = *key, len(known), code, probe
    id = db.execute("INSERT INTO settings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    return id or 0, replace(tournament, revision=len(known), probe=probe)


def _replays(db: sqlite3.Connection, setting: int, tournament: Tournament) -> bool:
    rows = db.execute(
        "SELECT number, seed, outcome, choices, EXISTS (SELECT 1 FROM faults "
        "WHERE (faults.table_id, faults.number) = (games.table_id, games.number)) "
        "FROM games JOIN tables ON id = table_id WHERE setting = ?",
        [setting],
    )
    games = ((Record(row[0], row[1], row[2], row[3], ()), row[4]) for row in rows)
    return rules.still_explain(tournament, games)
