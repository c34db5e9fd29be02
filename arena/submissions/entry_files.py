"""An entry file offers a submission's bots: it has the hook, or it is a bot.yaml."""

import re
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.submissions.files import MANIFESTS
from arena.submissions.outline import CODE, Outline, outline

_MOST_READ = 2000
_NOT_THE_WORK = re.compile(r"tests?|build|dist|site-packages|node_modules|\..*", re.I)
_TEST = re.compile(r"test_.*|.*_tests?\.py|conftest\.py|\..*", re.I)


class EntryFile(NamedTuple):
    name: str
    """The name is relative to the submission, and has slashes."""
    games: frozenset[str]
    """These are the games that the file's text names."""
    names: frozenset[str]
    has_hook: bool

    @property
    def is_manifest(self) -> bool:
        return PurePosixPath(self.name).name.lower() in MANIFESTS

    def competes_with(self, other: "EntryFile") -> bool:
        return bool(self.games & other.games) or not (self.games or other.games)


def competing(entries: Sequence[EntryFile]) -> list[EntryFile]:
    """Return the entry files that have a rival for their game."""
    pairs = (pair for pair in combinations(entries[:200], 2) if pair[0].competes_with(pair[1]))
    return sorted({entry for pair in pairs for entry in pair}, key=lambda entry: entry.name)


def is_test(name: PurePosixPath) -> bool:
    folders = name.parts[:-1]
    return bool(_TEST.fullmatch(name.name)) or any(map(_NOT_THE_WORK.fullmatch, folders))


def _entry(name: PurePosixPath, outlines: dict[PurePosixPath, Outline]) -> EntryFile:
    main = outlines[name]
    helpers = [other for at, other in outlines.items() if main.imports & {at.stem, *at.parts}]
    games = main.games or frozenset().union(*(helper.games for helper in helpers))
    return EntryFile(
        name.as_posix(), games, main.names.union(*(h.names for h in helpers)), main.has_hook
    )


def _by_convention(name: PurePosixPath) -> tuple[bool, int]:
    """Return a key that is lowest for a bot.py or bot.yaml, the nearer the top the better."""
    if name.name.lower() in ("bot.py", *MANIFESTS):
        return False, len(name.parts)
    return True, 0


def find_entries(root: Path, paths: Sequence[Path], chosen: str = "") -> list[EntryFile]:
    """Return a submission's entry files. Several of them may compete for one game.

    A file is left out if another is clearly meant instead, such as a bot.py. If no file has the
    hook, return the one that should have had it, so that its author is told.
    """
    if not root.is_dir():
        name = PurePosixPath(".")
        return [_entry(name, {name: outline(root)})]
    names = [PurePosixPath(path.relative_to(root).as_posix()) for path in paths if path.is_file()]
    names = [n for n in names if n.suffix.lower() in CODE or n.name.lower() in MANIFESTS]
    names.sort(key=lambda name: (is_test(name), len(name.parts)))
    outlines = {name: outline(root / name) for name in names[:_MOST_READ]}
    top = [name for name in outlines if len(name.parts) == 1]
    only = [n for n in outlines if str(n) == chosen] or [
        n for n in top if n.name.lower() in MANIFESTS
    ]
    if only:
        return [_entry(min(only), outlines)]

    def may_have_hook(name: PurePosixPath) -> bool:
        is_main = name in top and name.name.lower() == "bot.py"
        hint = is_main and re.search(r"arena_bots|hookimpl|import \*", outlines[name].text)
        return outlines[name].has_hook or bool(hint)

    hooked = list(filter(may_have_hook, outlines))
    hooked = [name for name in hooked if not is_test(name)] or hooked
    if not hooked:
        meant = [n for n in outlines if outlines[n].has_bot or n.name.lower() == "bot.py"]
        meant = meant or (list(outlines) if len(outlines) == 1 else [])
        return [_entry(min(meant, key=_by_convention), outlines)] if meant else []

    entries = {name: _entry(name, outlines) for name in hooked[:200]}

    def gives_way(name: PurePosixPath, rival: PurePosixPath) -> bool:
        entry, other = entries[name], entries[rival]
        if _by_convention(rival) != _by_convention(name):
            is_distinct = entry.games and other.games and entry.games.isdisjoint(other.games)
            return _by_convention(rival) < _by_convention(name) and not is_distinct
        if outlines[name].text == outlines[rival].text:
            return hooked.index(rival) < hooked.index(name)
        is_helper = (
            name.stem in outlines[rival].imports and rival.stem not in outlines[name].imports
        )
        return is_helper and (entry.competes_with(other) or not entry.games)

    kept = [name for name in entries if not any(gives_way(name, rival) for rival in entries)]
    return [entries[name] for name in kept or entries]
