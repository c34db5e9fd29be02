"""This module lists, fingerprints and copies the files that make up a submission."""

import hashlib
import os
import re
import shutil
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import msgspec

from arena.store import STORE_FILE
from arena.submissions.errors import LoadError
from arena.system.listings import File, make_link

MOST_FILES, MOST_MEGABYTES = 20_000, 512
TOO_LARGE = f"a submission may hold up to {MOST_FILES:,} files and {MOST_MEGABYTES} MB"
MANIFESTS = ("bot.yaml", "bot.yml")
CACHES = frozenset(
    {"__pycache__", ".git", ".venv", ".mypy_cache", ".ruff_cache", ".pytest_cache", ".hypothesis"}
    | {".ipynb_checkpoints", ".DS_Store", "Thumbs.db", "__MACOSX"}
)
"""These are never part of a submission. A change to the set would change fingerprints."""
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_LITTER = re.compile(r"\..+\.sw[a-p]|\.[#_].+|#.+#|.+~|4913|.+___jb_\w+___|\.~lock\..+", re.DOTALL)


def is_litter(name: str) -> bool:
    """Return whether editors or macOS leave files of this name beside others."""
    return bool(_LITTER.fullmatch(name))


def is_run(path: Path) -> bool:
    return os.path.isfile(path / STORE_FILE)


def is_environment(path: Path) -> bool:
    return any(os.path.lexists(path / mark) for mark in ENVIRONMENT_MARKS)


def file_named(folder: Path, *names: str) -> Path | None:
    """Return the folder's file of one of these names, in any letter case."""
    try:
        return min((p for p in folder.iterdir() if p.name.lower() in names), default=None)
    except OSError:
        return None


def children(folder: Path) -> list[Path]:
    """Return a folder's content in one order on every system. Windows would ignore case."""
    return sorted(folder.iterdir(), key=lambda path: path.name)


def _is_tooling(path: Path, root: Path, is_program: bool) -> bool:
    if path.name == "node_modules":  # A program needs it, and a Python bot does not.
        above = (folder for folder in path.parents if folder.is_relative_to(root))
        return not (is_program or any(file_named(folder, *MANIFESTS) for folder in above))
    return is_litter(path.name) or is_environment(path)


def survey(
    root: Path, private: Collection[Path] = (), lean: bool = False, is_program: bool = False
) -> list[Path]:
    """Return a submission's files, links and empty folders, in a fixed order.

    Caches, runs and the `private` paths are left out. With `lean`, so are virtual environments,
    editors' temporary files and, unless the submission `is_program` or has a bot.yaml,
    node_modules.
    """
    paths: list[Path] = []
    files = size = 0
    todo = [root]
    try:
        while todo:
            path = todo.pop()
            is_foreign = path.name in CACHES or path in private or is_run(path)
            if path != root and (is_foreign or (lean and _is_tooling(path, root, is_program))):
                continue
            if path.is_symlink() and root not in Path(os.path.realpath(path)).parents:
                raise LoadError(
                    f"{path.relative_to(root.parent).as_posix()}: is a link that leaves the "
                    "submission. Put a copy in its place."
                )
            if path.is_file():
                paths.append(path)
                files, size = files + 1, size + path.stat().st_size
            elif path.is_dir():
                inside = [] if path.is_symlink() else children(path)
                todo += reversed(inside)
                if not inside and path != root:
                    paths.append(path)
            if files > MOST_FILES or len(paths) > 10 * MOST_FILES or size > MOST_MEGABYTES << 20:
                raise LoadError(f"{root.name}: {TOO_LARGE}")
    except OSError as error:
        raise LoadError(f"{root.name}: cannot be read: {error.strerror}") from None
    return paths


def _link_text(path: Path) -> str:
    if not path.is_symlink():
        return ""
    return Path(os.path.relpath(os.path.realpath(path), path.parent)).as_posix()


def describe(root: Path, paths: Iterable[Path]) -> tuple[File, ...]:
    files = []
    for path in paths:
        digest, executable = "", False
        if path.is_file():
            with path.open("rb") as content:
                digest = hashlib.file_digest(content, "sha256").hexdigest()
            executable = bool(path.stat().st_mode & 0o100)
        files.append(File(path.relative_to(root).as_posix(), digest, executable, _link_text(path)))
    return tuple(files)


def fingerprint(files: Iterable[File], command: Sequence[str] = ()) -> str:
    digest = hashlib.sha256(msgspec.json.encode(command))
    for file in files:
        if file.digest:
            digest.update(os.fsencode(file.name) + b"\0" + bytes.fromhex(file.digest))
    return digest.hexdigest()[:32]


def copy(root: Path, paths: Iterable[Path], target: Path) -> list[Path]:
    """Copy what a survey found, and return the copies. What has vanished since is left out."""
    copies, links = [], []
    for path in paths:
        copied = target / path.relative_to(root)
        copied.parent.mkdir(parents=True, exist_ok=True)
        try:
            if path.is_symlink():
                links.append((copied, _link_text(path)))
            elif path.is_dir():
                copied.mkdir()
            else:
                shutil.copyfile(path, copied)
                copied.chmod(0o700 if path.stat().st_mode & 0o100 else 0o600)
        except FileNotFoundError:
            continue
        copies.append(copied)
    for copied, text in links:
        make_link(copied, text)
    return copies
