"""This module finds a table's columns by their headings, or by the options that name them."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from arena.spreadsheet import CsvRow, Sheet, heading

GAME = {
    "game",
    "match",
    "race",
    "track",
    "event",
    "round",
    "heat",
    "table",
    "tournament",
    "session",
}
GAME |= {"grand prix", "gp", "circuit", "contest", "competition", "board", "play", "deal", "hand"}
GAME |= {"date", "day", "week", "season", "year", "time", "timestamp", "stage", "leg", "map"}
GAME |= {"spiel", "partie", "runde", "datum", "tisch", "fecha", "partida", "manche"}
PLAYER = {"player", "name", "driver", "team", "bot", "engine", "model", "competitor", "participant"}
PLAYER |= {"athlete", "rider", "runner", "user", "username", "entrant", "club", "agent", "horse"}
PLAYER |= {"constructor", "contestant", "spieler", "joueur", "jugador", "nom", "nombre"}
RANK = {"rank", "place", "position", "pos", "finish", "placing", "placement", "ranking", "standing"}
RANK |= {"position order", "platz", "rang", "puesto"}
SCORE = {"score", "points", "point", "pts", "total", "goals", "runs", "vp", "worms", "strokes"}
SCORE |= {"player score", "player points", "game score", "scores", "vps"}
SCORE |= {"victory points", "punkte", "puntos", "tore"}
RESULT = {"result", "outcome", "res", "ftr", "ergebnis", "w l", "w l d", "w d l", "win loss"}
WINNER = RESULT | {"winner", "winners", "winner s", "won", "win", "victor", "sieger", "gewinner"}
WINNER |= {"is winner", "is win", "has won", "won by", "who won", "winning player", "player won"}
WINNER |= {"player win", "game winner", "match winner", "victory", "gagnant", "ganador", "sieg"}
TEAM = {"team", "side", "partnership", "pair"}
_TITLE = {"game", "game title", "title", "board game", "boardgame", "bgg", "objectname", "spiel"}
_NO_TITLE = re.compile(r"(?:game|match|play|[a-z]{0,2})[\d\W_]*", re.IGNORECASE)
_FILLERS = {"id", "name", "no", "nr", "number", "num", "final", "finishing", "total", "ref", "code"}
_BETWEEN_WORDS = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])"
)


class Hints(NamedTuple):
    """Hints are the options of `arena rate` that name columns and say which score wins."""

    game: Sequence[str] = ()
    player: Sequence[str] = ()
    rank: str | None = None
    score: Sequence[str] = ()
    lowest_wins: bool = False

    @property
    def columns(self) -> list[str]:
        return [*self.game, *self.player, *filter(None, [self.rank]), *self.score]


def words(cell: str) -> list[str]:
    """Return the words of a heading such as HomeTeam, player_1 or Race No."""
    spaced = _BETWEEN_WORDS.sub(" ", cell[:200])
    return re.findall(r"[^\W_]+", spaced.casefold())


def means(parts: Sequence[str], vocabulary: Collection[str]) -> bool:
    """Return whether a heading's words are in the vocabulary, apart from fillers such as "no"."""
    core = [word for word in parts if word not in _FILLERS]
    if " ".join(parts) in vocabulary or " ".join(core) in vocabulary:
        return True
    return len(core) == 2 and all(word in vocabulary for word in core)  # e.g. "finish position"


def meaning(sheet: Sheet, vocabulary: Collection[str]) -> list[int]:
    """Return the columns whose headings are in the vocabulary."""
    return [at for at, cell in enumerate(sheet.header) if means(words(cell), vocabulary)]


def named(sheet: Sheet, names: Sequence[str]) -> list[int]:
    """Return the columns that have these headings, in the order of the names."""
    return [at for name in names if (at := sheet.column(heading(name))) is not None]


def title_reader(sheet: Sheet) -> Callable[[CsvRow], str]:
    """Return a function that says what was played in a row, or "" where the sheet does not."""
    candidates = meaning(sheet, _TITLE)

    def title(row: CsvRow) -> str:
        texts = (row.cells[at] for at in candidates)
        return next((text for text in texts if not _NO_TITLE.fullmatch(text)), "")

    return title


def titles(sheet: Sheet, columns: Sequence[int], between: str = " and ") -> str:
    """Return the columns' headings in quotes, for a message."""
    return between.join(f'"{sheet.header[at][:60]}"' for at in columns)


def flags(sheet: Sheet, option: str, columns: Sequence[int]) -> str:
    """Return the options that name these columns, such as `--score-column Points`."""
    names = (sheet.header[at][:60] for at in columns)
    return " ".join(f"--{option}-column " + (n if n.isidentifier() else f'"{n}"') for n in names)
