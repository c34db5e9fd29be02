"""An outline is what a file's text shows without being run. It need not be valid Python."""

import contextlib
import re
import sys
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError
from arena.plugins.installed import find_game
from arena.submissions import notebooks
from arena.submissions.errors import LoadError
from arena.text import decode

CODE = (".py", ".ipynb")
_MOST_BYTES = 4 << 20
_LONG_STRING = re.compile(r'''("""|\'\'\')(?:.*?\1|.*)''', re.S)
_HOOK = re.compile(r"^[ \t]*(?:def[ \t]+arena_bots\b|arena_bots[ \t]*=)", re.M)
_BOT = re.compile(r"^[ \t]*(?:class \w+ ?\([\w.]*Bot\b|def move\b)", re.M)
_SETTING = re.compile(
    r"""^[ \t]*(game|name)[ \t]*(?::[\w\[\]. ]{0,40})?=[ \t]*["']([^"'\n]{1,100})["']""", re.M
)
_MANIFEST_SETTING = re.compile(r"""^[ \t{]*(game|name)[ \t]*:[ \t"']*([^\n,"'#}]+)""", re.M | re.I)
_IMPORT = re.compile(r"(?:^|;)[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([^\n;#]+)", re.M)


class Outline(NamedTuple):
    text: str = ""
    has_hook: bool = False
    has_bot: bool = False
    games: frozenset[str] = frozenset()
    """These are the games of Arena that the file names as its bots'."""
    names: frozenset[str] = frozenset()
    imports: frozenset[str] = frozenset()
    """These are the top-level modules that it imports, except the standard library and Arena."""


def _text(path: Path) -> str:
    with contextlib.suppress(OSError, LoadError):
        if path.suffix.lower() == ".ipynb":
            return "\n".join(notebooks.code_cells(path).values())
        with path.open("rb") as file:
            return decode(file.read(_MOST_BYTES)) or ""
    return ""


def _imports(code: str) -> frozenset[str]:
    modules: set[str] = set()
    for module, names in _IMPORT.findall(code):
        if module.strip("."):
            modules.add(module.lstrip(".").partition(".")[0])
        else:
            modules.update(re.findall(r"(?:^|[,(])\s*(\w+)", names))
    return frozenset(modules - sys.stdlib_module_names - {"arena"})


def outline(path: Path) -> Outline:
    """Return the outline of a Python file, a notebook or a bot.yaml."""
    text = _text(path)
    is_code = path.suffix.lower() in CODE
    code = _LONG_STRING.sub("", text)
    settings = (_SETTING if is_code else _MANIFEST_SETTING).findall(code)[:1000]
    games = set()
    for game in {value for key, value in settings if key.lower() == "game"}:
        with contextlib.suppress(InputError):
            games.add(find_game(game).name)
    return Outline(
        text,
        bool(_HOOK.search(code)) or not is_code,
        bool(_BOT.search(code)),
        frozenset(games),
        frozenset(value.strip() for key, value in settings if key.lower() == "name"),
        _imports(code) if is_code else frozenset(),
    )
