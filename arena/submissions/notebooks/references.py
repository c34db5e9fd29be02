"""This module says which named objects an expression may stand for, as far as its text shows."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

_DEEPEST = 3
_PASSING_ON = {"iter", "reversed", "list", "tuple", "sorted", "dict", "tqdm"}
_VIEWING = {"to", "reshape", "ravel", "view"}
_COPYING = {"copy", "deepcopy", "clone", "tolist", "astype", "sum", "mean", "format", "split"}


class Place(NamedTuple):
    """A Place says how to get from one object to another.

    Take an item or an attribute `depth` times, and put that into `wrappers` new containers.
    """

    depth: int = 0
    wrappers: int = 0

    def deeper(self, by: int) -> "Place":
        """Return the place of an item or, for a negative number, that of a new container."""
        depth, wrappers = self.depth + max(0, by - self.wrappers), max(0, self.wrappers - by)
        return Place(min(depth, _DEEPEST), min(wrappers, _DEEPEST))

    def then(self, other: "Place") -> "Place":
        return self.deeper(other.depth).deeper(-other.wrappers)


class Referent(NamedTuple):
    """A Referent is an object, given by its place in relation to a named one.

    An attribute of `self` is named `.attribute`, and the result of a function `function()`.
    """

    name: str
    place: Place = Place()


def deeper(references: Iterable[Referent], by: int) -> set[Referent]:
    return {Referent(name, place.deeper(by)) for name, place in references}


def followed(
    references: Iterable[Referent], aliases: Mapping[str, set[Referent]]
) -> Iterator[Referent]:
    """Yield the references, and the same objects in relation to what their names stand for."""
    seen = set(references)
    waiting = list(seen)
    for reference in waiting:
        yield reference
        others = {
            Referent(name, place.then(reference.place))
            for name, place in aliases.get(reference.name, ())
        } - seen
        seen |= others
        waiting += others


def last_name(node: ast.AST) -> str:
    """Return `b` for both `b` and `a.b`."""
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def references_of(node: ast.AST | None) -> set[Referent]:
    def of_all(nodes: Iterable[ast.AST | None], by: int) -> set[Referent]:
        names = (inner for inner in nodes if not isinstance(inner, ast.Constant))
        return deeper((found for inner in names for found in references_of(inner)), by)

    match node:
        case ast.Name(name):
            return {Referent(name)}
        case ast.Attribute(value, "__class__") | ast.Call(ast.Name("type"), [value]):
            return {Referent("cls")} if last_name(value) == "self" else set()
        case ast.Attribute(ast.Name("self"), name):
            return {Referent(f".{name}")}
        case ast.Attribute(value, name):  # The value may be a module, whose names are followed.
            return of_all([value], 1) | {Referent(f"{last_name(value)}.{name}")}
        case ast.Subscript(value) | ast.Starred(value):
            return of_all([value], 1)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.Dict(_, items):
            return of_all(items, -1)
        case ast.ListComp(item) | ast.GeneratorExp(item) | ast.DictComp(_, item):
            return of_all([item], -1)
        case ast.IfExp(_, first, second):
            return of_all([first, second], 0)
        case ast.BoolOp(_, values):
            return of_all(values, 0)
        case ast.Await(value) | ast.NamedExpr(_, value):
            return references_of(value)
        case ast.Call(ast.Name("super")):
            return {Referent("self")}
        case ast.Call(function, arguments, keywords):
            name, given = last_name(function), [*arguments, *(word.value for word in keywords)]
            if name in _COPYING:
                return set()
            if name in _PASSING_ON:
                return deeper(of_all(arguments[:1], 1), -1)
            if name in ("zip", "enumerate"):
                return deeper(of_all(arguments, 1), -2)
            if name in ("getattr", "vars", "next", "choice", "max", "min"):
                return of_all(arguments[:1], 1)
            found = {Referent(f"{name}()")}
            if name[:1].isupper() or name == "partial":
                return found | of_all(given, -1)
            if isinstance(function, ast.Attribute):
                if name in ("values", "items", "parameters"):
                    return found | deeper(of_all([function.value], 1), -1)
                return found | of_all([function.value], 0 if name in _VIEWING else 1)
            return found | of_all(given, 1)
    return set()
