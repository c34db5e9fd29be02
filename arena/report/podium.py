"""This module places the entrants among themselves, without the bundled bots."""

from typing import NamedTuple

from arena.games.wording import listed
from arena.report.summary import RunSummary, Section


class Placing(NamedTuple):
    place: int
    name: str
    entrant: int | None
    figure: str
    """This is what the place rests on, such as "1620 Elo"."""


class Podium(NamedTuple):
    """A Podium has all placed entrants of one competition, the best first."""

    title: str
    placings: list[Placing]
    remark: str = ""
    """This says how sure the result is."""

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


def podium_of(summary: RunSummary, section: Section) -> Podium:
    competitors = set(summary.tallies.run.run.competitors())
    bots = [bot for bot in section.rated if bot.entry.entrant in competitors]
    places: dict[tuple[int | None, int | None], int] = {}
    placings = [
        Placing(
            places.setdefault((bot.line.group, bot.line.place), at),
            bot.name,
            bot.entry.entrant,
            f"{bot.line.elo:.0f} Elo",
        )
        for at, bot in enumerate(bots, 1)
    ]
    return Podium(section.table.name, placings, section.lead)


def podiums(summary: RunSummary) -> list[Podium]:
    return [podium_of(summary, section) for section in summary.sections]
