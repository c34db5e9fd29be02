"""Errors that are shown as one message, without a traceback."""

from collections.abc import Iterable


class ArenaError(Exception):
    """Something that Arena understands went wrong. Exit code 1."""


class InputError(ArenaError):
    """The user's input is wrong. Exit code 2."""


class MachineError(ArenaError):
    """The machine is in trouble, for example with a full disk, and no bot is to blame.

    Nothing may be stored against a bot because of it. A run stops, and a ladder waits.
    """


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that the word may be a slip for."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold()[:200], by_folded, n=1)
    return by_folded[close[0]] if close else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence, with a leading space, that names the nearest choice; or nothing."""
    choice = nearest(word, choices)
    return "" if choice is None else f' Did you mean "{choice}"?'


def suggestion(word: str, choices: Iterable[str]) -> str:
    """As `did_you_mean`, but lists the choices if none is near."""
    names = list(dict.fromkeys(choices))
    if not names:
        return " There are none."
    more = ", ..." if len(names) > 12 else ""
    return did_you_mean(word, names) or f" Choose from {', '.join(names[:12])}{more}."
