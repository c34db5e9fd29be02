"""This module reads the values that a bot's params may take in a search."""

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


class NumberRange(NamedTuple):
    """A NumberRange has the numbers from `low` to `high` in steps, or all real numbers there."""

    low: float
    high: float
    step: float | None

    @property
    def size(self) -> float:
        return int((self.high - self.low) / self.step + 1e-9) + 1 if self.step else math.inf

    def at(self, part: float) -> float:
        """Return the number at this part of the range, which is from 0 to 1.

        A real number is rounded to about a thousandth of the range.
        """
        if self.step:
            value = self.low + self.step * min(int(part * self.size), int(self.size) - 1)
            return value if isinstance(value, int) else float(f"{value:.12g}")
        digits = 3 - math.floor(math.log10(self.high - self.low))
        value = round(self.low + part * (self.high - self.low), digits)
        return min(max(value, self.low), self.high)


Choices = NumberRange | list[Any]


def _range(name: str, ends: Sequence[Any], kind: str) -> Choices:
    is_whole = all(isinstance(end, int) for end in ends) and kind != "float"
    if kind == "int" and not is_whole:
        raise InputError(f"{name} is an int, so use whole numbers, or annotate it as a float.")
    low, high, *step = ends if is_whole else map(float, ends)
    if not (low <= high and high - low < 1e300 and all(0 < size < 1e300 for size in step)):
        raise InputError(f"{name}: a range goes upward, with finite ends and a step above 0.")
    numbers = NumberRange(low, high, step[0] if step else 1 if is_whole else None)
    return [low] if low == high or numbers.size == 1 else numbers


def _listed(name: str, nodes: Sequence[Node], bot: FoundBot) -> list[Any]:
    if not 0 < len(nodes) <= MOST_LISTED:
        raise InputError(f"{name}: list from 1 to {MOST_LISTED:,} values.")
    return list({repr(v): v for v in (read_param(bot, name, node) for node in nodes)}.values())


def _choices(name: str, given: Any, bot: FoundBot) -> Choices:
    kind = (bot.offer.params or {}).get(name, "")
    if isinstance(given, str):
        match = _RANGE.fullmatch(given)
        if match and kind != "str":
            ends = [int(e) if e.lstrip("+-").isdecimal() else float(e) for e in match.groups() if e]
            return _range(name, ends, kind)
        if not given.strip() or (re.search(r":|\d(\.\.|-)\d", given) and kind != "str"):
            raise InputError(f'{name}: "{given}" is neither a range nor a list. {_FORMS}')
        words = [word for word in given.strip().strip("[]").split(",") if word.strip()]
        return _listed(name, [yaml_tree.parse(word, "") for word in words], bot)
    if isinstance(given, range) and given and given.step > 0:
        return _range(name, [given.start, given[-1], given.step], kind)
    is_pair = isinstance(given, tuple) and len(given) == 2
    if is_pair and all(type(end) in (int, float) for end in given):
        return _range(name, given, kind)
    node = mapping_node({name: given}).at(name)
    return _listed(name, node.value if isinstance(node.value, list) else [node], bot)


def by_param(options: Sequence[str]) -> dict[str, str]:
    """Return the text after the equals sign of each --param option, by the param's name."""
    texts: dict[str, str] = {}
    for option in options:
        name, equals, values = (part.strip() for part in option.partition("="))
        if not equals or name in texts:
            raise InputError(f'--param {option}: give each param once, as in "{name}=1:10".')
        texts[name] = values
    return texts


def read_space(bot: FoundBot, given: Mapping[str, Any]) -> dict[str, Choices]:
    """Return each param's choices. They are given as text, a pair of ends, a `range` or a list."""
    if len(given) > MOST_PARAMS:
        raise InputError(f"At most {MOST_PARAMS} params can be tuned at once.")
    for name in given:
        read_param(bot, name, NOWHERE)
    space = {name: _choices(name, values, bot) for name, values in given.items()}
    if all(map(is_fixed, space.values())):
        raise InputError(f"There is nothing to search: give a --param several values. {_FORMS}")
    return space


def is_fixed(choices: Choices) -> bool:
    return not isinstance(choices, NumberRange) and len(choices) == 1
