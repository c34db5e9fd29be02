"""This module rates all versions of the entrants' bots on one scale.

It uses outdated games too, since the earlier versions have no others.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena.entries.identity import name_words
from arena.rating.elo import Estimate
from arena.rating.units import ELO, POINTS, Unit
from arena.standings.grids import Grid
from arena.standings.lines import rounded
from arena.standings.tally import Tally
from arena.store.reader import Reader
from arena.store.records import Entry, distinct_names
from arena.store.tournaments import StoredTournament
from arena.store.versions import StoredVersion
from arena.text import count, file_names


class RatedVersion(NamedTuple):
    """A RatedVersion is one version of an entrant's bot, with its results in one tournament."""

    version: StoredVersion
    entrant: str
    tournament: str
    entry: Entry
    rating: tuple[float, float, float] | None
    games: int
    faults: int
    repeats: int
    gain_since: Estimate | None = None
    """This is the lead of the entrant's present version over this one."""
    unit: Unit = ELO

    def as_row(self) -> dict[str, Any]:
        unknown = None, None, None
        elo, low, high = self.rating if self.rating and self.unit is ELO else unknown
        scores = dict(zip(("mean_score", "score_low", "score_high"), self.rating or unknown))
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
        } | ({} if self.unit is ELO else scores)

    @property
    def remark(self) -> str:
        if self.games and not self.rating:
            return "it has no rating, because no chain of games connects it to the present bots"
        if self.repeats and not self.entry.reason:
            return f"{count(self.repeats, 'game')} repeat others move for move, and are left out"
        return self.entry.reason or ""


def _of_tournament(run: Reader, stored: StoredTournament) -> Iterator[RatedVersion]:
    tournament, all_games = stored.tournament, run.with_outdated(stored)
    tally, faults = Tally(all_games, keep_keys=True), all_games.fault_counts()
    versions, names = run.versions.by_id(), distinct_names(run.run.entrants)
    current = [all_games.number[e.seed_name, e.fingerprint or ""] for e in tournament.entries]
    ratings: dict[int, Estimate] = {}
    scale = tally.scale
    if groups := scale.by_group(bot for bot in current if tally.games[bot]):
        main = max(groups, key=len)
        reference = scale.reference(main)
        connected = np.flatnonzero(tally.fit.group == tally.fit.group[main[0]]).tolist()
        ratings = tally.fit.leads_in_groups([connected], [reference.bots])
        ratings = {bot: lead.shifted(reference.elo) for bot, lead in ratings.items()}
    if scores := tally.mean_scores:
        ratings = {bot: scores.rating(bot) for bot in ratings}
    unit = POINTS if scores else ELO
    present = {entry.entrant: bot for entry, bot in zip(tournament.entries, current)}
    successors = {
        bot: successor
        for version, bot in all_games.appearances
        if (successor := present.get(versions[version].entrant)) != bot
        if bot in ratings and successor in ratings
    }
    gains = dict(
        zip(successors, (scores or tally.fit).leads_over([(b, a) for a, b in successors.items()]))
    )
    for version, bot in all_games.appearances:
        rating = rounded(ratings[bot], unit.decimals + 2) if bot in ratings else None
        yield RatedVersion(
            versions[version],
            names[versions[version].entrant],
            tournament.name,
            all_games.tournament.entries[bot],
            rating,
            int(tally.games[bot]),
            faults[bot],
            int(tally.repeats[bot]),
            gains.get(bot),
            unit,
        )


def of_run(run: Reader, entrant: int | None = None) -> list[RatedVersion]:
    """Return the versions of one entrant or of all, sorted by entrant, tournament and number."""
    position = {tournament.name: at for at, tournament in enumerate(run.run.tournaments)}

    def order(rated: RatedVersion) -> tuple[object, ...]:
        entrant = name_words(rated.entrant), rated.version.entrant
        return entrant, position[rated.tournament], rated.version.number

    leagues = (stored for stored in run.tournaments if not stored.tournament.knockout)
    versions = (rated for stored in leagues for rated in _of_tournament(run, stored))
    return sorted(
        (rated for rated in versions if entrant in (None, rated.version.entrant)), key=order
    )


def as_grid(versions: Sequence[RatedVersion]) -> Grid:
    title = " or ".join(dict.fromkeys(rated.unit.title for rated in versions)) or ELO.title
    header = ["Entrant", "Tournament", "Bot", "Version", "First seen (UTC)", title, "95% interval"]
    rows = [
        [
            *(rated.entrant, rated.tournament, rated.entry.name, str(rated.version.number)),
            (rated.version.first_seen or "unknown")[:16].replace("T", " "),
            rated.unit.number(rated.rating[0]) if rated.rating else "unrated",
            rated.unit.interval(*rated.rating[1:]) if rated.rating else "",
            *(f"{rated.games:,}", f"{rated.faults:,}"),
        ]
        for rated in versions
    ]
    return Grid("", [*header, "Games", "Faults"], rows, left=3)


def remarks(versions: Sequence[RatedVersion]) -> list[str]:
    notes = (f"{v.entrant}, version {v.version.number}: {v.remark}" for v in versions if v.remark)
    return list(dict.fromkeys(notes))


def save(run: Reader, entrant: int | None, folder: Path) -> Iterator[str]:
    """Write each version's files to FOLDER/<entrant>/<version>/, and yield messages about it."""
    names = file_names(distinct_names(run.run.entrants))
    saved = 0
    for version in run.versions.by_id(entrant).values():
        target = folder / names[version.entrant] / str(version.number)
        if target.exists():
            yield f"{target}: the folder exists already, and is left as it is."
        elif run.versions.restore(version, target, folder_name="."):
            saved += 1
        else:
            yield f"{target}: the run does not have this version's files."
    yield f"Saved {count(saved, 'version')} in {folder}."
