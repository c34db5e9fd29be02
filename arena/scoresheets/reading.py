"""This module works out a file's layout and reads its games."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NoReturn

from arena import spreadsheet
from arena.errors import InputError, suggestion
from arena.games.wording import listed
from arena.scoresheets import cells, export, omissions, pgn, seats
from arena.scoresheets.by_game import ByGame
from arena.scoresheets.by_pair import ByPair
from arena.scoresheets.by_player import ByPlayer
from arena.scoresheets.by_seat import BySeat
from arena.scoresheets.columns import Hints
from arena.scoresheets.lineups import Lineups
from arena.scoresheets.scoresheet import MOST_MEGABYTES, Scoresheet
from arena.spreadsheet import CsvRow, Page, Sheet, heading
from arena.text import count

_OTHER_DATA = re.compile(
    r"""\s*(?:<[?!]|<(?:plays|html|table)\b|\[\s*\{|\{[ \t]*\n|\{.{0,100000}"playerScores")"""
)


class BySides:
    """BySides reads a table that has a row for each game, and several columns for a side."""

    def __init__(self, lineups: Lineups, hints: Hints) -> None:
        self._lineups = lineups
        self.sheet, self.hints = lineups.joined(hints)

    def read(self, rows: Sequence[CsvRow]) -> Scoresheet:
        by_seat, by_pair = BySeat(self.sheet, self.hints), ByPair(self.sheet, self.hints)
        sides = self._lineups.describe()
        if not (by_seat.fits or by_pair.fits):
            raise self.sheet.error(
                self.sheet.top,
                f"the table has {sides}, but no result. Give --score-column once for each side, "
                "or --rank-column for the winner.",
            )
        results = (by_seat if by_seat.fits else by_pair).read(rows)
        results.reading += f"; the sides are {sides}"
        for line in self._lineups.solo_lines:
            results.tally("game", "skipped, with only one side", line)
        return results


Layout = ByPlayer | ByPair | BySeat | ByGame | BySides


def _layouts(sheets: Sequence[Sheet], hints: Hints) -> Iterator[tuple[Sheet, Layout]]:
    """Yield each choice of a header and a layout that fits it, the likeliest first.

    Layouts with known headings come first, because any line could pass for a row of names.
    """
    for sheet in sheets:
        by_pair = ByPair(sheet, hints)
        is_plain = {"game", "player", "rank"} <= set(sheet.headings)
        if not is_plain and not any(isinstance(cells.with_point(c), float) for c in sheet.header):
            if not hints.player and (lineups := Lineups(sheet)).sides:
                by_sides = BySides(lineups, hints)
                yield by_sides.sheet, by_sides
            seats.refuse_teams(sheet, hints)
            by_seat = BySeat(sheet, hints)
            if by_seat.fits and not (by_seat.has_two_seats and by_pair.has_ticks_alone):
                yield sheet, by_seat
        by_player = ByPlayer(sheet, hints)
        if by_pair.fits and not (is_plain and by_player.fits):
            yield sheet, by_pair
        elif by_player.fits:
            yield sheet, by_player
    for sheet in sheets[:40]:
        if (by_game := ByGame(sheet, hints)).fits:
            yield sheet, by_game


def _with_hints(page: Page, hints: Hints) -> list[Sheet]:
    """Return the page's tables that have all the columns that the options name."""
    wanted = set(map(heading, hints.columns))
    return [s for s in page.readings() if len(s.header) > 1 and wanted <= set(s.headings)]


def _table(pages: list[Page], hints: Hints) -> Scoresheet:
    def search(page: Page) -> tuple[Page, Sheet, Layout] | None:
        return next(((page, *found) for found in _layouts(_with_hints(page, hints), hints)), None)

    if (found := spreadsheet.only_fitting(pages, search)) is None:
        _refuse(pages, hints)
    page, sheet, layout = found
    every_row = list(sheet.rows())
    voided = omissions.voided_rows(sheet, every_row)
    rows = [row for row in every_row if row.line not in voided]
    results = layout.read(rows)
    if len(pages) > 1:
        results.reading += f', on the worksheet "{page.worksheet}"'
    omissions.report(sheet, hints, rows, voided, results)
    return results


def _refuse(pages: list[Page], hints: Hints) -> NoReturn:
    """Raise InputError with what the likeliest header lacks."""
    sheets = [sheet for page in pages for sheet in page.readings() if len(sheet.header) > 1]
    if not sheets:
        cause = "the file is no table, no PGN and no export of Arena's. Save the results as CSV."
        raise InputError(f"{pages[0].path}:1: {cause}")
    wanted = set(map(heading, hints.columns))
    with_hints = [sheet for page in pages for sheet in _with_hints(page, hints)]
    if not with_hints:
        sheet = max(sheets, key=lambda s: (len(wanted & set(s.headings)), len(s.header)))
        name = next(name for name in hints.columns if heading(name) not in sheet.headings)
        hint = suggestion(name, sheet.header)
        raise sheet.error(sheet.top, f'the table has no column "{name}".{hint}')
    sheet = min(with_hints, key=lambda sheet: len(ByPlayer(sheet, hints).lacking))
    lacking = listed(ByPlayer(sheet, hints).lacking or ["result"])
    raise sheet.error(
        sheet.top,
        f"a header with a game, a player and a rank or score is needed, and the {lacking} cannot "
        "be found. Name the columns with --game-column, --player-column, and --rank-column or "
        "--score-column. For several players in a row, give --player-column for each.",
    )


def read(path: Path, hints: Hints) -> list[Scoresheet]:
    """Return a file's results. Only an export can give several scoresheets."""
    pages = spreadsheet.pages(path, MOST_MEGABYTES)
    text = pages[0].text if pages[0].worksheet is None else ""
    if _OTHER_DATA.match(text):
        raise InputError(
            f"{path}: this is XML, HTML or JSON from another program, which cannot be read. "
            "Export the plays as CSV, with the players' names and their scores or places."
        )
    if export.is_export(text):
        sheets = export.read(text, path)
    else:
        sheets = [pgn.read(text, path) if pgn.is_pgn(text) else _table(pages, hints)]
    if not all(sheet.deals for sheet in sheets):
        cause = f"{path}: the file has no results that can be rated."
        raise InputError(" ".join([cause, *sheets[0].notes]))
    return sheets


def read_all(paths: Sequence[Path], hints: Hints, say: Callable[[str], object]) -> list[Scoresheet]:
    """Read the files, and call `say` with a line on how each was read."""
    if hints.rank and hints.score:
        raise InputError("Give --rank-column or --score-column, not both.")
    every_sheet = []
    for at, path in enumerate(paths):
        if path.resolve() in map(Path.resolve, paths[:at]):
            say(f"{path}: the file is given twice, and counts once.")
            continue
        sheets = read(path, hints)
        games = sum(len(deal) for sheet in sheets for deal in sheet.deals)
        say(f"{path}: read {count(games, 'game')} as {sheets[0].reading}.")
        every_sheet += sheets
    return every_sheet
