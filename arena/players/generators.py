"""This module finds and reseeds the random generators that a bot has made before its games.

Otherwise every fork of the bot would draw the same numbers from them.
"""

import contextlib
import gc
import pickle
import random
import sys
from collections.abc import Iterable, Iterator
from typing import Any


def _loaded(module: str, name: str) -> tuple[type, ...]:
    """Return a tuple with the class if its module has been imported, and else an empty one."""
    kind = getattr(sys.modules.get(module), name, None)
    return (kind,) if isinstance(kind, type) else ()


def find() -> list[Any]:
    """Return the generators of `random`, NumPy and PyTorch that were made since `gc.freeze`."""
    numpy = (*_loaded("numpy.random", "BitGenerator"), *_loaded("numpy.random", "RandomState"))
    kinds, torch = (random.Random, *numpy), _loaded("torch", "Generator")
    objects = gc.get_objects()
    if torch:  # The collector lists neither its generators nor a dict that holds only those.
        held = gc.get_referents(*objects)
        objects += held + gc.get_referents(*(item for item in held if type(item) is dict))
    # `isinstance` is avoided, because it would run the code of proxy objects.
    wanted = {kind for kind in set(map(type, objects)) if issubclass(kind, kinds + torch)}
    wanted -= {kind for kind in wanted if issubclass(kind, random.SystemRandom)}
    return list({id(item): item for item in objects if type(item) in wanted}.values())


def _global_generators() -> Iterator[Any]:
    yield random.random.__self__  # type: ignore[attr-defined]
    if numpy := sys.modules.get("numpy.random"):
        yield from (numpy.random.__self__, numpy.get_bit_generator())
    if default := getattr(sys.modules.get("torch"), "default_generator", None):
        yield default


def _state(generator: Any) -> object:
    if isinstance(generator, random.Random):
        return random.Random.getstate(generator)
    if hasattr(generator, "manual_seed"):
        return bytes(generator.get_state().tolist())
    spawned = getattr(getattr(generator, "seed_seq", None), "n_children_spawned", 0)
    return pickle.dumps(getattr(generator, "state", None)), spawned


class Generators:
    """Generators watches a bot's generators and the libraries' global ones for draws."""

    def __init__(self, of_bot: Iterable[Any]) -> None:
        self._all = list({id(item): item for item in (*of_bot, *_global_generators())}.values())
        self._requests = 0
        self.drawn = False

    def reseed(self) -> None:
        for generator in self._all:
            with contextlib.suppress(Exception):  # A subclass may behave in any way.
                if hasattr(generator, "seed"):
                    generator.seed()
                else:  # This is a bit generator, whose seed sequence must change too.
                    generator.__init__()
        self._requests = 0
        self.remember()

    def remember(self) -> None:
        self._states = list(map(_state, self._all))

    def is_check_due(self) -> bool:
        """Count a request, and return whether to check for draws after it.

        A check costs more than a quick bot's moves, so checks become rarer.
        """
        self._requests += 1
        is_power_of_two = self._requests & (self._requests - 1) == 0
        return not self.drawn and (is_power_of_two or self._requests % 32 == 0)

    def check(self) -> None:
        """Set `drawn` to whether any generator has moved since `remember`."""
        self.drawn = self._states != list(map(_state, self._all))
