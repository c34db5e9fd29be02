"""Each entrant's versions on one scale, for which outdated games are evidence too."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena.entries.identity import name_words
from arena.rating.elo import Estimate
from arena.standings.grids import Grid
from arena.standings.lines import rounded
from arena.standings.tally import Tally
from arena.store.reader import Reader
from arena.store.records import Entry, distinct_names
from arena.store.tournaments import StoredTournament
from arena.store.versions import StoredVersion
from arena.text import count, file_names


class Appearance(NamedTuple):
    """A version in a tournament."""

    version: StoredVersion
    entrant: str
    tournament: str
    entry: Entry
    rating: tuple[float, float, float] | None
    games: int
    faults: int
    repeats: int

    def as_row(self) -> dict[str, Any]:
        elo, low, high = self.rating or (None, None, None)
        return {
            "entrant": self.entrant,
            "tournament": self.tournament,
            "version": self.version.number,
            "fingerprint": self.entry.fingerprint,
            "first_seen": self.version.first_seen,
            "elo": elo,
            "low": low,
            "high": high,
            "games": self.games,
        }

    @property
    def remark(self) -> str:
        if self.games and not self.rating:
            return "no chain of games connects it to today's bots"
        if self.repeats and not self.entry.reason:
            return f"{count(self.repeats, 'game')} repeat others move for move, and are left out"
        return self.entry.reason or ""


def _of_tournament(run: Reader, stored: StoredTournament) -> Iterator[Appearance]:
    names = distinct_names(run.run.entrants)
    own, every = stored.tournament, run.with_outdated(stored)
    tally, faults, versions = (
        Tally(every, keep_keys=True),
        every.fault_counts(),
        run.versions.by_id(),
    )
    today = {e.name: every.number[e.seed_name, e.fingerprint or ""] for e in own.entries}
    ratings: dict[int, Estimate] = {}
    scale = tally.scale
    if groups := scale.by_group(bot for bot in today.values() if tally.games[bot]):
        main = max(groups, key=len)
        reference = scale.reference(main)
        connected = np.flatnonzero(tally.fit.group == tally.fit.group[main[0]]).tolist()
        ratings = tally.fit.leads_in_groups([connected], [reference.bots])
    for version, bot in every.appearances:
        rating = rounded(ratings[bot].shifted(reference.elo)) if bot in ratings else None
        yield Appearance(
            versions[version],
            names[versions[version].entrant],
            own.name,
            every.tournament.entries[bot],
            rating,
            int(tally.games[bot]),
            faults[bot],
            int(tally.repeats[bot]),
        )


def of_run(run: Reader, entrant: int | None = None) -> list[Appearance]:
    found = [
        one
        for stored in run.tournaments
        for one in _of_tournament(run, stored)
        if entrant in (None, one.version.entrant)
    ]
    order = {own.name: at for at, own in enumerate(run.run.tournaments)}
    return sorted(
        found,
        key=lambda one: (
            *(name_words(one.entrant), one.version.entrant),
            *(order[one.tournament], one.version.number),
        ),
    )


def as_grid(appearances: Sequence[Appearance]) -> Grid:
    header = ["Entrant", "Tournament", "Bot", "Version", "First seen (UTC)", "Elo", "95% interval"]
    rows = [
        [
            *(one.entrant, one.tournament, one.entry.name, str(one.version.number)),
            (one.version.first_seen or "unknown")[:16].replace("T", " "),
            f"{one.rating[0]:.0f}" if one.rating else "unrated",
            "{1:.0f} to {2:.0f}".format(*one.rating) if one.rating else "",
            *(f"{one.games:,}", f"{one.faults:,}"),
        ]
        for one in appearances
    ]
    return Grid("", [*header, "Games", "Faults"], rows, left=3)


def remarks(appearances: Sequence[Appearance]) -> list[str]:
    notes = (f"{one.entrant}, version {one.version.number}: {one.remark}" for one in appearances)
    return list(dict.fromkeys(note for one, note in zip(appearances, notes) if one.remark))


def save(run: Reader, entrant: int | None, folder: Path) -> Iterator[str]:
    """Write the files out as FOLDER/<entrant>/<version>/, and yield what there is to say."""
    names = file_names(distinct_names(run.run.entrants))
    saved = 0
    for version in run.versions.by_id(entrant).values():
        target = folder / names[version.entrant] / str(version.number)
        listing = run.snapshots.files_of(version.fingerprint)
        if listing is None:
            yield f"{target}: the run does not have this version's files."
        elif target.exists():
            yield f"{target}: exists already, and is left as it is."
        else:
            is_lone = any(file.name == "." for file in listing)
            lone_name = Path(version.name or "bot.py").name
            run.snapshots.restore(version.fingerprint, target / lone_name if is_lone else target)
            saved += 1
    yield f"Saved {count(saved, 'version')} in {folder}."
