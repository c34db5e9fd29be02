"""A row for each game and a column for each player, as on a kitchen table."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice

from arena.errors import InputError
from arena.spreadsheet import Row, Sheet
from arena.standings.sheets import cells, columns, layout
from arena.standings.sheets.cells import Absent
from arena.standings.sheets.columns import Hints, titles, words
from arena.standings.sheets.layout import Notation
from arena.standings.sheets.scoresheet import Scoresheet, quoted

_SUMS = {"total", "totals", "sum", "summe", "gesamt", "average", "avg", "mean", "wins", "rating"}
_ABOUT_A_GAME = columns.GAME | columns.WINNER | _SUMS | {"", "id", "no", "nr", "n", "number"}
_ABOUT_A_GAME |= {"notes", "note", "comment", "comments", "duration", "minutes", "players", "month"}
_ABOUT_A_GAME |= {"location", "place", "where", "rounds", "turns", "length", "index", "row"}
_OF_OTHER_LAYOUTS = columns.RANK | columns.SCORE | {"id", "home", "away"}
_DATE = re.compile(r"\d{1,4}[./-]\d{1,2}[./-]\d{0,4}\b.*|(?:19|20)\d{6}")


def _is_number(cell: str) -> bool:
    is_number = any(
        isinstance(way(cell), float) for way in (cells.with_point, cells.with_comma, cells.rank)
    )
    return is_number and not _DATE.fullmatch(cell)


class ByGame:
    def __init__(self, sheet: Sheet, hints: Hints) -> None:
        self._sheet, self._hints = sheet, hints
        aside = columns.named(sheet, hints.game)
        self._named = [
            at
            for at, cell in enumerate(sheet.header)
            if at not in aside and not columns.means(words(cell), _ABOUT_A_GAME)
        ]
        if given := columns.named(sheet, hints.player):
            self._named = given

    @property
    def fits(self) -> bool:
        sheet, hints = self._sheet, self._hints
        names = [sheet.header[at] for at in self._named]
        if len(names) < 2 or hints.rank or hints.score or any(map(_is_number, names)):
            return False
        said = {word for name in names for word in words(name)}
        is_other = any(" ".join(words(name)) in columns.PLAYER for name in names)
        if is_other or (said & _OF_OTHER_LAYOUTS and not hints.columns):
            return False
        body = sheet._replace(text=sheet.text[:1_000_000].rpartition("\n")[0] or sheet.text)
        try:
            first = list(islice(body.rows(), 50))
        except InputError:
            first = []
        counts = (sum(_is_number(row.cells[at]) for at in self._named) for row in first)
        return any(number > 1 for number in counts) and not self._is_header(first[0])

    def _is_header(self, row: Row) -> bool:
        """Then the line above it is only a title."""
        return sum(
            bool(row.cells[at]) and cells.with_point(row.cells[at]) is None for at in self._named
        ) > 1 and not any(map(_is_number, row.cells))

    def _players(self, rows: Sequence[Row]) -> list[int]:
        """The columns that are mostly numbers, and do not just count the rows."""
        players = []
        for at in self._named:
            filled = [row.cells[at] for row in rows if not cells.absent(row.cells[at])]
            counting = map(str, range(1, len(rows) + 1))
            is_counter = at == 0 and len(rows) > 3 and filled == list(counting)
            if 2 * sum(map(_is_number, filled[:1000])) >= len(filled[:1000]) and not is_counter:
                players.append(at)
        return players

    def read(self, rows: Sequence[Row]) -> Scoresheet:
        sheet = self._sheet
        labels = [at for at in range(len(sheet.header)) if at not in self._named][:2]
        sums = [
            row
            for row in rows
            if any(row.cells[at].casefold().strip(":") in _SUMS for at in labels)
        ]
        rows = [row for row in rows if row not in sums]
        players = self._players(rows)
        for at in players:
            if [sheet.header[other] for other in players].count(sheet.header[at]) > 1:
                raise sheet.error(sheet.top, f"two columns are named {titles(sheet, [at])}.")
        others = [at for at in self._named if at not in players]
        firsts = [row.cells[0] for row in rows]
        if len(players) < 2 or (others and not self._hints.game and _come_in_runs(firsts)):
            raise sheet.error(
                sheet.top,
                "may have a row for each game or for each player. For the first, give "
                "--game-column. For the second, also --player-column and --score-column.",
            )
        results = layout.with_scores(sheet, rows, players, partial(self._results, rows, players))
        if others:
            results.note(f"{titles(sheet, others, ', ')}: holds no scores, and is left out.")
        for row in sums:
            results.tally("row", "left out, as a sum", row.line)
        layout.note_direction(results, self._hints.lowest_wins, always=True)
        return results

    def _results(
        self, rows: Sequence[Row], players: Sequence[int], value_of: Notation
    ) -> Scoresheet:
        sheet, lowest_wins = self._sheet, self._hints.lowest_wins
        names = titles(sheet, players[:6], ", ") + (", ..." if len(players) > 6 else "")
        reading = f"a row for each game, with a column for each of {names}"
        results = Scoresheet(sheet.path, f"{reading}; {layout.who_wins(lowest_wins)}")
        for line, own in rows:
            values: dict[str, float | Absent] = {}
            for at in players:
                if not (cell := own[at]) or cell.casefold() == "x":
                    continue
                value = value_of(cell)
                if (value := cells.rank(cell) if value is None and lowest_wins else value) is None:
                    hint = " For places, use --lowest-wins." if cells.rank(cell) else ""
                    cause = f"{quoted(cell)} under {titles(sheet, [at])} is not a number.{hint}"
                    raise sheet.error(line, cause)
                values[sheet.header[at]] = value
            layout.add_game(results, values, line, 1 if lowest_wins else -1)
        return results


def _come_in_runs(labels: Sequence[str]) -> bool:
    """Whether each stands several times, as a game's does in rows of players."""
    return all(number > 1 for number in Counter(labels).values())
