"""A pickle that a script or a notebook has saved looks for its classes in `__main__`.

A bot is imported under another name, so that its `if __name__ == "__main__":` does not run.
"""

from collections.abc import Callable, Iterable
from types import ModuleType


class MainModule(ModuleType):
    """A MainModule takes the place of `__main__` while a submission's code runs.

    It has the names of the entry file, then those of the submission's other imported modules, and
    last those of the `__main__` that it has replaced.
    """

    __slots__ = ("_entry", "_replaced", "_siblings")

    def __init__(
        self, entry: ModuleType, siblings: Callable[[], Iterable[ModuleType]], replaced: object
    ) -> None:
        vars(self)["__name__"] = "__main__"
        self._entry, self._siblings, self._replaced = entry, siblings, replaced

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            return getattr(self._replaced, name)
        if name in vars(self._entry):
            return vars(self._entry)[name]
        found = {id(vars(m)[name]): m for m in self._siblings() if name in vars(m)}
        if len(found) > 1:
            modules = " and ".join(sorted(module.__name__ for module in found.values()))
            # Pickle would replace the words of an AttributeError with its own.
            raise ImportError(
                f"{modules} each define {name}, which a pickle asks for. "
                "Import the right one by name at the top of the bot's file"
            )
        owner = next(iter(found.values()), self._replaced)
        if not hasattr(owner, name):
            raise AttributeError(f"{name} is in none of {self!r}")
        return getattr(owner, name)

    def __repr__(self) -> str:
        """Return words that also end pickle's own "Can't get attribute 'Policy' on ..."."""
        return "the bot's modules. Define or import it in the bot's file, before the pickle is read"
