"""This module finds the columns of several seats in one row, such as player1 and player2."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from arena.scoresheets import columns, layout
from arena.scoresheets.columns import Hints, titles, words
from arena.spreadsheet import Sheet

_SPELT = (
    "one two three four five six seven eight",
    "first second third fourth fifth sixth seventh eighth",
)
_NUMBERS = {word: str(n) for series in _SPELT for n, word in enumerate(series.split(), 1)}
_ORDINAL_ENDS = {"st", "nd", "rd", "th"}
_LETTERS = set("abcdefgh")
_COLOURS = {"red", "blue", "green", "yellow", "white", "black", "orange", "purple", "pink", "grey"}
_COLOURS |= {"gray", "brown"}
_WINDS = {"east", "south", "west", "north"}
_PLACES = {"winner": "1", "gold": "1", "runner up": "2", "silver": "2", "bronze": "3"}
_PLACES |= {"sieger": "1", "erster": "1", "zweiter": "2", "dritter": "3", "vierter": "4"}
_OF_A_SEAT = {"p", "pl", "player", "seat", "spieler", "joueur", "jugador"}
_SIDES = {
    "team",
    "side",
    "home",
    "away",
    "winner",
    "winning",
    "loser",
    "losing",
    "red",
    "blue",
    "t",
}
_MATES = {"partner", "teammate"}


class Series(NamedTuple):
    """A Series is columns whose headings differ only in the seat. They share the words `about`."""

    about: tuple[str, ...]
    columns: dict[str, int]
    """This maps a seat's word, such as "1" or "red", to its column. Equal headings get "#1", "#2".
    """

    @property
    def core(self) -> list[str]:
        """Return the shared words without those that only mean "player" or "seat"."""
        return [word for word in self.about if word not in _OF_A_SEAT]


def _splits(heading: str) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """Yield each way to read a heading as a kind of seat, a seat and the other words."""
    parts = words(heading)
    for at, word in enumerate(parts):
        rest, number = [*parts[:at], *parts[at + 1 :]], _NUMBERS.get(word, word)
        if number.isascii() and number.isdecimal():
            if at < len(rest) and rest[at] in _ORDINAL_ENDS:
                del rest[at]
            yield "number", str(int(number)), tuple(rest)
        for kind, seats in (("letter", _LETTERS), ("colour", _COLOURS), ("wind", _WINDS)):
            if word in seats:
                yield kind, word, tuple(rest)


def all_series(sheet: Sheet) -> list[Series]:
    by_kind: dict[tuple[str, tuple[str, ...]], dict[str, int]] = defaultdict(dict)
    plain: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for at, heading in enumerate(sheet.header):
        for kind, seat, about in _splits(heading):
            by_kind[kind, about].setdefault(seat, at)
        plain[tuple(words(heading))].append(at)
    series = [
        Series(about, {f"#{n}": at for n, at in enumerate(repeated, 1)})
        for about, repeated in plain.items()
        if about and len(repeated) > 1
    ]
    for (kind, about), seats in by_kind.items():
        # In "Player, Player 2, Player 3", the first has no number.
        if kind == "number" and about and len(plain[about]) == 1:
            seats = {"": plain[about][0], **seats}
        if len(seats) > 1:
            series.append(Series(about, dict(sorted(seats.items(), key=lambda seat: seat[1]))))
    firsts = [*plain["player",], *plain["name",]][:1]
    for opponents in [s for s in series if firsts and s.core in (["opponent"], ["opp"])]:
        everybody = enumerate([*firsts, *opponents.columns.values()], 1)
        series.append(Series(("player",), {f"#{n}": at for n, at in everybody}))
    return series


def of_names(series: Sequence[Series]) -> list[Series]:
    """Return the series that may hold the players' names, the likeliest first."""

    def doubt(names: Series) -> tuple[bool, int, bool]:
        return "team" in names.core, -len(names.columns), names.core not in ([], ["name"])

    fitting = [s for s in series if s.core in ([], ["id"]) or columns.means(s.core, columns.PLAYER)]
    return sorted(fitting, key=doubt)


