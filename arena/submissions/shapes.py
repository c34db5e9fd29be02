"""This module tells by names and imports what a file or folder is."""

from collections.abc import Collection
from itertools import islice
from pathlib import Path, PurePosixPath

from arena.submissions import archives, courses, files
from arena.submissions.copy_names import earlier_names
from arena.submissions.courses.gradescope import METADATA
from arena.submissions.entry_files import find_entries, is_test, offering
from arena.submissions.outline import CODE, outline
from arena.submissions.unusable import DOCUMENTS, why_unusable, without_extra_ending
from arena.text import shorten


def is_conventional(folder: Path) -> bool:
    return files.file_named(folder, "bot.py", *files.MANIFESTS) is not None


def visible(folder: Path) -> list[Path]:
    return [path for path in files.children(folder) if not path.name.startswith((".", "__"))]


def has_course_names(names: Collection[str]) -> bool:
    return METADATA in names or any(map(courses.parse, names))


def is_work(path: Path) -> bool:
    return path.suffix.lower() in CODE or archives.stem(path.name) is not None


def name_of(path: Path) -> str:
    stem = archives.stem(path.name) or without_extra_ending(path).stem
    return shorten(path.name if path.is_dir() else stem, 100)


def is_document(path: Path) -> bool:
    return path.suffix.lower() in DOCUMENTS


def is_failed_attempt(path: Path, folder: Collection[Path]) -> bool:
    """Return whether a file was meant as a submission, and is no mere export of one in `folder`."""
    if not why_unusable(path):
        return False
    is_export = is_document(path) or path.suffix.lower() in (".txt", ".json", ".pyc", "")
    stem = path.name.partition(".")[0]
    return not (is_export and any(name_of(other) == stem and is_work(other) for other in folder))


def may_hold_code(archive: Path) -> bool:
    """Return False for an archive of mere data, such as a saved model."""
    names = archives.file_names(archive)
    return names is None or any(
        is_work(file) or why_unusable(file) or file.name.lower() in files.MANIFESTS
        for file in map(Path, names)
    )


def is_plain_submission(path: Path) -> bool:
    """Return whether a path is plainly a submission: a bot's folder, or an archive with code."""
    if path.is_dir():
        return is_conventional(path)
    names = archives.file_names(path) if archives.stem(path.name) else None
    return any(name.lower().endswith((*CODE, *files.MANIFESTS)) for name in names or ())


def _holds_a_bot(path: Path, needs_hook: bool) -> bool:
    if not path.is_dir():
        return archives.stem(path.name) is not None and may_hold_code(path)
    if is_test(PurePosixPath(path.name, "file")) or files.is_environment(path):
        return False
    code = (file for file in islice(path.rglob("*"), 5000) if file.suffix.lower() in CODE)
    offers = (found.has_hook if needs_hook else found.offers_bot for found in map(outline, code))
    return is_conventional(path) or any(offers)


def siblings_used(file: Path, imported_only: bool = False) -> list[Path]:
    """Return what lies beside a file that it imports or, unless `imported_only`, mentions.

    This is a quick guess at what belongs together. `Neighbours` decides which files a bot gets.
    """
    code = outline(file)
    stems = tuple(module.lower() for module in code.imports)
    modules = {f"{stem}.py" for stem in stems}
    try:
        beside = [path for path in visible(file.parent) if path != file]
    except OSError:
        return []

    def is_used(path: Path) -> bool:
        name = path.name
        if name.removesuffix(".py") in code.imports:
            return path.suffix == ".py" or any(path.glob("*.py"))
        lower = name.lower()
        if lower.startswith(stems) and not modules.isdisjoint((lower, *earlier_names(lower))):
            return not outline(path).offers_bot
        if imported_only:
            return False
        names = (name, *earlier_names(name)) if archives.stem(name) else (name,)
        quoted = (f"{quote}{known}{end}" for known in names for quote in "\"'/" for end in "\"'/")
        return any(mention in code.text for mention in quoted)

    return list(filter(is_used, beside))


def holds_many(folder: Path) -> bool:
    """Return whether a folder is a collection, and not one submission."""
    return not (is_conventional(folder) or is_one_project(folder))


def is_one_project(folder: Path) -> bool:
    """Return whether a folder is one submission, because its files import one another.

    It is a collection all the same if it holds a bot that imports none of them and has a rival, or
    a folder or archive with another bot. Then somebody's module merely lies in the collection.
    """
    inside = visible(folder)
    if courses.authors_in(folder):
        return False
    code = [path for path in inside if path.suffix.lower() in CODE and path.is_file()]
    linked = {path: used for path in code if (used := siblings_used(path, imported_only=True))}
    if not linked:
        tests = (outline(test) for test in folder.glob("tests/test_*.py"))
        modules = {path.stem for path in (*inside, *folder.glob("src/*"))} - {"tests"}
        return any(test.imports & modules for test in tests)
    part = {*linked, *(path for used in linked.values() for path in used)}
    # A script that tries out several bots does not make them one.
    entries = {path: find_entries(path, [path])[0] for path in offering(code)}
    part -= entries.keys() - linked.keys()
    needed = {path for file in linked for path in siblings_used(file)}
    others = [path for path in inside if path not in needed]
    alone = [entry for path, entry in entries.items() if path not in part]
    rivalry = any(a is not b and a.competes_with(b) for a in alone for b in entries.values())
    has_hook = any(entry.has_hook for entry in entries.values())
    return not (rivalry or any(_holds_a_bot(path, has_hook) for path in others))
