"""This module writes the files of `arena init` and `arena new`."""

import json
import keyword
import re
import sys
from pathlib import Path

import jinja2

from arena.errors import InputError
from arena.games import Game
from arena.games.bundled import GAMES, toolbox_at
from arena.plugins.installed import all_games
from arena.submissions.sources import bundled
from arena.text import printable

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
)


def _fill(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values)


def _public_module(kind: type) -> str:
    """Return the module with the shortest name from which the class can be imported."""
    parts = kind.__module__.split(".")
    paths = (".".join(parts[:length]) for length in range(1, len(parts) + 1))
    return next(path for path in paths if getattr(sys.modules[path], kind.__name__, None) is kind)


def _bot(name: str, game: Game) -> dict[str, object]:
    title = "".join(word[:1].upper() + word[1:] for word in re.split(r"[-_]", name))
    usable = title.isidentifier() and not keyword.iskeyword(title) and title != game.View.__name__
    return {
        "name": name,
        "title": title if usable else f"Bot{title}",
        "game": game,
        "view_module": _public_module(game.View),
    }


def _write(files: dict[Path, str]) -> list[Path]:
    for path in files:
        if path.exists():
            raise InputError(f"{path} exists already, so nothing was written. Choose another name.")
    for path, text in files.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}.") from None
    return list(files)


def new_bot(name: str, game: Game, folder: Path, package: bool) -> list[Path]:
    name = name.removesuffix(".py")
    if not re.fullmatch(r"[^\W_][\w-]{0,59}", name) or (package and not name.isascii()):
        raise InputError(
            f'"{name}" cannot be a bot\'s name here. Use up to 60 letters, digits, - and _. '
            "--out chooses the folder."
        )
    bot = _bot(name, game)
    if not package:
        return _write({folder / f"{name}.py": _fill("bot.py", **bot)})
    # The prefix keeps a bot named "random" or "json" from hiding that module.
    module = f"arena_bot_{name.lower().replace('-', '_')}".rstrip("_")
    root = folder / name
    return _write(
        {
            root / "pyproject.toml": _fill("pyproject.toml", module=module, **bot),
            root / module / "__init__.py": _fill("bot.py", **bot),
            root / "tests" / "test_bot.py": _fill("test_bot.py", module=module, **bot),
        }
    )


def _rules() -> str:
    """Return the manual's page on the games, with each heading one level lower."""
    page = (bundled("docs") / "games.md").read_text(encoding="utf-8")
    return re.sub("^#", "##", page, flags=re.MULTILINE)


def starters() -> list[str]:
    """Return the code that `arena new` writes, for each game."""
    return [_fill("bot.py", **_bot("starter", game)) for game in all_games()]


def new_contest(folder: Path) -> list[Path]:
    games = [game() for game in GAMES]
    name = printable(folder.resolve().name).strip()[:200] or "contest"
    quoted_name, ignore = json.dumps(name, ensure_ascii=False), folder / ".gitignore"
    toolbox = toolbox_at("solver")
    files = {
        folder / "arena.yaml": _fill("arena.yaml", name=quoted_name, games=games, toolbox=toolbox),
        folder / "ENTRANTS.md": _fill(
            "ENTRANTS.md", name=name, games=games, rules=_rules(), toolbox=toolbox
        ),
    }
    if not ignore.exists():
        files[ignore] = _fill("gitignore")
    for game in games:
        starter = f"{game.name}-starter"
        files[folder / "submissions" / f"{starter}.py"] = _fill("bot.py", **_bot(starter, game))
    written = _write(files)
    if not re.search(r"^/?results/?$", ignore.read_text(errors="replace"), re.MULTILINE):
        with ignore.open("a") as file:  # The user already had a .gitignore.
            file.write(f"\n{_fill('gitignore')}")
    return written
