"""Feedback shows each entrant their results, faults and output, and nobody else's."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from arena.classroom.grades import Grade
from arena.errors import InputError
from arena.report import frames, sample
from arena.report.links import Links
from arena.report.pages import one_file, write_page
from arena.report.replays import MOST_FRAMES, Replays
from arena.report.summary import ListedBot, RunSummary, Section
from arena.standings.tally import Tallies
from arena.store.games import StoredGame
from arena.store.records import distinct_names
from arena.store.tournaments import Cause, StoredTournament, Timing
from arena.text import file_names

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


def _incident(shown: StoredTournament, entry: int, cause: Cause) -> Incident:
    game, name = shown.game(cause.game), shown.tournament.entries[entry].name
    with contextlib.suppress(InputError):  # The game or its rules may not be installed.
        if game:
            return Incident(
                cause, game, frames.position(game, cause.step, game.players.index(name))
            )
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
                [_incident(shown, bot.number, cause) for cause in causes[:MOST_CAUSES]],
                sum(cause.faults for cause in causes[MOST_CAUSES:]),
                study(shown, bot),
            )


def output_of(private: RunSummary, bots: list[BotFeedback]) -> str:
    entries = {row.bot.entry.version: row.bot.entry for row in bots}
    return "".join(map(private.reader.versions.output, entries.values()))


def _page(private: RunSummary, entrant: int, grades: list[Grade], failed_check: str) -> bytes:
    bots, replays = list(bots_of_entrant(private, entrant)), Replays()
    moments = [(game, cause.step) for row in bots for cause, game, _ in row.incidents if game]
    studies = [row.study for row in bots if row.study]
    moments += [(game, decision.step) for study in studies for decision, game in study.worst]
    for game, step in moments:
        if game.permanent_id not in replays.games:
            replays.add(game, step, min(MOST_FRAMES, FRAMES_IN_ALL // len(moments)))
    return one_file(
        "feedback.html",
        run=private.run,
        entrant=private.run.entrants[entrant],
        number=entrant,
        grades=list(zip(private.sections, grades)),
        bots=bots,
        failed_check=failed_check,
        output=output_of(private, bots),
        links=Links(replays.games),
        replays=replays,
    )


def write_feedback(
    tallies: Tallies, grades: dict[int, list[Grade]], failed_checks: Mapping[int, str], folder: Path
) -> list[str]:
    """Write a page for each entrant. Return the names of any other pages in the folder."""
    private = RunSummary(tallies, private=True)
    names = file_names(distinct_names(private.run.entrants))
    written = set()
    for entrant, rows in grades.items():
        page = _page(private, entrant, rows, failed_checks.get(entrant, ""))
        write_page(folder / f"{names[entrant]}.html", page, private=True)
        written.add(f"{names[entrant]}.html")
    return sorted({path.name for path in folder.glob("*.html")} - written)
