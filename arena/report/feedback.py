"""A page for each entrant, with their own results, faults and output, and nobody else's."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from arena.coach.analysis import Analysis, Blunder, analyse
from arena.coach.decisions import judge_of
from arena.coach.subjects import Subject
from arena.errors import InputError
from arena.report import frames, sample
from arena.report.pages import Pages, write_page
from arena.standings import grids, history
from arena.standings.grades import Grade
from arena.standings.lines import Line
from arena.standings.tally import Tallies
from arena.store.records import Entry
from arena.store.tournaments import Cause, StoredTournament, Timing
from arena.text import file_names

MOST_CAUSES, GAMES_ANALYSED = 200, 60
REPLAY_BYTES, LONGEST_GAME_BYTES = 4_000_000, 120_000


class Incident(NamedTuple):
    cause: Cause
    position: str


class Advice(NamedTuple):
    analysis: Analysis
    worst: list[tuple[Blunder, str, str]]
    """Each with its game's permanent id, and the position."""


class OwnBot(NamedTuple):
    entry: Entry
    line: Line
    place: str
    timing: Timing | None
    incidents: list[Incident]
    other_faults: int
    """Those of the causes that there is no room for."""
    advice: Advice | None


class Feedback:
    def __init__(self, tallies: Tallies) -> None:
        self._run, self._pages = tallies.run, Pages()
        self._tables = tallies.standings().tournaments
        self._causes = [stored.causes() for stored in self._run.tournaments]
        self._history = history.of_run(self._run)

    def _bots(
        self, at: int, entrant: int, shown: StoredTournament, replays: list[dict[str, Any]]
    ) -> Iterator[OwnBot]:
        stored, table = self._run.tournaments[at], self._tables[at]
        lines = {line.bot: (line, p) for line, p in zip(table.standings, grids.places(table))}
        for number, entry in enumerate(stored.tournament.entries):
            if entry.entrant == entrant:
                causes = [cause for cause in self._causes[at] if cause.bot == entry.name]
                room = min(
                    LONGEST_GAME_BYTES, REPLAY_BYTES // max(1, min(len(causes), MOST_CAUSES))
                )
                name = shown.tournament.entries[number].name
                incidents = [
                    Incident(cause, _shown(shown, cause, name, room, replays))
                    for cause in causes[:MOST_CAUSES]
                ]
                rest = sum(cause.faults for cause in causes[MOST_CAUSES:])
                advice = _advice(shown, number, replays)
                timing = stored.timings().get(number)
                yield OwnBot(entry, *lines[entry.name], timing, incidents, rest, advice)

    def page(self, entrant: int, grades: list[Grade]) -> bytes:
        shown = self._run.published(entrant)
        replays: list[dict[str, Any]] = []
        parts = [
            (grade, list(self._bots(at, entrant, shown.tournaments[at], replays)))
            for at, grade in enumerate(grades)
        ]
        entries = {bot.entry.version: bot.entry for _, bots in parts for bot in bots}
        return self._pages.render(
            "feedback.html",
            list({game["permanent"]: game for game in replays}.values()),
            run=shown.run,
            entrant=self._run.run.entrants[entrant],
            parts=parts,
            output="".join(map(self._run.versions.output, entries.values())),
            history=history.as_grid([a for a in self._history if a.version.entrant == entrant]),
        )


def _advice(stored: StoredTournament, entry: int, replays: list[dict[str, Any]]) -> Advice | None:
    """The games of its worst decisions are added to the replays."""
    games = list(Subject(stored, entry).games(GAMES_ANALYSED))
    try:
        if not (games and judge_of(games[0][0])):
            return None
        found = analyse(stored.tournament.entries[entry].name, games)
    except InputError:  # the game is not installed, or not with these rules
        return None
    by_id, worst = {game.id: (game, seat) for game, seat in games}, []
    for blunder in found.worst[:3]:
        game, seat = by_id[blunder.game]
        replays.insert(0, sample.replay(game, LONGEST_GAME_BYTES, blunder.step))
        worst.append((blunder, game.permanent_id, frames.position(game, blunder.step, seat)))
    return Advice(found, worst)


def _shown(
    stored: StoredTournament, cause: Cause, bot: str, room: int, replays: list[dict[str, Any]]
) -> str:
    """The position at the fault. Its game is added to the replays."""
    game = stored.game(cause.game)
    assert game is not None
    seat = game.players.index(bot)
    step = next(own.step for own in game.record.faults if own.seat == seat)
    try:
        replays.append(sample.replay(game, room, step))
        return frames.position(game, step, seat)
    except InputError:  # the game is not installed, or not with these rules
        return ""


def write_feedback(tallies: Tallies, grades: dict[int, list[Grade]], folder: Path) -> None:
    feedback = Feedback(tallies)
    names = file_names(one.name for one in tallies.run.run.entrants)
    for entrant, own in grades.items():
        write_page(folder / f"{names[entrant]}.html", feedback.page(entrant, own))
