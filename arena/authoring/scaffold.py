"""This module writes the files of `arena init` and `arena new`."""

import re
from pathlib import Path

from arena.authoring.brief import Brief
from arena.authoring.starters import bot_values, python_starter, starter_files
from arena.authoring.templating import fill
from arena.config.file import parse_config
from arena.errors import InputError
from arena.games import Game
from arena.games.bundled import GAMES, is_name_of_bundled_game
from arena.text import printable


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
    bot, root = bot_values(name, game), folder / name
    if language and not package:
        if any(root.glob("[!.]*")):
            raise InputError(f"{root} exists already, so nothing was written. Choose another name.")
        files = starter_files(name, game, language)
        return _write({root / file: text for file, text in files.items()})
    if not package:
        return _write({folder / f"{name}.py": python_starter(name, game)})
    # The prefix keeps a bot named "random" or "json" from hiding that module.
    module = f"arena_bot_{name.lower().replace('-', '_')}".rstrip("_")
    return _write(
        {
            root / "pyproject.toml": fill("pyproject.toml", module=module, **bot),
            root / module / "__init__.py": python_starter(name, game),
            root / "tests" / "test_bot.py": fill("test_bot.py", module=module, **bot),
        }
    )


def new_game(name: str, folder: Path) -> list[Path]:
    """Write a small game and its test. The game is the first file."""
    name = name.removesuffix(".py")
    module = name.replace("-", "_")
    if not re.fullmatch(r"[A-Za-z][\w-]{0,59}", name, re.ASCII):
        raise InputError(
            f'"{name}" cannot be a game\'s name. Begin with a letter, and use up to 60 letters, '
            "digits, - and _. --out chooses the folder."
        )
    if is_name_of_bundled_game(name):
        raise InputError(f'Arena has a game named "{name}" already. Choose another name.')
    values = {"name": name, "file": f"{name}.py"}
    return _write(
        {
            folder / f"{name}.py": fill("game.py", **values),
            folder / f"test_{module}.py": fill("test_game.py", **values),
        }
    )


def _contest_name(folder: Path) -> str:
    return printable(folder.resolve().name).strip()[:200] or "contest"


def _write_contest(folder: Path, files: dict[Path, str]) -> list[Path]:
    """Write a contest's files, and see to it that git ignores its results."""
    ignore = folder / ".gitignore"
    written = _write(files | ({} if ignore.exists() else {ignore: fill("gitignore")}))
    if not re.search(r"^/?results/?$", ignore.read_text(errors="replace"), re.MULTILINE):
        with ignore.open("a") as file:  # The user already had a .gitignore.
            file.write(f"\n{fill('gitignore')}")
    return written


def new_contest(folder: Path) -> list[Path]:
    """Write a contest that plays a folder of submissions. Its config is the first file."""
    games, path = [game() for game in GAMES], folder / "arena.yaml"
    config = fill("arena.yaml", name=_contest_name(folder), games=games)
    files = {path: config, folder / "ENTRANTS.md": Brief(parse_config(config, path)).as_page()}
    for game in games:
        starter = f"{game.name}-starter"
        files[folder / "submissions" / f"{starter}.py"] = python_starter(starter, game)
    return _write_contest(folder, files)


def new_ladder(folder: Path) -> list[Path]:
    """Write a ladder's config, which is the first file, and a roster unless there is one."""
    games, roster = [game() for game in GAMES], folder / "roster.csv"
    files = {folder / "arena.yaml": fill("ladder.yaml", name=_contest_name(folder), games=games)}
    return _write_contest(folder, files | ({} if roster.exists() else {roster: fill("roster.csv")}))
