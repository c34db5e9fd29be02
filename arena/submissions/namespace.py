"""Keeping submissions' helper modules apart while they share a process."""

import os
import sys
from importlib import machinery
from pathlib import Path
from types import CodeType, ModuleType

from arena.text import decode


class SourceLoader(machinery.SourceFileLoader):
    """Ignores cached bytecode, which is outside the fingerprint and can miss a quick edit."""

    def get_code(self, fullname: str) -> CodeType:
        data = self.get_data(self.path)
        is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))  # as Windows PowerShell saves it
        return compile((is_wide and decode(data)) or data, self.path, "exec", dont_inherit=True)


class Namespace:
    """While entered, the modules of one folder can be imported; afterwards they are unknown."""

    def __init__(self, folder: Path | None, entry: Path | None) -> None:
        self._folder = folder
        above = entry.parents if entry and folder else ()
        self._roots = [str(path) for path in above if self._holds(path)]
        """The entry file's folder and those above it, so `helper` and `src.helper` both work."""
        self._modules: dict[str, ModuleType] = {}
        self._known = 0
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
            self._known = len(sys.modules)

    def __exit__(self, *error: object) -> None:
        if not self._folder:
            return
        if len(sys.modules) != self._known:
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
