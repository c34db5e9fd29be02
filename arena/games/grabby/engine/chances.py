"""The equilibrium and what each move is worth, for bot authors."""

from arena.games.grabby.moves import Move
from arena.games.grabby.rules import Round, Rules, View


def _others(view: View) -> list[int]:
    return [seat for seat, left in enumerate(view.buttons) if left and seat != view.seat]


def equilibrium(view: View, rules: Rules) -> dict[Move, float]:
    """By legal move, how often to play it so that no opponent can gain.

    That is exact once two players are left. With more it is only near.
    """
    from arena.games.grabby.engine import crowd_moves, duel  # loads NumPy

    if len(_others(view)) > 1:
        return dict(zip(view.moves, crowd_moves.chances(view, rules)))
    weights = [1, 0] if view.phase == "remove" else duel.Decision.at(view, rules).weights()
    weights = weights if any(weights) else [1] * len(weights)
    total = sum(weights)
    return {move: weight / total for move, weight in zip(view.moves, weights)}


def likelihoods(view: View, shown: Round, rules: Rules) -> dict[int, float]:
    """By seat, the chance that the equilibrium would have dialled and bet as was `shown`.

    `view` is the one in which that round's dial was asked for, with three or more still in.
    """
    from arena.games.grabby.engine import crowd_moves  # loads NumPy

    if len(_others(view)) < 2:
        raise ValueError("This is known only while three or more players are left.")
    return crowd_moves.likelihoods(view, shown, rules)


def move_chances(view: View, rules: Rules) -> dict[Move, float]:
    """By legal move, the chance to finish ahead of an opponent, if all play the equilibrium."""
    from arena.games.grabby.engine import crowd_moves, duel  # loads NumPy

    other, *more = _others(view)
    if more:
        return dict(zip(view.moves, next(crowd_moves.worths([view], rules))))
    if view.phase == "remove":
        pairs = ((view.buttons[view.seat], view.buttons[other] - lost) for lost in (1, 0))
        chances = [duel.value(rules, pair) for pair in pairs]
    else:
        chances = duel.Decision.at(view, rules).worths()
    out = len(view.buttons) - 2
    return {move: (out + chance) / (out + 1) for move, chance in zip(view.moves, chances)}
