"""Grades give the organiser a row for each person and tournament."""

from collections.abc import Container, Iterator, Sequence
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from arena.classroom import points
from arena.entries.entrant_names import EntrantNames
from arena.entries.identity import name_words
from arena.errors import InputError, suggestion
from arena.rating.units import POINTS
from arena.standings import grids
from arena.standings.grids import Grid
from arena.standings.lines import TournamentStandings
from arena.standings.tally import Tallies, Tally
from arena.store.reader import Reader
from arena.store.records import Entrant

Answer = Literal["yes", "no", "unclear"]
SURE = 0.975
"""A bot beats another if it is stronger with this chance. Both tails together leave 5%."""
_LATE_IN_WORDS = {True: "yes", False: "no", None: None}


class Grade(msgspec.Struct):
    """A Grade is one row of `arena grades`, and its fields are those of the JSON."""

    name: str
    id: str | None
    tournament: str
    status: Literal["rated", "missing", "failed", "withdrawn"]
    late: bool | None
    elo: float | None
    rank: int | None
    faults: int
    beats: dict[str, Answer]
    team: str | None = None
    points: float | msgspec.UnsetType | None = msgspec.UNSET
    """This is unset without `grading`, and None while the grading matches are unfinished."""
    mean_score: float | msgspec.UnsetType | None = msgspec.UNSET
    """This is unset unless the run has a game that is played for points."""

    def as_dict(self) -> dict[str, Any]:
        fields = msgspec.structs.asdict(self).items()
        return {key: value for key, value in fields if value is not msgspec.UNSET}


def graded_entrants(run: Reader) -> list[int]:
    """Return the entrants to grade, sorted by name.

    They are those on the roster or, without a roster, all who were ever in the standings.
    """
    entrants = run.run.entrants
    if on_roster := [at for at, entrant in enumerate(entrants) if entrant.on_roster]:
        return sorted(on_roster, key=lambda at: name_words(entrants[at].name))
    numbers = {version.entrant for version in run.versions.by_id().values()}
    for played in run.run.tournaments:
        numbers |= {entry.entrant for entry in played.entries if entry.entrant is not None}
    return sorted(numbers, key=lambda at: (name_words(entrants[at].name), at))


class _Grader:
    def __init__(
        self, tally: Tally, table: TournamentStandings, beat: Sequence[str], names: EntrantNames
    ) -> None:
        self._tally, self._table = tally, table
        self._entries = tally.stored.tournament.entries
        self._number = {entry.name: at for at, entry in enumerate(self._entries)}
        folded = {name.casefold(): at for name, at in self._number.items()}
        self.bars: dict[str, int] = {}
        for name in beat:
            called = names.called(name)
            theirs = [at for at, entry in enumerate(self._entries) if entry.entrant in called]
            if name.casefold() in folded:
                self.bars[name] = self._number.get(name, folded[name.casefold()])
            elif len(theirs) == 1:
                self.bars[name] = theirs[0]
        self._best = {
            self._entries[self._number[line.bot]].entrant: line
            for line in reversed(table.standings)
        }

    def _beats(self, bot: int, bar: int) -> Answer:
        fit, games = self._tally.fit, self._tally.games
        if bot == bar or not (games[bot] and games[bar]) or fit.group[bot] != fit.group[bar]:
            return "unclear"
        chance = self._tally.chance_stronger(bot, bar)
        return "yes" if chance > SURE else "no" if chance < 1 - SURE else "unclear"

    def grade(self, number: int, entrant: Entrant, has_failed: bool) -> Grade:
        """Return an entrant's row. Work that is missing, failed or withdrawn beats nobody."""
        beats_nobody: dict[str, Answer] = dict.fromkeys(self.bars, "no")
        row = Grade(
            entrant.name,
            entrant.id,
            self._table.name,
            "failed" if has_failed else "missing",
            entrant.late,
            None,
            None,
            0,
            beats_nobody,
            team=entrant.team or None,
        )
        if number in self._best:
            line = self._best[number]
            bot = self._number[line.bot]
            entry = self._entries[bot]
            row.status = "failed" if not entry.kind else "withdrawn" if entry.reason else "rated"
            row.elo, row.rank = line.elo, line.place
            row.faults = line.faults
            if line.score_low is not None:
                row.mean_score = line.mean_score
            if row.status == "rated":
                row.beats = {name: self._beats(bot, bar) for name, bar in self.bars.items()}
        return row


