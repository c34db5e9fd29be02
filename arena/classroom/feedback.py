"""Feedback shows each entrant their points, results, faults and output, and nobody else's."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from arena.classroom import points
from arena.classroom.feedback_names import page_names
from arena.classroom.gradebook.table import points_as_text
from arena.classroom.grades import Grade
from arena.errors import InputError
from arena.report import frames, sample
from arena.report.links import Links
from arena.report.listing import links_of
from arena.report.packing import PackedReplays
from arena.report.pages import one_file, write_page
from arena.report.replays import MOST_FRAMES, Replays
from arena.report.rulebooks import rulebooks
from arena.report.summary import ListedBot, RunSummary, Section
from arena.standings.ranking import listed
from arena.standings.tally import Tallies
from arena.store.causes import Cause
from arena.store.games import StoredGame
from arena.store.tournaments import StoredTournament, Timing
from arena.text import count

MOST_CAUSES, FRAMES_IN_ALL = 200, 30_000


class Incident(NamedTuple):
    cause: Cause
    game: StoredGame | None
    position: str


class BotFeedback(NamedTuple):
    section: Section
    bot: ListedBot
    """This is the bot as the organiser sees it."""
    timing: Timing | None
    incidents: list[Incident]
    other_faults: int
    """This counts the faults whose causes the page has no room for."""
    study: sample.Study | None


def _incident(shown: StoredTournament, cause: Cause) -> Incident:
    with contextlib.suppress(InputError):  # The game or its rules may not be installed.
        if game := shown.game(cause.game):
            return Incident(cause, game, frames.position(game, cause.step, cause.seat))
    return Incident(cause, None, "")


def _study(shown: StoredTournament, bot: ListedBot) -> sample.Study | None:
    return sample.study_one(shown, bot.number)


def bots_of_entrant(
    private: RunSummary,
    entrant: int,
    study: Callable[[StoredTournament, ListedBot], sample.Study | None] = _study,
) -> Iterator[BotFeedback]:
    """Yield an entrant's bots. Their games have the other players' public names."""
    for section, shown in zip(private.sections, private.reader.published(entrant).tournaments):
        for bot in (bot for bot in section.bots if bot.entry.entrant == entrant):
            causes = section.causes.get(bot.name, [])
            yield BotFeedback(
                section,
                bot,
                shown.timings().get(bot.number),
                [_incident(shown, cause) for cause in causes[:MOST_CAUSES]],
                sum(cause.faults for cause in causes[MOST_CAUSES:]),
                study(shown, bot),
            )


def output_of(private: RunSummary, bots: list[BotFeedback]) -> str:
    entries = {row.bot.entry.version: row.bot.entry for row in bots}
    return "".join(map(private.reader.versions.output, entries.values()))


class _Pages:
    """_Pages makes the entrants' pages, from figures that are worked out once for all of them."""

    def __init__(self, tallies: Tallies) -> None:
        self._private = RunSummary(tallies, private=True)
        self._awards = points.awards(tallies)

    def _points(self, awards: Collection[points.Award]) -> str | None:
        """Return the sum as in "7.5 of 10", or None if the run has no settled points."""
        most = points.most_points(self._private.run)
        earned = [award.points for award in awards if award.points is not None]
        if most is None or len(earned) < len(awards):
            return None
        return f"{points_as_text(sum(earned))} of {points_as_text(most)}"

    def of(self, entrant: int, grades: list[Grade], failed_check: str) -> bytes:
        private = self._private
        bots, replays = list(bots_of_entrant(private, entrant)), PackedReplays()
        moments = [(game, cause.step) for row in bots for cause, game, _ in row.incidents if game]
        studies = [row.study for row in bots if row.study]
        moments += [(game, decision.step) for study in studies for decision, game in study.worst]
        for game, step in moments:
            if game.permanent_id not in replays.games:
                drawn = Replays()
                drawn.add(game, step, min(MOST_FRAMES, FRAMES_IN_ALL // len(moments)))
                links = links_of(private, game, Links())
                replays.add(drawn.games[game.permanent_id] | {"links": links})
        by_tournament = {grade.tournament: grade for grade in grades}  # A team's rows are alike.
        awards = {
            name: award for name in by_tournament if (award := self._awards.get((entrant, name)))
        }
        return one_file(
            "feedback.html",
            {tournament.game for tournament in private.run.tournaments},
            run=private.run,
            entrant=private.run.entrants[entrant],
            number=entrant,
            grades=[
                (section, by_tournament[section.table.name])
                for section in private.sections
                if section.table.name in by_tournament
            ],
            awards=awards,
            points=self._points(awards.values()),
            points_as_text=points_as_text,
            bots=bots,
            failed_check=failed_check,
            output=output_of(private, bots),
            links=Links(replays.games),
            replays=replays,
            books=rulebooks(private.run.tournaments),
        )


def write_feedback(
    tallies: Tallies, grades: dict[int, list[Grade]], failed_checks: Mapping[int, str], folder: Path
) -> list[str]:
    """Write a page for each entrant, and return what the user should know about the folder."""
    pages, names = _Pages(tallies), page_names(tallies.run.run.entrants)
    for entrant, rows in grades.items():
        page = pages.of(entrant, rows, failed_checks.get(entrant, ""))
        for file in names[entrant].files:
            write_page(folder / file, page, private=True)
    written = {file for entrant in grades for file in names[entrant].files}
    notes = [f"Feedback: {count(len(written), 'page')} in {folder}"]
    if unsent := [names[entrant].files[0] for entrant in grades if names[entrant].needs_sending]:
        notes.append(
            "The course system's upload cannot take the pages that are named after an entrant, "
            f"since its download has no file of theirs. Send these yourself: {listed(unsent)}"
        )
    if others := sorted({path.name for path in folder.glob("*.html")} - written):
        notes.append(f"These older pages there were not updated: {', '.join(others)}")
    return notes
