"""This module divides a bot's params between its `__init__` and its `prepare`."""

import inspect
import sys
from collections.abc import Mapping
from inspect import Parameter
from typing import Any, NamedTuple

_ALL = "params"
"""An argument of `prepare` with this name gets all params as one dict."""


class _Arguments(NamedTuple):
    named: dict[str, Parameter]
    takes_any: bool


def _signature(function: Any) -> inspect.Signature:
    if sys.version_info >= (3, 14):  # An annotation is evaluated here, and may fail.
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)


def _arguments(function: Any, skipped: int) -> _Arguments:
    """Return what a function takes by keyword, after its first `skipped` arguments."""
    if function is object.__init__ or not callable(function):
        return _Arguments({}, False)
    taken = list(_signature(function).parameters.values())
    given = [p for p in taken[:skipped] if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    named = [p for p in taken[len(given) :] if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    return _Arguments({p.name: p for p in named}, any(p.kind == p.VAR_KEYWORD for p in taken))


def _of_prepare(prepare: Any) -> _Arguments:
    """Return the params of `prepare`. A wrong header adds none, so its call fails with advice."""
    first = prepare.__code__.co_varnames[:1] if inspect.isfunction(prepare) else ()
    arguments = _arguments(prepare, 3 if first in (("self",), ("cls",)) else 2)
    for name in ("rules", "players"):
        arguments.named.pop(name, None)
    return arguments


class Params:
    """Params knows which params a bot's class takes. Each method gets those that it accepts."""

    def __init__(self, bot: Any) -> None:
        self._init, self._prepare = _arguments(bot.__init__, 1), _of_prepare(bot.prepare)
        self._takes_dict = _ALL in self._prepare.named and _ALL not in self._init.named
        if self._takes_dict:
            del self._prepare.named[_ALL]
        self.named = self._prepare.named | self._init.named

    @property
    def takes_any(self) -> bool:
        """Say whether any name is allowed. If the bot names some, another is probably a typo."""
        is_open = self._prepare.takes_any or self._takes_dict
        return self._init.takes_any or (is_open and not self.named)

    def for_prepare(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Return the keywords for `prepare`. Where it has no default, that of `__init__` serves."""
        named, takes_any = self._prepare
        keywords = {
            name: self.named[name].default
            for name, argument in named.items()
            if argument.default is argument.empty and self.named[name].default is not argument.empty
        }
        keywords |= {name: value for name, value in given.items() if takes_any or name in named}
        return keywords | ({_ALL: dict(given)} if self._takes_dict else {})

    def for_init(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Return the keywords for `__init__`, which are all but those meant for `prepare` alone."""
        named, takes_any = self._init
        return {
            name: value
            for name, value in given.items()
            if takes_any or name in named or not (name in self.named or self.takes_any)
        }
