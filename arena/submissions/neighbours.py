"""This module finds the files that a bot's code names, among all that lie in its folder."""

import filecmp
import fnmatch
import os
import posixpath
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from importlib.machinery import PathFinder
from pathlib import Path

from arena.submissions import files
from arena.submissions.copy_names import earlier_names, folded, recency
from arena.submissions.folder_view import FolderView
from arena.submissions.mentions import GAP, Import, Mention, as_regex, mentioned_in
from arena.submissions.outline import CODE, outline

MOST_MODULES, MOST_CHARACTERS = 300, 2_000_000
"""A search reads at most this much code."""
_DEEPEST_IMPORT = 20
_ENDING = re.compile(r"\.[a-zA-Z]\w{0,10}")
_ABSOLUTE = re.compile(r"[/\\~]|\w+:")


def _holds_a_bot(path: Path) -> bool:
    code = outline(path) if path.suffix.lower() in CODE else None
    return code is not None and (code.offers_bot or code.has_bot)


def _is_library(module: str) -> bool:
    installed = [folder for folder in sys.path if folder.endswith("-packages")]
    return PathFinder.find_spec(module, installed) is not None


class Neighbours:
    """Neighbours are the files in a folder that its entry files name, directly or through modules.

    Hidden files, environments, runs, the `private` paths and all that lies outside the folder are
    never among them. All names are relative to the folder, and have slashes.
    """

    def __init__(
        self, folder: Path, entries: Sequence[str], private: Collection[Path] = ()
    ) -> None:
        self._folder, self._entries = folder, entries
        self.found: dict[str, str] = {name: name for name in entries}
        """This has each file's name on disk, by the name under which the code asks for it."""
        self.notes: dict[str, None] = {}
        """These sentences tell the author of each choice that was made."""
        self.packages: set[Path] = set()
        """The code imports from these folders."""
        self.lists_folder = False
        """This is true if the code goes through the whole folder, and nothing says for what."""
        self._view = FolderView(folder, private, self.notes)
        self._strings: frozenset[str] = frozenset()
        self._search()

    @property
    def names(self) -> list[str]:
        """These are the files' names on disk, beginning with the entry files."""
        return [*self._entries, *sorted(set(self.found.values()).difference(self._entries))]

    def note_copies_of_entries(self) -> None:
        """Add a note for each entry file that has a different copy, such as `bot (1).py`."""
        for entry in self._entries:
            self._look_up(*posixpath.split(entry))

    def _search(self) -> None:
        sources: dict[str, str] = {}
        done: set[tuple[str, Import | Mention]] = set()
        for _ in range(_DEEPEST_IMPORT):
            if not self._read_new_code(sources):
                return
            mentioned = mentioned_in(tuple(sources.items()))
            self._strings, before = mentioned.strings, len(self.found)
            for file, imported in mentioned.imports:
                if (file, imported) not in done:
                    done.add((file, imported))
                    self._take_module(file, imported)
            # Paths wait for all modules, since one of those may define a part of them.
            if not any(name.lower().endswith(CODE) for name in list(self.found)[before:]):
                for file, mention in mentioned.paths:
                    if (file, mention) not in done:
                        done.add((file, mention))
                        self._take_path(file, mention)

    def _read_new_code(self, sources: dict[str, str]) -> bool:
        """Add the code of the files that were found since, and return whether there are any."""
        new = [name for name in self.found if name.lower().endswith(CODE) and name not in sources]
        size = sum(map(len, sources.values()))
        for name in new:
            is_full = size > MOST_CHARACTERS or len(sources) >= MOST_MODULES
            sources[name] = "" if is_full else outline(self._folder / self.found[name]).text
            size += len(sources[name])
        return bool(new)

    def _look_up(self, folder: str, wanted: str) -> str | None:
        """Return the name of what the code means in a folder: the very name, or else a copy's."""
        alike = self._view.standing_for(folder, wanted)
        if not alike:
            return None
        best = max(alike, key=lambda n: (n == wanted, folded(n) == folded(wanted), recency(n)))
        chosen = posixpath.join(folder, best)
        if not self._view.may_take(chosen):
            return None
        if best == wanted:  # Then `q-1.pkl` is most likely a file in its own right.
            alike = [name for name in alike if wanted in earlier_names(name, clear_only=True)]
        others = [posixpath.join(folder, name) for name in alike if name != best]
        if others := [name for name in others if self._is_rival(name, chosen)]:
            self.notes[
                f"The bot uses {chosen}, and not {', '.join(others[:5])}. If that is the wrong "
                f"file, give the right one the name {wanted}."
            ] = None
        return chosen

    def _is_rival(self, name: str, chosen: str) -> bool:
        """Return whether a file differs from the chosen one, and the code does not name it."""
        first, second = self._folder / name, self._folder / chosen
        if posixpath.basename(name) in self._strings or name in self._strings:
            return False
        try:
            return first.is_file() and not filecmp.cmp(first, second, shallow=False)
        except OSError:
            return False

    def _starts(self, file: str) -> list[str]:
        """Return the folders from which an import or a relative path in this file may start."""
        above = (parent.as_posix() for name in self._entries for parent in Path(name).parents)
        starts = [*above, posixpath.dirname(file)]
        return list(dict.fromkeys("" if start == "." else start for start in starts))

    def _take_module(self, file: str, imported: Import) -> None:
        parts = imported.module.split(".")
        if imported.level:
            start = posixpath.normpath(posixpath.join(file, *[".."] * imported.level))
            starts = [] if start.startswith("..") else ["" if start == "." else start]
        else:
            is_known = parts[0] in sys.stdlib_module_names or parts[0] == "arena"
            starts = [] if is_known else self._starts(file)
        for start in starts:
            is_exact = any(self._view.has(start, parts[0] + end) for end in ("", ".py"))
            if is_exact or imported.level or not _is_library(parts[0]):
                self._take_dotted(start, start, parts)

    def _take_dotted(self, asked: str, folder: str, parts: Sequence[str]) -> None:
        """Take a module, or a whole package. A folder without an __init__.py gives one module."""
        name = posixpath.join(asked, parts[0])
        if inner := self._look_up(folder, parts[0]):
            self.packages.add(self._folder / inner)
        if inner and self._view.has(inner, "__init__.py"):
            self._take_all(name, inner, with_bots=True)
        elif module := self._look_up(folder, f"{parts[0]}.py"):
            self.found.setdefault(f"{name}.py", module)
        elif inner and parts[1:]:
            self._take_dotted(name, inner, parts[1:])

    def _take_all(self, asked: str, actual: str, with_bots: bool = False) -> None:
        """Take a file, or all files in a folder. Only an import brings in another bot."""
        path = self._folder / actual
        if os.path.isfile(path):
            if with_bots or not _holds_a_bot(path):
                self.found.setdefault(asked, actual)
        elif len(self.found) <= files.MOST_FILES:
            for name in self._view.inside(actual):
                may_loop = (path / name).is_symlink() and os.path.isdir(path / name)
                if not (may_loop or files.is_litter(name)) and self._view.may_take(
                    f"{actual}/{name}"
                ):
                    self._take_all(f"{asked}/{name}", f"{actual}/{name}", with_bots)

    def _take_path(self, file: str, mention: Mention) -> None:
        # An unknown start, as in `folder / "q.pkl"`, is most likely one of the usual ones.
        text = re.sub(rf"^(?:{GAP}+(?:/\.\.)*[/\\])+", "", mention.text)
        if _ABSOLUTE.match(text) or not text.strip(f"{GAP}./\\"):
            return
        means_folder = mention.is_path or text.endswith("/")
        for start in [""] if text.startswith(f"./{file}") else self._starts(file):
            path = posixpath.normpath(posixpath.join(start, text))
            fits_all = mention.is_glob and not path.strip(f"*?./\\{GAP}")
            for pattern in self._narrowed(path) if fits_all else [path]:
                steps = re.findall(r"([/\\]*)([^/\\]+)", pattern)
                for asked, actual in self._walk("", "", steps, mention.is_glob):
                    if actual and (means_folder or os.path.isfile(self._folder / actual)):
                        self._take_all(asked, actual)
        self._take_from_top(posixpath.normpath(text))

    def _take_from_top(self, path: str) -> None:
        """Take a file at the top for one in a folder that is missing, since Canvas keeps none."""
        folder, name = path.partition("/")[0], posixpath.basename(path)
        is_lost = folder not in (name, "..") and not self._view.standing_for("", folder)
        if is_lost and GAP not in path and _ENDING.search(name):
            actual = self._look_up("", name)
            if actual and os.path.isfile(self._folder / actual):
                self._take_all(path, actual)

    def _narrowed(self, pattern: str) -> list[str]:
        """Return a pattern that fits the whole folder once for each ending that the code has."""
        endings = sorted(text for text in self._strings if _ENDING.fullmatch(text))
        self.lists_folder |= not endings
        return [pattern.removesuffix(".*") + ending for ending in endings]

    def _walk(
        self, asked: str, folder: str, steps: Sequence[tuple[str, str]], is_glob: bool
    ) -> Iterator[tuple[str, str]]:
        """Yield what a path leads to, by the code's name for it and by its name on disk.

        Each step is a separator and a part of the path.
        """
        if not steps:
            yield asked, folder
            return
        (separator, part), rest = steps[0], steps[1:]
        if part == ".":
            yield from self._walk(asked + separator + part, folder, rest, is_glob)
        elif is_glob and part == "**":
            if rest:
                yield from self._walk(asked, folder, [(separator, rest[0][1]), *rest[1:]], is_glob)
            for name in self._view.inside(folder) if folder or rest else ():
                path = self._folder / (inner := posixpath.join(folder, name))
                if os.path.isdir(path) and not path.is_symlink() and self._view.may_take(inner):
                    again = [("/", "**"), *rest]
                    yield from self._walk(asked + separator + name, inner, again, is_glob)
            if folder and not rest:
                yield asked, folder
        else:
            for name, actual in self._matches(folder, part, is_glob):
                yield from self._walk(asked + separator + name, actual, rest, is_glob)

    def _matches(self, folder: str, part: str, is_glob: bool) -> Iterator[tuple[str, str]]:
        if is_glob and re.search(r"[*?\[]", part):
            for name in fnmatch.filter(self._view.inside(folder), part.replace(GAP, "*")):
                if self._view.may_take(path := posixpath.join(folder, name)):
                    yield name, path
        else:
            for asked in self._filling(folder, part) if GAP in part else [part]:
                if actual := self._look_up(folder, asked):
                    yield asked, actual

    def _filling(self, folder: str, part: str) -> list[str]:
        """Return the names that the code may ask for by filling the gaps in a part of a path."""
        pattern, inside = as_regex(part), self._view.inside(folder)
        is_vague = not re.search(r"[^\W_]", posixpath.splitext(part)[0])
        pieces, names = re.split(f"{GAP}+", part), set()
        for name in inside:
            unmarked = (name, *earlier_names(name, clear_only=True))[-1]
            is_meant = not is_vague or self._is_likely(unmarked.partition(".")[0])
            match = (is_meant and pattern.fullmatch(unmarked)) or pattern.fullmatch(name)
            if match and (is_meant or folder):
                gaps = (*match.groups(), "")
                names.add("".join(piece + gap for piece, gap in zip(pieces, gaps, strict=True)))
        return sorted(names)

    def _is_likely(self, stem: str) -> bool:
        """Return whether the code may put this name together from its strings and small numbers.

        In the author's own folder, f"{name}.txt" must not bring in every text file.
        """
        return stem in self._strings or all(
            word in self._strings or (word.isdecimal() and len(word) < 4)
            for word in re.split("[-_]", stem)
        )
