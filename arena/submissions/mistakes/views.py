"""This module gives advice on code that changes a view, or asks for what the view does not have."""

import ast

from arena.errors import nearest
from arena.submissions.mistakes.listing import Node
from arena.submissions.mistakes.mishap import Mishap

LINES_WITH_THE_LIST = 12
"""Advice rewrites this many lines at most, so that they use the list instead of the tuple."""


def _fields(value: object) -> list[str]:
    """Return the fields of a view, of the rules or of a move."""
    kind = type(value)
    names = getattr(kind, "__struct_fields__", None) or getattr(kind, "_fields", None)
    names = names or getattr(kind, "__dataclass_fields__", None)
    return list(names or (getattr(kind, "__slots__", ()) if isinstance(value, str) else ()))


def _listed(value: object) -> str:
    return f"The fields of {type(value).__name__} are: {', '.join(_fields(value))}."


def _changed_sequences(mishap: Mishap) -> list[ast.expr]:
    if isinstance(mishap.error, AttributeError):
        name = mishap.error.name
        return [node.value for node in mishap.nodes(ast.Attribute) if node.attr == name]
    items = [node for node in mishap.nodes(ast.Subscript) if not isinstance(node.ctx, ast.Load)]
    shuffles = [node for node in mishap.nodes(ast.Call) if "shuffle" in ast.unparse(node.func)]
    return [node.value for node in items] + [call.args[0] for call in shuffles if call.args]


def changed_tuple(mishap: Mishap) -> str:
    if isinstance(mishap.error, AttributeError) and not hasattr(list, mishap.error.name or ""):
        return ""
    reason = "The view cannot be changed: it holds tuples, and not lists. Make a list of your own"
    sequences = _changed_sequences(mishap)
    if len({ast.unparse(node) for node in sequences}) != 1:
        return f"{reason} with list(...), and change that."
    first = sequences[0]
    typed = mishap.listing.text(first)
    name = typed if isinstance(first, ast.Name) else f"my_{getattr(first, 'attr', 'list')}"
    nodes = list(mishap.listing.nodes_from(mishap.line, LINES_WITH_THE_LIST))
    changes: dict[Node, str] = {
        node: name
        for node in nodes
        if node is first or (name != typed and ast.unparse(node) == ast.unparse(first))
    }
    if "self" in mishap.variables:  # A bot that shuffles with `random` would fail its next check.
        shuffles = [node for node in nodes if ast.unparse(node).endswith("random.shuffle")]
        changes |= dict.fromkeys(shuffles, "self.rng.shuffle")
    edit = mishap.listing.edit(changes, before=f"{name} = list({typed})")
    later = f", and use {name} instead of {typed} from there on" if name != typed and edit else ""
    return f"{reason}{later}. {edit}"


def changed_field(mishap: Mishap) -> str:
    reason = "The view cannot be changed. Use a variable of your own, in the later lines too."
    for node in mishap.nodes(ast.Attribute):
        if isinstance(node.ctx, ast.Store):
            name, typed = f"my_{node.attr}", mishap.listing.text(node)
            before = f"{name} = {typed}" if node.attr in _fields(mishap.view) else ""
            return f"{reason} {mishap.listing.edit({node: name}, before)}"
    return reason


def _is_view(mishap: Mishap, node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and mishap.variables.get(node.id, node) is mishap.view


def used_as_dictionary(mishap: Mishap) -> str:
    if not _fields(mishap.view) or f"'{type(mishap.view).__name__}'" not in mishap.words:
        return ""
    lookups: list[tuple[Node, ast.expr, ast.expr]] = [
        (node, node.value, node.slice) for node in mishap.nodes(ast.Subscript)
    ]
    for call in mishap.nodes(ast.Call):
        if isinstance(call.func, ast.Attribute) and call.func.attr == "get" and call.args:
            lookups.append((call, call.func.value, call.args[0]))
    changes = {}
    for node, owner, key in lookups:
        if _is_view(mishap, owner) and isinstance(key, ast.Constant):
            field = nearest(str(key.value), _fields(mishap.view))
            if field:
                changes[node] = f"{ast.unparse(owner)}.{field}"
    reason = "The view is not a dictionary or a list. Write a dot before the name of a field."
    return f"{reason} {_listed(mishap.view)} {mishap.listing.edit(changes)}"


def unknown_field(mishap: Mishap) -> str:
    owner, name = getattr(mishap.error, "obj", None), getattr(mishap.error, "name", "")
    if not _fields(owner):
        return ""
    field = nearest(name, _fields(owner))
    uses = [node for node in mishap.nodes(ast.Attribute) if node.attr == name and field]
    calls = {call.func: call for call in mishap.nodes(ast.Call)}
    changes: dict[Node, str] = {
        calls.get(node, node): f"{mishap.listing.text(node.value)}.{field}" for node in uses
    }
    return f"{_listed(owner)} {mishap.listing.edit(changes)}"


def called_field(mishap: Mishap) -> str:
    changes: dict[Node, str] = {
        call: mishap.listing.text(call.func)
        for call in mishap.nodes(ast.Call)
        if isinstance(call.func, ast.Attribute) and _is_view(mishap, call.func.value)
    }
    reason = "A field of the view is not a function, so it takes no round brackets."
    return f"{reason} {mishap.listing.edit(changes)}" if changes else ""


def tuple_and_list(mishap: Mishap) -> str:
    sums = [node for node in mishap.nodes(ast.BinOp) if isinstance(node.op, ast.Add)]
    sides = [side for node in sums[:1] for side in (node.left, node.right)]
    changes: dict[Node, str] = {
        side: f"list({mishap.listing.text(side)})"
        for side in sides
        if len(sums) == 1 and not isinstance(side, ast.List)
    }
    reason = "The view holds tuples. Turn a tuple into a list before you add it to a list."
    return f"{reason} {mishap.listing.edit(changes)}"


def unpacked_move(mishap: Mishap) -> str:
    is_about_moves = any("move" in ast.unparse(node) for node in mishap.nodes(ast.expr))
    return parts_of_a_move(mishap) if is_about_moves else ""


def parts_of_a_move(mishap: Mishap) -> str:
    move = next(iter(getattr(mishap.view, "moves", ())), None)
    if not _fields(move):
        return ""
    parts = " and ".join(f"move.{name} is {getattr(move, name)!r}" for name in _fields(move))
    return f'A move is text with fields. For the move "{move}", {parts}.'
