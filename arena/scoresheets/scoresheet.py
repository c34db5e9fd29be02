"""A Scoresheet holds the games of a file, whatever its layout, and the notes about them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from unicodedata import normalize

from arena.errors import InputError
from arena.spreadsheet import is_formula_error
from arena.text import count, shorten

MOST_PLAYERS, MOST_IN_A_GAME, MOST_MEGABYTES = 5000, 200, 200

ANONYMOUS = {"anonymous player", "anonymous", "n.n.", "?"}
"""These names may stand for anybody, so they get no rating."""

Game = dict[str, float]
"""A Game maps each player, or each side of several, to a number, which is lowest for the best."""

_BETWEEN_MEMBERS = "\u202f&\u202f"
"""Its narrow spaces tell a side from a name that holds "&"."""


def side_of(names: Iterable[str]) -> str:
    """Return the name under which these players stand in a Game as one side."""
    return _BETWEEN_MEMBERS.join(sorted(names))


def members(side: str) -> list[str]:
    return side.split(_BETWEEN_MEMBERS)


def quoted(text: str) -> str:
    return f'"{shorten(text, 60)}"'


def lookalikes(names: Iterable[str], what: str) -> Iterator[str]:
    """Yield a note for each set of names that differ only in case, accents or punctuation."""
    by_letters: dict[str, list[str]] = {}
    for name in names:
        letters = re.sub(r"[\s.,'\u0300-\u036f]", "", normalize("NFKD", name).casefold())
        by_letters.setdefault(letters, []).append(name)
    for group in by_letters.values():
        if len(group) > 1:
            both = " and ".join(f'"{name}"' for name in sorted(group))
            yield f"{both} differ only in case, accents or spacing, and count as different {what}."


class Scoresheet:
    """A Scoresheet is the results of one file. `reading` tells the user how it was understood."""

    def __init__(self, path: Path, reading: str, tournament: str = "") -> None:
        self.path, self.reading, self.tournament = path, reading, tournament
        self.deals: list[list[Game]] = []
        """Each deal is a list of the games that shared their luck."""
        self.columns: set[int] = set()
        """These are the columns that were read, if the file is a table."""
        self._lines: list[int] = []
        self.faults: dict[int, Counter[str]] = {}
        """This counts each player's faults, by the index of each deal that had any."""
        self.names: dict[str, str] = {}
        self.has_sides = False
        """This is true if any side has several players."""
        self._notes: list[str] = []
        self._counts: Counter[tuple[str, str]] = Counter()
        self._first: dict[tuple[str, str], int] = {}

    @property
    def games(self) -> list[Game]:
        return [game for deal in self.deals for game in deal]

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}:{line}: {cause}")

    def name(self, text: str, line: int) -> str:
        """Register a player's name and return it. Raise InputError if it cannot be one.

        The members of a side are registered when its game is added.
        """
        if text not in self.names:
            if _BETWEEN_MEMBERS in text:
                self.has_sides = True
                return text
            if len(self.names) == MOST_PLAYERS:
                raise self.error(line, f"a file may have up to {MOST_PLAYERS:,} players.")
            if len(text) > 1000 or "\n" in text:
                raise self.error(line, f"{quoted(text)} is no name. Is a quote left open?")
            if is_formula_error(text):
                raise self.error(line, f"a formula gives {text}. Type the name in its place.")
            self.names[text] = text
        return self.names[text]

    def add(self, game: Game, line: int) -> None:
        players = [name for side in game for name in members(side)] if self.has_sides else game
        if len(players) > MOST_IN_A_GAME:
            raise self.error(line, f"a game may have up to {MOST_IN_A_GAME} players.")
        if self.has_sides:
            if not ANONYMOUS.isdisjoint(map(str.casefold, players)):
                self.tally("game", "skipped, with a player who has no name", line)
                return
            for name in players:
                self.name(name, line)
        self.deals.append([game])
        self._lines.append(line)

    def add_pair(self, first: str, second: str, lead: float, line: int) -> None:
        """Add a game of two. `lead` is positive if the first player won, and 0 for a tie."""
        folded = first.casefold(), second.casefold()
        if "bye" in folded:
            self.tally("bye", "skipped", line)
        elif not ANONYMOUS.isdisjoint(folded) or not (first and second):
            self.tally("game", "skipped, with a player who has no name", line)
        elif first == second:
            self.tally("game", "skipped, with one player on both sides", line)
        else:
            first, second = self.name(first, line), self.name(second, line)
            self.add({first: 1.0 + (lead < 0), second: 1.0 + (lead > 0)}, line)

    def note(self, text: str) -> None:
        self._notes.append(text)

    def tally(self, noun: str, fate: str, line: int) -> None:
        """Count a line toward a note such as "3 games are skipped (first in line 7)"."""
        self._counts[noun, fate] += 1
        self._first.setdefault((noun, fate), line)

    def skip_unplayed(self, line: int) -> None:
        self.tally("unplayed game", "skipped", line)

    @property
    def notes(self) -> list[str]:
        return self._notes + [
            f"{count(number, noun)} {'is' if number == 1 else 'are'} {fate} "
            f"({'' if number == 1 else 'first in '}line {self._first[noun, fate]})."
            for (noun, fate), number in self._counts.items()
        ]

    def first_difference(self, other: "Scoresheet") -> int | None:
        """Return the first line whose game has another result in another reading, if any has."""

        def orders(sheet: Scoresheet) -> set[tuple[int, frozenset[tuple[str, int]]]]:
            return {
                (line, frozenset((name, order.index(rank)) for name, rank in game.items()))
                for line, game in zip(sheet._lines, sheet.games)
                for order in [sorted(game.values())]
            }

        return min((line for line, _ in orders(self) ^ orders(other)), default=None)
