"""These errors are shown to the user as one message, without a traceback."""

from collections.abc import Iterable


class ArenaError(Exception):
    """An ArenaError is a failure that Arena can explain. The command exits with code 1."""


class InputError(ArenaError):
    """An InputError means that the user's input is wrong. The command exits with code 2."""


class MachineError(ArenaError):
    """The machine is in trouble, for example with a full disk, and no bot is to blame.

    Nothing may be stored against a bot because of it. A run stops, and a ladder waits.
    """


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """Return the choice that the word may be a misspelling of, or None."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold()[:200], by_folded, n=1)
    return by_folded[close[0]] if close else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that suggests the nearest choice, with a leading space, or else ""."""
    choice = nearest(word, choices)
    return "" if choice is None else f' Did you mean "{choice}"?'


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that suggests the nearest choice, or that lists them if none is near."""
    names = list(dict.fromkeys(choices))
    if not names:
        return " There are none."
    more = ", ..." if len(names) > 12 else ""
    return did_you_mean(word, names) or f" Choose from {', '.join(names[:12])}{more}."