def of_run(tallies: Tallies, beat: Sequence[str], failed: Container[int]) -> dict[int, list[Grade]]:
    """Return each entrant's rows, which a team has for each member.

    The entrants in `failed` sent only uploads that were refused.
    """
    run, tables = tallies.run, tallies.standings().tournaments
    names = EntrantNames(run.run.entrants)
    graded = (
        pair for pair in zip(tallies.tournaments, tables) if pair[0].stored.tournament.is_graded
    )
    graders = [_Grader(*pair, beat, names) for pair in graded]
    for name in beat:
        if not any(name in grader.bars for grader in graders):
            entries = [entry for played in run.run.tournaments for entry in played.entries]
            hint = suggestion(
                name, (e.name for e in sorted(entries, key=lambda e: e.entrant or -1))
            )
            raise InputError(f'--beat: no bot named "{name}" plays in this run.{hint}')
    rows = {
        number: [
            replace(
                grader.grade(number, run.run.entrants[number], number in failed),
                name=person.name,
                id=person.id,
            )
            for person in run.run.entrants[number].people
            for grader in graders
        ]
        for number in graded_entrants(run)
    }
    if any(tournament.score_decides for tournament in run.run.tournaments):
        for row in (row for of_entrant in rows.values() for row in of_entrant):
            row.mean_score = None if row.mean_score is msgspec.UNSET else row.mean_score
    awards = points.awards(tallies)
    for number, of_entrant in rows.items() if awards else ():
        for row in of_entrant:
            row.points = awards[number, row.tournament].points
    return rows


def by_name(by_entrant: dict[int, list[Grade]]) -> list[Grade]:
    """Return all rows in the order of the people's names, whatever their teams are."""
    rows = (grade for of_entrant in by_entrant.values() for grade in of_entrant)
    return sorted(rows, key=lambda grade: name_words(grade.name))


def caveats(tallies: Tallies) -> Iterator[str]:
    run, graded = tallies.run.run, set(graded_entrants(tallies.run))
    others = {
        entry.submission: None
        for played in run.tournaments
        for entry in played.entries
        if entry.entrant is not None and entry.entrant not in graded
        if not run.entrants[entry.entrant].is_forgotten
    }
    if others:
        yield f"Not matched to the roster, and so without a row: {', '.join(others)}"
    playing = {entry.entrant for played in run.tournaments for entry in played.entries}
    for number, entrant in enumerate(run.entrants):
        if number in graded or number in playing:
            yield from entrant.note.splitlines()
    for tally in tallies.tournaments:
        for note in filter(None, [*tally.about_repeats(tally.stored), tally.unfinished()]):
            yield f"{tally.stored.tournament.name}: {note}"
    yield from points.notes_on_points(run)


def flat_rows(grades: Sequence[Grade], beat: Sequence[str]) -> list[dict[str, Any]]:
    rows = []
    for grade in grades:
        row = grade.as_dict() | {"late": _LATE_IN_WORDS[grade.late]}
        del row["beats"], row["team"]
        beats = {f"beats {name}": grade.beats.get(name) for name in beat}
        rows.append(row | beats | {"team": grade.team})
    return rows


def as_grid(grades: Sequence[Grade], beat: Sequence[str]) -> Grid:
    rows = [
        row | {"late": "late" if grade.late else "", "elo": grade.elo and round(grade.elo)}
        for grade, row in zip(grades, flat_rows(grades, beat))
    ]
    for row in rows:
        if isinstance(score := row.get("mean_score"), float):
            row |= {"elo": None, "mean_score": POINTS.number(score)}
    if not any(grade.team for grade in grades):
        for row in rows:
            del row["team"]
    grid, titles = grids.grid_of(rows), {"mean_score": POINTS.title}
    return grid._replace(
        header=[titles.get(word, word[0].upper() + word[1:]) for word in grid.header], left=5
    )
