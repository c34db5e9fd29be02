"""This module reads tables that have a row for each game and a column for each player."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from arena.scoresheets import cells, columns, layout, metadata, winners
from arena.scoresheets.cells import Absent
from arena.scoresheets.columns import Hints, flags, titles, words
from arena.scoresheets.layout import Notation, Reading
from arena.scoresheets.placing import Placing, PlayerResult, SheetGame, Sources, with_named_winners
from arena.scoresheets.scoresheet import Scoresheet, quoted
from arena.spreadsheet import CsvRow, Sheet

_OF_OTHER_LAYOUTS = columns.RANK | columns.SCORE | {"id", "home", "away"}


def _is_result(cell: str) -> bool:
    return cells.is_number(cell) or isinstance(cells.rank(cell), float)


class ByGame:
    """ByGame reads a table whose headings are players' names, with their scores below them."""

    def __init__(self, sheet: Sheet, hints: Hints) -> None:
        self._sheet, self._hints = sheet, hints
        aside = columns.named(sheet, hints.game)
        self._named = [
            at
            for at, cell in enumerate(sheet.header)
            if at not in aside and not metadata.is_about_the_game(cell)
        ]
        self._user_chose_columns = bool(hints.player or hints.score)
        if self._user_chose_columns:
            self._named = columns.named(sheet, hints.player or hints.score)

    @property
    def fits(self) -> bool:
        sheet, hints = self._sheet, self._hints
        names = [sheet.header[at] for at in self._named]
        if len(names) < 2 or any(map(cells.is_number, names)):
            return False
        # These options only choose between a column of winners and the players' scores.
        verdicts = columns.meaning(sheet, columns.WINNER)
        if hints.rank and columns.named(sheet, [hints.rank])[0] not in verdicts:
            return False
        if hints.score and (hints.player or not verdicts):
            return False
        heading_words = {word for name in names for word in words(name)}
        has_player_heading = any(" ".join(words(name)) in columns.PLAYER for name in names)
        has_other_words = heading_words & _OF_OTHER_LAYOUTS and not (hints.game or hints.player)
        if has_player_heading or has_other_words:
            return False
        first = layout.first_rows(sheet)
        counts = (sum(_is_result(row.cells[at]) for at in self._named) for row in first)
        return any(number > 1 for number in counts) and not self._is_header(first[0])

    def _is_header(self, row: CsvRow) -> bool:
        """Return whether this row is the header, so that the line above is only a title."""
        return sum(
            bool(row.cells[at]) and cells.with_point(row.cells[at]) is None for at in self._named
        ) > 1 and not any(map(cells.is_number, row.cells))

    def _players(self, rows: Sequence[CsvRow]) -> list[int]:
        """Return the columns that are mostly numbers, and do not just count the rows."""
        players = []
        for at in self._named:
            filled = [row.cells[at] for row in rows if not cells.absent(row.cells[at])]
            counting = map(str, range(1, len(rows) + 1))
            is_counter = at == 0 and len(rows) > 3 and filled == list(counting)
            if 2 * sum(map(_is_result, filled[:1000])) >= len(filled[:1000]) and not is_counter:
                players.append(at)
        return players

    def read(self, rows: Sequence[CsvRow]) -> Scoresheet:
        sheet = self._sheet
        labels = [at for at in range(len(sheet.header)) if at not in self._named][:2]
        sums = [
            row
            for row in rows
            if any(row.cells[at].casefold().strip(":") in metadata.SUMS for at in labels)
        ]
        left_out = {row.line for row in sums}
        rows = [row for row in rows if row.line not in left_out]
        players = self._players(rows)
        if not sums and metadata.ends_in_a_sum(rows, players):
            sums = [rows.pop()]
        for at in players:
            if [sheet.header[other] for other in players].count(sheet.header[at]) > 1:
                cause = f"two columns are named {titles(sheet, [at])}. Rename one."
                raise sheet.error(sheet.top, cause)
        others = [at for at in self._named if at not in players]
        first_cells = [row.cells[0] for row in rows]
        if len(players) < 2 or (others and not self._hints.game and _come_in_runs(first_cells)):
            raise sheet.error(
                sheet.top,
                "the table may have a row for each game or for each player. For a row for each "
                "game, give --game-column. For a row for each player, also give --player-column "
                "and --score-column.",
            )
        if not self._user_chose_columns:
            metadata.refuse_doubtful_players(sheet, rows, players)
        results = layout.agreed_results(sheet, self._readings(rows, players))
        if others:
            unrated = titles(sheet, others, ", ")
            results.note(f"No player is rated from {unrated}, where most cells hold no score.")
        if not self._user_chose_columns and (guessed := metadata.guessed_columns(sheet, rows)):
            results.note(
                f"No player is rated from {titles(sheet, guessed, ', ')}, since the heading "
                "describes the game. To choose the players, give --player-column for each."
            )
        for row in sums:
            results.tally("row", "left out, as a sum", row.line)
        return results

    def _readings(self, rows: Sequence[CsvRow], players: Sequence[int]) -> Iterator[Reading]:
        sheet = self._sheet
        verdicts = winners.candidates(
            sheet, self._hints, rows, {sheet.header[at] for at in players}
        )
        for winner in [[at] for at in verdicts] or [[]]:
            read = partial(self._results, rows, Sources(score=players, winner=winner))
            yield layout.with_scores(flags(sheet, "rank", winner), sheet, rows, players, read)

    def _entries(
        self, row: CsvRow, players: Sequence[int], value_of: Notation
    ) -> Iterator[PlayerResult]:
        sheet = self._sheet
        for at in players:
            if not (cell := row.cells[at]) or cell.casefold() == "x":
                continue
            value = value_of(cell)
            if value is None and self._hints.lowest_wins:
                value = cells.rank(cell)
            if value is None:
                hint = "For places, use --lowest-wins." if cells.rank(cell) else "Correct it."
                cause = f"{quoted(cell)} under {titles(sheet, [at])} is not a number. {hint}"
                raise sheet.error(row.line, cause)
            if value is not Absent.BLANK:
                yield PlayerResult(sheet.header[at], row.line, score=value)

    def _results(self, rows: Sequence[CsvRow], sources: Sources, value_of: Notation) -> Scoresheet:
        sheet, lowest_wins, players = self._sheet, self._hints.lowest_wins, sources.score
        names = titles(sheet, players[:6], ", ") + (", ..." if len(players) > 6 else "")
        how = layout.who_wins(lowest_wins)
        if sources.winner:
            how = f"the winner is in {titles(sheet, sources.winner)}"
        results = Scoresheet(
            sheet.path, f"a row for each game, with a column for each of {names}; {how}"
        )
        title_of, games = columns.title_reader(sheet), []
        for row in rows:
            entries = list(self._entries(row, players, value_of))
            if not entries and any(not cells.absent(row.cells[at]) for at in sources.winner):
                results.tally("game", "skipped, with a winner but no scores", row.line)
                continue
            for at in sources.winner:
                entries = with_named_winners(sheet, row, at, entries)
            games.append(SheetGame(row.line, title_of(row), entries))
        Placing(sheet, self._hints, sources, results).add(games)
        if not sources.winner:
            layout.note_direction(results, lowest_wins, always=True)
        return results


def _come_in_runs(labels: Sequence[str]) -> bool:
    """Return whether each label stands several times, as a game's does in rows of players."""
    return all(number > 1 for number in Counter(labels).values())
