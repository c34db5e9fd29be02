"""This module parses YAML into a tree of text with line numbers, and bounds its size.

It constructs no objects, so it is safe for strangers' files.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import yaml

from arena.errors import InputError

DEEPEST, MOST_VALUES = 32, 200_000
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_SPACING = re.compile(r"(?:^|(?<=[-:,]))[ \xa0]+", re.MULTILINE)
_KEY_WITHOUT_SPACE = re.compile(r"[ -]*(\w\w+):([^\s:]+)\s*$")
_SURROGATES = re.compile(r"\\u([dD][89abAB][0-9a-fA-F]{2})\\u([dD][c-fC-F][0-9a-fA-F]{2})")
_PLAIN_TAGS = [f"tag:yaml.org,2002:{t}" for t in ("str", "int", "float", "bool", "map", "seq")]


@dataclass(frozen=True)
class Node:
    """A Node is a YAML scalar, list or mapping, with the place where it was written."""

    file: str
    line: int
    value: "str | list[Node] | dict[str, Node]"
    quoted: bool = False
    size: int = 1
    depth: int = 0
    """`size` and `depth` are measured as if every alias were written out."""

    @property
    def is_null(self) -> bool:
        return not self.quoted and self.value in ("", "~", "null", "Null", "NULL")

    def error(self, cause: str) -> InputError:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return InputError(f"{place}: {cause}" if self.file else cause)

    def get(self, key: str | int) -> "Node | None":
        if isinstance(self.value, dict):
            return next((v for k, v in self.value.items() if plain_key(k) == key), None)
        items = self.value if isinstance(self.value, list) else [self]
        return items[key] if isinstance(key, int) and key < len(items) else None

    def at(self, *path: str | int) -> "Node":
        """Return the node at a path, or the last node on that path that exists."""
        step = self.get(path[0]) if path else None
        return step.at(*path[1:]) if step else self


def plain_key(key: str) -> str:
    return key.strip().casefold().replace("-", "_").replace(" ", "_")


def _one_escape(pair: re.Match[str]) -> str:
    """Return one YAML escape for a surrogate pair, which is how JSON writes an emoji."""
    character = bytes.fromhex(pair[1] + pair[2]).decode("utf-16-be")
    return f"\\U{ord(character):08x}"


def parse(text: str, file: str) -> Node:
    # Text copied from a web page has no-break spaces, which YAML does not take for spaces.
    text = _SPACING.sub(lambda spaces: " " * len(spaces[0]), text)
    try:
        return _Composer(yaml.parse(text, _Loader), file).document()
    except yaml.MarkedYAMLError as error:
        if (joined := _SURROGATES.sub(_one_escape, text)) != text:
            return parse(joined, file)
        lines = text.split("\n")
        line = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
        cause = f"this is not valid YAML: {error.problem}"
        if error.context_mark and error.context_mark.line != line:
            cause += f", {error.context} that starts on line {error.context_mark.line + 1}"
        if "\t" in lines[line].removesuffix(lines[line].lstrip(" \t-")):
            cause = "a tab is used to indent. YAML allows only spaces"
        elif lines[line].startswith("```"):
            cause = "the ``` is Markdown, not YAML. Remove such lines"
        elif error.context_mark and (
            joined_key := _KEY_WITHOUT_SPACE.match(lines[error.context_mark.line])
        ):
            line = error.context_mark.line
            cause = f'YAML needs a space after the colon, as in "{joined_key[1]}: {joined_key[2]}"'
        elif "escape" in cause or "hexdecimal" in cause:
            cause += ". Write paths with / or in 'single quotes'"
        raise Node(file, line + 1, "").error(f"{cause}.") from None
    except yaml.YAMLError:
        bad = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, bad.start() if bad else 0) + 1
        raise Node(file, line, "").error("the line holds a control character. Remove it.") from None


class _Composer:
    def __init__(self, events: Iterator[Any], file: str) -> None:
        self._events = events
        self._file = file
        self._anchors: dict[str, Node] = {}
        self._values = 0

    def document(self) -> Node:
        roots = [
            self._node(next(self._events), 0)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        roots = [root for root in roots if not root.is_null] or [Node(self._file, 1, "")]
        if len(roots) > 1:
            raise roots[1].error("a second document starts here. Remove the `---` above.")
        return roots[0]

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._node(event, depth + 1)

    def _node(self, event: Any, depth: int) -> Node:
        here = Node(self._file, event.start_mark.line + 1, "")
        is_alias = isinstance(event, yaml.AliasEvent)
        if is_alias and event.anchor not in self._anchors:
            name = event.anchor
            raise here.error(f"*{name} refers to no finished &{name} above it. Define it first.")
        node = self._anchors[event.anchor] if is_alias else here
        self._values += node.size
        if depth + node.depth > DEEPEST:
            raise here.error(f"the value is nested more than {DEEPEST} levels deep. Flatten it.")
        if self._values > MOST_VALUES:
            cause = f"the file has more than {MOST_VALUES:,} values with its aliases written out."
            raise here.error(f"{cause} Shorten it.")
        if is_alias:
            return node
        if event.tag and event.tag not in _PLAIN_TAGS:
            raise here.error(f"the tag {event.tag} is not allowed. Write plain values.")
        if isinstance(event, yaml.ScalarEvent):
            quoted = bool(event.style) or event.tag == _PLAIN_TAGS[0]
            node = replace(here, value=event.value, quoted=quoted, size=1 + len(event.value) // 100)
        else:
            children = list(self._children(depth))
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = replace(
                here,
                value=children if is_list else _mapping(children),
                size=1 + sum(child.size for child in children),
                depth=1 + max((child.depth for child in children), default=0),
            )
        if event.anchor:
            self._anchors[event.anchor] = node
        return node


def _mapping(children: list[Node]) -> dict[str, Node]:
    written: dict[str, Node] = {}
    merged: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2]):
        if not isinstance(key.value, str):
            raise key.error("a key must be plain text.")
        if key.value == "<<" and not key.quoted:
            for part in value.value if isinstance(value.value, list) else [value]:
                if not isinstance(part.value, dict):
                    raise key.error("<< must merge a mapping.")
                merged = part.value | merged
        elif key.value in written:
            first = written[key.value].line
            raise key.error(f'"{key.value}" is given twice, first on line {first}. Keep one.')
        else:
            written[key.value] = replace(value, line=key.line)
    return merged | written
