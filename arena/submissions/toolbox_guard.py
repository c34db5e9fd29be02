"""This module makes a bot's own process refuse what the config's `toolbox` withholds.

The sandbox is what keeps the files unreadable. The guard gives each refusal its words, and works
on every system, so that authors meet the rule at home. Each refusal is also printed, since the bot
may catch the error.
"""

import builtins
import contextlib
import errno
import os
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from arena.games.aids import Aid, Toolbox, ToolboxError
from arena.plugins.installed import package_path
from arena.submissions.sources import bundled


def paths_of(aid: Aid) -> list[Path]:
    """Return the aid's folder, and the files of the bundled bots that use it."""
    root, bots = package_path(aid.package), bundled("bots").resolve()
    paths = [root.joinpath(*aid.module.split(".")[1:])] if root else []
    for name in aid.bot_sources:
        paths += [bots / name, bots / f"{name}.py", *bots.glob(f"__pycache__/{name}.*")]
    return paths


@cache
def _printed(refusal: str) -> str:
    """Print a refusal the first time that it occurs, and return it."""
    with contextlib.suppress(OSError):
        os.write(2, f"\n{refusal}\n".encode(errors="replace"))
    return refusal


def refuse_bot(game: str, name: str) -> None:
    """Raise ToolboxError if this is a bot's process, and it may not use the bot of this name."""
    toolbox, called = Toolbox.in_force(), name.casefold().rpartition("/")[2]
    for aid in toolbox.withheld:
        if aid.game == game and called in aid.bots:
            raise ToolboxError(_printed(toolbox.refusal(f'the bot "{called}"', aid)))


class _AidGuard:
    """An _AidGuard refuses the names, the modules and the files of one aid."""

    def __init__(self, toolbox: Toolbox, aid: Aid) -> None:
        self._toolbox, self._aid = toolbox, aid
        self._prefixes = tuple(os.path.normcase(f"{path}{os.sep}") for path in paths_of(aid))

    def install(self) -> None:
        sys.meta_path.insert(0, self)
        sys.addaudithook(self._audit)
        self._withdraw_names(vars(import_module(self._aid.package)))

    def _refusal(self, wanted: str) -> str:
        return _printed(self._toolbox.refusal(wanted, self._aid))

    def find_spec(self, name: str, *where: object) -> None:
        if name == self._aid.module:
            raise ToolboxError(self._refusal(f"the module {name}"))

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | bytes | os.PathLike):
            path = os.path.realpath(os.fsdecode(arguments[0]))
            if os.path.normcase(path + os.sep).startswith(self._prefixes):
                refusal = self._refusal(f"the file {os.path.basename(path)}")
                raise PermissionError(errno.EACCES, refusal)

    def _withdraw_names(self, package: dict[str, Any]) -> None:
        names, look_up = self._aid.names, package.get("__getattr__")

        def look_up_unless_withheld(name: str) -> object:
            if name in names:
                raise ToolboxError(self._refusal(name))
            if look_up:
                return look_up(name)
            raise AttributeError(f"module {self._aid.package!r} has no attribute {name!r}")

        package["__getattr__"] = look_up_unless_withheld
        package["__dir__"] = lambda: sorted(package)
        if "__all__" in package:
            package["__all__"] = [name for name in package["__all__"] if name not in names]
        # After `import *`, a withheld name would otherwise give a NameError, which names no rule.
        for name in names:
            vars(builtins).setdefault(name, self._stand_in(name))

    def _stand_in(self, name: str) -> type:
        """Return a class that can stand in an annotation, and raises the refusal if called."""

        def refuse(*arguments: object, **keywords: object) -> NoReturn:
            raise ToolboxError(self._refusal(name))

        return type(name, (), {"__new__": refuse})


@cache
def enforce(toolbox: Toolbox) -> None:
    """Bind this process for good, and each Python program below it that imports Arena."""
    os.environ.update(toolbox.environment)
    for aid in toolbox.withheld:
        _AidGuard(toolbox, aid).install()


def enforce_inherited() -> None:
    """Bind this process by the toolbox of the process that started it."""
    enforce(Toolbox.in_force())


def refusals_in(printed: str, toolbox: Toolbox) -> list[str]:
    """Return the refusals that a bot has met, as far as what it printed shows them.

    A program that has no guard shows one by complaining that it may not read an aid's file.
    """
    refusals = []
    for line in printed.splitlines() if toolbox.withheld else ():
        if line.startswith(toolbox.rule):
            refusals.append(line[:400])
        elif "permission denied" in line.lower():
            for aid in toolbox.withheld:
                places = [aid.module.replace(".", "/"), *(f"bots/{s}" for s in aid.bot_sources)]
                refusals += (toolbox.refusal("a file", aid) for place in places if place in line)
    return list(dict.fromkeys(refusals))


def with_refusal(summary: str, printed: bytes, toolbox: Toolbox) -> str:
    """Return the summary of a program's failure, followed by the last refusal that it met."""
    return ". ".join([summary, *refusals_in(printed.decode(errors="replace"), toolbox)[-1:]])
