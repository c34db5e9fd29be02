"""This module finds what keeps Arena from calling a class's `move_many` or `act`."""

import ast
import inspect
from collections.abc import Iterator

from arena.errors import nearest
from arena.plugins.bot import ArrayBot, form_of
from arena.submissions.edits import Definition, Edit, Flaw

_PARAMETERS = {
    "move_many": ("cls", "bots", "views"),
    "act": ("self", "observations", "masks", "noise"),
}
_ACT = "def act(self, observations, masks, noise):\n    return masks.argmax(axis=1)"


def _takes_its_arguments(method: object, wanted: tuple[str, ...]) -> bool:
    if isinstance(method, staticmethod):
        wanted = wanted[1:]
    function = getattr(method, "__func__", method)
    if not inspect.isfunction(function):
        return callable(function)
    code = function.__code__
    names = code.co_varnames[: code.co_argcount]
    if any(name in wanted[1:] and name != meant for name, meant in zip(names, wanted)):
        return False
    has_enough = len(names) >= len(wanted) or bool(code.co_flags & inspect.CO_VARARGS)
    return has_enough and len(names) - len(function.__defaults__ or ()) <= len(wanted)


def _header(method: Definition, name: str) -> Edit:
    """Return the edit that makes a method `name`. It keeps the names that the body uses."""
    assert isinstance(method.node, ast.FunctionDef)
    first, *wanted = _PARAMETERS[name]
    own = [argument.arg for argument in (*method.node.args.posonlyargs, *method.node.args.args)]
    if own[:1] in (["self"], ["cls"]):
        first = own.pop(0)
    optional = [
        f"{one}={ast.unparse(default)}"
        for one, default in zip(own[::-1], method.node.args.defaults[::-1])
        if one not in wanted
    ]
    others = [one for one in own if one in method.parameters and one not in wanted]
    for at, meant in enumerate(wanted):
        # A lone parameter of `move_many` stands for the views.
        if others and meant not in own and not (meant == "bots" and len(own) == 1):
            wanted[at] = others.pop(0)
    decorators = ["@classmethod"] if name == "move_many" else []
    parameters = ", ".join([first, *wanted, *optional[::-1]])
    return method.with_kind_and_header(decorators, f"def {name}({parameters}):")


def _ignored_method(bot: type) -> str:
    """Return the method that an array bot has in place of `act`, or in a subclass on top of it."""
    for base in bot.__mro__:
        if "act" in vars(base):
            break
        for name in ("move", "move_many"):
            if name in vars(base):
                return name
    return ""


def is_written_for_arrays(found: Definition) -> bool:
    """Return whether a class has an `act` for rows, and no other way to move."""
    act = found.methods.get("act")
    has_other = not found.methods.keys().isdisjoint(("move", "move_many"))
    return act is not None and len(act.parameters) >= 3 and not has_other


def misnamed_move_many(found: Definition) -> Flaw | None:
    """Return the flaw of a class without `move`, if it has a method meant as `move_many`."""
    for name, method in found.methods.items():
        if nearest(name, ["move_many"]) and "views" in method.parameters:
            return f'has no move method. Rename "{name}" to move_many.', [
                _header(method, "move_many")
            ]
    return None


def _missing_act(found: Definition | None) -> Flaw:
    for name, method in found.methods.items() if found else ():
        is_called = found and f".{name}(" in ast.unparse(found.node)
        if len(method.parameters) >= 3 and name not in ("__init__", "prepare") and not is_called:
            return f'has no act method. Rename "{name}" to act.', [_header(method, "act")]
    return "has no act method.", [found.below_header(_ACT)] if found else []


def flaws(bot: type, found: Definition | None) -> Iterator[Flaw]:
    """Yield the flaws of a class that is not asked through `move`. `found` is its definition."""
    name = form_of(bot).method
    method, wanted = inspect.getattr_static(bot, name), _PARAMETERS[name]
    written = found.methods.get(name) if found else None
    mending = [_header(written, name)] if written else []
    if name == "act" and (ignored := _ignored_method(bot)):
        cause = f"is an ArrayBot, so Arena calls act, and never {ignored}. "
        cause += f"To play by {ignored}, inherit from arena.Bot."
        is_direct = found and ArrayBot in bot.__bases__
        yield cause, found.with_base("Bot") if found and is_direct else []
    elif method is ArrayBot.act:
        yield _missing_act(found)
    elif name == "move_many" and inspect.isfunction(method):
        yield "must have @classmethod above move_many, since one call serves many games.", mending
    elif not _takes_its_arguments(method, wanted):
        yield f"must define {name}({', '.join(wanted)}), with the arguments in this order.", mending
