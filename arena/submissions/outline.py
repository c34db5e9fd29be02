"""An outline is what a file's text shows without being run. It need not be valid Python."""

import contextlib
import re
import sys
from collections.abc import Mapping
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
_BOT = re.compile(r"^[ \t]*(?:class \w+ ?\([\w.]*Bot\b|def move(?:_many)?\b)", re.M)
_CLASS = re.compile(r"^([ \t]*)class[ \t]+(\w+)[ \t]*(?:\(([^()]{0,500})\))?", re.M)
_ALIAS_OF_BOT = re.compile(
    r"\b(?:Array)?Bot[ \t]+as[ \t]+(\w+)|^(\w+)[ \t]*=[ \t]*arena\.(?:Array)?Bot\b", re.M
)
_SETTING = re.compile(
    r"""^[ \t]*(game|name)[ \t]*(?::[\w\[\]. ]{0,40})?=[ \t]*["']([^"'\n]{1,100})["']""", re.M
)
_MANIFEST_SETTING = re.compile(r"""^[ \t{]*(game|name)[ \t]*:[ \t"']*([^\n,"'#}]+)""", re.M | re.I)
_IMPORT = re.compile(r"(?:^|;)[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([^\n;#]+)", re.M)


class Outline(NamedTuple):
    text: str = ""
    has_hook: bool = False
    has_bot: bool = False
    """This is true if anything in the file looks like a bot, even a plain `move` function."""
    games: frozenset[str] = frozenset()
    """These are the games of Arena that the file names as its bots'."""
    names: frozenset[str] = frozenset()
    imports: frozenset[str] = frozenset()
    """These are the top-level modules that it imports, except the standard library and Arena."""
    classes: Mapping[str, frozenset[str]] = {}
    """This maps the names of its top-level classes to the names of their bases."""
    bots: frozenset[str] = frozenset()
    """These are those of its classes that seem to inherit from `Bot`."""

    @property
    def offers_bot(self) -> bool:
        return self.has_hook or bool(self.bots)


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


def _classes(code: str, is_notebook: bool) -> dict[str, frozenset[str]]:
    classes: dict[str, frozenset[str]] = {}
    for indent, name, listed in _CLASS.findall(code)[:1000]:
        if is_notebook or not indent:  # Jupyter runs a cell that is indented as a whole.
            bases = re.findall(r"([\w.]+)\s*(?:,|$)", re.sub(r"\w+\s*=[^,]*|#.*", "", listed))
            classes[name] = classes.get(name, frozenset()) | {*bases} - {"object"}
    return classes


def _bots(code: str, classes: Mapping[str, frozenset[str]], names_a_game: bool) -> frozenset[str]:
    """Return the classes that inherit from `Bot`, or from an imported class that may be a bot."""
    bots: set[str] = set()
    aliases = {name for pair in _ALIAS_OF_BOT.findall(code) for name in pair}
    for name, bases in classes.items():
        imported = bases - (classes.keys() - {name})
        is_sure = bases & (bots | aliases) or any(base.endswith("Bot") for base in imported)
        if is_sure:
            bots.add(name)
    if names_a_game and not bots:
        bots = {name for name, bases in classes.items() if bases - classes.keys()}
    return frozenset(bots)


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
    classes = _classes(code, path.suffix.lower() == ".ipynb") if is_code else {}
    return Outline(
        text,
        bool(_HOOK.search(code)) or not is_code,
        bool(_BOT.search(code)),
        frozenset(games),
        frozenset(value.strip() for key, value in settings if key.lower() == "name"),
        _imports(code) if is_code else frozenset(),
        classes,
        _bots(code, classes, bool(games) and bool(_BOT.search(code))),
    )
