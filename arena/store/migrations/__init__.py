"""This package holds the migrations of a run's store and of a ladder's uploads.

The migration at index n leads from format n to format n + 1.

Once released, a migration never changes. It does all its work itself and uses no other part of
Arena, so that no other code has to know that there were older formats.
"""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from arena.store.migrations import ladder_format_2, run_format_2, run_format_4

_RUN_FORMAT_1 = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE settings (
    id INTEGER PRIMARY KEY, tournament TEXT, game TEXT, players INTEGER, rules TEXT, seed TEXT,
    UNIQUE (tournament, game, players, rules, seed)
);
CREATE TABLE bots (id INTEGER PRIMARY KEY, name TEXT, fingerprint TEXT, UNIQUE (name, fingerprint));
-- `bots` holds ids between commas. `position` is in the latest schedule, and NULL if outdated.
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
-- These tables hold the games with faults that were set aside to be played again.
CREATE TABLE replaced_games AS SELECT * FROM games;
CREATE TABLE replaced_faults AS SELECT * FROM faults;
"""

_RUN_FORMAT_3 = """
-- `shares` holds a 32-bit float for each seat, which is what the dice added to the seat's share of
-- opponents beaten.
CREATE TABLE luck (
    table_id INTEGER, number INTEGER, shares BLOB, PRIMARY KEY (table_id, number)
) WITHOUT ROWID;
"""

_RUN_FORMAT_5 = """
-- `library` has the form numpy==2.1.0. A bot has a row for each version with which it has played.
CREATE TABLE libraries (
    setting INTEGER, bot INTEGER, library TEXT, PRIMARY KEY (setting, bot, library)
) WITHOUT ROWID;
-- On a ladder, `upload` is the number under which a version was uploaded.
ALTER TABLE versions ADD upload INTEGER;
ALTER TABLE timings ADD uses_clock INTEGER DEFAULT 0;
ALTER TABLE faults ADD advice TEXT DEFAULT '';
-- `attempt` must stay the last column, after those that `faults` has.
ALTER TABLE replaced_faults RENAME attempt TO advice;
ALTER TABLE replaced_faults ADD attempt INTEGER;
UPDATE replaced_faults SET attempt = advice, advice = '';
-- Imports that failed are tried again, since a file without a hook can offer a bot.
DELETE FROM imports WHERE json_extract(outcome, '$.fault') IS NOT NULL;
"""

_LADDER_FORMAT_1 = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE members (
    number INTEGER PRIMARY KEY, token TEXT NOT NULL, place INTEGER, person TEXT NOT NULL);
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY, member INTEGER NOT NULL, number INTEGER NOT NULL, name TEXT NOT NULL,
    size INTEGER NOT NULL, digest TEXT NOT NULL, received REAL NOT NULL,
    by_organiser INTEGER NOT NULL, precedence INTEGER NOT NULL,
    passed INTEGER, fingerprint TEXT NOT NULL, games TEXT NOT NULL, UNIQUE (member, number));
CREATE INDEX unchecked ON uploads (id) WHERE passed IS NULL;
CREATE TABLE verdicts (upload INTEGER PRIMARY KEY, verdict TEXT NOT NULL);
CREATE TABLE withdrawn (
    member INTEGER, fingerprint TEXT, PRIMARY KEY (member, fingerprint));
CREATE TABLE contents (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
"""


class Migration(NamedTuple):
    script: str
    """Each statement of the script ends with a semicolon at the end of a line."""
    then: Callable[[sqlite3.Connection, Path], None] = lambda db, path: None
    """This does what SQL alone cannot. The connection may be to a copy of the file at the path."""


OF_RUN = (
    Migration(_RUN_FORMAT_1),
    Migration(run_format_2.SCRIPT, run_format_2.fill),
    Migration(_RUN_FORMAT_3),
    Migration(run_format_4.SCRIPT, run_format_4.fill),
    Migration(_RUN_FORMAT_5),
)
OF_LADDER = (
    Migration(_LADDER_FORMAT_1),
    Migration(ladder_format_2.SCRIPT, ladder_format_2.fill),
)
