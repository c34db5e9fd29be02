"""Values that were typed or passed to a function, read as if they stood in a config."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from typing import Any

from arena.config import yaml_tree
from arena.config.yaml_tree import Node
from arena.errors import InputError

NOWHERE = Node("", 0, "")
"""The place of what was typed rather than written in a file."""


def assignments(pairs: Sequence[str]) -> Node:
    """KEY=VALUE options as a mapping, with each value read as in a config."""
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
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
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
