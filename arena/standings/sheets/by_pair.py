"""A row for each game of two, with its winner or with two scores."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from arena.spreadsheet import Row, Sheet, heading
from arena.standings.sheets import cells, columns, layout
from arena.standings.sheets.cells import Absent
from arena.standings.sheets.columns import Hints, flags, titles, words
from arena.standings.sheets.layout import Notation, Reading
from arena.standings.sheets.scoresheet import Scoresheet, quoted

_SIDES = [
    *(("home", other) for other in ("away", "visitor", "visiting", "road", "guest")),
    *(("left", "right"), ("white", "black"), ("blue", "red"), ("a", "b"), ("1", "2")),
    *(("one", "two"), ("first", "second"), ("heim", "gast"), ("h", "a")),
    *(("winner", "loser"), ("winning", "losing"), ("w", "l"), ("", "opponent"), ("", "opp")),
]
_WON = ("winner", "winning", "w")
_SHORT_SCORES = (("fthg", "ftag"), ("hg", "ag"))
_LEVEL = {"tie", "tied", "draw", "drawn", "d", "t", "x", "=", "remis", "unentschieden", "both"}
_LEVEL |= {"both bad", "bothbad", "tie bothbad", "equal"}
_OF_FIRST = {"w": 1, "win": 1, "won": 1, "l": -1, "loss": -1, "lose": -1, "lost": -1}
_SCORELINE = re.compile(r"([\d.,/½]+) ?[-:\u2013\u2014] ?([\d.,/½]+)")


class Sides(NamedTuple):
    columns: tuple[int, int]
    marks: tuple[str, str]


def _sides(sheet: Sheet, vocabulary: set[str], may_be_bare: bool) -> Iterator[Sides]:
    """Columns whose headings differ only in a word such as home and away."""
    headings = list(map(words, sheet.header))

    def rests(mark: str) -> Iterator[tuple[int, list[str]]]:
        for at, parts in enumerate(headings):
            if mark in parts or not mark:
                rest = [word for word in parts if word not in (mark, "p")]
                if columns.means(rest, vocabulary) or (may_be_bare and rest in ([], ["id"])):
                    yield at, rest

    for first, second in _SIDES:
        for other, its_rest in rests(second):
            for one, rest in rests(first):
                if one != other and (rest == its_rest or not its_rest) and (rest or headings[one]):
                    yield Sides((one, other), (first, second))


class ByPair:
    def __init__(self, sheet: Sheet, hints: Hints) -> None:
        self._sheet, self._hints = sheet, hints
        sides = list(_sides(sheet, columns.PLAYER | {"side", "fighter"}, may_be_bare=True))
        sides = [own for own in sides if own.marks[0] not in _WON] or sides
        by_name = [own for own in sides if "id" not in words(sheet.header[own.columns[0]])]
        self._players = by_name or sides
        if given := columns.named(sheet, hints.player):
            self._players = [own for own in sides if set(given) <= set(own.columns)][:1]
            if len(given) == 2 and not self._players:
                self._players = [Sides((given[0], given[1]), ("1", "2"))]

    def _scores(self, players: Sides) -> list[tuple[int, int]]:
        sheet, given = self._sheet, columns.named(self._sheet, self._hints.score)
        alike = [own for own in _sides(sheet, columns.SCORE, False) if own.marks == players.marks]
        found = [own.columns for own in alike]
        for names in _SHORT_SCORES:
            if len(short := columns.named(sheet, names)) == 2:
                found.append((short[0], short[1]))
        after = tuple(at + 1 for at in players.columns if at + 1 < len(sheet.header))
        if len(after) == 2 and all(
            columns.means(words(sheet.header[at])[:1], columns.SCORE) for at in after
        ):
            found.append((after[0], after[1]))  # as in Team, Score, Team, Score
        if given:
            found = [own for own in found if set(given) <= set(own)]
            found = found or ([(given[0], given[1])] if len(given) == 2 else [])
        return [] if self._hints.rank else list(dict.fromkeys(found))

    def _verdicts(self, players: Sides) -> list[int]:
        """Columns that name the winner, or hold both scores."""
        sheet, hints = self._sheet, self._hints
        if hints.rank or hints.score:
            is_one = hints.rank or (len(hints.score) == 1 and not self._scores(players))
            return columns.named(sheet, [hints.rank or hints.score[0]]) if is_one else []
        found = columns.meaning(sheet, columns.WINNER) or columns.named(sheet, ["score", "ft"])
        taken = {*players.columns, *(at for own in self._scores(players) for at in own)}
        return [at for at in found if at not in taken and players.marks[0] not in _WON]

    def _ticks(self, players: Sides) -> list[int]:
        """Such as winner_model_a and winner_model_b, of which one holds a 1."""
        own = [self._sheet.header[at] for at in players.columns]
        found = columns.named(self._sheet, [f"winner {name}" for name in own])
        return found if len(found) == 2 else []

    @property
    def fits(self) -> bool:
        return next(self._readings([]), None) is not None

    def read(self, rows: Sequence[Row]) -> Scoresheet:
        return layout.the_only(self._sheet, self._readings(rows))

    def _readings(self, rows: Sequence[Row]) -> Iterator[Reading]:
        sheet = self._sheet
        for players in self._players:
            who = flags(sheet, "player", players.columns) + " " if len(self._players) > 1 else ""
            if players.marks[0] in _WON:
                yield Reading(who, partial(self._by_winner, rows, players, None))
                continue
            for column in self._verdicts(players):
                read = partial(self._by_winner, rows, players, column)
                yield Reading(who + flags(sheet, "rank", [column]), read)
            for scores in self._scores(players) or filter(None, [self._ticks(players)]):
                scored = partial(self._by_scores, rows, players, scores)
                read = partial(layout.with_scores, sheet, rows, scores, scored)
                yield Reading(who + flags(sheet, "score", scores), read)

    def _names(self, row: Row, players: Sides) -> tuple[str, str]:
        one, other = (row.cells[at] for at in players.columns)
        if not (one and other):
            raise self._sheet.error(row.line, "a player is missing.")
        return one, other

    def _results(self, players: Sides, how: str) -> Scoresheet:
        reading = f"a row for each game, between {titles(self._sheet, players.columns)}{how}"
        return Scoresheet(self._sheet.path, reading)

    def _by_scores(
        self, rows: Sequence[Row], players: Sides, scores: Sequence[int], value_of: Notation
    ) -> Scoresheet:
        sheet, lowest_wins = self._sheet, self._hints.lowest_wins
        how = f", with scores in {titles(sheet, scores)}; {layout.who_wins(lowest_wins)}"
        results, sign = self._results(players, how), 1 if lowest_wins else -1
        for row in rows:
            one, other = values = [value_of(row.cells[at]) for at in scores]
            if isinstance(one, float) and isinstance(other, float):
                results.add_pair(*self._names(row, players), sign * (other - one), row.line)
            elif one is None or other is None:
                cell = row.cells[scores[values.index(None)]]
                raise sheet.error(row.line, f"the score {quoted(cell)} is not a number.")
            elif Absent.UNFINISHED in values:
                results.tally("result", "ranked last, as DNF, NC, DQ or the like", row.line)
                lead = (other is Absent.UNFINISHED) - (one is Absent.UNFINISHED)
                results.add_pair(*self._names(row, players), lead, row.line)
            elif one == other or Absent.NOT_STARTED in values:
                results.skip_unplayed(row.line)
            else:
                raise sheet.error(row.line, "one of the two scores is missing.")
        return results

    def _words_for_winner(self, rows: Sequence[Row], players: Sides, column: int) -> dict[str, int]:
        """The lead that each stands for."""
        sheet, said = self._sheet, {row.cells[column] for row in rows}
        known = dict.fromkeys(_LEVEL, 0) | _OF_FIRST
        for at, mark, lead in zip(players.columns, players.marks, (1, -1)):
            own = [" ".join(words(sheet.header[at])), mark, mark[:1]]
            known |= {f"{w}{end}": lead for w in own if w for end in ("", " win", " wins", " team")}
        if players.marks[0] == "left" and not {"r", "R"} & said:
            known["l"] = -1
        if "2" in said:  # as on a betting slip
            return known | {"1": 1, "2": -1, "0": 0}
        is_index = heading(sheet.header[column]) == "winner" and not said & {"0.5", "0,5", "½"}
        if is_index and "0" in said and "1" in said:
            cause = "may count from 0, or be the first player's points. Write the winner's name."
            raise sheet.error(sheet.top, f"0 and 1 in {titles(sheet, [column])} {cause}")
        return known | {
            "1": 1,
            "1 0": 1,
            "0": -1,
            "0 0": -1,
            "0 5": 0,
            "½": 0,
            "true": 1,
            "false": -1,
        }

    def _lead(self, cell: str, names: tuple[str, str], known: dict[str, int]) -> float | None:
        for fold in (str, str.casefold):
            if fold(cell) in map(fold, names):
                return 1 if fold(cell) == fold(names[0]) else -1
        if line := _SCORELINE.fullmatch(cell):
            one, other = (
                cells.with_point(n.replace("1/2", ".5").replace(",", ".")) for n in line.groups()
            )
            if isinstance(one, float) and isinstance(other, float):
                return other - one if self._hints.lowest_wins else one - other
        return known.get(" ".join(words(cell)) or cell)

    def _by_winner(self, rows: Sequence[Row], players: Sides, column: int | None) -> Scoresheet:
        """Without a column, the first player has won."""
        sheet = self._sheet
        how = "" if column is None else f", with the result in {titles(sheet, [column])}"
        results = self._results(players, how)
        known = {} if column is None else self._words_for_winner(rows, players, column)
        for row in rows:
            cell = row.cells[players.columns[0] if column is None else column]
            names = row.cells[players.columns[0]], row.cells[players.columns[1]]
            if not cell or (cell not in names and cells.absent(cell)):
                results.skip_unplayed(row.line)
                continue
            names = self._names(row, players)
            if (lead := self._lead(cell, names, known)) is None:
                cause = f"is neither {quoted(names[0])} nor {quoted(names[1])}, nor a tie."
                raise sheet.error(row.line, f"the winner {quoted(cell)} {cause}")
            results.add_pair(*names, lead, row.line)
        return results
