"""The two-player equilibrium: where each decision's weights lie in the tables."""

from arena.games.grabby import Rules, View

MOST_BUTTONS = 8
PASS = 7
"""The column of `pass`, after those of the seven holes."""
VARIANTS = (Rules(), Rules(miss="nearest"), Rules(miss="nearest", lone_button="safe"))


def variant(rules: Rules) -> int:
    """Between two players, `two_nearest` spares both, so `lone_button` changes nothing."""
    return 0 if rules.miss == "two_nearest" else 1 if rules.lone_button == "lost" else 2


def locate(view: View, rules: Rules) -> tuple[str, tuple[int, ...]]:
    """The table and the row for a dial or a bet, when two players are left."""
    holder = view.token
    other = next(seat for seat, left in enumerate(view.buttons) if left and seat != holder)
    pair = view.buttons[holder], view.buttons[other]
    # Past the tables, play as with the same lead and fewer buttons.
    excess = max(0, max(pair) - MOST_BUTTONS)
    row = [variant(rules), *(max(min(left, 2), left - excess) - 1 for left in pair)]
    if view.dial is not None:
        row += [view.dial, *view.bets[holder][:1], *view.bets[other][:1]]
    if view.phase == "second" and view.seat == other:
        row += view.bets[holder][1:] or [PASS]
    return f"{'holder' if view.seat == holder else 'other'}_{view.phase}", tuple(row)
