"""This package keeps a run's games, and a ladder's uploads, in SQLite files in its folder."""

STORE_FILE = "arena.sqlite"
UPLOADS_FILE = "ladder.sqlite"
