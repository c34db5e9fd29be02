"""Discovering finds the submissions under a path. Files are read and unpacked, but not run."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.store import STORE_FILE
from arena.submissions import archives, courses, files, named_file, shapes
from arena.submissions.courses import CourseName
from arena.submissions.courses.gradescope import METADATA
from arena.submissions.entry_files import EntryFile, competing, find_entries, is_test
from arena.submissions.errors import LoadError
from arena.submissions.layout import DEEPEST_ARCHIVE, Layout
from arena.submissions.outline import CODE, outline
from arena.submissions.restoring import CanvasNames
from arena.submissions.unusable import advice_on
from arena.text import count, shorten


@dataclass(frozen=True)
class Submission:
    """A Submission is what an entrant handed in, in whatever shape."""

    name: str
    """This is the file's or folder's name or, in a course system's download, the author's."""
    origin: Path
    """This is what was handed in or, if that came in an archive with others, the archive."""
    root: Path
    """This file or folder holds the submission's files. Messages call it by its name."""
    owner: CourseName | None = None
    """This is what a course system's name for the file says about its author."""
    problem: str = ""
    entry: str = ""
    """This is the entry file, if the user named one."""
    is_packed: bool = False
    """This is true if `origin` holds other submissions too."""
    is_program: bool = False
    """This is true if a config gives its command, in place of a bot.yaml."""
    sender: int | None = None
    """An upload to a ladder belongs to the person at this place on the roster."""
    precedence: int = 0
    """An upload's precedence grows each time that its sender sends it or goes back to it."""
    download_names: dict[str, str] = field(default_factory=dict)
    """This has the name under which a course system delivered an entry file, without `.py`."""
    parts: tuple[str, ...] = ()
    """If the user named a file, these are its name and those of the files beside it that it names.
    """
    notes: tuple[str, ...] = ()
    """These tell the author about files that the code names, and that the bot does not get."""

    def default_bot_name(self, entry_file: str) -> str:
        """Return the first name given to a bot in this entry file that gives itself none.

        Seeds hash this name, so a change to the rule would change games.
        """
        if self.owner and self.owner.folder:
            return self.owner.folder
        is_plain = self.root.is_file() or shapes.is_conventional(self.root)
        if self.owner and is_plain and courses.parse(self.root.name):
            return shapes.name_of(self.root)
        return self.download_names.get(entry_file, self.name)

    def entry_files(self, private: Collection[Path] = ()) -> list[EntryFile]:
        """Return the files through which bots are offered, or none if they cannot be read."""
        try:
            paths = [] if self.problem else files.survey(self.root, private, lean=True)
        except LoadError:
            return []
        return find_entries(self.root, paths) if paths else []


class Discovered(NamedTuple):
    """A path holds these submissions, and the `strays`, which are part of none of them."""

    submissions: list[Submission]
    strays: list[str]


def notes_on_strays(strays: Iterable[str]) -> list[str]:
    """Return a note that lists the files which are part of no submission, if there are any."""
    names = list(dict.fromkeys(strays))
    listed = shorten(", ".join(names), 4000)
    return [f"Part of no submission ({count(len(names), 'file')}): {listed}"] if names else []


def is_collection(path: Path, submissions: Sequence[Submission]) -> bool:
    """Return whether these submissions were found in a collection, and not named by the path."""
    path = path.resolve()
    lies_inside = path.is_dir() and any(submission.origin != path for submission in submissions)
    return lies_inside or any(submission.is_packed for submission in submissions)


def _download_names(downloaded: dict[str, Path], root: Path) -> dict[str, str]:
    """Return the delivered names of the Python files with the hook, unless one needs others."""
    code = {name: path for name, path in downloaded.items() if name.lower().endswith(".py")}
    hooked = {name: path for name, path in code.items() if outline(path).has_hook}
    hooked = hooked or {name: path for name, path in code.items() if outline(path).offers_bot}
    if root.is_file() and hooked:
        return {".": shapes.name_of(hooked[root.name])}
    if any(shapes.siblings_used(root / name) for name in hooked):
        return {}
    return {name: shapes.name_of(path) for name, path in hooked.items()}


def _by_author(owners: dict[Path, CourseName]) -> dict[tuple[str, ...], dict[Path, CourseName]]:
    groups: dict[tuple[str, ...], dict[Path, CourseName]] = {}
    for path in sorted(owners, key=lambda path: path.name):
        groups.setdefault(owners[path].author, {})[path] = owners[path]
    return groups


