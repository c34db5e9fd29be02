"""This module makes a notebook draw the same random numbers each time that it is imported."""

import contextlib
import random
import secrets
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from typing import Any

_SEEDS: ContextVar[random.Random | None] = ContextVar("seeds", default=None)


def new_seed(bits: int = 128) -> int:
    """Return an unpredictable seed or, while a notebook runs, the next of a fixed series."""
    seeds = _SEEDS.get()
    return seeds.getrandbits(bits) if seeds else secrets.randbits(bits)


def _replace(undo: contextlib.ExitStack, holder: object, name: str, value: object) -> None:
    undo.callback(setattr, holder, name, getattr(holder, name))
    setattr(holder, name, value)


def _seed_random(undo: contextlib.ExitStack) -> None:
    seed = random.Random.seed

    def seed_from_series(generator: random.Random, a: Any = None, version: int = 2) -> None:
        seed(generator, new_seed() if a is None else a, version)

    _replace(undo, random.Random, "seed", seed_from_series)
    undo.callback(random.setstate, random.getstate())
    random.seed(0)
    _replace(undo, random, "seed", partial(seed_from_series, random.random.__self__))  # type: ignore[attr-defined]


def _seed_numpy(undo: contextlib.ExitStack) -> None:
    module = import_module("numpy.random")
    _replace(undo, module.bit_generator, "randbits", new_seed)  # It seeds `default_rng()`.
    undo.callback(module.set_state, module.get_state(legacy=False))
    module.seed(0)


def _seed_torch(undo: contextlib.ExitStack) -> None:
    torch = import_module("torch")
    undo.callback(torch.set_rng_state, torch.get_rng_state())
    torch.manual_seed(0)


@contextlib.contextmanager
def seeded(imported: set[str]) -> Iterator[None]:
    """Seed the generators for code that imports these packages, and put them back afterwards."""
    with contextlib.ExitStack() as undo:
        if "torch" in imported:
            with contextlib.suppress(ImportError):  # The notebook's own import reports it.
                _seed_torch(undo)
        if imported - sys.stdlib_module_names - {"arena"}:  # Any library may draw from NumPy.
            _seed_numpy(undo)
        _seed_random(undo)
        undo.callback(_SEEDS.reset, _SEEDS.set(random.Random(1)))
        yield
