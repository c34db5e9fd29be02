"""This module gives advice on `move_many` and `act`, which answer for many games in one call."""

import numbers
from collections.abc import Sequence
from typing import Any

from arena.games import Encoding
from arena.plugins.bot import ArrayBot, Bot
from arena.submissions.mistakes.mishap import Mishap
from arena.text import shorten

BEST_LEGAL = "`np.where(masks, scores, -np.inf).argmax(axis=1)`"
USE_NOISE = (
    "An ArrayBot has no `rng`, since its one instance plays many games. Take random choices from "
    "`noise`, which has a number from 0 up to 1 for each row. This picks a random legal action:"
    "\n\n(masks.cumsum(axis=1) > (noise * masks.sum(axis=1))[:, None]).argmax(axis=1)\n"
)
_FOR_EACH_GAME = "`for bot, view in zip(bots, views)`"


def _is_in_move_many(mishap: Mishap) -> bool:
    return any(
        function.name == "move_many"
        and function.lineno <= mishap.line <= (function.end_lineno or 0)
        for function in mishap.listing.functions
    )


def missing_attribute(mishap: Mishap) -> str:
    """Return advice on asking a class, a list or an array for what only a single game has."""
    owner, name = getattr(mishap.error, "obj", None), getattr(mishap.error, "name", "")
    if isinstance(owner, ArrayBot) and name == "rng":
        return USE_NOISE
    if isinstance(mishap.view, Encoding) and type(owner).__name__ == "ndarray":
        return "The arguments of act are NumPy arrays, and not views or tensors."
    if not _is_in_move_many(mishap):
        return ""
    if isinstance(owner, list) and (hasattr(mishap.view, name) or name in ("rng", "rules")):
        return f"move_many gets lists, with an item for each game. Use {_FOR_EACH_GAME}."
    if isinstance(owner, type) and issubclass(owner, Bot):
        return (
            f"The class has no {name}. If each game has its own, write bot.{name} in "
            f"{_FOR_EACH_GAME}. If all games share it, set it in prepare."
        )
    return ""


def missing_self(mishap: Mishap) -> str:
    if not _is_in_move_many(mishap):
        return ""
    return (
        "move_many has no `self`. Each game's instance is in `bots`, so call its methods and read "
        f"its attributes there, as in `bots[0].time_left()` or {_FOR_EACH_GAME}."
    )


def wrong_size(mishap: Mishap) -> str:
    if not isinstance(encoding := mishap.view, Encoding):
        return ""
    return (
        f"At this table, each row of `observations` has {encoding.size} numbers, and each row of "
        f"`masks` has {len(encoding.actions)}. The sizes change with the number of players, so a "
        "network fits only the tables that it was trained for, and `arena check --config FILE` "
        "tries only those of a config. If it was trained with "
        "`full_observation=True`, write `full_observation = True` in the class, below `game`."
    )


def array_as_condition(mishap: Mishap) -> str:
    if not isinstance(mishap.view, Encoding):
        return ""
    return "act decides for all rows at once. Instead of `if`, use `np.where(condition, a, b)`."


def advice_on_item(answer: object, moves: Sequence[str]) -> str:
    """Return advice on an item of the list from `move_many` that is none of its view's moves."""
    examples = shorten(", ".join(f'"{move}"' for move in moves), 200)
    words = f"Each item of the list must be one of its own view's moves, here {examples}."
    if isinstance(answer, numbers.Integral):
        words += (
            " A number is not a move. If it is a place in view.moves, use that item. If it is an "
            "action of the encoding, use `encode(players, rules).actions[number]`."
        )
    return words


def described(returned: Any) -> str:
    """Return in words what a call for many games has returned."""
    kind = type(returned)
    if returned is None:
        return "None"
    if issubclass(kind, str):
        return "a single move"
    if issubclass(kind, numbers.Real):
        return "a single number"
    if kind in (list, tuple):
        return f"a {kind.__name__} of length {len(returned)}"
    if kind.__module__ == "numpy" and kind.__name__ == "ndarray":
        items = "text" if returned.dtype.kind in "UO" else f"{returned.dtype} numbers"
        return f"{items} of the shape {returned.shape}"
    return f"a {kind.__name__}"


def advice_on_moves(returned: object) -> str:
    """Return advice on a `move_many` that did not return a move for each view."""
    if returned is None:
        return "Arena gets your moves only through `return`."
    return "Return a list even for a single view, as in `[view.moves[0] for view in views]`."


def advice_on_actions(returned: object) -> str:
    """Return advice on an `act` that did not return a whole number for each row."""
    import numpy as np  # An array bot's process has NumPy already, and no other needs it.

    if returned is None:
        return "Arena gets your actions only through `return`."
    actions = np.asarray(returned)
    if actions.dtype.kind == "U" or (actions.size and isinstance(actions.flat[0], str)):
        return (
            "An ArrayBot answers with actions, and not with moves. A move's action is its column "
            "in `masks`, which is its place in `encode(players, rules).actions`."
        )
    if actions.ndim == 0:
        return f"Without `axis=1`, argmax gives one number for all rows. Write {BEST_LEGAL}."
    if actions.ndim == 2 and actions.shape[1] == 1:
        return "This is a column. Make it flat with `.ravel()`."
    if actions.ndim == 2:
        return f"These look like scores. Choose the best legal action with {BEST_LEGAL}."
    if actions.dtype.kind in "fb":
        return "If these are actions, make them whole numbers with `.astype(int)`."
    return f"The rows are the first axis. Choose along the second, as in {BEST_LEGAL}."
