"""This module tells the organiser what forgetting a person removes, and what it cannot."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from arena.classroom.forgetting.renaming import Renaming
from arena.classroom.forgetting.traces import Traces
from arena.entries.identity import was_on_roster
from arena.store.database import read_meta
from arena.store.records import Run
from arena.store.snapshots import Snapshots
from arena.text import count, shorten

RenamedRuns = Sequence[tuple[Run, Renaming]]


def _listed(texts: Iterable[str]) -> str:
    return shorten(", ".join(sorted(set(texts))), 2000)


def what_goes(traces: Traces, runs: RenamedRuns, uploads: int | None, folder: Path) -> list[str]:
    """Return sentences on what is removed. `uploads` is None for a run that is no ladder."""
    people = _listed(one.person.name_and_id for one in traces.found)
    entries = [(entry, renaming) for _, renaming in runs for entry in renaming.theirs]
    versions = {entry.version for entry, _ in entries if entry.version}
    parts = ["their name and ids"]
    if versions:
        parts.append(f"{count(len(versions), 'version')} of their code with its output")
    if uploads is not None:
        parts += [count(uploads, "upload")] * bool(uploads) + ["their link"]
    lines = [f"This removes {people} from {folder} for good: {', '.join(parts)}."]
    if names := [renaming.entry(entry).name for entry, renaming in entries if entry.kind]:
        lines.append(f'Their games stay under the name "{min(names)}", and no rating moves.')
    teams = [run.entrants[number].name for run, renaming in runs for number in renaming.teams]
    if teams:
        lines.append(f"The code and the games of {_listed(teams)} stay with the other members.")
    if uploads is not None and any(traces.entrants_in(one.store)[1] for one in traces.found):
        lines.append("Their team gets a new link. Hand it out from links.csv.")
    return lines


def what_brings_them_back(runs: RenamedRuns, lines: list[str], traces: Traces) -> list[str]:
    """Return sentences that name the roster, the downloads and the config's `lines`."""
    rosters = {run.config["entrants"] for run, _ in runs if run.config.get("entrants")}
    places, teams_places = set[str](), set[str]()
    for run, renaming in runs:
        for numbers, found in ((renaming.gone, places), (renaming.teams, teams_places)):
            found |= {run.entrants[number].marks.get("place", "") for number in numbers} - {""}
    sources = []
    if rosters and any(was_on_roster(one.person) for one in traces.found):
        sources.append(f"their row in the roster {_listed(rosters)}")
    sources += (f"their work in {place}" for place in sorted(places))
    sources += (f"their name on their team's work in {place}" for place in sorted(teams_places))
    if downloads := [path for run, _ in runs for path in run.config.get("plugins", ())]:
        sources.append(f"any other work of theirs under the config's plugins: {_listed(downloads)}")
    sources += (f"the config's line {line}" for line in dict.fromkeys(lines))
    if not sources:
        return []
    heading = "These would bring them back, so remove them before you run or serve the config:"
    return [heading, *(f"  {source}" for source in sources)]


def _kept_files(db: sqlite3.Connection) -> Iterator[tuple[str, str]]:
    """Yield the owner and name, and the digest, of each file that was handed in and is kept."""
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'uploads'").fetchone():
        yield from db.execute(
            "SELECT coalesce(json_extract(person, '$.name'), json_extract(person, '$[0].name')) "
            "|| ': ' || name, digest FROM uploads JOIN members ON members.number = member"
        ).fetchall()
        return
    entrants = json.loads(read_meta(db, "run") or "{}").get("entrants")
    query = "SELECT entrant, name, files FROM versions JOIN snapshots USING (fingerprint)"
    for entrant, version, files in db.execute(query).fetchall():
        for name, digest, *_ in json.loads(files):
            yield f"{entrants[entrant]['name']}: {Path(version or '', name)}", digest


def remaining_mentions(stores: Mapping[Path, sqlite3.Connection], traces: Traces) -> list[str]:
    """Return a sentence that names others' files which mention the person, if there are any."""
    spellings, names, seen = traces.in_strangers_text, [], set[str]()
    for db in stores.values():
        for name, digest in _kept_files(db):
            start = b"" if digest in seen else next(Snapshots(db).content(digest), b"")[:200_000]
            seen.add(digest)
            if spellings.occur_in(f"{name}\n{start.decode(errors='replace')}"):
                names.append(name)
    words = "Arena does not edit other people's code, and these stored files mention them"
    remedy = "Those files stay, compressed, until the entrants who own them are forgotten too."
    return [f"{words}: {_listed(names)}", remedy] if names else []
