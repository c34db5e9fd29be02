"""This module holds what all layouts of a table share, such as choosing among readings."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import NamedTuple

from arena.errors import InputError
from arena.scoresheets import cells
from arena.scoresheets.cells import Absent, Value
from arena.scoresheets.columns import titles
from arena.scoresheets.scoresheet import ANONYMOUS, Game, Scoresheet, members, quoted
from arena.spreadsheet import CsvRow, Sheet

Notation = Callable[[str], Value]
_SAMPLE_CHARACTERS = 1_000_000
_NAMELESS = "\0"
"""This character begins an anonymous player's name. It occurs in no text that is read."""


class ContradictionError(InputError):
    """The columns disagree about a result, so no reading that leaves one out may be chosen."""


class Reading(NamedTuple):
    """A Reading is one way to understand a file, with the `options` that would select it."""

    options: str
    read: Callable[[], Scoresheet]


def first_rows(sheet: Sheet) -> list[CsvRow]:
    """Return up to 50 rows to recognise a layout by. Stop at a row that does not fit the header."""
    if len(sheet.text) > _SAMPLE_CHARACTERS:
        sheet = sheet._replace(text=sheet.text[:_SAMPLE_CHARACTERS].rpartition("\n")[0])
    rows: list[CsvRow] = []
    with suppress(InputError):
        for row in islice(sheet.rows(), 50):
            rows.append(row)
    return rows


def holds_names(sheet: Sheet, columns: Collection[int]) -> bool:
    """Return whether the columns' first rows hold mostly text rather than numbers."""
    sample = [row.cells[at] for row in first_rows(sheet) for at in columns]
    filled = [cell for cell in sample if not cells.absent(cell)]
    return 2 * sum(map(cells.is_number, filled)) < len(filled)


def agreed_results(sheet: Sheet, readings: Iterable[Reading]) -> Scoresheet:
    """Return the results on which all readings that succeed agree.

    Raise InputError if two of them differ, with the options that select each, or if none succeeds.
    """
    first: tuple[Reading, Scoresheet] | None = None
    errors = []
    for reading in readings:
        try:
            results = reading.read()
        except ContradictionError:
            raise
        except InputError as error:
            errors.append(error)
            continue
        if first and (line := first[1].first_difference(results)):
            raise InputError(
                f"{sheet.path}:{line}: this line can be read in two ways, with different results. "
                f"Choose one with {first[0].options}, or with {reading.options}."
            )
        first = first or (reading, results)
        first[1].columns |= results.columns
    if first is None:
        raise errors[0]
    return first[1]


def with_scores(
    options: str,
    sheet: Sheet,
    rows: Sequence[CsvRow],
    columns: Sequence[int],
    read: Callable[[Notation], Scoresheet],
) -> Reading:
    """Return the reading that calls `read` with the notation of the scores in these columns.

    It refuses a number such as 1.234 if its two meanings give different results.
    """

    def read_in_each_notation() -> Scoresheet:
        scores = [(row.line, row.cells[at]) for row in rows for at in columns]
        notations = cells.notations((cell for _, cell in scores), sheet.separator)
        first, *others = (read(cache(notation)) for notation in notations)
        if others and first.first_difference(others[0]):
            line, cell = next((line, cell) for line, cell in scores if "." in cell or "," in cell)
            cause = "may have decimals or a thousands separator. Remove all thousands separators."
            raise sheet.error(line, f"{quoted(cell)} {cause}")
        return first

    return Reading(options, read_in_each_notation)


def of_starters(results: Scoresheet, values: dict[str, float | Absent], line: int) -> Game:
    """Return the game among the players who have a result. Those who did not finish rank last."""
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


def unique_name(name: str, seat: int) -> str:
    """Return the name. For a placeholder such as "?", return a name that is unique to the seat."""
    return f"{_NAMELESS}{seat}" if name.casefold() in ANONYMOUS else name


def typed_name(name: str) -> str:
    """Return "?" for a name that `unique_name` made up, and any other name as it is."""
    return "?" if name.startswith(_NAMELESS) else name


def has_repeats(names: Iterable[str]) -> bool:
    """Return whether a name occurs twice, apart from those that may stand for anybody."""
    known = [name for name in names if name.casefold() not in ANONYMOUS]
    return len(set(known)) < len(known)


def add_game(results: Scoresheet, game: Game, line: int) -> None:
    """Add a game without its anonymous players, or note why it does not count."""
    named = {name: value for name, value in game.items() if not name.startswith(_NAMELESS)}
    if len(named) < len(game):
        results.tally("game", "read without the anonymous players", line)
    if len(named) > 1:
        results.add({results.name(name, line): value for name, value in named.items()}, line)
    elif named:
        who = "side" if members(min(named))[1:] else "player"
        results.tally("game", f"skipped, with only one {who}", line)
    else:
        results.skip_unplayed(line)


def no_score(sheet: Sheet, line: int, cell: str) -> InputError:
    return sheet.error(line, f"the score {quoted(cell)} is not a number. Correct it.")


def no_winner(sheet: Sheet, row: CsvRow, at: int) -> InputError:
    return ContradictionError(
        f"{sheet.path}:{row.line}: {quoted(row.cells[at])} under {titles(sheet, [at])} does not "
        "say which of this game's players won. Correct it, or name the columns that count with "
        "--score-column or --rank-column."
    )


def who_wins(lowest_wins: bool) -> str:
    return f"the {'lowest' if lowest_wins else 'highest'} score wins"


def note_direction(results: Scoresheet, lowest_wins: bool, always: bool = False) -> None:
    """Add a note that the highest score wins, if the scores look like places or if `always`."""
    if lowest_wins:
        return
    numbers = ([-rank for rank in game.values() if rank != cells.LAST] for game in results.games)
    if cells.looks_like_places(scores for scores in numbers if 0 not in scores) > 0.9:
        results.note(
            "The highest score wins, but these look like places. If so, use --lowest-wins."
        )
    elif always:
        results.note("The highest score wins. For places or penalties, use --lowest-wins.")