def _last_attempt(owners: dict[Path, CourseName], chosen: Path | None) -> list[Path]:
    """Return the files of the last attempt with code in it, or of the one with a `chosen` file."""
    last = max(
        owners, key=lambda path: (path == chosen, shapes.is_work(path), owners[path].attempt)
    )
    return [path for path, owner in owners.items() if owner.attempt == owners[last].attempt]


class Discovery:
    """A Discovery finds submissions. It unpacks an archive once, and so misses a later change.

    The `private` paths belong to no submission. `scratch` returns a new, empty folder. The `listed`
    paths are those of a config. If one is a collection, its files stay alone even when named.
    """

    def __init__(
        self, scratch: Callable[[], Path], private: Collection[Path], listed: Collection[Path] = ()
    ) -> None:
        self._layout, self._private, self._config_paths = Layout(scratch, private), private, listed

    def under(self, path: Path) -> Discovered:
        """Return the submission that a path is, or those of the collection that it is."""
        path = path.resolve()
        if path.is_dir() and shapes.holds_many(path):
            return self._collection(path)
        if path.is_file() and archives.stem(path.name) is not None:
            try:
                folder = self._layout.unpack(path, lambda names: len(names) > 1)
            except LoadError as error:
                return Discovered([replace(self._named(path), problem=str(error))], [])
            content = self._packed_collection(path, folder, 1)
            entries = [
                entry._replace(name=submission.name)
                for submission in content.submissions
                for entry in self._files_with_bot(submission)[:1]
            ]
            is_many = competing(entries) and not shapes.is_one_project(folder)
            if is_many or any(submission.owner for submission in content.submissions):
                return content
        return Discovered([self.one(path)], [])

    def one(self, path: Path) -> Submission:
        """Return the path as a single submission.

        A Python file or a notebook brings along the files beside it that it names.
        """
        path = path.resolve()
        if path.is_file() and path.name.lower() in files.MANIFESTS:
            return self._whole(path.parent)
        if path.is_file() and path.suffix.lower() in CODE:
            owner = courses.parse(path.name)
            if owner and outline(path).offers_bot and not path.name.startswith("."):
                group = _by_author(courses.authors_in(path.parent))[owner.author]
                return self._joined(group, chosen=path).submissions[0]
            if path.parent in self._config_paths and shapes.holds_many(path.parent):
                return self._listed(path)
            return self._with_neighbours(path)
        return self._whole(path)

    def _with_neighbours(self, file: Path) -> Submission:
        neighbours = named_file.neighbours_of(file, self._private)
        names, notes = tuple(neighbours.names), tuple(neighbours.notes)
        if len(names) == 1:
            return replace(self._whole(file), parts=names, notes=notes)
        name = named_file.submission_name(file)
        submission = Submission(name, file, file, entry=file.name, parts=names, notes=notes)
        try:
            root = self._layout.gathered({part: file.parent / part for part in names}, name)
        except LoadError as error:
            return replace(
                submission, problem=f"{error}. It names {shorten(', '.join(names), 300)}"
            )
        return replace(submission, root=root)

    def _named(self, path: Path, owner: CourseName | None = None) -> Submission:
        owner = owner or courses.parse(path.name)
        name = shorten(owner.person, 100) if owner else shapes.name_of(path)
        return Submission(name, path, path, owner)

    def _whole(self, path: Path) -> Submission:
        submission = self._named(path)
        try:
            return replace(submission, root=self._layout.laid_out(path, submission.name))
        except LoadError as error:
            return replace(submission, problem=str(error))

    def _files_with_bot(self, submission: Submission) -> list[EntryFile]:
        entries = submission.entry_files(self._private)
        is_for_tests = is_test(PurePosixPath(submission.root.name, "file"))
        return [entry for entry in entries if entry.offers_bot and not is_for_tests]

    def _packed_collection(self, archive: Path, folder: Path, depth: int) -> Discovered:
        submissions, strays = self._collection(folder, depth)
        packed = [replace(submission, origin=archive, is_packed=True) for submission in submissions]
        return Discovered(packed, strays)

    def _holds_runs(self, folder: Path) -> bool:
        is_private = any(folder in (path, path.parent) for path in self._private)
        return is_private or files.is_run(folder) or any(folder.glob(f"*/{STORE_FILE}"))

    def _collection(self, folder: Path, depth: int = 0) -> Discovered:
        inside = [path for path in files.children(folder) if path not in self._private]
        owners = courses.authors_in(folder)
        groups = _by_author({path: owners[path] for path in inside if path in owners})
        submissions: list[Submission] = []
        strays: list[str] = []

        def include(part: Discovered) -> None:
            submissions.extend(part.submissions)
            strays.extend(part.strays)

        for path in inside:
            if path.name.startswith((".", "__")) or path.name in files.CACHES:
                if path.is_file():
                    strays.append(path.name)
            elif path.name == METADATA and owners:
                continue
            elif (owner := owners.get(path)) and owner.folder:
                name = shorten(owner.person, 100)
                submissions.append(replace(self._listed(path), name=name, owner=owner))
            elif owner:
                if group := groups.pop(owner.author, None):
                    include(self._joined(group))
            elif path.is_dir() and shapes.is_conventional(path):
                submissions.append(self._listed(path))
            elif path.is_dir() and (files.is_environment(path) or path.name == "node_modules"):
                strays.append(f"{path.name}/")
            elif path.is_dir() and self._holds_runs(path):
                continue
            elif download := self._download(path, depth):
                include(download)
            elif path.is_dir() or shapes.is_work(path) or shapes.is_failed_attempt(path, inside):
                submissions.append(self._listed(path))
            else:
                strays.append(path.name)
        return Discovered(submissions, strays)

    def _listed(self, path: Path) -> Submission:
        """Return a submission of a collection. One that is linked to has the link's name."""
        submission = replace(self._whole(path.resolve()), name=self._named(path).name)
        is_code = path.suffix.lower() in CODE and path.is_file()
        advice = named_file.advice_in_collection(path, self._private) if is_code else ""
        return replace(submission, notes=(advice,)) if advice else submission

    def _download(self, path: Path, depth: int) -> Discovered | None:
        """Return what the path holds if it is a course system's download, packed or not."""
        if depth >= DEEPEST_ARCHIVE or not (path.is_dir() or archives.stem(path.name)):
            return None
        try:
            folder = path if path.is_dir() else self._layout.unpack(path, shapes.has_course_names)
            owners = courses.authors_in(folder).values()
        except (LoadError, OSError):
            return None
        # A data file such as run_1_2024_a.csv looks like one of Canvas's.
        if all(
            owner.system == "canvas" and not shapes.is_work(Path(owner.file)) for owner in owners
        ):
            return None
        if path.is_dir():
            return self._collection(folder, depth + 1)
        return self._packed_collection(path, folder, depth + 1)

    def _joined(self, owners: dict[Path, CourseName], chosen: Path | None = None) -> Discovered:
        """Return one person's files in a download as one submission, under their original names.

        Of several uploads with one name the latest counts, unless the user has `chosen` another.
        """
        group = _last_attempt(owners, chosen)
        latest: dict[str, Path] = {}
        in_code = CanvasNames(path for path in group if path.suffix.lower() in CODE)
        for path in sorted(group, key=lambda path: (path == chosen, owners[path].upload)):
            owner = owners[path]
            if owner.is_files and not shapes.is_document(path):
                name = in_code.asked_for(owner.file) if owner.system == "canvas" else None
                latest[name or owner.original_name] = path
        paths = list(latest.values())
        main = max(paths or group, key=lambda path: (shapes.is_work(path), owners[path].upload))
        owner = owners[main]._replace(
            late=any(part.late for part in owners.values()) or owners[main].late
        )
        submission = self._named(main, owner)
        try:
            if not paths:
                handed_in = ", ".join(part.file or "text typed in" for part in owners.values())
                problem = shorten(f"{submission.name}: holds no bot, only {handed_in}", 300)
                raise LoadError(f"{problem}. {advice_on(group) or 'Hand in a .py file.'}")
            root = self._together(latest, submission.name)
            entries = [name for name, path in latest.items() if path == chosen and len(paths) > 1]
            names = _download_names(latest, root)
            entry = entries[0] if entries else ""
            submission = replace(submission, root=root, entry=entry, download_names=names)
        except LoadError as error:
            submission = replace(submission, problem=str(error))
        unused = [path for path in owners if not (path in paths or owners[path].is_receipt)]
        return Discovered([submission], [path.name for path in unused])

    def _together(self, parts: dict[str, Path], name: str) -> Path:
        """Return the root of a submission with these files under these names."""
        (first_name, first), *others = parts.items()
        if not others and first.suffix.lower() not in CODE:
            return self._layout.laid_out(first, name)
        folder = self._layout.gathered(parts, name)
        if not others and first_name.lower().endswith(".py") and first.is_file():
            return folder / first_name
        return self._layout.opened(folder, name)
