"""This module reads tables that have a row for each game, with columns for each seat or place."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from arena.scoresheets import cells, columns, layout, seats, winners
from arena.scoresheets.cells import Absent
from arena.scoresheets.columns import Hints, titles, words
from arena.scoresheets.layout import Notation, Reading
from arena.scoresheets.placing import Placing, PlayerResult, SheetGame, Sources, with_named_winners
from arena.scoresheets.scoresheet import Scoresheet, quoted
from arena.scoresheets.seats import Series
from arena.spreadsheet import CsvRow, Sheet

_NOBODY = {"", "-", "--", "\u2013", "\u2014", "n/a", "#n/a", "na", "null", "none", "bye", "\\n"}
_SEVERAL = re.compile(r"[/&+;]| and ")


class BySeat:
    """BySeat reads a table with headings such as "Player 1, Score 1" or "Winner, 2nd, 3rd"."""

    def __init__(self, sheet: Sheet, hints: Hints) -> None:
        self._sheet, self._hints = sheet, hints
        self._series = seats.all_series(sheet)
        self._places: dict[int, float] = {}
        self._names = self._find_names()
        self._players = list(self._names.columns.values())

    def _find_names(self) -> Series:
        """Return the columns of the players' names. The series is empty for any other layout."""
        given = columns.named(self._sheet, self._hints.player)
        candidates = seats.of_names(self._series)
        if given:
            whole = [s for s in self._series if set(given) == set(s.columns.values())]
            numbered = Series((), {str(seat): at for seat, at in enumerate(given, 1)})
            return whole[0] if whole else numbered
        if places := self._find_places(candidates):
            self._places = places
            return Series((), {str(seat): at for seat, at in enumerate(places, 1)})
        for series in candidates:
            has_results = seats.matching(self._series, series, columns.SCORE | columns.RANK)
            if series.about and (has_results or self._repeats_a_winner(series)):
                return series
            if layout.holds_names(self._sheet, series.columns.values()):
                return series
        return Series((), {})

    def _repeats_a_winner(self, names: Series) -> bool:
        """Return whether the winner is one of these cells, which makes their numbers names."""
        return any(
            row.cells[at] and row.cells[at] == row.cells[seat]
            for at in columns.meaning(self._sheet, columns.WINNER)
            for row in layout.first_rows(self._sheet)
            for seat in names.columns.values()
        )

    def _find_places(self, candidates: Sequence[Series]) -> dict[int, float]:
        """Return the place for each column of names, in a layout such as "Winner, 2nd, 3rd"."""
        places = seats.by_place(self._sheet)
        order = sorted(places.values())
        if order.count(1) != 1 or (len(order) < 3 and order != [1, 2]):
            return {}
        for series in candidates:
            name_columns = series.columns.values()
            if (
                series.about
                and places.keys().isdisjoint(name_columns)
                and layout.holds_names(self._sheet, name_columns)
            ):
                return {}  # These are the players, and the places only repeat them.
        # First and Second are the order of play if a result stands beside them that is no ranking.
        if set(columns.meaning(self._sheet, columns.WINNER)) - places.keys():
            return {}
        for series in candidates:
            for scores in seats.matching(self._series, series, columns.SCORE):
                if len(order) == 2 or not self._are_in_order(scores):
                    return {}
        return places if layout.holds_names(self._sheet, places) else {}

    def _are_in_order(self, scores: Series) -> bool:
        """Return whether the scores fall from seat to seat in every row, or rise in every row."""
        rows = layout.first_rows(self._sheet)
        values = (
            [cells.with_point(row.cells[at]) for at in scores.columns.values()] for row in rows
        )
        numbers = ([value for value in row if isinstance(value, float)] for row in values)
        return len({a < b for row in numbers for a, b in pairwise(row) if a != b}) < 2

    @property
    def has_two_seats(self) -> bool:
        return len(self._players) == 2

    @property
    def fits(self) -> bool:
        """Return whether the table has this layout.

        A table with two seats has it only if each seat has a column for its place or its win. Any
        other table with two seats is left to ByPair.
        """
        if len(self._players) < 2:
            return False
        if self._places:
            return True
        if self.has_two_seats:
            has_verdict = columns.meaning(self._sheet, columns.WINNER)
            has_places = not has_verdict and self._ranks(layout.first_rows(self._sheet))
            return bool(has_places or self._of(columns.WINNER))
        hints = self._hints
        return (
            not hints.player
            or bool(hints.score or hints.rank)
            or layout.holds_names(self._sheet, self._players)
        )

    def _of(self, vocabulary: set[str]) -> list[list[int]]:
        """Return each series that has a heading from the vocabulary and a column for every seat."""
        matching = seats.matching(self._series, self._names, vocabulary)
        return [list(s.columns.values()) for s in matching if len(s.columns) == len(self._players)]

    def _ranks(self, rows: Sequence[CsvRow]) -> list[list[int]]:
        """Return the series that hold places, and not larger numbers such as world rankings."""

        def has_places(series: Sequence[int]) -> bool:
            ranks = [cells.rank(row.cells[at]) for row in rows for at in series]
            numbers = [rank for rank in ranks if isinstance(rank, float)]
            return 10 * sum(rank > len(series) for rank in numbers) < len(numbers)

        return list(filter(has_places, self._of(columns.RANK)))

    def _marks(self, rows: Sequence[CsvRow]) -> list[list[int]]:
        """Return the series that mark each seat as won or lost, and not with points."""

        def has_points(series: Sequence[int]) -> bool:
            values = {row.cells[at] for row in rows for at in series}
            is_numeric = all(cells.is_number(cell) or cells.absent(cell) for cell in values)
            return is_numeric and None in map(winners.mark, values)

        return [series for series in self._of(columns.WINNER) if not has_points(series)]

    def _choices(self, rows: Sequence[CsvRow]) -> list[Sources]:
        """Return each choice of the columns for ranks, for scores and for winners."""
        sheet, hints = self._sheet, self._hints
        if self._places:
            return [Sources()]
        ranks, scores = self._ranks(rows), self._of(columns.SCORE | {"s"})
        if given := columns.named(sheet, hints.score):
            whole = [given] if len(given) == len(self._players) else []
            return [Sources(score=s) for s in whole or scores if set(given) <= set(s)]
        names = {row.cells[at] for row in rows for at in self._players}
        verdicts, marks = winners.candidates(sheet, hints, rows, names), self._marks(rows)
        if hints.rank:
            for series in self._of(columns.RANK | columns.RESULT):
                if verdicts[0] in series and series not in marks:
                    return [Sources(rank=series)]
            ranks, marks = [], [series for series in marks if verdicts[0] in series] or [verdicts]
        else:
            marks += [[at] for at in verdicts]
        return Sources.every_choice(ranks, scores, marks) if ranks or scores or marks else []

    def read(self, rows: Sequence[CsvRow]) -> Scoresheet:
        sheet, choices = self._sheet, self._choices(rows)
        some_scores = seats.matching(self._series, self._names, columns.SCORE)
        lacks_scores = some_scores and not (self._of(columns.SCORE) or self._places)
        if not choices or (lacks_scores and not self._hints.columns):
            raise sheet.error(
                sheet.top,
                f"the table has {len(self._players)} players in a row, in "
                f"{titles(sheet, self._players, ', ')}, but no score or place for each of them. "
                "Give --score-column once for each player, or --rank-column for the winner. "
                "For sides of several players, use headings such as a1, a2, b1 and b2.",
            )
        return layout.agreed_results(sheet, self._readings(rows, choices))

    def _readings(self, rows: Sequence[CsvRow], choices: Sequence[Sources]) -> Iterator[Reading]:
        for sources in choices:
            read = partial(self._results, rows, sources)
            option = sources.option(self._sheet, choices)
            yield layout.with_scores(option, self._sheet, rows, sources.score, read)

    def _entry(
        self, row: CsvRow, seat: int, sources: Sources, value_of: Notation
    ) -> PlayerResult | None:
        """Return what the row says about a seat, or None if the seat is empty."""
        sheet, at = self._sheet, self._players[seat]
        name = row.cells[at]
        result = sources.read(sheet, row, layout.unique_name(name, seat), value_of, seat)
        mark = winners.mark(row.cells[sources.winner[seat]]) if sources.winner[1:] else winners.LOST
        if mark is None:
            raise layout.no_winner(sheet, row, sources.winner[seat])
        if name.casefold() in _NOBODY:
            if mark or not {result.rank, result.score} <= {0, Absent.BLANK, Absent.NOT_STARTED}:
                cause = f"{titles(sheet, [at])} has a result but no name. Write the name."
                raise sheet.error(row.line, cause)
            return None
        if self._places and _SEVERAL.search(name):
            raise sheet.error(
                row.line,
                f"{quoted(name)} may be several players. "
                "For a tie, write a row for each player, with a rank.",
            )
        return result._replace(rank=self._places.get(at, result.rank), mark=mark)

    def _words_for_seats(self) -> list[set[str]]:
        """Return for each seat the words by which a column of winners may name it."""
        # In "Player, Player.1, Player.2", a number is not the seat that it seems to be.
        nouns = () if "" in self._names.columns else ("", "p ", "player ", "seat ")
        return [
            {" ".join(words(self._sheet.header[at])), *(noun + seat for noun in nouns)}
            for seat, at in self._names.columns.items()
        ]

    def _results(self, rows: Sequence[CsvRow], sources: Sources, value_of: Notation) -> Scoresheet:
        sheet = self._sheet
        how = sources.describe(sheet, self._hints.lowest_wins) or "the headings give their places"
        players = titles(sheet, self._players, ", ")
        results = Scoresheet(
            sheet.path, f"a row for each game, with the players in {players}; {how}"
        )
        results.columns.update(self._players)
        title_of, seat_words, games = columns.title_reader(sheet), self._words_for_seats(), []
        for row in rows:
            seated = [self._entry(row, seat, sources, value_of) for seat in range(len(seat_words))]
            entries = [entry for entry in seated if entry]
            names = [entry.name for entry in entries]
            if len(set(names)) < len(names):
                repeated = quoted(max(names, key=names.count))
                raise sheet.error(row.line, f"{repeated} is in this game twice. Correct a name.")
            if len(sources.winner) == 1:
                taken = zip(seated, seat_words)
                player_for = {word: e.name for e, spelt in taken if e for word in spelt}
                entries = with_named_winners(sheet, row, sources.winner[0], entries, player_for)
            games.append(SheetGame(row.line, title_of(row), entries))
        Placing(sheet, self._hints, sources, results).add(games)
        if sources.score and not (sources.rank or sources.winner):
            layout.note_direction(results, self._hints.lowest_wins)
        return results
