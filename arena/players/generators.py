"""Random generators that a bot made before its games, and which would start each batch alike."""

import contextlib
import gc
import pickle
import random
import sys
from collections.abc import Iterable, Iterator
from typing import Any


def _loaded(module: str, name: str) -> tuple[type, ...]:
    """The class, if the bot has imported its module."""
    found = getattr(sys.modules.get(module), name, None)
    return (found,) if isinstance(found, type) else ()


def find() -> list[Any]:
    """Those of `random`, NumPy and PyTorch that were made since `gc.freeze`."""
    numpy = (*_loaded("numpy.random", "BitGenerator"), *_loaded("numpy.random", "RandomState"))
    kinds, torch = (random.Random, *numpy), _loaded("torch", "Generator")
    objects = gc.get_objects()
    if torch:  # whose generators the collector does not list, nor a dict that holds only those
        held = gc.get_referents(*objects)
        objects += held + gc.get_referents(*(one for one in held if type(one) is dict))
    # Not isinstance, which would run the code of proxies.
    wanted = {kind for kind in set(map(type, objects)) if issubclass(kind, kinds + torch)}
    wanted -= {kind for kind in wanted if issubclass(kind, random.SystemRandom)}
    return list({id(one): one for one in objects if type(one) in wanted}.values())


def _global_ones() -> Iterator[Any]:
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
    """These, and the libraries' global ones."""

    def __init__(self, own: Iterable[Any]) -> None:
        self._all = list({id(one): one for one in (*own, *_global_ones())}.values())
        self._requests = 0
        self.drawn = False

    def reseed(self) -> None:
        for generator in self._all:
            with contextlib.suppress(Exception):  # a subclass may be of any make
                if hasattr(generator, "seed"):
                    generator.seed()
                else:  # a bit generator, whose seed sequence must change too
                    generator.__init__()
        self._requests = 0
        self.remember()

    def remember(self) -> None:
        self._states = list(map(_state, self._all))

    def is_look_due(self) -> bool:
        """Once for each request. Looks cost more than a quick bot's moves, so they thin out."""
        self._requests += 1
        is_power_of_two = self._requests & (self._requests - 1) == 0
        return not self.drawn and (is_power_of_two or self._requests % 32 == 0)

    def look(self) -> None:
        self.drawn = self._states != list(map(_state, self._all))
