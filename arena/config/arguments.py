"""Values that were typed or passed to a function, read as if they stood in a config."""

import json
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


def mapping_node(values: Mapping[str, Any]) -> Node:
    return yaml_tree.parse(json.dumps(dict(values), ensure_ascii=False), "")
