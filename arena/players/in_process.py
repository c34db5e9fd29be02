"""This module gives a submission that runs in Arena's own process a scratch folder."""

import contextlib
import os
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from arena.config.schema import Setting
from arena.players.player import BotSpec, BreakdownError
from arena.players.python_player import PythonPlayer
from arena.submissions.errors import LoadError
from arena.submissions.loading import Classes
from arena.submissions.working_copy import WorkingCopy, needs_working_copy
from arena.system import disks, folders
from arena.system.current_folder import CurrentFolder

_Context = contextlib.AbstractContextManager[None]


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # A forked child must leave the folder to its parent.
        folders.remove_folder(folder)


class _Surroundings:
    """While _Surroundings are entered, a bot has both its current folder and its modules."""

    def __init__(self, folder: _Context, modules: _Context) -> None:
        self._folder, self._modules = folder, modules

    def __enter__(self) -> None:
        self._folder.__enter__()
        self._modules.__enter__()

    def __exit__(self, *error: object) -> None:
        self._modules.__exit__(None, None, None)
        self._folder.__exit__(None, None, None)


class InProcessPlayer(PythonPlayer):
    """An InProcessPlayer lets a submission's code see the same files as in a process of its own.

    If the bot changes its files in a batch, it gets new ones and is imported again, since it may
    hold the old ones open. A class, a bundled bot and an installed bot keep the caller's folder.
    """

    def __init__(self, spec: BotSpec, setting: Setting, classes: Classes | None = None) -> None:
        super().__init__(spec, setting, classes)
        self._source = spec.source
        self._in_folder: _Context = contextlib.nullcontext()
        self._scratch: Path | None = None
        self._remove_scratch: Callable[[], object] = lambda: None
        self._files_when_loaded: set[tuple[object, ...]] = set()

    def _load(self) -> None:
        if self._source.kind != "python" or self._source.bundled:
            super()._load()
            return
        self._in_folder = CurrentFolder(self._make_scratch())
        with self._in_folder:
            super()._load()
        self.namespace = _Surroundings(self._in_folder, self.namespace)
        self._files_when_loaded = self._files()

    def _make_scratch(self) -> Path:
        """Make a new scratch folder, and return the folder in which the bot starts."""
        self._remove_scratch()
        source = self._source
        assert source.path is not None
        # Beside Arena's copy of the submission, the folder goes even if this process is killed.
        with disks.working_in(source.path.parent):
            self._scratch = Path(tempfile.mkdtemp(prefix=".scratch-", dir=source.path.parent))
        self._remove_scratch = weakref.finalize(self, _remove, self._scratch, os.getpid())
        if not needs_working_copy(source, is_confined=False):
            return self._scratch
        copy = WorkingCopy(source, self._scratch, is_confined=False)
        try:
            copy.create()
        except LoadError as error:
            raise BreakdownError(error.fault) from None
        _, copied, start_in = copy.places
        self._spec, self._root = replace(self._spec, source=copied), copied.path
        return start_in

    def _files(self) -> set[tuple[object, ...]]:
        items = folders.walk(self._scratch) if self._scratch else ()
        return {(name, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, _, s in items}

    def close(self) -> None:
        with self._in_folder:  # An instance may save something as it is deleted.
            super().close()
        if self._files() != self._files_when_loaded:
            self._is_loaded = False
