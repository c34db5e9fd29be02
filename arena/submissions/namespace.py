"""This module keeps submissions' modules apart while they share a process."""

import os
import sys
from importlib import machinery
from pathlib import Path
from types import CodeType, ModuleType

from arena.text import decode


class SourceLoader(machinery.SourceFileLoader):
    """A SourceLoader ignores cached bytecode, which is not fingerprinted and can be stale."""

    def get_code(self, fullname: str) -> CodeType:
        data = self.get_data(self.path)
        is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))  # Windows PowerShell saves UTF-16.
        return compile((is_wide and decode(data)) or data, self.path, "exec", dont_inherit=True)


class Namespace:
    """A Namespace makes the modules of one folder importable only inside a `with` block."""

    def __init__(self, folder: Path | None, entry: Path | None) -> None:
        self._folder = folder
        above = entry.parents if entry and folder else ()
        self._roots = [str(path) for path in above if self._holds(path)]
        """These are the entry file's folder and those above it, so that `x` and `src.x` both work.
        """
        self._modules: dict[str, ModuleType] = {}
        self._modules_on_entry = 0
        self._finders: dict[str, machinery.FileFinder] = {}

    def _finder(self, folder: str) -> machinery.FileFinder:
        if not (self._holds(folder) and os.path.isdir(folder)):
            raise ImportError
        self._finders[folder] = finder = machinery.FileFinder(
            folder,
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (SourceLoader, machinery.SOURCE_SUFFIXES),
        )
        return finder

    def __enter__(self) -> None:
        if self._folder:
            sys.path[:0] = self._roots
            sys.path_hooks.insert(0, self._finder)
            sys.path_importer_cache.update(self._finders)
            sys.modules.update(self._modules)
            self._modules_on_entry = len(sys.modules)

    def __exit__(self, *error: object) -> None:
        if not self._folder:
            return
        if len(sys.modules) != self._modules_on_entry:
            self._modules = {n: m for n, m in list(sys.modules.items()) if self._owns(m)}
        for name in self._modules:
            sys.modules.pop(name, None)
        for folder in self._finders:
            sys.path_importer_cache.pop(folder, None)
        sys.path_hooks[:] = [hook for hook in sys.path_hooks if hook != self._finder]
        sys.path[:] = [entry for entry in sys.path if not self._holds(entry)]

    def _holds(self, path: object) -> bool:
        return f"{path}{os.sep}".startswith(f"{self._folder}{os.sep}")

    def _owns(self, module: ModuleType) -> bool:
        spec = getattr(module, "__spec__", None)
        return spec is not None and (
            self._holds(spec.origin)
            if spec.origin
            else any(map(self._holds, spec.submodule_search_locations or ()))
        )
