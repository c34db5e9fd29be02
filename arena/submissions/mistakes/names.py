"""This module gives advice on names that Python does not know, and on methods' parameters."""

import ast
import re
import sys

from arena.errors import nearest
from arena.plugins.bot import ArrayBot
from arena.submissions.mistakes.batches import USE_NOISE
from arena.submissions.mistakes.listing import Node, indentation, replacement
from arena.submissions.mistakes.mishap import Mishap

_IMPORTS = {
    "np": "import numpy as np",
    "numpy": "import numpy",
    "arena": "import arena",
    "Bot": "from arena import Bot",
    "ArrayBot": "from arena import ArrayBot",
    "Path": "from pathlib import Path",
    "Counter": "from collections import Counter",
    "defaultdict": "from collections import defaultdict",
}
_CONSTANTS = {"true": "True", "false": "False", "null": "None", "none": "None"}


def _meant(mishap: Mishap, name: str) -> str | None:
    """Return what the author may have meant by an unknown name."""
    if "self" in mishap.variables and name == "random":
        return "self.rng"
    for variable, value in mishap.variables.items():
        if (variable == "self" or value is mishap.view) and name in dir(value):
            return f"{variable}.{name}"
    return _CONSTANTS.get(name)


def unknown_name(mishap: Mishap) -> str:
    name = getattr(mishap.error, "name", None) or ""
    if name in ("random", "rng") and isinstance(mishap.variables.get("self"), ArrayBot):
        return USE_NOISE
    meant = _meant(mishap, name)
    if not meant and (name in _IMPORTS or name in sys.stdlib_module_names):
        code = _IMPORTS.get(name, f"import {name}")
        return f"The file does not import {name}. Add this before line 1:\n\n{code}\n"
    if meant := meant or nearest(name, mishap.variables):
        uses = [node for node in mishap.nodes(ast.Name) if node.id == name]
        return f"Did you mean {meant}? {mishap.listing.edit(dict.fromkeys(uses, meant))}"
    return f"Check the spelling of {name}, and that it gets a value before this line runs."


def unknown_attribute(mishap: Mishap) -> str:
    owner, name = getattr(mishap.error, "obj", None), getattr(mishap.error, "name", "")
    if owner is None:
        return (
            "The value before the dot is None. A function without `return` gives None, "
            "and so do sort() and shuffle()."
        )
    if owner is not mishap.variables.get("self"):
        return ""
    for function in mishap.listing.functions:
        if function.name != "__init__" and function.name.strip("_") in ("init", "int", "innit"):
            line = mishap.listing.lines[function.lineno - 1].replace(function.name, "__init__", 1)
            edit = replacement(function.lineno, function.lineno, line)
            return f"Python calls only __init__, with two underscores on each side. {edit}"
    if meant := nearest(name, [known for known in dir(owner) if not known.startswith("__")]):
        return f"Did you mean self.{meant}? If not, give self.{name} a value in __init__."
    return f"Give self.{name} its first value in the method __init__(self)."


def wrong_parameters(mishap: Mishap) -> str:
    """Return advice on a method that lacks `self`, or on one that Arena cannot call."""
    called = re.search(r"\w\.(\w+)\(\) ", mishap.words)
    found = [f for f in mishap.listing.functions if called and f.name == called[1]]
    if len(found) != 1:
        return ""
    (function,), line = found, mishap.listing.lines[found[0].lineno - 1]
    names, indent = [argument.arg for argument in function.args.args], indentation(line)
    if function.name == "prepare":
        reason = "Arena calls prepare on the class, once for many games."
        decorator = "" if function.decorator_list else f"{indent}@classmethod\n"
        first = names[0] if names[:1] == ["self"] else "cls"
        arguments = function.args
        optional = arguments.args[len(arguments.args) - len(arguments.defaults) :]
        params = "".join(
            f", {ast.unparse(param)}={ast.unparse(default)}"
            for param, default in zip(optional, arguments.defaults)
            if param.arg not in ("rules", "players")
        )
        code = f"{decorator}{indent}def prepare({first}, rules, players{params}):"
    elif function.name == "move":
        reason = "Arena calls move with `self` and the view, which holds all that you can see."
        view = next((name for name in names if name != "self"), "view")
        code = f"{indent}def move(self, {view}):"
    elif names[:1] != ["self"] and not function.decorator_list:
        reason = "The first parameter of a method must be `self`."
        code = line.replace("(", "(self, " if names else "(self", 1)
    else:
        return ""
    is_one_line = line.partition("#")[0].rstrip().endswith(":")
    edit = replacement(function.lineno, function.lineno, code) if is_one_line else ""
    return f"{reason} {edit}"


def arguments_for_base(mishap: Mishap) -> str:
    changes: dict[Node, str] = {
        call: "super().__init__()"
        for call in mishap.nodes(ast.Call)
        if isinstance(call.func, ast.Attribute) and call.func.attr == "__init__"
    }
    return f"arena.Bot takes no arguments. {mishap.listing.edit(changes)}"
