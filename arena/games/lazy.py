"""This module lets a game's package offer names whose modules it has not yet imported.

A game's rules thus work where its `solver` and `engine` folders cannot be read.
"""

import sys
from collections.abc import Mapping, Sequence
from importlib import import_module


def import_on_first_use(package: str, names_by_module: Mapping[str, Sequence[str]]) -> None:
    """Make `package` import each of these names from its submodule when the name is first used."""
    namespace = vars(sys.modules[package])
    module_of = {name: module for module, names in names_by_module.items() for name in names}

    def load(name: str) -> object:
        if name not in module_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        namespace[name] = getattr(import_module(module_of[name], package), name)
        return namespace[name]

    namespace["__getattr__"] = load
    namespace["__dir__"] = lambda: sorted({*namespace, *module_of})
