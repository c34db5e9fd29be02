"""This module turns a finished contest into the slides of a show, in the order of its telling.

A slide is given only what may be known by then, so no template can give a result away.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from arena.report.bracket import Bracket, Slot
from arena.report.podium import Placing, Podium, overall_podium, podium_of
from arena.report.show_match import ToldMatch
from arena.report.summary import RunSummary, Section
from arena.store.games import StoredGame
from arena.store.records import Knockout
from arena.tournament.bracket import round_name

ROWS, MOST_ROWS = 10, 100
"""A table is told a screenful at a time, and its top screenful row by row."""
MOST_ROUNDS = 6
"""Earlier rounds than the last six are only shown in the bracket."""
GAMES_SEARCHED = 320
"""This many of a knockout's games are searched for the biggest swings."""
_HOW_SEEDED = "The seeds follow the league. A bundled bot takes part only if it was invited."


class Slide(NamedTuple):
    """A Slide is drawn by the macro of `show.html` that its `kind` names, from its `values`."""

    kind: str
    values: dict[str, Any]


def _from_the_bottom(table: Podium) -> Iterator[Slide]:
    def slide(rows: Sequence[Placing | None], remark: str = "") -> Slide:
        return Slide("table", {"title": table.title, "rows": rows, "remark": remark})

    rows = table.placings[:MOST_ROWS]
    for start in reversed(range(ROWS, len(rows), ROWS)):
        yield slide(rows[start : start + ROWS])
    for hidden in reversed(range(min(ROWS, len(rows)))):
        yield slide([*[None] * hidden, *rows[hidden:ROWS]], "" if hidden else table.remark)


def _league(section: Section) -> Podium:
    placings = [
        Placing(bot.line.place or 0, bot.name, None, bot.figure, bot.line.is_bundled)
        for bot in section.rated
    ]
    return Podium(section.table.name, placings, section.lead)


def _match(match: ToldMatch) -> Iterator[Slide]:
    def slide(first: int, last: int, **more: object) -> Slide:
        """Return a slide whose score grows from the tick `first` to the tick `last`."""
        rivals = {"bots": match.bots, "colours": match.colours, "planned": match.planned}
        told = {"title": match.title, "ticks": match.ticks[: last + 1], "first": first}
        return Slide("match", rivals | told | more)

    at, last = match.featured_tick, len(match.ticks) - 1
    yield slide(0, 0)
    if at > 1:
        yield slide(0, at - 1)
    if match.featured:
        yield slide(at - 1, at, game=match.featured)
    yield slide(at, last, through=match.through, is_level=match.is_level)


class Show:
    """A Show has `slides`, which play `games`. It has none while the run is unfinished."""

    def __init__(self, summary: RunSummary) -> None:
        self.name = summary.run.name
        self.games: list[tuple[Section, StoredGame]] = []
        self.slides = list(self._slides(summary)) if summary.is_finished else []

    def _slides(self, summary: RunSummary) -> Iterator[Slide]:
        overall = overall_podium(summary)
        cups = {one: one.stored.tournament.knockout for one in summary.sections if one.is_knockout}
        yield Slide("opening", {"name": self.name})
        for section in summary.sections:
            if section not in cups:
                yield from _from_the_bottom(_league(section))
                if not (cups or overall):
                    yield Slide("winners", {"result": podium_of(summary, section)})
        for section, knockout in cups.items():
            assert knockout
            yield from self._knockout(section, knockout)
            yield Slide("winners", {"result": podium_of(summary, section)})
        if overall:
            yield from _from_the_bottom(overall)
            yield Slide("winners", {"result": overall})

    def _knockout(self, section: Section, knockout: Knockout) -> Iterator[Slide]:
        name, rounds, seeds = section.table.name, knockout.rounds, len(knockout.seeds or ())
        matches = {
            (number, at): match
            for number, matches in enumerate(rounds)
            for at, match in sorted(enumerate(matches), key=lambda one: not one[1].is_for_third)
            if len(match.bots) == 2
        }
        told = {slot for slot in matches if slot[0] < len(rounds) - MOST_ROUNDS}
        to_tell = [slot for slot in matches if slot not in told]

        def bracket(slot: Slot, remark: str = "") -> Slide:
            drawn = Bracket(section, told).around(slot)
            return Slide("tree", {"title": name, "drawn": drawn, "current": slot, "remark": remark})

        yield from (bracket(slot, _HOW_SEEDED if knockout.league else "") for slot in to_tell[:1])
        for slot in to_tell:
            stage = "For third place" if matches[slot].is_for_third else round_name(slot[0], seeds)
            searched = max(4, GAMES_SEARCHED // len(to_tell))
            match = ToldMatch(section, matches[slot], f"{name}: {stage}", searched)
            self.games += [(section, match.featured)] if match.featured else []
            outcome = "goes through" if slot[0] < len(rounds) - 1 else "wins the final"
            *before, last = _match(match)
            last.values["outcome"] = "is third" if matches[slot].is_for_third else outcome
            told.add(slot)
            yield from (*before, last, bracket(slot))
