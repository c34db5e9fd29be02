"""The values that a bot's params may take in a search."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from arena.config import yaml_tree
from arena.config.arguments import NOWHERE, mapping_node
from arena.config.yaml_tree import Node
from arena.entries.field import read_param
from arena.entries.found import FoundBot
from arena.errors import InputError

MOST_PARAMS, MOST_LISTED = 50, 1000
_NUMBER = r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*"
_RANGE = re.compile(f"{_NUMBER}:{_NUMBER}(?::{_NUMBER})?", re.IGNORECASE)
_FORMS = "Write LOW:HIGH, LOW:HIGH:STEP, or values with commas between them."

Params = dict[str, Any]


class Span(NamedTuple):
    """Numbers from `low` to `high`: real ones, or those a whole number of steps from `low`."""

    low: float
    high: float
    step: float | None

    @property
    def size(self) -> float:
        return int((self.high - self.low) / self.step + 1e-9) + 1 if self.step else math.inf

    def at(self, part: float) -> float:
        """From 0 to 1. A real number keeps only the digits that could matter."""
        if self.step:
            value = self.low + self.step * min(int(part * self.size), int(self.size) - 1)
            return value if isinstance(value, int) else float(f"{value:.12g}")
        digits = 3 - math.floor(math.log10(self.high - self.low))
        return min(
            max(round(self.low + part * (self.high - self.low), digits), self.low), self.high
        )


Choices = Span | list[Any]


def _span(name: str, ends: Sequence[Any], kind: str) -> Choices:
    is_whole = all(isinstance(end, int) for end in ends) and kind != "float"
    if kind == "int" and not is_whole:
        raise InputError(f"{name} is an int, so its range needs whole numbers.")
    low, high, *step = ends if is_whole else map(float, ends)
    if not (low <= high and high - low < 1e300 and all(0 < own < 1e300 for own in step)):
        raise InputError(f"{name}: a range goes upward, with finite ends and a step above 0.")
    span = Span(low, high, step[0] if step else 1 if is_whole else None)
    return [low] if low == high or span.size == 1 else span


def _listed(name: str, nodes: Sequence[Node], bot: FoundBot) -> list[Any]:
    if not 0 < len(nodes) <= MOST_LISTED:
        raise InputError(f"{name}: list from 1 to {MOST_LISTED:,} values.")
    return list({repr(v): v for v in (read_param(bot, name, node) for node in nodes)}.values())


def _choices(name: str, given: Any, bot: FoundBot) -> Choices:
    kind = (bot.offer.params or {}).get(name, "")
    if isinstance(given, str):
        found = _RANGE.fullmatch(given)
        if found and kind != "str":
            ends = [int(e) if e.lstrip("+-").isdecimal() else float(e) for e in found.groups() if e]
            return _span(name, ends, kind)
        if not given.strip() or (re.search(r":|\d(\.\.|-)\d", given) and kind != "str"):
            raise InputError(f'{name}: "{given}" cannot be searched. {_FORMS}')
        words = [word for word in given.strip().strip("[]").split(",") if word.strip()]
        return _listed(name, [yaml_tree.parse(word, "") for word in words], bot)
    if isinstance(given, range) and given and given.step > 0:
        return _span(name, [given.start, given[-1], given.step], kind)
    is_pair = isinstance(given, tuple) and len(given) == 2
    if is_pair and all(type(end) in (int, float) for end in given):
        return _span(name, given, kind)
    node = mapping_node({name: given}).at(name)
    return _listed(name, node.value if isinstance(node.value, list) else [node], bot)


def read_space(bot: FoundBot, given: Mapping[str, Any]) -> dict[str, Choices]:
    """Each is text as on the command line, a pair of ends, a `range` or a list."""
    if len(given) > MOST_PARAMS:
        raise InputError(f"At most {MOST_PARAMS} params can be tuned at once.")
    for name in given:
        read_param(bot, name, NOWHERE)
    space = {name: _choices(name, own, bot) for name, own in given.items()}
    if all(map(is_fixed, space.values())):
        raise InputError(f"There is nothing to search: give a --param several values. {_FORMS}")
    return space


def is_fixed(choices: Choices) -> bool:
    return not isinstance(choices, Span) and len(choices) == 1
