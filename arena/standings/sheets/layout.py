"""What the layouts of a table share: choosing among readings, and scores as results."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from arena.errors import InputError
from arena.spreadsheet import Row, Sheet
from arena.standings.sheets import cells
from arena.standings.sheets.cells import Absent, Value
from arena.standings.sheets.scoresheet import Game, Scoresheet, quoted

Notation = Callable[[str], Value]


class Reading(NamedTuple):
    """One way to understand a file. `options` ask for it."""

    options: str
    read: Callable[[], Scoresheet]


def the_only(sheet: Sheet, readings: Iterable[Reading]) -> Scoresheet:
    """The results, if all readings that make sense agree. Else the first one's error, or both."""
    found: tuple[Reading, Scoresheet] | None = None
    errors = []
    for reading in readings:
        try:
            results = reading.read()
        except InputError as error:
            errors.append(error)
            continue
        if found and not found[1].has_same_results(results):
            raise InputError(
                f"{sheet.path}:{sheet.top}: can be read in two ways, with different results. "
                f"Choose one with {found[0].options}, or with {reading.options}."
            )
        found = found or (reading, results)
    if found is None:
        raise errors[0]
    return found[1]


def with_scores(
    sheet: Sheet,
    rows: Sequence[Row],
    columns: Sequence[int],
    read: Callable[[Notation], Scoresheet],
) -> Scoresheet:
    """Where 1.234 may be a thousand or about one, only if that changes no result."""
    ways = cells.notations((row.cells[at] for row in rows for at in columns), sheet.separator)
    first, *others = (read(cache(way)) for way in ways)
    if others and not first.has_same_results(others[0]):
        line, cell = next(
            (line, own[at]) for line, own in rows for at in columns if {*own[at]} & {*".,"}
        )
        cause = "may have decimals or a thousands separator. Write numbers without the latter."
        raise sheet.error(line, f"{quoted(cell)} {cause}")
    return first


def add_game(results: Scoresheet, values: dict[str, float | Absent], line: int, sign: int) -> None:
    """Without those who did not play. With a `sign` of -1, the highest wins."""
    game: Game = {}
    for name, value in values.items():
        if isinstance(value, float):
            game[name] = sign * value
        elif value is Absent.UNFINISHED:
            game[name] = cells.LAST
            results.tally("result", "ranked last, as DNF, NC, DQ or the like", line)
        elif value is Absent.NOT_STARTED:
            results.tally("player", "left out of a game that they did not start", line)
    if len(game) > 1:
        results.add({results.name(name, line): rank for name, rank in game.items()}, line)
    elif game:
        results.tally("game", "skipped, with only one player", line)
    else:
        results.skip_unplayed(line)


def who_wins(lowest_wins: bool) -> str:
    return f"the {'lowest' if lowest_wins else 'highest'} score wins"


def note_direction(results: Scoresheet, lowest_wins: bool, always: bool = False) -> None:
    if lowest_wins:
        return
    numbers = ([-rank for rank in game.values() if rank != cells.LAST] for game in results.games)
    if cells.looks_like_places(own for own in numbers if 0 not in own) > 0.9:
        results.note(
            "The highest score wins, but these look like places. If so, use --lowest-wins."
        )
    elif always:
        results.note("The highest score wins. For places or penalties, use --lowest-wins.")
