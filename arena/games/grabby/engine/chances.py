"""This module gives bot authors the equilibrium of Grabby, and what each move is worth."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from arena.games.grabby.moves import Move
from arena.games.grabby.rules import Round, Rules, View

# The tables and networks are imported on first use, so that importing a bot does not load NumPy.

_CACHED_DUELS = 1 << 14


def _is_crowd(view: View) -> bool:
    return len(view.buttons) - view.buttons.count(0) > 2


@lru_cache(_CACHED_DUELS)
def _duel_equilibrium(view: View, rules: Rules) -> dict[Move, float]:
    from arena.games.grabby.engine import duel

    weights = [1, 0] if view.phase == "remove" else duel.DuelDecision.at(view, rules).weights()
    weights = weights if any(weights) else [1] * len(weights)
    total = sum(weights)
    return {move: weight / total for move, weight in zip(view.moves, weights)}


@lru_cache(_CACHED_DUELS)
def _duel_worths(view: View, rules: Rules) -> list[float]:
    from arena.games.grabby.engine import duel

    if view.phase == "remove":
        own = view.buttons[view.seat]
        chances = [duel.value(rules, (own, sum(view.buttons) - own - lost)) for lost in (1, 0)]
    else:
        chances = duel.DuelDecision.at(view, rules).worths()
    out = len(view.buttons) - 2
    return [(out + chance) / (out + 1) for chance in chances]


def _without_past(view: View) -> View:
    """Return the view less what the engine ignores, so that a cache finds it again."""
    return replace(view, round=0, last=None)


def equilibrium(view: View, rules: Rules) -> dict[Move, float]:
    """Return how often to play each legal move, so that no opponent can gain.

    That is exact once two players are left. With more players it is an approximation.
    """
    return equilibrium_many([view], rules)[0]


def equilibrium_many(views: Iterable[View], rules: Rules) -> list[dict[Move, float]]:
    """Return the `equilibrium` for each view. Among three or more, that is much faster in bulk."""
    views = list(views)
    found = [
        None if _is_crowd(view) else _duel_equilibrium(_without_past(view), rules) for view in views
    ]
    in_crowds: Iterator[dict[Move, float]] = iter(())
    if crowded := [view for view, often in zip(views, found) if often is None]:
        from arena.games.grabby.engine import crowd_moves

        in_crowds = crowd_moves.chances(crowded, rules)
    return [next(in_crowds) if often is None else often.copy() for often in found]


def likelihoods(view: View, shown: Round, rules: Rules) -> dict[int, float]:
    """Return each seat's chance of having dialled and bet as `shown`, if it plays the equilibrium.

    `view` is the one in which that round's dial was asked for, with three or more players still in.
    """
    return likelihoods_many([view], [shown], rules)[0]


def likelihoods_many(
    views: Iterable[View], shown: Iterable[Round], rules: Rules
) -> list[dict[int, float]]:
    """Return the `likelihoods` for each view and the round that was shown after it."""
    from arena.games.grabby.engine import crowd_moves

    views, shown = list(views), list(shown)
    if len(views) != len(shown):
        raise ValueError(
            f"likelihoods_many needs one round for each view, not {len(shown)} for {len(views)}."
        )
    if not all(map(_is_crowd, views)):
        raise ValueError("likelihoods needs a view in which three or more players are still in.")
    return list(crowd_moves.likelihoods(views, shown, rules))


def move_chances(view: View, rules: Rules) -> dict[Move, float]:
    """Return each move's chance to finish ahead of an opponent, if all play the equilibrium."""
    return dict(zip(view.moves, next(worths([view], rules))))


def worths(views: Sequence[View], rules: Rules) -> Iterator[list[float]]:
    """Yield the numbers of `move_chances` for each view."""
    from arena.games.grabby.engine import crowd_moves

    in_crowds = crowd_moves.worths([view for view in views if _is_crowd(view)], rules)
    for view in views:
        yield next(in_crowds) if _is_crowd(view) else _duel_worths(_without_past(view), rules)[:]
