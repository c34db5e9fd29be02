"""This module reads a YAML tree as a given type.

The type decides what a scalar means, so a bot may be named `no` and a count may be `"200"`.
"""

import re
from decimal import Decimal
from typing import Any, TypeVar

import msgspec
from msgspec import inspect as types

from arena.config.yaml_tree import Node, plain_key
from arena.errors import InputError, did_you_mean, suggestion
from arena.text import shorten

T = TypeVar("T")
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_NOT_FINITE = re.compile(r"([-+]?)\.(inf|nan)", re.IGNORECASE)


def read(node: Node, kind: type[T], what: str) -> T:
    """Return a node's value as the given type, or raise InputError with its line.

    `what` names the value in messages.
    """
    value: T = _read(node, types.type_info(kind), what)
    return value


def _wrong(node: Node, what: str, wanted: str, hint: str = "") -> InputError:
    actual = {list: "a list", dict: "a mapping"}.get(type(node.value))
    actual = actual or ("nothing" if node.is_null else f'"{shorten(str(node.value), 60)}"')
    return node.error(f"{what} must be {wanted}, but is {actual}.{hint}")


def _read(node: Node, kind: types.Type, what: str) -> Any:
    value = node.value
    match kind:
        case types.Metadata():
            return _read(node, kind.type, what)
        case types.UnionType():
            options = [option for option in kind.types if not isinstance(option, types.NoneType)]
            if node.is_null and len(options) < len(kind.types):
                return None
            lists = [option for option in options if isinstance(option, types.ListType)]
            if lists and isinstance(value, list):
                return _read(node, lists[0], what)
            # A union's options are listed with the scalar first.
            others = [option for option in options if option not in lists] or options
            return _read(node, others[0 if isinstance(value, str) else -1], what)
        case types.StructType():
            return _struct(node, kind, what)
        case types.ListType() | types.VarTupleType():
            if isinstance(value, dict) and not isinstance(kind.item_type, types.StructType):
                raise _wrong(node, what, "a list", ' Start each entry with "- ".')
            items = value if isinstance(value, list) else [node]
            entries = [_read(item, kind.item_type, f"each entry of {what}") for item in items]
            return entries if isinstance(kind, types.ListType) else tuple(entries)
        case types.DictType():
            if not isinstance(value, dict):
                raise _wrong(node, what, "a mapping, such as {name: value}")
            return {key: _read(item, kind.value_type, key) for key, item in value.items()}
        case types.IntType() | types.FloatType():
            return _number(node, kind, what)
        case types.BoolType():
            if str(value).strip().lower() not in _TRUTH:
                raise _wrong(node, what, "true or false")
            return _TRUTH[str(value).strip().lower()]
        case types.LiteralType():
            choices = {plain_key(str(choice)): choice for choice in kind.values}
            if plain_key(str(value)) not in choices:
                hint = did_you_mean(str(value), choices)
                raise _wrong(node, what, " or ".join(choices), hint)
            return choices[plain_key(str(value))]
        case types.StrType():
            if not isinstance(value, str) or "\0" in value or not (value.strip() or node.quoted):
                raise _wrong(node, what, "text")
            if not (kind.min_length or 0) <= len(value.strip()) <= (kind.max_length or 1 << 20):
                raise _wrong(node, what, f"{kind.min_length} to {kind.max_length} characters long")
            return value.strip() if kind.min_length else value
    return _untyped(node)


def _struct(node: Node, kind: types.StructType, what: str) -> Any:
    if not isinstance(node.value, dict):
        raise _wrong(node, what, "a mapping of keys to values", ' Write them as "key: value".')
    fields = {plain_key(field.encode_name): field for field in kind.fields}
    seen, given = set(), {}
    for key, item in node.value.items():
        field = fields.get(plain_key(key))
        if field is None:
            hint = suggestion(key, (known.encode_name for known in kind.fields))
            raise item.error(f'{what} has no key "{shorten(key, 60)}".{hint}')
        if field.name in seen:
            raise item.error(f'"{field.encode_name}" is given twice. Keep one.')
        seen.add(field.name)
        if field.required or not item.is_null:
            given[field.name] = _read(item, field.type, field.encode_name)
    for name, field in fields.items():
        if field.required and field.name not in given:
            raise node.error(f'{what} needs the key "{name}".')
    try:
        return kind.cls(**given)
    except (ValueError, msgspec.ValidationError) as error:
        raise node.error(f"{what}: {error}") from None


def _decimal(node: Node) -> Decimal | None:
    text = str(node.value).strip()
    if special := _NOT_FINITE.fullmatch(text):
        return Decimal(special[1] + special[2])
    return Decimal(text) if len(text) < 400 and _NUMBER.fullmatch(text) else None


def _number(node: Node, kind: types.IntType | types.FloatType, what: str) -> float:
    whole = isinstance(kind, types.IntType)
    number = _decimal(node)
    is_bounded = any(bound is not None for bound in (kind.gt, kind.ge, kind.lt, kind.le))
    if (
        number is None
        or (is_bounded and number.is_nan())
        or (whole and not (number.is_finite() and number == number.to_integral_value()))
    ):
        raise _wrong(node, what, "a whole number" if whole else "a number")
    if whole and re.fullmatch(r"\d{1,3}\.000", str(node.value)):
        raise _wrong(node, what, "written without a thousands separator")
    for bound, broken, words in (
        (kind.gt, number.__le__, "more than"),
        (kind.ge, number.__lt__, "at least"),
        (kind.lt, number.__ge__, "less than"),
        (kind.le, number.__gt__, "at most"),
    ):
        if bound is not None and broken(Decimal(bound)):
            raise _wrong(node, what, f"{words} {bound:,}")
    return int(number) if whole else float(number)


def _untyped(node: Node) -> Any:
    value = node.value
    if isinstance(value, list):
        return list(map(_untyped, value))
    if isinstance(value, dict):
        return {key: _untyped(item) for key, item in value.items()}
    if node.quoted:
        return value
    if (number := _decimal(node)) is not None:
        return float(number) if set(value) & set(".eE") else int(number)
    return None if node.is_null else _TRUTH.get(value.lower(), value)
