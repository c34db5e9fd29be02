"""This module describes a game's view and rules in terms that every language of a starter has."""

import ast
import inspect
import textwrap
from itertools import pairwise
from typing import Literal, NamedTuple, get_type_hints

import msgspec.inspect as types

from arena.games import Game
from arena.games.moves import FrozenText

_RESERVED_WORDS = """
    abstract as assert async await auto become bool boolean box break byte case catch char class
    const continue crate default do double dyn else enum extends extern false final finally float
    fn for gen goto if impl implements import in inline instanceof int interface let linux long loop
    macro match mod move mut native new null override package priv private protected pub public ref
    register restrict return self short signed sizeof static strictfp struct super switch
    synchronized this throw throws trait transient true try type typedef typeof union unix unsafe
    unsigned unsized use virtual void volatile where while yield
    Bool Boolean Bot Double Float Game Int Integer Json List Main Map Math Move Object Option Random
    String System Text Vec
"""
"""C, Java, Rust or a starter's own code has a use for each of these words."""


class Member(NamedTuple):
    """A Member is a field of a record. It is called `name` in code, and `key` in JSON."""

    name: str
    key: str
    type: "DataType"
    description: str


class DataType(NamedTuple):
    """A DataType is the type of a value. One of the kind "json" has no fixed form.

    A move is sent as text, and its members are the words of that text.
    """

    kind: Literal["int", "float", "bool", "text", "json", "list", "optional", "record", "move"]
    name: str
    item: "DataType | None" = None
    members: tuple[Member, ...] = ()
    description: str = ""
    choices: tuple[str, ...] = ()
    """A text is one of these, if there are any."""


_JSON = DataType("json", "Json")
_PLAIN: dict[type, DataType] = {
    types.IntType: DataType("int", "Int"),
    types.FloatType: DataType("float", "Float"),
    types.BoolType: DataType("bool", "Bool"),
    types.StrType: DataType("text", "Text"),
}


def _identifier(name: str) -> str:
    return f"{name}_" if name in _RESERVED_WORDS.split() else name


def _comment(docstring: str) -> str:
    """Return a docstring's first paragraph as one line that cannot end a comment."""
    return " ".join(docstring.split("\n\n")[0].split()).replace("*/", "* /").replace("\\", "/")


def _field_docstrings(kind: type) -> dict[str, str]:
    """Return the docstring that follows each field in the source of a class."""
    try:
        definition = ast.parse(textwrap.dedent(inspect.getsource(kind))).body[0]
    except (OSError, TypeError, SyntaxError):
        return {}
    return {
        ast.unparse(field.target): _comment(str(after.value.value))
        for field, after in pairwise(ast.iter_child_nodes(definition))
        if isinstance(field, ast.AnnAssign)
        if isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
    }


class GameTypes:
    """GameTypes holds the types of a game. `compound` has each after those that it is made of."""

    def __init__(self, game: Game) -> None:
        self.compound: dict[str, DataType] = {}
        self._records: dict[type, DataType] = {}
        view = types.type_info(game.View)
        rules = types.type_info(game.Rules)
        assert isinstance(view, types.StructType) and isinstance(rules, types.StructType)
        self._view = view
        self.view = self._record(view, "View")
        self.rules = self._record(rules, "Rules")

    def _keep(self, compound: DataType) -> DataType:
        self.compound.setdefault(compound.name, compound)
        return compound

    def _list_of(self, item: DataType) -> DataType:
        return self._keep(DataType("list", f"{item.name}List", item))

    def _describe(self, info: types.Type) -> DataType:
        match info:
            case types.Metadata():
                return self._describe(info.type)
            case types.LiteralType() if all(isinstance(value, str) for value in info.values):
                return DataType("text", "Text", choices=tuple(map(str, info.values)))
            case types.LiteralType() if all(type(value) is int for value in info.values):
                return _PLAIN[types.IntType]
            case types.CollectionType():
                return self._list_of(self._describe(info.item_type))
            case types.TupleType() if len(items := set(map(self._describe, info.item_types))) == 1:
                return self._list_of(*items)
            case types.UnionType() if info.includes_none and len(info.types) == 2:
                (present,) = (part for part in info.types if not isinstance(part, types.NoneType))
                item = self._describe(present)
                return self._keep(DataType("optional", f"Optional{item.name}", item))
            case types.StructType() if not info.array_like:
                return self._records.get(info.cls) or self._record(info, self._free_name(info.cls))
            case types.CustomType() if issubclass(info.cls, str):
                return _PLAIN[types.StrType]
        return _PLAIN.get(type(info), _JSON)

    def _free_name(self, kind: type) -> str:
        name = _identifier(kind.__name__)
        while name in (*self.compound, "View", "Rules"):
            name += "_"
        return name

    def _record(self, info: types.StructType, name: str) -> DataType:
        self._records[info.cls] = _JSON  # A record that contains itself stays JSON in there.
        docstrings = _field_docstrings(info.cls)
        members = []
        for field in info.fields:
            is_moves = info is self._view and field.name == "moves"
            kind = self._list_of(self._move(field.type)) if is_moves else self._describe(field.type)
            description = docstrings.get(field.name, "")
            members.append(Member(_identifier(field.name), field.encode_name, kind, description))
        description = _comment(info.cls.__doc__ or "")
        self._records[info.cls] = DataType("record", name, None, tuple(members), description)
        return self._keep(self._records[info.cls])

    def _move(self, moves: types.Type) -> DataType:
        kind = getattr(getattr(moves, "item_type", None), "cls", str)
        if not issubclass(kind, FrozenText):
            return self._keep(DataType("move", "Move", description="A Move is a legal move."))
        docstrings = _field_docstrings(kind)
        words = tuple(
            Member(name, name, self._describe(types.type_info(hint)), docstrings.get(name, ""))
            for name, hint in get_type_hints(kind).items()
        )
        return self._keep(DataType("move", "Move", None, words, _comment(kind.__doc__ or "")))
