"""This module removes a person from arena.log."""

import re
from pathlib import Path

from arena.classroom.forgetting.renaming import Renaming
from arena.classroom.forgetting.traces import Traces
from arena.system import atomic
from arena.text import printable

_START = re.compile(r"\d{4}-\d\d-\d\d [\d:,]+ [A-Z]+ ")
_ROLE = re.compile(r" \([a-z ]+\)$")
"""A bot that plays outside its tournament has its role after its name."""


def remove_from_log(path: Path, traces: Traces, renaming: Renaming) -> None:
    """Drop what their bots printed and what Arena said about them.

    A line under a name that no other bot has had goes too, since it may be their earlier alias.
    """
    theirs = set(map(printable, renaming.bots))
    kept = set(map(printable, renaming.other_bots)) - theirs
    of_teams = [entry for entry in renaming.others if entry.entrant in renaming.teams]
    teams = {printable(name) for entry in of_teams for name in (entry.name, entry.seed_name)}
    submissions = [entry.submission for entry in renaming.theirs]
    about_them = traces.in_organisers_text([*renaming.bots, *submissions], renaming.other_bots)
    with (
        atomic.replacing(path) as draft,
        path.open(encoding="utf-8", errors="replace", newline="") as old,
        draft.open("w", encoding="utf-8", newline="") as new,
    ):
        is_dropped = False
        for line in old:
            start = match[0] if (match := _START.match(line)) else ""
            text, names = line.removeprefix(start), set[str]()
            if start and text.startswith("["):
                names = {text[1 : end.start()] for end in re.finditer("] ", text[:500])}
                is_theirs = not names.isdisjoint(theirs)
                names |= {_ROLE.sub("", name) for name in names}
                is_dropped = is_theirs or names.isdisjoint(kept)
            else:
                is_dropped = about_them.occur_in(text) or (is_dropped and not start)
            spellings = renaming.in_teams_text if names & teams else traces.in_strangers_text
            if not is_dropped:
                new.write(start + spellings.replaced(text))
