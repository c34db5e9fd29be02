"""This module selects the statements that bind or change what a notebook's bot reads."""

import ast
import builtins
import re
from pathlib import Path
from typing import NamedTuple

from arena.submissions.errors import LoadError
from arena.submissions.notebooks.broken_cells import effects_of_broken
from arena.submissions.notebooks.dependencies import Dependencies, DependencyFinder
from arena.submissions.notebooks.effects import Effects
from arena.submissions.notebooks.file_commands import file_command
from arena.submissions.notebooks.program import Program, Statement
from arena.submissions.notebooks.scanning import effects_of
from arena.submissions.notebooks.transforming import magic_in
from arena.submissions.notebooks.values import Value

_SETTING = re.compile(
    r"((np|numpy)\.)?(random\.)?seed|torch\.(manual_seed|set_\w+)"
    r"|sys\.(setrecursionlimit|path\.\w+)"
)
_PLOTTING = {"matplotlib", "pylab", "seaborn", "plotly", "tqdm", "ipywidgets", "IPython"}


class Selection(NamedTuple):
    needed: list[Statement]
    skipped: list[Statement]
    looping: list[Statement]
    """These needed statements have a loop, or call a function with one."""


def _is_always_needed(statement: Statement) -> bool:
    """Return whether a statement acts on Python, a library or files, which no name would show."""
    if (magic := magic_in(statement.node)) and file_command(magic.command):
        return True
    match statement.node:
        case ast.ImportFrom(module, [ast.alias("*")]):
            return (module or "").partition(".")[0] not in _PLOTTING
        case ast.ImportFrom("__future__"):
            return True
        case ast.Expr(ast.Call(function, [_, *_])):
            return bool(statement.writes or _SETTING.fullmatch(ast.unparse(function)))
    return False


def _offered(bound: dict[str, Value]) -> set[str]:
    """Return the name of the hook or, without one, the names of whatever may be meant as a bot."""
    if "arena_bots" in bound:
        return {"arena_bots"}
    bots = {name for name, value in bound.items() if value.is_bot}
    return bots or {"move", *(name for name, value in bound.items() if value.is_class)}


def _followed(program: Program) -> tuple[list[Dependencies], Dependencies]:
    """Return what each statement involves, and what the bot reads once all of them have run."""
    finder, found = DependencyFinder(program), []
    bound = finder.names.bound
    for statement in program.statements:
        node = statement.node
        effects = effects_of_broken(statement.text) if statement.error else effects_of(node)
        involved = finder.follow(effects, node)
        unknown = (name for name in effects.reads if not (name in bound or hasattr(builtins, name)))
        if "*" in bound and any("." not in name for name in unknown):
            involved.reads.add(bound["*"])
        found.append(involved)
    return found, finder.read_by(Effects(reads=_offered(bound)), {*finder.names.asked, "prepare"})


def _add_related(known: set[Value], values: set[Value]) -> None:
    waiting = list(values)
    for value in waiting:
        if value not in known:
            known.add(value)
            waiting += (other for other, _ in value.related)


def select(program: Program) -> Selection:
    """Go through the statements from the last, and keep those that a kept one depends on."""
    try:
        found, bot = _followed(program)
    except RecursionError:
        raise LoadError(f"{program.path.name}: its code is nested too deeply") from None
    read: set[Value] = set()
    bound: set[Value] = set()

    def depend_on(involved: Dependencies) -> None:
        _add_related(read, involved.reads)
        _add_related(bound, involved.touches)

    depend_on(bot)
    selection = Selection([], [], [])
    for statement, involved in zip(reversed(program.statements), reversed(found)):
        is_read = not read.isdisjoint(involved.binds | involved.changes)
        if is_read or not bound.isdisjoint(involved.binds) or _is_always_needed(statement):
            depend_on(involved)
            selection.needed.append(statement)
            if involved.loops:
                selection.looping.append(statement)
        else:
            selection.skipped.append(statement)
    return Selection(*(statements[::-1] for statements in selection))


def needed_statements(path: Path) -> list[ast.stmt]:
    """Return the code that the notebook's bot consists of, with that of the modules it writes."""
    program = Program(path)
    needed = select(program).needed
    written = [statement for module in program.written.values() for statement in module]
    return list(dict.fromkeys(s.node for s in (*written, *needed)))
