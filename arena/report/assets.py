"""This module joins the pages' scripts and styles with those of the games' boards.

A report is one file whose policy allows one script, so modules cannot load each other there. Each
becomes a function that returns its exports, and the server sends the same text.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from arena.errors import ArenaError
from arena.games import Game
from arena.report.boards import PlainBoard, board_of
from arena.report.replays import script_json

FILES = Path(__file__).parent / "page"
_KIT = "arena"
"""A board imports `kit.js` under this name."""
_IMPORT = re.compile(r"""^import\s*\{([^}]*)\}\s*from\s*["']([^"']+)["'];?""", re.M)
_EXPORT = re.compile(r"^export\s+((?:async\s+)?(?:function\*?|class|const)\s+([\w$]+))", re.M)
_OTHER = re.compile(r"^(import|export)\b.*|</script|<!--", re.M | re.I)


class _Modules:
    """_Modules are JavaScript files as one script, each after those that it imports."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self._names: dict[Path, str] = {}

    def add(self, path: Path, importers: tuple[Path, ...] = ()) -> str:
        """Add a module and its imports, and return the name of the object with its exports."""
        path = path.resolve()
        if path in importers:
            raise ArenaError(f"{path}: imports itself through {importers[-1].name}.")
        if path in self._names:
            return self._names[path]

        def imported(match: re.Match[str]) -> str:
            file = FILES / "kit.js" if match[2] == _KIT else path.parent / match[2]
            names = re.sub(r"\s+as\s+", ": ", match[1])
            return f"const {{{names}}} = {self.add(file, (*importers, path))};"

        text = _IMPORT.sub(imported, _read(path))
        exports = ", ".join(name for _, name in _EXPORT.findall(text))
        if other := _OTHER.search(text := _EXPORT.sub(r"\1", text)):
            raise ArenaError(
                f"{path}: a page cannot hold `{other[0]}`. A script may use `import {{ a }} from "
                '"./file.js"`, and `export` in front of a function, a class or a const.'
            )
        name = self._names[path] = f"module{len(self._names)}"
        self.parts.append(f"const {name} = (() => {{\n{text}\nreturn {{ {exports} }};\n}})();")
        return name


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8")
    except OSError as error:
        raise ArenaError(f"{path}: cannot be read: {error.strerror}.") from None


def _folders(games: Iterable[Game]) -> dict[str, Path]:
    return {"": PlainBoard.folder} | {game.name: board_of(game).folder for game in games}


@cache
def script(main: Path, games: Sequence[Game]) -> str:
    """Return the script that registers these games' boards and then runs the module `main`.

    The plain board is registered under the empty name, for any other game.
    """
    modules = _Modules()
    registry = modules.add(FILES / "boards.js")
    for game, folder in _folders(games).items():
        board, name = modules.add(folder / "board.js"), script_json(game)
        modules.parts.append(f"{registry}.boards.set({name}, {board}.createBoard);")
    modules.add(main)
    return '"use strict";\n' + "\n".join(modules.parts)


@cache
def style(folders: Sequence[Path], games: Iterable[Game]) -> str:
    """Return these folders' style sheets in the order of their names, and then the boards'."""
    sheets = [sheet for folder in folders for sheet in sorted(folder.glob("*.css"))]
    sheets += (folder / "board.css" for folder in _folders(games).values())
    return "".join(_read(sheet) for sheet in dict.fromkeys(sheets) if sheet.is_file())
