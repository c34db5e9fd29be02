"""The base of the bundled games' moves."""

from typing import NoReturn, Self


class FrozenText(str):
    """Text with named fields that cannot be changed."""

    __slots__ = ()

    def _with(self, **fields: object) -> Self:
        for name, value in fields.items():
            object.__setattr__(self, name, value)
        return self

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a move cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a move cannot be changed")

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (str(self),)
