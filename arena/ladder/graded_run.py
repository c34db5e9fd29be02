"""This module chooses the run to grade. For a ladder, that is its latest finished final.

On the ladder, an entrant can get new dice by changing a comment. In a final, nobody can.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.entries.identity import as_entrant, pair_up
from arena.entries.succession import predecessors
from arena.ladder import finals
from arena.ladder.uploaded import entrant_of
from arena.store.past import past_of
from arena.store.reader import store_in
from arena.store.records import Entrant
from arena.store.uploads import Uploads, is_ladder
from arena.text import shorten


class GradedRun(NamedTuple):
    """A GradedRun is the run that grades come from, with notes on that choice for the user."""

    folder: Path
    source: str | None
    """This is "ladder", the name of a final's folder, or None for an ordinary run."""
    notes: list[str]


def _roster_of(folder: Path) -> list[Entrant]:
    with past_of(folder) as past:
        on_roster = [entrant for entrant in past.entrants if entrant.on_roster]
    in_teams = [as_entrant(person) for one in on_roster if one.team for person in one.members]
    return [entrant for entrant in on_roster if not entrant.team] + in_teams


def _about_the_roster(ladder: Path, final: Path) -> list[str]:
    """Return notes on those who have joined or left the roster since the final began."""
    now, then = _roster_of(ladder), _roster_of(final)
    pairs = pair_up(now, then)
    stayed = set(pairs.values())
    changes = {
        "These people joined the roster after the final began, so they do not get a row": [
            entrant for index, entrant in enumerate(now) if index not in pairs
        ],
        "These people left the roster after the final began, so they still get a row": [
            entrant for index, entrant in enumerate(then) if index not in stayed
        ],
    }
    return [
        f"{change}: {shorten(', '.join(person.name_and_id for person in people), 4000)}"
        for change, people in changes.items()
        if people
    ]


def failed_checks(folder: Path, entrants: Sequence[Entrant]) -> dict[int, str]:
    """Return the last verdict of each entrant whose uploads all failed their checks.

    Such uploads never reach a run, so only ladder.sqlite knows of them. `folder` holds
    the run with these entrants, which may be a ladder, its final or neither.
    """
    ladder = folder.resolve().parent if finals.is_final(folder) else folder
    if not is_ladder(ladder):
        return {}
    uploads = Uploads(ladder)
    members, verdicts = uploads.members(), {}
    for entrant, member in predecessors(entrants, list(map(entrant_of, members))).items():
        sent = uploads.of(members[member].number)
        if sent and all(upload.passed is not None and not upload.passed for upload in sent):
            verdicts[entrant] = uploads.verdict(sent[-1]).text
    return verdicts


def graded_run(run: Path, wants_the_ladder: bool = False) -> GradedRun:
    """Return the run to grade when the user names this one, with notes that say which it is."""
    folder = store_in(run).parent
    if finals.is_final(folder):
        return GradedRun(folder, folder.resolve().name, [f"Graded on the final in {folder}."])
    if not is_ladder(folder):
        return GradedRun(folder, None, [])
    if wants_the_ladder:
        return GradedRun(folder, "ladder", ["Graded on the ladder, as --ladder asks."])
    unfinished: list[str] = []
    for final in reversed(finals.with_a_store(folder).values()):
        if finals.is_finished(final):
            notes = [f"Graded on the final in {final}.", *unfinished]
            return GradedRun(final, final.name, notes + _about_the_roster(folder, final))
        if finals.is_final(final):
            unfinished.append(f"The final in {final} is unfinished, so it was not used.")
    note = (
        "Graded on the ladder, since no final is finished. On the ladder, any change to a bot's "
        f"files gives it new dice, so {'wait for' if unfinished else 'play'} the final before "
        "you give grades."
    )
    return GradedRun(folder, "ladder", [note, *unfinished])
