"""This module keeps submissions' modules apart while they share a process."""

import builtins
import os
import sys
from importlib import machinery
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from arena.submissions.main_module import MainModule
from arena.text import decode

_PLAIN_IMPORT = builtins.__import__


class SourceLoader(machinery.SourceFileLoader):
    """A SourceLoader ignores cached bytecode, which is not fingerprinted and can be stale."""

    def get_code(self, fullname: str) -> CodeType:
        data = self.get_data(self.path)
        is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))  # Windows PowerShell saves UTF-16.
        return compile((is_wide and decode(data)) or data, self.path, "exec", dont_inherit=True)


class Namespace:
    """A Namespace makes the modules of one folder importable only inside a `with` block.

    Inside the block the `entry` module also answers for `__main__`, and what the files of `root`
    import is noted.
    """

    def __init__(self, folder: Path | None, entry: Path | None, root: Path | None) -> None:
        self._folder, self._root = folder, root
        self.entry: ModuleType | None = None
        self.imported: list[str] = []
        """These are the top-level modules of libraries that the files have imported so far."""
        self._noted = {"", "__main__", "arena"}
        self._main: MainModule | None = None
        self._outer: list[tuple[Any, ModuleType]] = []
        """This holds the `__import__` and the `__main__` that each open block has replaced."""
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

    def siblings(self) -> list[ModuleType]:
        """Return the folder's modules that have been imported, apart from the entry file."""
        modules = list(sys.modules.values()) if self._folder else []
        return [module for module in modules if module is not self.entry and self._owns(module)]

    def _import(self, name: str, *arguments: Any, **options: Any) -> Any:
        """Import a module. `sys.modules` cannot tell who uses a library that is already loaded."""
        module = _PLAIN_IMPORT(name, *arguments, **options)
        top = name.partition(".")[0]
        if top not in self._noted and top not in sys.stdlib_module_names:
            caller = sys._getframe(1).f_globals
            is_for_bot = caller.get("__name__") == "pickle" or self._is_in_root(caller)
            if is_for_bot and top in sys.modules:
                self._noted.add(top)
                if not (self._owns(module) or self._is_in_root(getattr(module, "__dict__", {}))):
                    self.imported.append(top)
        return module

    def _is_in_root(self, names: dict[str, Any]) -> bool:
        return f"{names.get('__file__')}{os.sep}".startswith(f"{self._root}{os.sep}")

    def __enter__(self) -> None:
        self._outer.append((builtins.__import__, sys.modules["__main__"]))
        if self._root:
            builtins.__import__ = self._import
        if self.entry:
            self._main = self._main or MainModule(self.entry, self.siblings, self._outer[0][1])
            sys.modules["__main__"] = self._main
        if self._folder:
            sys.path[:0] = self._roots
            sys.path_hooks.insert(0, self._finder)
            sys.path_importer_cache.update(self._finders)
            sys.modules.update(self._modules)
            self._modules_on_entry = len(sys.modules)

    def __exit__(self, *error: object) -> None:
        builtins.__import__, sys.modules["__main__"] = self._outer.pop()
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
        if spec is None or spec.origin:
            return spec is not None and self._holds(spec.origin)
        try:
            return any(map(self._holds, spec.submodule_search_locations or ()))
        except (KeyError, ModuleNotFoundError):
            # A package without `__init__.py` cannot be located without its parent.
            return False
