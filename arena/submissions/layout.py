"""This module gets a submission out of its archives, as a Python file or a plain folder."""

import shutil
from collections.abc import Callable, Collection
from pathlib import Path

from arena.submissions import archives, courses, files, shapes
from arena.submissions.entry_files import find_entries
from arena.submissions.errors import LoadError
from arena.submissions.outline import outline
from arena.submissions.unusable import why_no_submission
from arena.system import disks

DEEPEST_ARCHIVE, MOST_INNER_ARCHIVES = 3, 8


class Layout:
    """A Layout unpacks submissions into folders from `scratch`, and skips `private` paths."""

    def __init__(self, scratch: Callable[[], Path], private: Collection[Path]) -> None:
        self._scratch, self._private = scratch, private
        self._unpacked: dict[Path, Path] = {}
        self._oversized: set[Path] = set()

    def unpack(self, archive: Path, holds_many: Callable[[set[str]], bool]) -> Path:
        """Unpack an archive, and return the folder with its content, below any top folder."""
        if archive not in self._unpacked:
            folder = self._scratch() / "unpacked"
            self._oversized.update(archives.unpack(archive, folder, holds_many))
            while len(inside := files.children(folder)) == 1 and self._is_wrapper(inside[0]):
                folder = inside[0]
            self._unpacked[archive] = folder
        return self._unpacked[archive]

    def _is_wrapper(self, path: Path) -> bool:
        """Return whether a top folder can go, since it names no author and is not imported."""
        if not path.is_dir() or path.is_symlink() or path in courses.authors_in(path.parent):
            return False
        return (
            not any(
                path.name in outline(file).imports and not (path / f"{path.name}.py").exists()
                for file in path.glob("*.py")
            )
            or (path / path.name).is_dir()
        )

    def laid_out(self, path: Path, name: str, depth: int = 1) -> Path:
        """Return a submission as a Python file or as a folder, with its bot unpacked."""
        if any(huge.is_relative_to(path) for huge in self._oversized):
            raise LoadError(f"{name}: {files.TOO_LARGE}")
        if path.is_dir():
            return self.opened(path, name, depth)
        if path.suffix.lower() == ".py":
            return path
        if path.suffix.lower() == ".ipynb":
            return self.gathered({path.name: path}, name)
        if archives.stem(path.name) is None:
            raise LoadError(f"{name}: {why_no_submission(path)}")
        if depth > DEEPEST_ARCHIVE:
            raise LoadError(f"{path.name}: archives may be nested at most {DEEPEST_ARCHIVE} deep")
        return self.laid_out(self.unpack(path, shapes.has_course_names), name, depth + 1)

    def opened(self, folder: Path, name: str, depth: int = 1) -> Path:
        """Return the folder or, if its bot is in an archive, a folder with that unpacked.

        An archive that lies beside a bot is data, and stays packed.
        """
        if shapes.is_conventional(folder):
            return folder
        paths = files.survey(folder, self._private, lean=True)
        packed = [path for path in paths if path.is_file() and archives.stem(path.name)]
        entries = find_entries(folder, paths) if packed else []
        is_data = any(e.offers_bot for e in entries) and not any(map(shapes.may_hold_code, packed))
        if not packed or is_data or any(entry.has_hook for entry in entries):
            return folder
        if len(packed) > MOST_INNER_ARCHIVES // depth:
            raise LoadError(f"{name}: holds {len(packed)} archives and no bot. Hand in only one")
        if len(packed) == 1 and all(path in packed or shapes.is_document(path) for path in paths):
            return self.laid_out(packed[0], name, depth)
        parts = {path.relative_to(folder).as_posix(): path for path in paths if path not in packed}
        for archive in packed:
            inner = self.laid_out(archive, name, depth)
            at = archive.relative_to(folder)
            at = at.parent if len(packed) == 1 else at.with_name(shapes.name_of(archive))
            parts |= {(at / p.relative_to(inner)).as_posix(): p for p in files.survey(inner)}
        return self.gathered(parts, name)

    def gathered(self, parts: dict[str, Path], name: str) -> Path:
        """Return a new folder with these files under these names."""
        root = self._scratch() / "gathered"
        root.mkdir()
        parts = {relative: path for relative, path in parts.items() if path.is_file()}
        size = sum(path.stat().st_size for path in parts.values())
        if len(parts) > files.MOST_FILES or size > files.MOST_MEGABYTES << 20:
            raise LoadError(f"{name}: {files.TOO_LARGE}")
        try:
            for relative, path in parts.items():
                (root / relative).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, root / relative)
        except OSError as error:
            disks.rule_out_trouble(error, root.parent)
            raise LoadError(f"{name}: cannot be read: {error.strerror}") from None
        return root