def has_further_seats(sheet: Sheet, pair: Collection[int]) -> bool:
    """Return whether two columns are only part of a series, as player1 and player2 may be."""
    return any(set(pair) < set(candidate.columns.values()) for candidate in all_series(sheet))


def matching(series: Sequence[Series], names: Series, vocabulary: Collection[str]) -> list[Series]:
    """Return the series whose headings are in the vocabulary, keyed by the seats of `names`."""
    matches = []
    for candidate in series:
        about, by_seat = candidate
        other_words = [word for word in candidate.core if word not in names.about]
        if not columns.means(other_words, vocabulary):
            continue
        if len(by_seat) == len(names.columns) and _are_unnumbered(candidate, names):
            matches.append(Series(about, dict(zip(names.columns, by_seat.values()))))
        elif shared := {seat: by_seat[seat] for seat in names.columns if seat in by_seat}:
            matches.append(Series(about, shared))
    return matches


def _are_unnumbered(*both: Series) -> bool:
    """Return whether only the order of the columns can pair two series, as in Name 1, Score."""
    return any(seat == "" or seat.startswith("#") for series in both for seat in series.columns)


def by_place(sheet: Sheet) -> dict[int, float]:
    """Return the place for each column whose heading is one, as in "Winner, 2nd, 3rd"."""
    places: dict[int, float] = {}
    for at, heading in enumerate(sheet.header):
        parts = [word for word in words(heading) if word != "name"]
        is_ordinal = not {*_ORDINAL_ENDS, *_SPELT[1].split()}.isdisjoint(parts)
        if " ".join(parts) in _PLACES:
            places[at] = float(_PLACES[" ".join(parts)])
        elif parts == ["last"] or parts == ["last", "place"]:
            places[at] = 1000.0
        elif [word for word in parts if not word.isdecimal()] == ["loser"]:
            places[at] = 1001.0
        for kind, seat, about in _splits(" ".join(parts)):
            if kind == "number" and (
                columns.means(about, columns.RANK) or (is_ordinal and not about)
            ):
                places[at] = float(seat)
    return places


def _team_columns(sheet: Sheet) -> list[int]:
    """Return the columns that put several players on one side, if both sides have several."""
    headings = list(map(words, sheet.header))
    if mates := [at for at, parts in enumerate(headings) if _is_mate(parts)]:
        return mates
    members: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for at, heading in enumerate(sheet.header):
        for kind, _, about in list(_splits(heading))[-1:]:
            side = [word for word in about if word not in _OF_A_SEAT | {"name"}]
            marks = [word for word in side if word not in _SIDES]
            is_side = side not in ([], ["team"], ["side"], ["t"]) and len(marks) < len(side)
            if kind in ("number", "letter") and is_side and all(len(word) == 1 for word in marks):
                members[about].append(at)
    sides = [side_columns for side_columns in members.values() if len(side_columns) > 1]
    return [at for side in sides for at in side] if len(sides) > 1 else []


def _is_mate(parts: Sequence[str]) -> bool:
    rest = [word for word in parts if word not in _MATES]
    others = _SIDES | _OF_A_SEAT | {"name", "opponent"}
    return len(rest) < len(parts) and all(len(word) == 1 or word in others for word in rest)


def refuse_teams(sheet: Sheet, hints: Hints) -> None:
    """Raise InputError for sides that Lineups did not find, which would be misread as players."""
    members = [] if hints.player else _team_columns(sheet)
    if members and layout.holds_names(sheet, members):
        raise sheet.error(
            sheet.top,
            f"the table has sides of several players, in {titles(sheet, members[:8], ', ')}. "
            "Arena cannot tell who is on which side. Use headings such as a1, a2, b1 and b2.",
        )
