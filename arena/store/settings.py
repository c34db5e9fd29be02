"""This module finds and adds the settings under which a store keeps its games.

A setting consists of a tournament's name, game, number of players, options and seed, and the
revision of the game's rules.
"""

import json
import sqlite3

from msgspec.structs import replace

from arena.plugins import game_files
from arena.store import rules
from arena.store.database import first_value
from arena.store.records import GRADING_SUFFIX, HAS_FAULTS, GameFileMark, Record, Tournament

_ALIKE = "FROM settings WHERE (tournament, game, players, rules) = (?, ?, ?, ?)"
_OPENINGS = "(openings)"
"""The openings are kept among the options, under a key that no option can have."""


def _key(tournament: Tournament) -> tuple[object, ...]:
    openings = {_OPENINGS: tournament.openings} if tournament.openings else {}
    options = json.dumps(tournament.rules | openings, sort_keys=True)
    return tournament.name, tournament.game, tournament.players, options


def find(db: sqlite3.Connection, tournament: Tournament, seed: str) -> int:
    """Return the id of the tournament's setting with this seed."""
    query = f"SELECT id {_ALIKE} AND seed = ? AND revision = ?"
    return int(first_value(db, query, *_key(tournament), seed, tournament.revision))


def with_any_seed(db: sqlite3.Connection, tournament: Tournament) -> list[int]:
    """Return the ids of the settings that differ from the tournament's at most in their seed."""
    query = f"SELECT id {_ALIKE} AND revision = ? AND probe = ?"
    rows = db.execute(query, (*_key(tournament), tournament.revision, tournament.probe))
    return [id for (id,) in rows]


def as_tournament(db: sqlite3.Connection, setting: int) -> Tournament:
    """Return a setting as a Tournament that has no entries."""
    name, game, players, options, revision, probe = db.execute(
        "SELECT tournament, game, players, rules, revision, probe FROM settings WHERE id = ?",
        [setting],
    ).fetchone()
    options = json.loads(options)
    openings = options.pop(_OPENINGS, 0)
    tournament = Tournament(name, game, players, options, 0, 0, (), {}, revision, probe)
    return replace(tournament, is_comparison=name.endswith(GRADING_SUFFIX), openings=openings)


def enter(
    db: sqlite3.Connection, tournament: Tournament, seed: str, code: str
) -> tuple[int, Tournament]:
    """Return the id of the tournament's setting, and the tournament with its rules identified.

    `code` is the fingerprint of the game's package. Once that has changed, the stored games count
    only if they still replay.
    """
    key = *_key(tournament), seed
    if file := game_files.file_of(tournament.game):
        tournament = replace(tournament, game_file=GameFileMark(file.path, file.digest))
    revisions = db.execute(
        f"SELECT id, revision, code, probe {_ALIKE} AND seed = ? ORDER BY code = ? DESC, id DESC",
        (*key, code),
    ).fetchall()
    probe = rules.probe(tournament)
    for id, revision, old_code, old_probe in revisions:
        if old_probe in ("", probe) and (old_code == code or _replays(db, id, tournament)):
            db.execute("UPDATE settings SET code = ?, probe = ? WHERE id = ?", (code, probe, id))
            return id, replace(tournament, revision=revision, probe=probe)
    row = *key, len(revisions), code, probe
    id = db.execute("INSERT INTO settings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    return id or 0, replace(tournament, revision=len(revisions), probe=probe)


def _replays(db: sqlite3.Connection, setting: int, tournament: Tournament) -> bool:
    """Return whether the installed rules explain every stored game of a setting."""
    try:
        for number, seed, outcome, choices, has_faults in db.execute(
            f"SELECT number, seed, outcome, choices, {HAS_FAULTS} "
            "FROM games JOIN tables ON id = table_id WHERE setting = ?",
            [setting],
        ):
            record = Record(number, seed, outcome, choices, ())
            list(rules.replayed(rules.new_state(tournament), record, has_faults))
    except rules.OtherRulesError:
        return False
    return True
