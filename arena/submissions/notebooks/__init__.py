"""This package runs a notebook as Jupyter would, but leaves out all that its bot does not need."""

from arena.submissions.notebooks.notes import advice_on_time, needed_guard, notes_on_skipped
from arena.submissions.notebooks.reading import code_cells
from arena.submissions.notebooks.running import run
from arena.submissions.notebooks.selecting import needed_statements

__all__ = [
    "advice_on_time",
    "code_cells",
    "needed_guard",
    "needed_statements",
    "notes_on_skipped",
    "run",
]
