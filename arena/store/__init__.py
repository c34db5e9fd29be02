"""The SQLite files in a run's folder: one for its games, and on a ladder one for its uploads."""

STORE_FILE = "arena.sqlite"
UPLOADS_FILE = "ladder.sqlite"
