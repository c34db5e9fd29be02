"""The store's formats. Once released, a script never changes."""

import re
from collections.abc import Callable
from typing import Any

_FIRST_FORMAT = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE settings (
    id INTEGER PRIMARY KEY, tournament TEXT, game TEXT, players INTEGER, rules TEXT, seed TEXT,
    UNIQUE (tournament, game, players, rules, seed)
);
CREATE TABLE bots (id INTEGER PRIMARY KEY, name TEXT, fingerprint TEXT, UNIQUE (name, fingerprint));
-- bots: their ids, with commas. position: in the latest schedule, or NULL if outdated.
CREATE TABLE tables (
    id INTEGER PRIMARY KEY, setting INTEGER, bots TEXT, label TEXT, position INTEGER,
    UNIQUE (setting, bots)
);
CREATE INDEX schedule ON tables (setting, position);
CREATE INDEX labels ON tables (label);
CREATE TABLE games (
    table_id INTEGER, number INTEGER, seed BLOB, outcome BLOB, choices BLOB,
    PRIMARY KEY (table_id, number)
) WITHOUT ROWID;
CREATE TABLE faults (
    table_id INTEGER, number INTEGER, seat INTEGER, step INTEGER, kind TEXT, message TEXT,
    detail TEXT, fatal INTEGER, bot INTEGER, limits TEXT,
    PRIMARY KEY (table_id, number, seat)
) WITHOUT ROWID;
CREATE TABLE timings (
    setting INTEGER, bot INTEGER, moves INTEGER, seconds REAL, PRIMARY KEY (setting, bot)
) WITHOUT ROWID;
-- Games with faults that were played again.
CREATE TABLE replaced_games AS SELECT * FROM games;
CREATE TABLE replaced_faults AS SELECT * FROM faults;
"""
_FAULTS_AS_DATA = """
ALTER TABLE {faults} RENAME message TO summary;
ALTER TABLE {faults} RENAME detail TO traceback;
ALTER TABLE {faults} ADD file TEXT;
ALTER TABLE {faults} ADD line INTEGER;
ALTER TABLE {faults} ADD exception TEXT;
ALTER TABLE {faults} ADD seconds REAL DEFAULT 0;
ALTER TABLE {faults} ADD legal_moves TEXT;
UPDATE {faults} SET
    summary = fault_part(kind, summary, 'summary'),
    file = fault_part(kind, summary, 'file'),
    line = fault_part(kind, summary, 'line'),
    exception = fault_part(kind, summary, 'exception'),
    legal_moves = fault_part(kind, summary, 'legal_moves');
"""
_SECOND_FORMAT = "".join(
    [
        _FAULTS_AS_DATA.format(faults="faults"),
        _FAULTS_AS_DATA.format(faults="replaced_faults"),
    ]
)
MIGRATIONS = (_FIRST_FORMAT, _SECOND_FORMAT)
"""Script n takes a store from format n to n + 1."""


def fault_part(kind: str, message: str, part: str) -> str | int:
    """Format 1 kept a fault as its message alone."""
    summary, _, legal_moves = message.partition("; the legal moves were: ")
    if kind != "illegal" or not legal_moves:
        summary, legal_moves = message, ""
    place = re.match(r"(.+?):(\d{1,9}): (?:([A-Z]\w*)(?::|$))?", summary)
    file, line, exception = place.groups("") if place else ("", "0", "")
    parts: dict[str, str | int] = {
        "summary": summary,
        "legal_moves": legal_moves,
        "file": file,
        "line": int(line),
        "exception": exception,
    }
    return parts[part]


FUNCTIONS: tuple[Callable[..., Any], ...] = (fault_part,)
"""What the scripts call beyond SQL."""
