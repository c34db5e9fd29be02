"""Where a bot's code is, in the form that travels to the process that runs it."""

from pathlib import Path
from typing import Literal

import msgspec

from arena.plugins.installed import entry_points
from arena.submissions import files
from arena.submissions.errors import LoadError
from arena.system.python import PACKAGE

_SPARRING = "sparring"


class Source(msgspec.Struct, frozen=True):
    """A copy of a version, a package's entry point, or a class that exists only in this process."""

    kind: Literal["python", "command", "installed", "class"]
    name: str
    """What a bot without a name of its own is called."""
    path: Path | None
    fingerprint: str = ""
    entry: str = "bot.py"
    """In a folder: the file with the hook, or the bot.yaml."""
    command: tuple[str, ...] = ()
    entry_point: str = ""
    bundled: bool = False
    beside: tuple[str, ...] = ()
    """For a lone file, the modules that it imports from the folder that it was taken out of."""

    @property
    def is_sparring(self) -> bool:
        """A bundled bot that came after the first release must not change what a config means.

        So it plays only where it is named, and yields its name to a submission.
        """
        return self.bundled and self.path is not None and self.path.parent.name == _SPARRING

    @property
    def entry_file(self) -> Path | None:
        return self.path / self.entry if self.path and self.path.is_dir() else self.path

    @property
    def start_in(self) -> Path | None:
        """A command's current folder is that of its bot.yaml."""
        return (self.path / self.entry).parent if self.command and self.path else None

    def _tables(self) -> list[Path]:
        """A bundled bot lists the game's tables that it plays by, since they are not its own."""
        listing = self.path / "tables.txt" if self.bundled and self.path else None
        names = listing.read_text().split() if listing and listing.is_file() else []
        return [PACKAGE / name for name in names]

    def sealed(self) -> "Source":
        """With the fingerprint of its files as they are now."""
        try:
            found = files.describe(self.path, files.survey(self.path)) if self.path else ()
            found += files.describe(PACKAGE, self._tables())
        except OSError as error:
            raise LoadError(f"{self.name}: cannot be read: {error.strerror}") from None
        return msgspec.structs.replace(self, fingerprint=files.fingerprint(found, self.command))


def installed_sources() -> list[Source]:
    return [
        Source("installed", point.name, point.path, entry_point=point.target)
        for point in entry_points()
    ]


def bundled(folder: str) -> Path:
    """`bots`, `configs` or `docs`: inside the package in a wheel, beside it in a clone."""
    packed = PACKAGE / "bundled" / folder
    return packed if packed.is_dir() else PACKAGE.parent / folder


def bundled_sources() -> list[Source]:
    folder = bundled("bots").resolve()
    return [
        Source("python", path.stem, path, bundled=True)
        for path in files.children(folder)
        if not path.name.startswith((".", "__", _SPARRING))
        and (path.is_dir() or path.suffix == ".py")
    ]
