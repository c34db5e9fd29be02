"""This module gives bot authors the equilibrium of Grabby, and what each move is worth."""

from arena.games.grabby.moves import Move
from arena.games.grabby.rules import Round, Rules, View

# The tables and networks are imported on first use, so that importing a bot does not load NumPy.


def _others(view: View) -> list[int]:
    return [seat for seat, left in enumerate(view.buttons) if left and seat != view.seat]


def equilibrium(view: View, rules: Rules) -> dict[Move, float]:
    """Return how often to play each legal move, so that no opponent can gain.

    That is exact once two players are left. With more players it is an approximation.
    """
    from arena.games.grabby.engine import crowd_moves, duel

    if len(_others(view)) > 1:
        return dict(zip(view.moves, crowd_moves.chances(view, rules)))
    weights = [1, 0] if view.phase == "remove" else duel.DuelDecision.at(view, rules).weights()
    weights = weights if any(weights) else [1] * len(weights)
    total = sum(weights)
    return {move: weight / total for move, weight in zip(view.moves, weights)}


def likelihoods(view: View, shown: Round, rules: Rules) -> dict[int, float]:
    """Return each seat's chance of having dialled and bet as `shown`, if it plays the equilibrium.

    `view` is the one in which that round's dial was asked for, with three or more players still in.
    """
    from arena.games.grabby.engine import crowd_moves

    if len(_others(view)) < 2:
        raise ValueError("likelihoods needs a view in which three or more players are still in.")
    return crowd_moves.likelihoods(view, shown, rules)


def move_chances(view: View, rules: Rules) -> dict[Move, float]:
    """Return each move's chance to finish ahead of an opponent, if all play the equilibrium."""
    from arena.games.grabby.engine import crowd_moves, duel

    other, *more = _others(view)
    if more:
        return dict(zip(view.moves, next(crowd_moves.worths([view], rules))))
    if view.phase == "remove":
        pairs = ((view.buttons[view.seat], view.buttons[other] - lost) for lost in (1, 0))
        chances = [duel.value(rules, pair) for pair in pairs]
    else:
        chances = duel.DuelDecision.at(view, rules).worths()
    out = len(view.buttons) - 2
    return {move: (out + chance) / (out + 1) for move, chance in zip(view.moves, chances)}
