"""This module puts several things into one phrase."""

from collections.abc import Sequence


def listed(parts: Sequence[str]) -> str:
    """Return the parts as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def game_title(name: str) -> str:
    """Return a game's name as a sentence has it, such as "Connect Four"."""
    return name.rpartition("/")[2].replace("_", " ").title()
