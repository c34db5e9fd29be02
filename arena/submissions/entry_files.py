"""An entry file offers a submission's bots: it has the hook or a bot's class, or is a bot.yaml."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.submissions.files import MANIFESTS
from arena.submissions.outline import CODE, Outline, outline

_MOST_READ = 2000
_NOT_THE_WORK = re.compile(r"tests?|build|dist|site-packages|node_modules|\..*", re.I)
_TEST = re.compile(r"test_.*|.*_tests?\.py|conftest\.py|\..*", re.I)
_NOT_THE_BOT = re.compile(
    r"(train(ing|er)?|eval(uate|uation)?|bench(mark)?|tune|experiments?|opponents?|baselines?)"
    r"([^a-z].*)?",
    re.I,
)
_PLAYS_GAMES = re.compile(r"\b(play_game|run_config|compare|tune)\(|arena\.(gymnasium|pettingzoo)")
Outlines = dict[PurePosixPath, Outline]


class EntryFile(NamedTuple):
    name: str
    """The name is relative to the submission, and has slashes."""
    games: frozenset[str]
    """These are the games that the file's text names."""
    names: frozenset[str]
    has_hook: bool
    offers_bot: bool

    @property
    def is_manifest(self) -> bool:
        return PurePosixPath(self.name).name.lower() in MANIFESTS

    def competes_with(self, other: "EntryFile") -> bool:
        """Return whether both are for one game. A hook settles the matter against a mere class."""
        is_same_game = bool(self.games & other.games) or not (self.games or other.games)
        return is_same_game and self.has_hook == other.has_hook


def competing(entries: Sequence[EntryFile]) -> list[EntryFile]:
    """Return the entry files that have a rival for their game."""
    pairs = (pair for pair in combinations(entries[:200], 2) if pair[0].competes_with(pair[1]))
    return sorted({entry for pair in pairs for entry in pair}, key=lambda entry: entry.name)


def is_test(name: PurePosixPath) -> bool:
    folders = name.parts[:-1]
    return bool(_TEST.fullmatch(name.name)) or any(map(_NOT_THE_WORK.fullmatch, folders))


def offering(files: Iterable[Path]) -> list[Path]:
    """Return those of a folder's files that offer a bot, and do not just lend a class to one."""
    outlines = {PurePosixPath(path.name): (path, outline(path)) for path in files}
    plain = {name: found for name, (_, found) in outlines.items()}
    with_bots = [name for name in plain if _offers_bot(name, plain)]
    lent = {module for name in with_bots for module in plain[name].imports - {name.stem}}
    return [outlines[n][0] for n in with_bots if plain[n].has_hook or n.stem not in lent]


def _imports(importer: Outline, name: PurePosixPath) -> bool:
    return not importer.imports.isdisjoint({name.stem, *name.parts})


def _extends(heir: Outline, base: Outline) -> bool:
    """Return whether a class of one file inherits from a bot of another."""
    bases = {name.rpartition(".")[2] for names in heir.classes.values() for name in names}
    return not base.bots.isdisjoint(bases)


def _offers_bot(name: PurePosixPath, outlines: Outlines) -> bool:
    main = outlines[name]
    if main.offers_bot or not any(main.classes.values()):
        return main.offers_bot
    return any(
        other.bots and _imports(main, at) and _extends(main, other)
        for at, other in outlines.items()
    )


def _entry(name: PurePosixPath, outlines: Outlines) -> EntryFile:
    main = outlines[name]
    helpers = [other for at, other in outlines.items() if _imports(main, at)]
    games = main.games or frozenset().union(*(helper.games for helper in helpers))
    names = main.names.union(*(helper.names for helper in helpers))
    return EntryFile(name.as_posix(), games, names, main.has_hook, _offers_bot(name, outlines))


def _by_convention(name: PurePosixPath) -> tuple[int, ...]:
    """Return a key that is lowest for a bot.py or bot.yaml, the nearer the top the better."""
    if name.name.lower() in ("bot.py", *MANIFESTS):
        return False, len(name.parts)
    return True, 0


def _rank(name: PurePosixPath) -> tuple[int, ...]:
    """Return a key that is lowest for the file whose name most suggests that it is the bot."""
    return is_test(name), *_by_convention(name), bool(_NOT_THE_BOT.fullmatch(name.stem))


def find_entries(root: Path, paths: Sequence[Path], chosen: str = "") -> list[EntryFile]:
    """Return a submission's entry files. Several of them may compete for one game.

    A file is left out if another is clearly meant instead, such as a bot.py. If no file offers
    a bot, return the one that should have done so, so that its author is told.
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
    entries = _without_helpers(hooked, outlines)
    others = [n for n in outlines if n not in hooked and _offers_bot(n, outlines)]
    if entries:
        return entries + _for_other_games(entries, others, outlines)
    # A flawed bot must be reported, rather than be replaced by its opponent or a test's bot.
    flawed = [n for n in outlines if outlines[n].has_bot and n not in others]
    if others and min(map(_rank, others)) <= min(map(_rank, flawed + others)):
        return _without_helpers([n for n in others if not is_test(n)] or others, outlines)
    meant = [n for n in outlines if n in flawed or n.name.lower() == "bot.py"]
    meant = meant or (list(outlines) if len(outlines) == 1 else [])
    return [_entry(min(meant, key=_rank), outlines)] if meant else []


def _for_other_games(
    hooked: list[EntryFile], others: list[PurePosixPath], outlines: Outlines
) -> list[EntryFile]:
    """Return the files without a hook whose bots are for games that no hook serves."""
    if not all(entry.games for entry in hooked):
        return []
    served = frozenset().union(*(entry.games for entry in hooked))
    importers = [outlines[PurePosixPath(entry.name)] for entry in hooked]
    unserved = [
        name
        for name in others
        if outlines[name].games and outlines[name].games.isdisjoint(served)
        if not (is_test(name) or any(_imports(importer, name) for importer in importers))
    ]
    return _without_helpers(unserved, outlines)


def _without_helpers(names: list[PurePosixPath], outlines: Outlines) -> list[EntryFile]:
    """Return these files as entry files, except those for which another is clearly meant."""
    entries = {name: _entry(name, outlines) for name in names[:200]}
    rank = _by_convention if any(entry.has_hook for entry in entries.values()) else _rank

    def is_used_by(name: PurePosixPath, rival: PurePosixPath) -> bool:
        helper, user = outlines[name], outlines[rival]
        if entries[rival].has_hook:
            return name.stem in user.imports and rival.stem not in helper.imports
        # A file that plays games may as well be a script that defines an opponent for the bot.
        is_one_way = _imports(user, name) and not _imports(helper, rival)
        return is_one_way and (_extends(user, helper) or not _PLAYS_GAMES.search(user.text))

    def gives_way(name: PurePosixPath, rival: PurePosixPath) -> bool:
        entry, other = entries[name], entries[rival]
        if rank(rival) != rank(name):
            is_distinct = entry.games and other.games and entry.games.isdisjoint(other.games)
            return rank(rival) < rank(name) and not is_distinct
        if outlines[name].text == outlines[rival].text:
            return names.index(rival) < names.index(name)
        return is_used_by(name, rival) and (entry.competes_with(other) or not entry.games)

    kept = [name for name in entries if not any(gives_way(name, rival) for rival in entries)]
    return [entries[name] for name in kept or entries]
