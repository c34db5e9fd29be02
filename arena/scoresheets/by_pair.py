"""This module reads tables that have a row for each game of two, with a winner or two scores."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from arena.errors import InputError
from arena.scoresheets import cells, columns, layout, seats, winners
from arena.scoresheets.cells import Absent
from arena.scoresheets.columns import Hints, flags, titles, words
from arena.scoresheets.layout import ContradictionError, Notation, Reading
from arena.scoresheets.scoresheet import Scoresheet, quoted
from arena.scoresheets.sides import Sides, find_sides, lead_in, words_for_winner
from arena.spreadsheet import CsvRow, Sheet

_WON = ("winner", "winning", "w")
_MAY_BE_NAMES = ("a", "1", "blue", "white")
_SHORT_SCORES = (("fthg", "ftag"), ("hg", "ag"))
_WALKOVERS = {"w/o", "w.o.", "wo", "walkover", "forfeit"}
_DRAW_FLAGS = {"draw", "tie", "is draw", "is tie", "drawn", "tied", "remis", "unentschieden"}


class ByPair:
    """ByPair reads a table that has two players in each row, such as White, Black and Result."""

    def __init__(self, sheet: Sheet, hints: Hints) -> None:
        self._sheet, self._hints = sheet, hints
        sides = list(find_sides(sheet, columns.PLAYER | {"side", "fighter"}, may_be_bare=True))
        sides = [pair for pair in sides if pair.marks[0] not in _WON] or sides
        by_name = [pair for pair in sides if "id" not in words(sheet.header[pair.columns[0]])]
        self._players = [
            pair
            for pair in by_name or sides
            if not (self._are_score_columns(pair) or seats.has_further_seats(sheet, pair.columns))
        ]
        if given := columns.named(sheet, hints.player):
            self._players = [pair for pair in sides if set(given) <= set(pair.columns)][:1]
            if len(given) == 2 and not self._players:
                self._players = [Sides((given[0], given[1]), ("1", "2"))]

    def _are_score_columns(self, sides: Sides) -> bool:
        """Return whether headings such as Red and Blue have results below them, and no names."""
        headings = [words(self._sheet.header[at]) for at in sides.columns]
        is_bare = all(parts in ([mark], ["p", mark]) for parts, mark in zip(headings, sides.marks))
        if is_bare and sides.marks[0] == "w":  # W and L may head wins and losses, not names.
            below = {row.cells[sides.columns[0]] for row in layout.first_rows(self._sheet)}
            return all(cells.is_number(cell) or winners.mark(cell) is not None for cell in below)
        has_scores = any(scores != sides.columns for scores in self._scores(sides))
        if not is_bare or sides.marks[0] not in _MAY_BE_NAMES or has_scores:
            return False
        rows, verdicts = (
            layout.first_rows(self._sheet),
            columns.meaning(self._sheet, columns.WINNER),
        )
        names_no_number = not any(cells.is_number(row.cells[at]) for row in rows for at in verdicts)
        return names_no_number and all(
            cells.is_number(row.cells[at]) or not row.cells[at]
            for row in rows
            for at in sides.columns
        )

    def _scores(self, players: Sides) -> list[tuple[int, int]]:
        sheet, given = self._sheet, columns.named(self._sheet, self._hints.score)
        scored = find_sides(sheet, columns.SCORE, may_be_bare=False)
        pairs = [pair.columns for pair in scored if pair.marks == players.marks]
        for names in _SHORT_SCORES:
            if len(short := columns.named(sheet, names)) == 2:
                pairs.append((short[0], short[1]))
        after = tuple(at + 1 for at in players.columns if at + 1 < len(sheet.header))
        if len(after) == 2 and all(
            columns.means(words(sheet.header[at])[:1], columns.SCORE) for at in after
        ):
            pairs.append((after[0], after[1]))  # Each score follows its player's name.
        if given:
            pairs = [pair for pair in pairs if set(given) <= set(pair)]
            pairs = pairs or ([(given[0], given[1])] if len(given) == 2 else [])
        return [] if self._hints.rank else list(dict.fromkeys(pairs))

    def _verdicts(self, players: Sides) -> list[int]:
        """Return the columns that name the winner, or hold both scores."""
        sheet, hints = self._sheet, self._hints
        if hints.rank or hints.score:
            is_single_column = hints.rank or (len(hints.score) == 1 and not self._scores(players))
            return columns.named(sheet, [hints.rank or hints.score[0]]) if is_single_column else []
        candidates = columns.meaning(sheet, columns.WINNER) or columns.named(sheet, ["score", "ft"])
        taken = {*players.columns, *(at for pair in self._scores(players) for at in pair)}
        return [at for at in candidates if at not in taken and players.marks[0] not in _WON]

    def _ticks(self, players: Sides) -> list[int]:
        """Return two columns such as winner_model_a and winner_model_b, where 1 marks a win."""
        headings = [self._sheet.header[at] for at in players.columns]
        ticks = columns.named(self._sheet, [f"winner {name}" for name in headings])
        return ticks if len(ticks) == 2 else []

    @property
    def has_ticks_alone(self) -> bool:
        return any(self._ticks(players) and not self._scores(players) for players in self._players)

    @property
    def fits(self) -> bool:
        return next(self._readings([]), None) is not None

    def read(self, rows: Sequence[CsvRow]) -> Scoresheet:
        return layout.agreed_results(self._sheet, self._readings(rows))

    def _add(
        self, results: Scoresheet, players: Sides, leads: Sequence[tuple[CsvRow, float]]
    ) -> None:
        """Add the games to the results. If each is listed from both players' sides, add it once."""
        labels = columns.meaning(self._sheet, columns.GAME)
        games = [(*self._names(row, players), lead, row) for row, lead in leads]
        if not players.marks[0] and (labels or len(games) > 2):
            listed = Counter(
                (first, second, (lead > 0) - (lead < 0), tuple(row.cells[at] for at in labels))
                for first, second, lead, row in games
            )
            if all(listed[b, a, -lead, key] == n for (a, b, lead, key), n in listed.items()):
                results.note("Every game is listed from both players' sides, and counts once.")
                games = [game for game in games if game[0] <= game[1]]
        for first, second, lead, row in games:
            results.add_pair(first, second, lead, row.line)

    def _readings(self, rows: Sequence[CsvRow]) -> Iterator[Reading]:
        sheet = self._sheet
        for players in self._players:
            who = flags(sheet, "player", players.columns) + " " if len(self._players) > 1 else ""
            if players.marks[0] in _WON:
                yield Reading(who, partial(self._by_order, rows, players))
                continue
            for column in self._verdicts(players):
                if rows and self._scores(players) and not any(row.cells[column] for row in rows):
                    continue
                read = partial(self._by_winner, rows, players, column)
                yield Reading(who + flags(sheet, "rank", [column]), read)
            for scores in self._scores(players) or filter(None, [self._ticks(players)]):
                read = partial(self._by_scores, rows, players, scores)
                options = who + flags(sheet, "score", scores)
                yield layout.with_scores(options, sheet, rows, scores, read)

    def _names(self, row: CsvRow, players: Sides) -> tuple[str, str]:
        first, second = (row.cells[at] for at in players.columns)
        if not (first and second) and (first + second).casefold() != "bye":
            raise self._sheet.error(row.line, "a player is missing. Write both names.")
        return first, second

    def _results(self, players: Sides, how: str, read: Sequence[int]) -> Scoresheet:
        reading = f"a row for each game, between {titles(self._sheet, players.columns)}{how}"
        results = Scoresheet(self._sheet.path, reading)
        results.columns |= {*players.columns, *read}
        return results

    def _by_scores(
        self, rows: Sequence[CsvRow], players: Sides, scores: Sequence[int], value_of: Notation
    ) -> Scoresheet:
        sheet, leads = self._sheet, []
        lowest_wins = self._hints.lowest_wins and list(scores) != self._ticks(players)
        how = f", with scores in {titles(sheet, scores)}; {layout.who_wins(lowest_wins)}"
        results, sign = self._results(players, how, scores), 1 if lowest_wins else -1
        for row in rows:
            first, second = values = [value_of(row.cells[at]) for at in scores]
            if isinstance(first, float) and isinstance(second, float):
                leads.append((row, sign * (second - first)))
            elif first is None or second is None:
                raise layout.no_score(sheet, row.line, row.cells[scores[values.index(None)]])
            elif Absent.UNFINISHED in values:
                results.tally("result", "ranked last, as DNF, NC, DQ or the like", row.line)
                lead = (second is Absent.UNFINISHED) - (first is Absent.UNFINISHED)
                leads.append((row, lead))
            elif first == second or Absent.NOT_STARTED in values:
                results.skip_unplayed(row.line)
            else:
                raise sheet.error(row.line, "one of the two scores is missing. Fill it in.")
        self._add(results, players, leads)
        return results

    def _by_winner(self, rows: Sequence[CsvRow], players: Sides, column: int) -> Scoresheet:
        sheet, leads, unclear = self._sheet, [], []
        if (
            players.marks == ("blue", "red")
            and self._hints.player
            and players.columns[0] > players.columns[1]
        ):
            # Neither colour comes first by custom, so a score such as 10-5 follows the columns.
            players = Sides(players.columns[::-1], players.marks[::-1])
        results = self._results(
            players, f", with the result in {titles(sheet, [column])}", [column]
        )
        lead_by_word = words_for_winner(sheet, rows, players, column)
        for row in rows:
            cell, names = row.cells[column], [row.cells[at] for at in players.columns]
            if not cell or (cell not in names and cells.absent(cell)):
                results.skip_unplayed(row.line)
                continue
            first, second = self._names(row, players)
            lead = lead_in(cell, (first, second), lead_by_word, self._hints.lowest_wins)
            if lead is not None:
                leads.append((row, lead))
            else:
                cause = f"is neither {quoted(first)} nor {quoted(second)}, nor a tie. Correct it."
                unclear.append(f"{sheet.path}:{row.line}: the winner {quoted(cell)} {cause}")
        if unclear:
            # A "result" that mostly names no winner may be left for the scores beside it.
            is_sure = winners.names_the_winner(sheet.header[column]) or len(leads) > len(unclear)
            raise (ContradictionError if is_sure else InputError)(unclear[0])
        if {"0", "2"} <= {row.cells[column] for row in rows}:
            results.note(
                f"In {titles(sheet, [column])}, 1 is read as a win for the first player, 2 for the "
                "second, and 0 as a tie. If they are points, write the winner's name."
            )
        self._add(results, players, leads)
        return results

    def _by_order(self, rows: Sequence[CsvRow], players: Sides) -> Scoresheet:
        """Read columns of winners and losers. A game is a draw if another column says so."""
        sheet = self._sheet
        draws = columns.meaning(sheet, _DRAW_FLAGS)
        verdicts = columns.meaning(sheet, columns.RESULT | {"score", "comment"})
        scores = self._scores(players)[:1]
        results = self._results(players, "", [*draws, *(at for pair in scores for at in pair)])
        sign = -1 if self._hints.lowest_wins else 1
        for row in rows:
            if not row.cells[players.columns[0]]:
                results.skip_unplayed(row.line)
                continue
            if row.cells[players.columns[0]].casefold() in ("draw", "tie"):
                raise sheet.error(
                    row.line,
                    'a draw needs both names. Write them, and "yes" in a column named "draw".',
                )
            remarks = {row.cells[at].casefold() for at in verdicts}
            is_draw = any(row.cells[at].casefold() in cells.YES | _DRAW_FLAGS for at in draws)
            is_draw |= bool(remarks & (_DRAW_FLAGS | {"d", "1/2-1/2", "½-½"}))
            if is_draw:
                results.tally("game", "read as a draw, as another column says", row.line)
            elif remarks & _WALKOVERS:
                results.tally("walkover", "counted as a win", row.line)
            for pair in [] if is_draw else scores:
                first, second = (cells.with_point(row.cells[at]) for at in pair)
                if (
                    isinstance(first, float)
                    and isinstance(second, float)
                    and sign * (first - second) <= 0
                ):
                    fate = "given to the winner, whose score is no better than the loser's"
                    results.tally("game", fate, row.line)
            results.add_pair(*self._names(row, players), not is_draw, row.line)
        return results
