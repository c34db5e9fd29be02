"""This module says who has won. In a league, it places the entrants without the bundled bots."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.games.wording import listed
from arena.report.summary import ListedBot, RunSummary, Section
from arena.standings.grids import chance_in_words
from arena.standings.overall import MEANING_OF_SCORE, overall_lines


class Placing(NamedTuple):
    place: int
    name: str
    entrant: int | None
    figure: str
    """This is what the place rests on, such as "1620 Elo"."""
    is_bundled: bool = False


class Podium(NamedTuple):
    """A Podium has all placed entrants of one competition, the best first."""

    title: str
    placings: list[Placing]
    remark: str = ""
    """This says how sure the result is."""
    is_knockout: bool = False

    @property
    def top(self) -> list[Placing]:
        return [placing for placing in self.placings if placing.place <= 3][:6]

    @property
    def headline(self) -> str:
        winners = [placing.name for placing in self.placings if placing.place == 1]
        if len(winners) > 1:
            return f"{listed(winners) if len(winners) < 5 else len(winners)} share first place"
        return f"{winners[0]} wins" if winners else "No entrant has a result"

    def placing_of(self, entrants: list[int]) -> Placing | None:
        return next((placing for placing in self.placings if placing.entrant in entrants), None)


def _how_sure(section: Section, bots: Sequence[ListedBot]) -> str:
    """Return how sure it is that the first of these bots is stronger than the second."""
    if list(bots[:2]) == section.rated[:2] or section.has_groups:
        return section.lead
    words = "Only entrants have a place here."
    if len(bots) < 2:
        return words
    sure = chance_in_words(section.chance_stronger(*bots[:2]))
    return f"{words} The chance that {bots[0].name} is stronger than {bots[1].name} is {sure}."


def _of_knockout(section: Section) -> Podium:
    placings = [
        Placing(bot.line.place, bot.name, bot.entry.entrant, f"seed {bot.line.seed}")
        for bot in section.bots
        if bot.line.place
    ]
    return Podium(section.table.name, placings, section.lead, is_knockout=True)


def podium_of(summary: RunSummary, section: Section) -> Podium:
    """Return a tournament's podium. In a run without entrants, all bots compete."""
    if section.is_knockout:
        return _of_knockout(section)
    competitors = set(summary.tallies.run.run.competitors())
    bots = [bot for bot in section.rated if bot.entry.entrant in competitors or not competitors]
    places: dict[tuple[int | None, int | None], int] = {}
    placings = [
        Placing(
            places.setdefault((bot.line.group, bot.line.place), at),
            bot.name,
            bot.entry.entrant,
            bot.figure,
        )
        for at, bot in enumerate(bots, 1)
    ]
    return Podium(section.table.name, placings, _how_sure(section, bots))


def overall_podium(summary: RunSummary) -> Podium | None:
    lines = overall_lines(summary.tallies.run.run, summary.run, summary.standings.tournaments)
    placings = [
        Placing(line.place, line.entrant, entrant, f"{line.score:.1%}")
        for entrant, line in lines.items()
    ]
    return Podium("Overall", placings, MEANING_OF_SCORE) if placings else None


def podiums(summary: RunSummary) -> list[Podium]:
    """Return the contest's results, the main one first. A league that seeds a knockout is none."""
    cups = [section for section in summary.sections if section.is_knockout]
    seeding = {one.knockout.league for one in summary.run.tournaments if one.knockout}
    leagues = [one for one in summary.sections if one not in cups and one.table.name not in seeding]
    overall = overall_podium(summary)
    return [*([overall] if overall else []), *(podium_of(summary, one) for one in cups + leagues)]
