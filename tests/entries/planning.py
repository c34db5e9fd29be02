"""Reading a desk's config in this process, for tests that need no games."""

from arena.config.file import load_config
from arena.session import Session

TRUSTED = {"isolation": "none"}
"""These top-level keys spare a process for each bot, where isolation is not the subject."""


def plan_of(desk):
    """Return what `arena run cup.yaml --out run` would play."""
    with Session(load_config(desk.folder / "cup.yaml"), out=desk.folder / "run") as session:
        return session.plan()


def entries_of(plan, tournament=0):
    return {entry.name: entry for entry in plan.tournaments[tournament].tournament.entries}
