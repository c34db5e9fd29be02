"""Where bots come from, and the files that make each what it is."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from arena.faults import Fault
from arena.plugins.installed import entry_points
from arena.system.python import PACKAGE
from arena.text import shorten

MOST_FILES, MOST_MEGABYTES = 20_000, 512
STORE_FILE = "arena.sqlite"
_CACHES = frozenset(
    {"__pycache__", ".git", ".venv", ".mypy_cache", ".ruff_cache", ".pytest_cache", ".hypothesis"}
    | {".ipynb_checkpoints", ".DS_Store", "Thumbs.db", "__MACOSX"}
)


class LoadError(Exception):
    """A submission cannot play. The message is for its author."""

    def __init__(self, fault: Fault | str) -> None:
        self.fault = Fault("start", fault) if isinstance(fault, str) else fault
        super().__init__(self.fault.message)


class Source(msgspec.Struct, frozen=True):
    """A submission, a package's entry point, or a class that exists only in this process."""

    kind: Literal["python", "command", "installed", "class"]
    name: str
    path: Path | None
    fingerprint: str = ""
    aside: tuple[Path, ...] = ()
    """Inside `path` but no part of the submission: caches, runs, the config."""
    command: tuple[str, ...] = ()
    entry_point: str = ""
    bundled: bool = False

    def files(self) -> list[Path]:
        return survey(self.path, self.aside)[0] if self.path else []

    def sealed(self) -> "Source":
        """This source with its files as they are now."""
        files, aside = survey(self.path, self.aside) if self.path else ([], [])
        digest = hashlib.sha256(msgspec.json.encode(self.command))
        try:
            for file in files:
                digest.update(os.fsencode(file.relative_to(self.path or "").as_posix()) + b"\0")
                with file.open("rb") as content:
                    digest.update(hashlib.file_digest(content, "sha256").digest())
        except OSError as error:
            raise LoadError(f"{self.name}: cannot be read: {error.strerror}") from None
        return msgspec.structs.replace(self, fingerprint=digest.hexdigest()[:32], aside=(*aside,))


def installed_sources() -> list[Source]:
    return [
        Source("installed", point.name, point.path, entry_point=point.target)
        for point in entry_points()
    ]


def bundled(folder: str) -> Path:
    """`bots` or `configs`: inside the package in a wheel, beside it in a clone."""
    packed = PACKAGE / "bundled" / folder
    return packed if packed.is_dir() else PACKAGE.parent / folder


def survey(root: Path, private: tuple[Path, ...]) -> tuple[list[Path], list[Path]]:
    """A submission's files in a fixed order, and what lies in it without belonging to it."""
    files: list[Path] = []
    aside = [path for path in private if root in path.parents]
    size = 0
    todo = [root]
    try:
        while todo:
            path = todo.pop()
            if path != root and (path.name in _CACHES or path in aside or is_run(path)):
                aside.append(path)
            elif path.is_symlink() and root not in Path(os.path.realpath(path)).parents:
                raise LoadError(
                    f"{path.relative_to(root.parent)}: is a link that leaves the submission. "
                    "Put a copy in its place."
                )
            elif path.is_file():
                files.append(path)
                size += path.stat().st_size
            elif path.is_dir() and not path.is_symlink():
                todo += sorted(path.iterdir(), reverse=True)
            if len(files) > MOST_FILES or size > MOST_MEGABYTES << 20:
                raise LoadError(
                    f"{root.name}: a submission may hold up to {MOST_FILES:,} files "
                    f"and {MOST_MEGABYTES} MB"
                )
    except OSError as error:
        raise LoadError(f"{root.name}: cannot be read: {error.strerror}") from None
    return files, sorted(set(aside))


def is_run(path: Path) -> bool:
    return os.path.isfile(path / STORE_FILE)


def entry_file(folder: Path, *names: str) -> Path | None:
    """The folder's file of one of these names, in any letter case."""
    try:
        return min((p for p in folder.iterdir() if p.name.lower() in names), default=None)
    except OSError:
        return None


def is_submission(path: Path) -> bool:
    return not path.is_dir() or entry_file(path, "bot.py", "bot.yaml", "bot.yml") is not None


def submissions(path: Path, private: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The path itself if it is a submission, or else those in the collection."""
    if is_submission(path):
        yield path
        return
    for entry in sorted(path.iterdir()):
        if entry.name.startswith((".", "__")) or entry.name in _CACHES:
            continue
        if entry.is_dir():
            holds_runs = any(entry.resolve() in (own, own.parent) for own in private) or (
                is_run(entry) or any(entry.glob(f"*/{STORE_FILE}"))
            )
            if is_submission(entry) or not holds_runs:
                yield entry
        elif entry.suffix.lower() == ".py":
            yield entry


def submission_name(path: Path) -> str:
    return shorten(path.name if path.is_dir() else path.stem, 100)
