"""A source says where a bot's code is, in a form that can be sent to the process that runs it."""

import hashlib
from pathlib import Path
from typing import Literal

import msgspec

from arena.games import Game
from arena.games.aids import Toolbox
from arena.plugins import game_files, stock_bots
from arena.plugins.installed import entry_points, is_bundled
from arena.submissions import files
from arena.submissions.errors import LoadError
from arena.system.python import PACKAGE

SEARCHER = "mcts"
"""This stock bot stands in for a game's champion, and is too slow for checks."""


class Source(msgspec.Struct, frozen=True):
    """A Source is a copy of a version, a package's entry point, or a class in this process.

    One of the kind "game" has bots for `game`: those of its own file, or else a stock bot.
    """

    kind: Literal["python", "command", "installed", "class", "game"]
    name: str
    """A bot without a name of its own is called this."""
    path: Path | None
    fingerprint: str = ""
    entry: str = "bot.py"
    """If `path` is a folder, this names its file with the hook, or its bot.yaml."""
    command: tuple[str, ...] = ()
    entry_point: str = ""
    bundled: bool = False
    toolbox: Toolbox = Toolbox()
    game: str = ""

    def bound_by(self, toolbox: Toolbox) -> "Source":
        """Return the source with this toolbox, unless it is a class or comes with its game."""
        package = self.entry_point.partition(":")[0].partition(".")[0]
        has_aids = any(aid.package.partition(".")[0] == package for aid in toolbox.aids)
        is_free = self.bundled or self.kind == "class" or has_aids
        return self if is_free else msgspec.structs.replace(self, toolbox=toolbox)

    @property
    def identity(self) -> str:
        """Imports, builds and games are kept under this key, since the toolbox bears on them."""
        level = self.toolbox.level
        return self.fingerprint if level == "all" else f"{self.fingerprint}-{level}"

    @property
    def start_in(self) -> Path | None:
        """This is the folder in which a command starts, which is that of its bot.yaml."""
        return (self.path / self.entry).parent if self.command and self.path else None

    @property
    def entry_file(self) -> Path | None:
        return self.path / self.entry if self.path and self.path.is_dir() else self.path

    def _tables(self) -> list[Path]:
        """Return the game's data files that a bundled bot lists, since its play depends on them."""
        listing = self.path / "tables.txt" if self.bundled and self.path else None
        names = listing.read_text().split() if listing and listing.is_file() else []
        return [PACKAGE / name for name in names]

    def sealed(self) -> "Source":
        """Return the source with the fingerprint of its files as they are on disk."""
        try:
            described = files.describe(self.path, files.survey(self.path)) if self.path else ()
            described += files.describe(PACKAGE, self._tables())
        except OSError as error:
            raise LoadError(f"{self.name}: cannot be read: {error.strerror}") from None
        return msgspec.structs.replace(self, fingerprint=files.fingerprint(described, self.command))


def installed_sources() -> list[Source]:
    return [
        Source("installed", point.name, point.path, entry_point=point.target)
        for point in entry_points()
    ]


def bundled(folder: str) -> Path:
    """Return where `bots`, `configs` or `docs` is: in the package, or beside it in a clone."""
    packed = PACKAGE / "bundled" / folder
    return packed if packed.is_dir() else PACKAGE.parent / folder


def bundled_sources() -> list[Source]:
    withheld = [name for aid in Toolbox.in_force().withheld for name in aid.bot_sources]
    return [
        Source("python", path.stem, path, bundled=True)
        for path in files.children(bundled("bots").resolve())
        if not path.name.startswith((".", "__")) and path.stem not in withheld
        # When git removes a bot's folder, it leaves the bytecode there.
        if path.suffix == ".py" or (path / "bot.py").is_file()
    ]


def sources_for(game: Game) -> list[Source]:
    """Return the bots in a game's own file, if it has one, and then the stock bots that suit it.

    Where two of their bots have the same name, the first counts.
    """
    sources = []
    if file := game_files.file_of(game.name):
        sources.append(Source("game", Path(file.path).stem, None, file.digest))
    for name in () if is_bundled(game) else ("random", SEARCHER)[: 1 + game.offers_simulation]:
        code = hashlib.sha256((PACKAGE / f"plugins/stock_bots/{name}.py").read_bytes()).hexdigest()
        sources.append(
            Source("game", name, None, code, entry_point=f"{stock_bots.__name__}.{name}")
        )
    return [msgspec.structs.replace(one, bundled=True, game=game.name) for one in sources]
