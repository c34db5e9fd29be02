"""This module finds sides of several players in one row, such as winner1 and winner2.

It joins each side's names into one cell, so that the layouts for single players read the table.
"""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

from arena.scoresheets import cells, columns, layout, winners
from arena.scoresheets.columns import Hints, titles, words
from arena.scoresheets.scoresheet import side_of
from arena.spreadsheet import CsvRow, Sheet

_OF_A_PLAYER = {"p", "pl", "player", "member", "spieler", "joueur", "jugador"}
_OF_A_TEAM = {"team", "t", "side", "pair"}
_MATES = {"partner", "teammate", "mate"}
_ROLES = {"offense", "offence", "off", "defense", "defence", "def", "attack", "attacker", "front"}
_ROLES |= {"defender", "striker", "forward", "goalie", "keeper", "goalkeeper", "back", "sturm"}
_ROLES |= {"abwehr"}
_SPELT = {"one": "1", "two": "2", "three": "3", "four": "4", "winners": "winner", "losers": "loser"}
_SPELT |= {"winning": "winner", "losing": "loser", "opp": "opponent", "opponents": "opponent"}
_SPELT |= {"win": "winner", "lose": "loser", "gewinner": "winner", "verlierer": "loser"}
_MARKS = {"winner", "loser", "home", "away", "heim", "gast", "left", "right", "opponent", "red"}
_MARKS |= {"blue", "white", "black", "yellow", "green", "orange", "ns", "ew"}
_OPPOSITE = {"winner": "loser", "home": "away", "red": "blue", "a": "b", "1": "2", "white": "black"}
_OPPOSITE |= {second: first for first, second in _OPPOSITE.items() if first != "winner"}
"""One winner with several losers is left out, since those losers may each have played alone."""


class _Heading(NamedTuple):
    """A _Heading names a side by a `mark` such as "red", and perhaps one `member` of it."""

    mark: str
    member: str = ""


def _is_index(word: str) -> bool:
    return word.isdecimal() or len(word) == 1


def _parse(heading: str) -> _Heading | None:
    parts = [_SPELT.get(word, word) for word in words(heading) if word not in ("name", "id")]
    rest = [word for word in parts if word not in _OF_A_PLAYER | _OF_A_TEAM]
    roles = [word for word in rest if word in _ROLES | _MATES]
    rest = [word for word in rest if word not in roles]
    if len(rest) + len(roles) > 2 or not all(word in _MARKS or _is_index(word) for word in rest):
        return None
    if len(rest) < 2:
        return _Heading("".join(rest), "".join(roles)) if parts else None
    names_side_last = parts[0] in _OF_A_PLAYER and not _OF_A_TEAM.isdisjoint(parts[2:])
    mark, member = rest[::-1] if names_side_last or rest[1] in _MARKS else rest
    return _Heading(mark, member) if _is_index(member) else None


