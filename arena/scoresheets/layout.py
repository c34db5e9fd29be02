"""What the layouts of a table share: choosing among readings, and scores as results."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import NamedTuple

from arena.errors import InputError
from arena.scoresheets import cells
from arena.scoresheets.cells import Absent, Value
from arena.scoresheets.columns import titles
from arena.scoresheets.scoresheet import ANONYMOUS, Game, Scoresheet, quoted
from arena.spreadsheet import Row, Sheet

Notation = Callable[[str], Value]
_SAMPLE_CHARACTERS = 1_000_000
_NAMELESS = "\0"
"""Begins the name of an anonymous player. No text that was read holds it."""


class ContradictionError(InputError):
    """The columns disagree about a result, so no reading that leaves one out may be chosen."""


class Reading(NamedTuple):
    """One way to understand a file. `options` ask for it."""

    options: str
    read: Callable[[], Scoresheet]


def first_rows(sheet: Sheet) -> list[Row]:
    """Return up to 50 rows to tell a layout by, as far as they suit this header."""
    if len(sheet.text) > _SAMPLE_CHARACTERS:
        sheet = sheet._replace(text=sheet.text[:_SAMPLE_CHARACTERS].rpartition("\n")[0])
    rows: list[Row] = []
    with suppress(InputError):
        for row in islice(sheet.rows(), 50):
            rows.append(row)
    return rows


def holds_names(sheet: Sheet, columns: Collection[int]) -> bool:
    """Return whether the columns begin with text, unlike those of a player's scores."""
    said = [row.cells[at] for row in first_rows(sheet) for at in columns]
    filled = [cell for cell in said if not cells.absent(cell)]
    return 2 * sum(map(cells.is_number, filled)) < len(filled)


def the_only(sheet: Sheet, readings: Iterable[Reading]) -> Scoresheet:
    """Return the results on which all readings that make sense agree.

    Raise InputError with the options for two that differ, or with the cause if none makes sense.
    """
    found: tuple[Reading, Scoresheet] | None = None
    errors = []
    for reading in readings:
        try:
            results = reading.read()
        except ContradictionError:
            raise
        except InputError as error:
            errors.append(error)
            continue
        if found and (line := found[1].first_difference(results)):
            raise InputError(
                f"{sheet.path}:{line}: can be read in two ways, with different results. "
                f"Choose one with {found[0].options}, or with {reading.options}."
            )
        found = found or (reading, results)
        found[1].columns |= results.columns
    if found is None:
        raise errors[0]
    return found[1]


def with_scores(
    sheet: Sheet,
    rows: Sequence[Row],
    columns: Sequence[int],
    read: Callable[[Notation], Scoresheet],
) -> Scoresheet:
    """Read the scores. Refuse a number such as 1.234 if its two meanings change a result."""
    ways = cells.notations((row.cells[at] for row in rows for at in columns), sheet.separator)
    first, *others = (read(cache(way)) for way in ways)
    if others and first.first_difference(others[0]):
        line, cell = next(
            (line, own[at]) for line, own in rows for at in columns if {*own[at]} & {*".,"}
        )
        cause = "may have decimals or a thousands separator. Write numbers without the latter."
        raise sheet.error(line, f"{quoted(cell)} {cause}")
    return first


def of_starters(results: Scoresheet, values: dict[str, float | Absent], line: int) -> Game:
    """Return the values of the players who have one, with those who did not finish last."""
    game: Game = {}
    for name, value in values.items():
        if isinstance(value, float):
            game[name] = value
        elif value is Absent.UNFINISHED:
            game[name] = cells.LAST
            results.tally("result", "ranked last, as DNF, NC, DQ or the like", line)
        elif value is Absent.NOT_STARTED:
            results.tally("player", "left out of a game that they did not start", line)
    return game


def told_apart(name: str, seat: int) -> str:
    """Return the name, numbered if it is a placeholder that several in one game may share."""
    return f"{_NAMELESS}{seat}" if name.casefold() in ANONYMOUS else name


def add_game(results: Scoresheet, game: Game, line: int) -> None:
    """Add a game without its anonymous players, or note why it does not count."""
    named = {name: value for name, value in game.items() if not name.startswith(_NAMELESS)}
    if len(named) < len(game):
        results.tally("game", "read without the anonymous players", line)
    if len(named) > 1:
        results.add({results.name(name, line): value for name, value in named.items()}, line)
    elif named:
        results.tally("game", "skipped, with only one player", line)
    else:
        results.skip_unplayed(line)


def no_place(sheet: Sheet, row: Row, at: int) -> InputError:
    return sheet.error(row.line, f"the rank {quoted(row.cells[at])} is not a place such as 1 or 2.")


def no_winner(sheet: Sheet, row: Row, at: int) -> InputError:
    return ContradictionError(
        f"{sheet.path}:{row.line}: {quoted(row.cells[at])} under {titles(sheet, [at])} does not "
        "say which of this game's players won. Correct it, or name the columns that count with "
        "--score-column or --rank-column."
    )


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
