"""This module writes the files of `arena init` and `arena new`."""

import inspect
import json
import keyword
import re
import sys
from functools import partial
from pathlib import Path

import jinja2

from arena.authoring.data_types import GameTypes
from arena.authoring.languages import LANGUAGES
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
_TEMPLATES.filters["quoted"] = partial(json.dumps, ensure_ascii=False)


def _fill(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values)


def _public_module(kind: type) -> str:
    """Return the module with the shortest name that offers the class, or "" if none does."""
    parts = kind.__module__.split(".")
    paths = (".".join(parts[:length]) for length in range(1, len(parts) + 1))
    offering = (p for p in paths if getattr(sys.modules.get(p), kind.__name__, None) is kind)
    return next(offering, "")


def _bot(name: str, game: Game) -> dict[str, object]:
    title = "".join(word[:1].upper() + word[1:] for word in re.split(r"[-_]", name))
    title = "".join(letter for letter in title if f"_{letter}".isidentifier())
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


def _starter_play(game: Game, suffix: str) -> str:
    """Return the body of the function to edit, or "" if the game has none in this language."""
    file = Path(inspect.getfile(type(game))).with_name("starter") / f"move{suffix.lower()}"
    return file.read_text(encoding="utf-8").strip() if file.is_file() else ""


def starter_files(name: str, game: Game, language_name: str) -> dict[str, str]:
    """Return by name the text of each file in a starter's folder. The file to edit is the first."""
    language = LANGUAGES[language_name]
    if not language.command:
        return {language.file_to_edit: _fill("bot.py", **_bot(name, game))}
    values = {
        "types": list(GameTypes(game).compound.values()),
        "one_game": f"{next(iter(game.baselines), 'random')}-{game.players[0]}-0",
        "play": _starter_play(game, Path(language.file_to_edit).suffix),
    }
    templates = _TEMPLATES.list_templates(
        filter_func=lambda path: path.startswith(language_name + "/")
    )
    files = dict.fromkeys([language.file_to_edit, *(Path(path).stem for path in templates)])
    return {
        **{file: _fill(f"{language_name}/{file}", **values) for file in files},
        "bot.yaml": _fill("bot.yaml", name=name, game=game, language=language),
    }


def new_bot(
    name: str, game: Game, folder: Path, package: bool, language: str | None = None
) -> list[Path]:
    """Write a starter, and return its files. It is a lone file unless a language is given."""
    if package and language not in (None, "python"):
        raise InputError(f"--package makes a Python package. Leave it out for --lang {language}.")
    name = name.removesuffix(".py")
    if not re.fullmatch(r"[^\W_][\w-]{0,59}", name) or (package and not name.isascii()):
        raise InputError(
            f'"{name}" cannot be a bot\'s name here. Use up to 60 letters, digits, - and _. '
            "--out chooses the folder."
        )
    bot, root = _bot(name, game), folder / name
    if language and not package:
        if any(root.glob("[!.]*")):
            raise InputError(f"{root} exists already, so nothing was written. Choose another name.")
        files = starter_files(name, game, language)
        return _write({root / file: text for file, text in files.items()})
    if not package:
        return _write({folder / f"{name}.py": _fill("bot.py", **bot)})
    # The prefix keeps a bot named "random" or "json" from hiding that module.
    module = f"arena_bot_{name.lower().replace('-', '_')}".rstrip("_")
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


def starters() -> list[dict[str, str]]:
    """Return the files that `arena new` writes, for each game in each language."""
    return [starter_files("starter", game, name) for game in all_games() for name in LANGUAGES]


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
