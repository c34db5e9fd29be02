"""Errors that are shown as one message, without a traceback."""

from collections.abc import Iterable


class ArenaError(Exception):
    """Something that Arena understands went wrong. Exit code 1."""


class InputError(ArenaError):
    """The user's input is wrong. Exit code 2."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence, with a leading space, that names the nearest choice or lists them."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(word.casefold()[:200], by_folded, n=1):
        return f' Did you mean "{by_folded[nearest[0]]}"?'
    names = list(by_folded.values())
    if not names:
        return " There are none."
    return f" Choose from {', '.join(names[:12])}{', ...' * (len(names) > 12)}."
