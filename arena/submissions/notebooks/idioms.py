"""This module recognises how code saves and loads files, and how it caches its results."""

import ast
import re
from collections import Counter

from arena.submissions.notebooks.effects import Effects
from arena.submissions.notebooks.references import last_name

_FILE_NAME = re.compile(r"[^\n]{0,200}\.[A-Za-z]\w{0,10}")
_SAVING = re.compile(r"save(?!fig)\w*|dump|to_(csv|json|pickle|parquet)|tofile|write_(text|bytes)")
_LOADING = re.compile(r"open|load\w*|read_\w+|\w*fromtxt|fromfile|connect")
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def file_key(name: str) -> str:
    """Return a file's name without its folder, or the ending that NumPy adds by itself."""
    return re.sub(r"\.np[yz]$", "", name.replace("\\", "/").rpartition("/")[2])


def note_file_name(node: ast.Constant, effects: Effects) -> None:
    if isinstance(node.value, str) and _FILE_NAME.fullmatch(node.value):
        effects.file_names.add(file_key(node.value))


def note_use_of_file(call: ast.Call, effects: Effects) -> None:
    name, given = last_name(call.func), [*call.args, *(word.value for word in call.keywords)]
    texts = [str(text.value) for text in given if isinstance(text, ast.Constant)]
    opens_to_write = name == "open" and any(re.fullmatch("[wax][bt+]*", text) for text in texts)
    if opens_to_write or _SAVING.fullmatch(name):
        effects.saves = True
    elif _LOADING.fullmatch(name):
        effects.loads = True
    else:
        return
    starts_with_mode = name == "open" and isinstance(call.func, ast.Attribute)
    if given and isinstance(given[0], ast.Constant) and not starts_with_mode:
        effects.file_names.add(file_key(texts[0]))


def caches_of(function: Function) -> set[str]:
    """Return the names that a function looks into with `in`, and reads only in order to return."""
    nodes = list(ast.walk(function))
    returned = {id(node.value) for node in nodes if isinstance(node, ast.Return)}
    tested, given_back, used = set(), set(), set()
    for node in nodes:
        match node:
            case ast.Compare(_, [ast.In() | ast.NotIn()], [table]):
                tested.add(last_name(table))
            case ast.Subscript(table, _, ast.Load()) if id(node) in returned:
                given_back.add(last_name(table))
            case ast.Subscript(table, _, ast.Load()) | ast.Attribute(table):
                used.add(last_name(table))
            case ast.AugAssign(ast.Subscript(table)):
                used.add(last_name(table))
    return (tested & given_back) - used


def set_on_first_use(function: Function) -> set[str]:
    """Return the names that a function assigns only under `if name is None`."""
    stored, guarded = Counter[str](), Counter[str]()
    for node in ast.walk(function):
        match node:
            case ast.Name(name, ast.Store()):
                stored[name] += 1
            case ast.If(ast.Compare(ast.Name(name), [ast.Is()], [ast.Constant(None)]), body):
                stores = (inner for line in body for inner in ast.walk(line))
                guarded[name] += sum(
                    isinstance(one, ast.Name) and one.id == name and isinstance(one.ctx, ast.Store)
                    for one in stores
                )
    return {name for name in stored if stored[name] == guarded[name]}
