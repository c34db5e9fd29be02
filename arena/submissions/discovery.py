"""From a path to the submissions under it. Files are read and unpacked, but nothing is run."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from arena.store import STORE_FILE
from arena.submissions import archives, courses, files, shapes
from arena.submissions.courses import CourseName
from arena.submissions.entry_files import EntryFile, competing, find_entries, is_test
from arena.submissions.errors import LoadError
from arena.submissions.layout import DEEPEST_ARCHIVE, Layout
from arena.submissions.outline import CODE, outline
from arena.text import shorten


@dataclass(frozen=True)
class Submission:
    name: str
    origin: Path
    """What was handed in or, if that came in an archive with others, the archive."""
    root: Path
    """The file or folder that holds its files. Messages call it by its name."""
    owner: CourseName | None = None
    problem: str = ""
    entry: str = ""
    """The entry file, where the user named it."""
    loose: dict[str, str] = field(default_factory=dict)
    """Files that Canvas renamed and that need no other, each with the name that it arrived under.
    Each is a bot of that name with the fingerprint of a single file, which keeps its games.
    """
    label: str = ""
    """What a bot without a name plays as, if not `name`: the name of a Moodle folder."""
    is_packed: bool = False
    """Whether `origin` holds other submissions too."""
    is_program: bool = False
    """Whether a config gives its command, in place of a bot.yaml."""
    sender: int | None = None
    """For an upload to a ladder, whose it is on the roster."""


def is_collection(path: Path, submissions: Sequence[Submission]) -> bool:
    """Return whether these submissions were found in a collection, and not named by the path."""
    path = path.resolve()
    return any(one.is_packed or (path.is_dir() and one.origin != path) for one in submissions)


class Discovery:
    """`private` paths belong to no submission. `scratch` gives a new, empty folder."""

    def __init__(self, scratch: Callable[[], Path], private: Collection[Path]) -> None:
        self._layout, self._private = Layout(scratch, private), private
        self.strays: list[str] = []
        """The files that are part of no submission."""

    def under(self, path: Path, as_named: bool = False) -> list[Submission]:
        """The submission that a path is, or those of the collection that it is.

        With `as_named`, a file that imports none beside it stays a file.
        """
        path = path.resolve()
        if path.is_dir():
            if shapes.is_conventional(path) or shapes.is_one_project(path):
                return [self.one(path)]
            return list(self._collection(path))
        if archives.stem(path.name) is None:
            return [self.one(path, as_named)]
        try:
            folder = self._layout.unpack(path, lambda names: len(names) > 1)
        except LoadError as error:
            return [replace(self._named(path), problem=str(error))]
        strays = len(self.strays)
        found = list(self._packed_collection(path, folder, 1))
        entries = [
            entry._replace(name=one.name) for one in found for entry in self._entries(one)[:1]
        ]
        is_many = competing(entries) and not shapes.is_one_project(folder)
        if is_many or any(one.owner for one in found):
            return found
        del self.strays[strays:]
        return [self.one(path)]

    def one(self, path: Path, as_named: bool = False) -> Submission:
        """The path as a single submission. A file that needs its folder stands for that."""
        path = path.resolve()
        if path.is_file() and path.name.lower() in files.MANIFESTS:
            return self._whole(path.parent)
        if path.is_file() and path.suffix.lower() in CODE:
            if (owner := courses.parse(path.name)) and outline(path).has_hook:
                group = self._groups(files.children(path.parent))[owner.author]
                joined = self._joined(group)
                for entry, stem in joined.loose.items():
                    if stem == path.stem:
                        return replace(joined, entry=entry)
                if not joined.loose and not (as_named and not outline(path).imports):
                    return joined
            is_main = path.name.lower() == "bot.py"
            if shapes.siblings_used(path, as_named) and (
                is_main or shapes.is_one_project(path.parent)
            ):
                return replace(self._named(path.parent), entry=path.name)
        return self._whole(path)

    def _named(self, path: Path) -> Submission:
        owner = courses.parse(path.name)
        if owner is None:
            return Submission(shapes.name_of(path), path, path)
        is_archive = path.is_file() and archives.stem(path.name) is not None
        label = (
            ""
            if is_archive or not (path.is_file() or shapes.is_conventional(path))
            else shapes.name_of(path)
        )
        return Submission(shorten(owner.person, 100), path, path, owner, label=label)

    def _whole(self, path: Path) -> Submission:
        found = self._named(path)
        try:
            return replace(found, root=self._layout.laid_out(path, found.name))
        except LoadError as error:
            return replace(found, problem=str(error))

    def _entries(self, submission: Submission) -> list[EntryFile]:
        """Those that have the hook."""
        try:
            paths = [] if submission.problem else files.survey(submission.root, self._private, True)
        except LoadError:
            return []
        found = find_entries(submission.root, paths) if paths else []
        is_for_tests = is_test(PurePosixPath(submission.root.name, "file"))
        return [entry for entry in found if entry.has_hook and not is_for_tests]

    def _packed_collection(self, archive: Path, folder: Path, depth: int) -> Iterator[Submission]:
        for one in self._collection(folder, depth):
            yield replace(one, origin=archive, is_packed=True)

    def _groups(self, paths: Sequence[Path]) -> dict[tuple[str, ...], list[Path]]:
        groups: dict[tuple[str, ...], list[Path]] = {}
        for path in paths:
            if (owner := courses.parse(path.name)) and not path.name.startswith("."):
                groups.setdefault(owner.author, []).append(path)
        return groups

    def _holds_runs(self, folder: Path) -> bool:
        is_private = any(folder in (own, own.parent) for own in self._private)
        return is_private or files.is_run(folder) or any(folder.glob(f"*/{STORE_FILE}"))

    def _collection(self, folder: Path, depth: int = 0) -> Iterator[Submission]:
        inside = [path for path in files.children(folder) if path not in self._private]
        groups = self._groups(inside)
        for path in inside:
            if path.name.startswith((".", "__")) or path.name in files.CACHES:
                if path.is_file():
                    self.strays.append(path.name)
            elif owner := courses.parse(path.name):
                if group := groups.pop(owner.author, None):
                    yield self._joined(group)
            elif path.is_dir() and shapes.is_conventional(path):
                yield self._listed(path)
            elif path.is_dir() and (files.is_environment(path) or path.name == "node_modules"):
                self.strays.append(f"{path.name}/")
            elif path.is_dir() and self._holds_runs(path):
                continue
            elif download := self._download(path, depth):
                yield from download
            elif path.is_dir() or shapes.is_work(path) or shapes.why_unusable(path):
                yield self._listed(path)
            else:
                self.strays.append(path.name)

    def _listed(self, path: Path) -> Submission:
        """A collection may link to a submission, which then has the link's name."""
        return replace(self._whole(path.resolve()), name=self._named(path).name)

    def _download(self, path: Path, depth: int) -> list[Submission]:
        """The submissions of a course's download that lies in a collection, packed or not."""
        if depth >= DEEPEST_ARCHIVE or not (path.is_dir() or archives.stem(path.name)):
            return []
        try:
            folder = path if path.is_dir() else self._layout.unpack(path, shapes.has_course_names)
            owners = [
                owner for inner in shapes.visible(folder) if (owner := courses.parse(inner.name))
            ]
        except (LoadError, OSError):
            return []
        # A data file such as run_1_2024_a.csv looks like one of Canvas's.
        if not any(
            owner.system == "moodle" or shapes.is_work(Path(owner.file)) for owner in owners
        ):
            return []
        if path.is_dir():
            return list(self._collection(folder, depth + 1))
        return list(self._packed_collection(path, folder, depth + 1))

    def _joined(self, group: list[Path]) -> Submission:
        """All that a course system has of one person, with the files under their own names."""
        owners = {path: owner for path in group if (owner := courses.parse(path.name))}
        latest: dict[str, Path] = {}
        mentioned = "".join(outline(p).text for p in group if p.suffix.lower() in CODE)
        for path in sorted(group, key=lambda path: owners[path].upload):
            owner = owners[path]
            if owner.is_files and not shapes.is_document(path):
                latest[owner.file if owner.file in mentioned else owner.own_name] = path
        paths = list(latest.values())
        self.strays += (path.name for path in group if path not in paths)
        main = max(paths or group, key=lambda path: (shapes.is_work(path), owners[path].upload))
        owner = owners[main]._replace(late=any(own.late for own in owners.values()))
        found = replace(self._named(main), owner=owner)
        try:
            if not paths:
                handed_in = ", ".join(own.file or "text typed in" for own in owners.values())
                raise LoadError(shorten(f"{found.name}: holds no bot, only {handed_in}", 400))
            if len(paths) == 1 and main.suffix.lower() not in CODE:
                return replace(found, root=self._layout.laid_out(main, found.name))
            root = self._layout.opened(self._layout.gathered(latest, found.name), found.name)
        except LoadError as error:
            return replace(found, problem=str(error))
        loose = {
            own: shorten(path.stem, 100)
            for own, path in latest.items()
            if own.lower().endswith(".py") and outline(path).has_hook
        }
        if any(shapes.siblings_used(root / own) for own in loose):
            loose = {}
        return replace(found, root=root, loose=loose, label="")
