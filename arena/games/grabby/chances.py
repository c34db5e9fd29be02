"""The equilibrium and the chance to win when two players are left, for bot authors."""

from arena.games.grabby.moves import Move
from arena.games.grabby.rules import Rules, View


def _other(view: View) -> int:
    others = [seat for seat, left in enumerate(view.buttons) if left and seat != view.seat]
    if len(others) != 1:
        raise ValueError(f"This is known only when two players are left, not {len(others) + 1}.")
    return others[0]


def equilibrium(view: View, rules: Rules) -> dict[Move, float]:
    """By legal move, how often to play it so that no opponent can gain."""
    from arena.games.grabby.duel import Decision  # loads NumPy

    _other(view)
    weights = [1, 0] if view.phase == "remove" else Decision.at(view, rules).weights()
    weights = weights if any(weights) else [1] * len(weights)
    total = sum(weights)
    return {move: weight / total for move, weight in zip(view.moves, weights)}


def move_chances(view: View, rules: Rules) -> dict[Move, float]:
    """By legal move, the chance to win after it against the equilibrium."""
    from arena.games.grabby import duel  # loads NumPy

    own, other = view.buttons[view.seat], view.buttons[_other(view)]
    if view.phase == "remove":
        return dict(zip(view.moves, (duel.value(rules, (own, other - n)) for n in (1, 0))))
    return dict(zip(view.moves, duel.Decision.at(view, rules).worths()))
