"""The store's formats. Once released, a migration never changes."""

import sqlite3
from collections.abc import Callable
from typing import NamedTuple

from arena.store.migrations import run_format_2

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

_THIRD_FORMAT = """
-- shares: by seat, what the dice added to the share of opponents beaten, as 32-bit floats.
CREATE TABLE luck (
    table_id INTEGER, number INTEGER, shares BLOB, PRIMARY KEY (table_id, number)
) WITHOUT ROWID;
"""


class Migration(NamedTuple):
    script: str
    then: Callable[[sqlite3.Connection], None] = lambda db: None
    """What SQL alone cannot do."""


MIGRATIONS = (
    Migration(_FIRST_FORMAT),
    Migration(run_format_2.SCRIPT, run_format_2.fill),
    Migration(_THIRD_FORMAT),
)
"""Number n takes a store from format n to n + 1."""
