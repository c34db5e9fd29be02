"""This module gives bot authors the chance to win: learnt between turns, and exact within one."""

from arena.games.heckmeck.moves import Move
from arena.games.heckmeck.rules import HeckmeckState, Rules, View
from arena.games.heckmeck.solver.turn import Turn, solve_turn
from arena.games.heckmeck.toolbox import Board, after, endings, position_of
from arena.games.interface import Goal

# The network is imported on first use, so that importing a bot does not load NumPy.


def win_chances(board: Board, rules: Rules, goal: Goal = "first") -> list[float]:
    """Return each seat's chance to win from this turn's start, if all play like the champion.

    With the goal "places", it is the chance to finish ahead of an opponent.
    """
    from arena.games.heckmeck.engine.network import estimate

    position = position_of(HeckmeckState(rules, board.stacks, board.grill, board.turn))
    chances: list[float] = estimate([position], rules, goal)[0].tolist()
    return chances


def solve_to_win(board: Board, rules: Rules, goal: Goal = "first") -> Turn:
    """Solve this turn for the best chance to reach the goal."""
    from arena.games.heckmeck.engine.network import estimate

    ways = endings(board)
    chances = estimate([after(board, way, rules) for way in ways], rules, goal)
    movers_chances = chances[:, board.turn % len(board.stacks)].tolist()
    return solve_turn(board, dict(zip(ways, movers_chances)).__getitem__)


def move_chances(view: View, rules: Rules, goal: Goal = "places") -> dict[Move, float]:
    """Return each legal move's chance to reach the goal, which by default is the coach's."""
    turn = solve_to_win(view, rules, goal)
    return {move: turn.value(view, move) for move in view.moves}
