"""This package keeps a run's games, and a ladder's uploads, in SQLite files in its folder."""

STORE_FILE = "arena.sqlite"
UPLOADS_FILE = "ladder.sqlite"
LAST_RUN_FILE = ".last-run"
"""This file holds what the last `arena run` printed, and a digest of all that it depended on."""
REPORT_DIGEST_FILE = ".report-digest"
"""This file holds a digest of the report together with all that the report was made from."""
