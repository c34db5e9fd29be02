"""This module reads values from the command line or from Python as if a config held them."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from typing import Any

from arena.config import yaml_tree
from arena.config.yaml_tree import Node
from arena.errors import InputError

NOWHERE = Node("", 0, "")
"""This node stands for a value that comes from no file, so its errors name no place."""


def assignments(pairs: Sequence[str]) -> Node:
    """Return KEY=VALUE options as a mapping, with each value read as YAML."""
    mapping = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f'"{pair}" must be written as KEY=VALUE.')
        mapping[key.strip()] = yaml_tree.parse(value, "")
    return Node("", 0, mapping)


def _node(value: Any, file: str, depth: int) -> Node:
    if depth > yaml_tree.DEEPEST:
        raise InputError(f"A value is nested more than {yaml_tree.DEEPEST} levels deep.")
    if hasattr(value, "tolist"):  # It is one of NumPy's numbers or arrays.
        value = value.tolist()
    if isinstance(value, Mapping):
        return Node(file, 0, {str(k): _node(item, file, depth + 1) for k, item in value.items()})
    if isinstance(value, list | tuple | range):
        return Node(file, 0, [_node(item, file, depth + 1) for item in value])
    if isinstance(value, str | os.PathLike):
        return Node(file, 0, str.__str__(os.fspath(value)), quoted=True)
    if isinstance(value, float) and not math.isfinite(value):
        return Node(file, 0, str(value).replace("inf", ".inf").replace("nan", ".nan"))
    if value is None or isinstance(value, int | float):
        return Node(file, 0, json.dumps(value))
    cause = "Use numbers, text, lists and mappings."
    raise InputError(f"A {type(value).__name__} cannot stand in a config or in rules. {cause}")


def mapping_node(values: Mapping[str, Any], file: str = "") -> Node:
    return _node(values, file, 0)