class Lineups:
    """Lineups holds the columns of each side's players. `sides` is empty for any other table."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._headings = {at: h for at, cell in enumerate(sheet.header) if (h := _parse(cell))}
        members = {mark: self._members(mark) for mark, _ in self._headings.values()}
        members = {mark: side for mark, side in members.items() if self._holds_players(mark, side)}
        sides = {mark: side for mark, side in members.items() if len(side) > 1}
        if len(sides) == 1 and members.get(opposite := _OPPOSITE.get(min(sides), "?")):
            sides[opposite] = members[opposite]
        elif sides.keys() == {""} and members.get("opponent"):
            sides["opponent"] = members["opponent"]
        # Beside player1 and player2, columns such as a1 and b1 hold what those two chose.
        others = members.keys() - sides.keys()
        if len(sides) < 2 or {"1", "2"} <= others or {"", "opponent"} <= others:
            sides = {}
        self.sides = dict(sorted(sides.items(), key=lambda side: side[1]))
        self.solo_lines: list[int] = []

    def _members(self, mark: str) -> list[int]:
        """Return the columns of a side's players, without one that holds the team's name."""
        of_side = {at: h.member for at, h in self._headings.items() if h.mark == mark}
        members = [at for at, member in of_side.items() if member]
        bare = [at for at in of_side if at not in members]
        labels = {of_side[at] for at in members}
        if not members:
            is_repeated = mark and len({self._sheet.headings[at] for at in bare}) == 1
            return bare if is_repeated else bare[:1]
        if labels <= _MATES | {"2", "3", "4", "b"}:  # The first player's heading has no number.
            return sorted(bare[-1:] + members)
        if bare and labels <= _ROLES:  # These describe a team that is rated by its name.
            return bare[:1]
        named = [at for at in members if "id" not in words(self._sheet.header[at])]
        return named or members

    def _holds_players(self, mark: str, side: Sequence[int]) -> bool:
        """Return whether a side has names, or numbers under headings that can only mean players."""
        parts = set(words(self._sheet.header[side[0]]))
        may_be_ids = parts & {"player", "winner", "loser"} and side == self._of_side(mark)
        return bool(may_be_ids) or layout.holds_names(self._sheet, side)

    def describe(self) -> str:
        sides = (titles(self._sheet, side[:11]) for side in self.sides.values())
        return " against ".join(sides)

    def _of_side(self, mark: str) -> list[int]:
        return [at for at, heading in self._headings.items() if heading.mark == mark]

    def _scores(self) -> dict[int, str]:
        """Return the side's mark for each column such as team1_score."""
        scores = {}
        for at, heading in enumerate(self._sheet.header):
            parts = [_SPELT.get(word, word) for word in words(heading) if word not in _OF_A_TEAM]
            for mark in self.sides.keys() & parts:
                if columns.means([word for word in parts if word != mark], columns.SCORE):
                    scores[at] = mark
        return scores

    def _winning_side(self, row: CsvRow, cell: str, names: dict[str, list[str]]) -> str:
        """Return the side that a cell names by its players, name or mark, or else the cell."""
        everybody = [name for side in names.values() for name in side]
        marks = winners.marks_by_name(cell, everybody) or []
        named = {name for name, mark in zip(everybody, marks) if mark == winners.WON}
        for mark, side in names.items():
            is_named = named <= set(side) if named else _parse(cell) == _Heading(mark)
            is_named |= not named and cell in (row.cells[at] for at in self._of_side(mark))
            if cell and is_named and not cell.isdecimal():
                return side_of(side)
        return cell

    def _joined_cells(self, row: CsvRow, verdicts: Sequence[int]) -> list[str]:
        names = {
            mark: [c for at in side if (c := row.cells[at]) == "?" or not cells.absent(c)]
            for mark, side in self.sides.items()
        }
        everybody = [name for side in names.values() for name in side if name != "?"]
        if sum(map(bool, names.values())) == 1:
            self.solo_lines.append(row.line)
            return []
        if layout.has_repeats(everybody):
            raise self._sheet.error(row.line, "a player is in this game twice. Correct a name.")
        joined = list(row.cells)
        for at in verdicts:
            joined[at] = self._winning_side(row, row.cells[at], names)
        for mark, side in self.sides.items():
            for at in self._of_side(mark):
                joined[at] = side_of(names[mark]) if at == side[0] else ""
        return joined

    def joined(self, hints: Hints) -> tuple[Sheet, Hints]:
        """Return the table with one column for each side, and the hints that name those columns."""
        sheet, header, scores = self._sheet, list(self._sheet.header), self._scores()
        for mark, side in self.sides.items():
            for at in self._of_side(mark):
                title = f"team {mark}" if _is_index(mark) else mark or "player"
                header[at] = title if at == side[0] else ""
        for at, heading in enumerate(header):
            if columns.named(sheet, hints.columns).count(at):
                continue
            if at in scores and not _OF_A_TEAM.isdisjoint(words(heading)):
                header[at] = " ".join(word for word in words(heading) if word not in _OF_A_TEAM)
            elif heading and self._headings.get(at) == _Heading("winner"):
                header[at] = "winner"
        players = [side[0] for side in self.sides.values()]
        renamed = sheet._replace(header=header)
        verdicts = columns.named(renamed, [hints.rank]) if hints.rank else []
        verdicts = [
            at for at in verdicts or columns.meaning(renamed, columns.WINNER) if at not in players
        ]
        hints = hints._replace(player=[header[at] for at in players])
        if not (verdicts or hints.score) and sorted(scores.values()) == sorted(self.sides):
            by_mark = {mark: header[at] for at, mark in scores.items()}
            hints = hints._replace(score=[by_mark[mark] for mark in self.sides])
        text, line = io.StringIO(), sheet.top + 1
        text.writelines(f"{above}\n" for above in sheet.text.split("\n", sheet.top)[: sheet.top])
        writer = csv.writer(text, delimiter=sheet.separator, lineterminator="\n")
        for row in sheet.rows():
            text.write("\n" * (row.line - line))  # Each row keeps its line, for messages.
            writer.writerow(cell.replace("\n", " ") for cell in self._joined_cells(row, verdicts))
            line = row.line + 1
        return renamed._replace(text=text.getvalue()), hints
