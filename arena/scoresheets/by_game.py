"""A row for each game and a column for each player, as on a kitchen table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from arena.scoresheets import cells, columns, layout, metadata, winners
from arena.scoresheets.cells import Absent
from arena.scoresheets.columns import Hints, flags, titles, words
from arena.scoresheets.layout import Notation, Reading
from arena.scoresheets.placing import Entry, Placing, Play, Sources, with_named_winners
from arena.scoresheets.scoresheet import Scoresheet, quoted
from arena.spreadsheet import Row, Sheet

_OF_OTHER_LAYOUTS = columns.RANK | columns.SCORE | {"id", "home", "away"}


def _is_result(cell: str) -> bool:
    return cells.is_number(cell) or isinstance(cells.rank(cell), float)


class ByGame:
    def __init__(self, sheet: Sheet, hints: Hints) -> None:
        self._sheet, self._hints = sheet, hints
        aside = columns.named(sheet, hints.game)
        self._named = [
            at
            for at, cell in enumerate(sheet.header)
            if at not in aside and not metadata.is_about_the_game(cell)
        ]
        self._is_told = bool(hints.player or hints.score)
        if self._is_told:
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
        said = {word for name in names for word in words(name)}
        is_other = any(" ".join(words(name)) in columns.PLAYER for name in names)
        if is_other or (said & _OF_OTHER_LAYOUTS and not (hints.game or hints.player)):
            return False
        first = layout.first_rows(sheet)
        counts = (sum(_is_result(row.cells[at]) for at in self._named) for row in first)
        return any(number > 1 for number in counts) and not self._is_header(first[0])

    def _is_header(self, row: Row) -> bool:
        """Return whether this row is the header, so that the line above is only a title."""
        return sum(
            bool(row.cells[at]) and cells.with_point(row.cells[at]) is None for at in self._named
        ) > 1 and not any(map(cells.is_number, row.cells))

    def _players(self, rows: Sequence[Row]) -> list[int]:
        """Return the columns that are mostly numbers, and do not just count the rows."""
        players = []
        for at in self._named:
            filled = [row.cells[at] for row in rows if not cells.absent(row.cells[at])]
            counting = map(str, range(1, len(rows) + 1))
            is_counter = at == 0 and len(rows) > 3 and filled == list(counting)
            if 2 * sum(map(_is_result, filled[:1000])) >= len(filled[:1000]) and not is_counter:
                players.append(at)
        return players

    def read(self, rows: Sequence[Row]) -> Scoresheet:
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
                raise sheet.error(sheet.top, f"two columns are named {titles(sheet, [at])}.")
        others = [at for at in self._named if at not in players]
        firsts = [row.cells[0] for row in rows]
        if len(players) < 2 or (others and not self._hints.game and _come_in_runs(firsts)):
            raise sheet.error(
                sheet.top,
                "may have a row for each game or for each player. For the first, give "
                "--game-column. For the second, also --player-column and --score-column.",
            )
        if not self._is_told:
            metadata.refuse_doubtful_players(sheet, rows, players)
        results = layout.the_only(sheet, self._readings(rows, players))
        if others:
            results.note(
                f"No player is rated from {titles(sheet, others, ', ')}, for want of scores."
            )
        if not self._is_told and (guessed := metadata.guessed_columns(sheet, rows)):
            results.note(
                f"No player is rated from {titles(sheet, guessed, ', ')}, since the heading "
                "describes the game. To choose the players, give --player-column for each."
            )
        for row in sums:
            results.tally("row", "left out, as a sum", row.line)
        return results

    def _readings(self, rows: Sequence[Row], players: Sequence[int]) -> Iterator[Reading]:
        sheet = self._sheet
        verdicts = winners.candidates(
            sheet, self._hints, rows, {sheet.header[at] for at in players}
        )
        for winner in [[at] for at in verdicts] or [[]]:
            read = partial(self._results, rows, Sources(score=players, winner=winner))
            scored = partial(layout.with_scores, sheet, rows, players, read)
            yield Reading(flags(sheet, "rank", winner), scored)

    def _entries(self, row: Row, players: Sequence[int], value_of: Notation) -> Iterator[Entry]:
        sheet = self._sheet
        for at in players:
            if not (cell := row.cells[at]) or cell.casefold() == "x":
                continue
            value = value_of(cell)
            if value is None and self._hints.lowest_wins:
                value = cells.rank(cell)
            if value is None:
                hint = " For places, use --lowest-wins." if cells.rank(cell) else ""
                cause = f"{quoted(cell)} under {titles(sheet, [at])} is not a number.{hint}"
                raise sheet.error(row.line, cause)
            if value is not Absent.BLANK:
                yield Entry(sheet.header[at], row.line, score=value)

    def _results(self, rows: Sequence[Row], sources: Sources, value_of: Notation) -> Scoresheet:
        sheet, lowest_wins, players = self._sheet, self._hints.lowest_wins, sources.score
        names = titles(sheet, players[:6], ", ") + (", ..." if len(players) > 6 else "")
        how = layout.who_wins(lowest_wins)
        if sources.winner:
            how = f"the winner is in {titles(sheet, sources.winner)}"
        results = Scoresheet(
            sheet.path, f"a row for each game, with a column for each of {names}; {how}"
        )
        title_of, plays = columns.title_reader(sheet), []
        for row in rows:
            entries = list(self._entries(row, players, value_of))
            if not entries and any(not cells.absent(row.cells[at]) for at in sources.winner):
                results.tally("game", "skipped, with a winner but no scores", row.line)
                continue
            for at in sources.winner:
                entries = with_named_winners(sheet, row, at, entries)
            plays.append(Play(row.line, title_of(row), entries))
        Placing(sheet, self._hints, sources, results).add(plays)
        if not sources.winner:
            layout.note_direction(results, lowest_wins, always=True)
        return results


def _come_in_runs(labels: Sequence[str]) -> bool:
    """Return whether each label stands several times, as a game's does in rows of players."""
    return all(number > 1 for number in Counter(labels).values())
