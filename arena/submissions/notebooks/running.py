"""This module runs the selected statements of a notebook, with stand-ins for Jupyter and Colab."""

import __future__

import ast
import builtins
import inspect
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from arena.submissions.notebooks.file_commands import run_command
from arena.submissions.notebooks.program import Program, Statement
from arena.submissions.notebooks.seeding import seeded
from arena.submissions.notebooks.selecting import select


def _do_nothing(*arguments: object, **keywords: object) -> None:
    return None


def _display(*objects: object, **keywords: object) -> None:
    print(*objects, sep="\n")


def _write_file(name: str, text: str, appends: bool) -> None:
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a" if appends else "w", encoding="utf-8") as file:
        file.write(text if text.endswith("\n") else f"{text}\n")


def _uploaded() -> dict[str, bytes]:
    paths = sorted(path for path in Path().iterdir() if path.is_file())
    return {path.name: path.read_bytes() for path in paths if path.suffix != ".ipynb"}


_SHELL = SimpleNamespace(
    run_line_magic=lambda name, line: run_command(f"{name} {line}"),
    run_cell_magic=_do_nothing,
    system=run_command,
    getoutput=lambda command: subprocess.getoutput(command).splitlines(),
    write_file=_write_file,
)
_COLAB = SimpleNamespace(
    drive=SimpleNamespace(mount=_do_nothing, flush_and_unmount=_do_nothing),
    files=SimpleNamespace(download=_do_nothing, upload=_uploaded),
    output=SimpleNamespace(clear=_do_nothing),
)


class _Kernel:
    """A _Kernel runs statements with private built-ins, so that no other bot sees its modules."""

    def __init__(self, program: Program, name: str) -> None:
        self._program, self._name = program, name
        self._modules: dict[str, ModuleType] = {}
        self._packages = {module.rpartition(".")[0] for module in program.written} - {""}
        self._builtins = vars(builtins) | {
            "display": _display,
            "get_ipython": lambda: _SHELL,
            "__import__": self._import,
        }

    def run(self, statements: list[Statement], names: dict[str, Any]) -> None:
        for statement in statements:
            if statement.error:
                raise statement.error
        names["__builtins__"] = self._builtins
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        for statement in statements:
            match statement.node:
                case ast.ImportFrom("__future__", features):
                    for feature in features:
                        flags |= getattr(__future__, feature.name).compiler_flag
                    continue
            tree = ast.Module([statement.node], [])
            code = compile(tree, statement.file, "exec", flags, dont_inherit=True)
            outcome = eval(code, names)
            if inspect.iscoroutine(outcome):
                import asyncio

                asyncio.run(outcome)

    def _is_written(self, name: str) -> bool:
        return name in self._program.written or name in self._packages

    def _module(self, name: str) -> ModuleType:
        if name not in self._modules:
            module = self._modules[name] = ModuleType(f"{self._name}.{name}")
            module.__file__ = str(Path(*name.split(".")).with_suffix(".py").absolute())
            sys.modules[module.__name__] = module
            self.run(self._program.written.get(name, []), vars(module))
            package, _, last = name.rpartition(".")
            if package:
                setattr(self._module(package), last, module)
        return self._modules[name]

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> object:
        if name == "google.colab":
            return _COLAB if fromlist else SimpleNamespace(colab=_COLAB)
        # A library's C code asks for a module with an empty list, and then looks in `sys.modules`.
        if level or fromlist == [] or not self._is_written(name):
            return builtins.__import__(name, globals, locals, fromlist or (), level)
        module = self._module(name)
        for inner in filter(self._is_written, (f"{name}.{part}" for part in fromlist or ())):
            self._module(inner)
        return module if fromlist else self._module(name.partition(".")[0])


def _packages_imported(statements: list[Statement]) -> set[str]:
    modules = []
    for node in (node for statement in statements for node in ast.walk(statement.node)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
    return {module.partition(".")[0] for module in modules}


def run(path: Path, names: dict[str, Any]) -> None:
    """Run what a notebook's bot needs, with `names` as its globals."""
    program = Program(path)
    needed = select(program).needed
    name = names["__name__"]
    written = [statement for module in program.written.values() for statement in module]
    with seeded(_packages_imported(needed + written)):
        _Kernel(program, name).run(needed, names)
    for value in names.values():  # Without a hook, only the notebook's own classes are offered.
        if isinstance(value, type) and value.__module__ == f"{name}.{program.bot_module}":
            value.__module__ = name
