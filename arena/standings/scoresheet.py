"""Results from elsewhere, as a CSV file with the columns game, player and rank."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError
from arena.text import read_text, shorten

COLUMNS = ("game", "player", "rank")
MOST_PLAYERS, MOST_IN_A_GAME, MOST_MEGABYTES = 5000, 200, 200
_RANK = re.compile(r"(\d{1,6}(?:[.,]\d{0,6})?)(?:st|nd|rd|th)?", re.IGNORECASE | re.ASCII)


class Scoresheet(NamedTuple):
    games: list[dict[str, float]]
    """Each game's rank by player."""
    names: list[str]
    notes: list[str]


def _clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).strip().strip("\ufeff\u200b")


def _heading(cell: str) -> str:
    return _clean(cell).casefold()


def _find_header(text: str, path: Path) -> tuple[int, str, list[str]]:
    """The header's line number, its separator and its cells. A title may stand above it."""
    best: tuple[int, int, list[str]] = (0, 1, list(COLUMNS))
    for number, line in enumerate(text.split("\n", 200)[:200], 1):
        for separator in ",;\t|":
            row = csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True)
            cells = list(map(_heading, next(row, [])))
            lacking = [column for column in COLUMNS if column not in cells]
            if not lacking:
                return number, separator, cells
            if len(COLUMNS) - len(lacking) > best[0]:
                best = len(COLUMNS) - len(lacking), number, lacking
    raise InputError(
        f"{path}:{best[1]}: a header with the columns game, player and rank is needed, "
        f"and {', '.join(best[2])} cannot be found."
    )


def _rows(text: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row's line, and its game, player and rank."""
    top, separator, header = _find_header(text, path)
    for column in COLUMNS:
        if header.count(column) > 1:
            raise InputError(f'{path}:{top}: two columns are named "{column}". Rename one.')
    wanted = [header.index(column) for column in COLUMNS]
    body = io.StringIO("".join(text.split("\n", top)[top:]))
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True)
    line = top + 1
    try:
        for cells in reader:
            if "".join(cells[len(header) :]).strip():
                raise InputError(
                    f"{path}:{line}: has more cells than the header. "
                    f"Put a name that holds {separator!r} in quotes."
                )
            own = [_clean(cells[i]) if i < len(cells) else "" for i in wanted]
            if any(own) and tuple(map(str.casefold, own)) != COLUMNS:
                yield line, own
            line = top + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: {error}. Is a quote left open?") from None


def _lookalikes(names: Iterable[str], what: str) -> Iterator[str]:
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault("".join(name.casefold().split()), []).append(name)
    for group in alike.values():
        if len(group) > 1:
            quoted = " and ".join(f'"{name}"' for name in sorted(group))
            yield f"{quoted} differ only in case or spacing, and count as different {what}."


def read_scoresheet(path: Path) -> Scoresheet:
    games: dict[str, dict[str, float]] = {}
    starts: dict[str, int] = {}
    names: dict[str, str] = {}
    for line, (game, player, rank) in _rows(read_text(path, MOST_MEGABYTES), path):
        ranks = games.setdefault(game, {})
        starts.setdefault(game, line)
        number = _RANK.fullmatch(rank)
        place = float(number[1].replace(",", ".")) if number else 0
        problem = ""
        if not (game and player and rank):
            problem = f"the {COLUMNS[[game, player, rank].index('')]} is missing."
        elif place < 1:
            problem = f'the rank "{shorten(rank, 40)}" is not a place such as 1 or 2.'
        elif player in ranks:
            problem = f'"{shorten(player, 100)}" is in game "{shorten(game, 100)}" twice.'
        elif len(ranks) == MOST_IN_A_GAME:
            problem = f"a game may have up to {MOST_IN_A_GAME} players."
        elif len(names) == MOST_PLAYERS and player not in names:
            problem = f"a file may have up to {MOST_PLAYERS:,} players."
        if problem:
            raise InputError(f"{path}:{line}: {problem}")
        ranks[names.setdefault(player, player)] = place
    notes = [*_lookalikes(names, "players"), *_lookalikes(games, "games")]
    for game, ranks in games.items():
        if len(ranks) == 1:
            hint = "".join(f" {note}" for note in notes if f'"{game}"' in note)
            raise InputError(
                f'{path}:{starts[game]}: game "{shorten(game, 100)}" has only one player.{hint}'
            )
    if not games:
        raise InputError(f"{path}: has a header but no results.")
    return Scoresheet(list(games.values()), sorted(names), notes)
