"""The chance to win, for bot authors: learnt between turns, and exact within one."""

from arena.games.heckmeck.moves import Move
from arena.games.heckmeck.rules import HeckmeckState, Rules, View
from arena.games.heckmeck.solver.turn import Turn, solve_turn
from arena.games.heckmeck.toolbox import Board, after, endings, position_of
from arena.games.interface import Goal


def win_chances(board: Board, rules: Rules, goal: Goal = "first") -> list[float]:
    """By seat, the chance to win from the start of this turn, if all play like the champion.

    With the goal "places", it is the chance to finish ahead of an opponent.
    """
    from arena.games.heckmeck.engine.network import estimate  # loads NumPy

    position = position_of(HeckmeckState(rules, board.stacks, board.grill, board.turn))
    chances: list[float] = estimate([position], rules, goal)[0].tolist()
    return chances


def solve_to_win(board: Board, rules: Rules, goal: Goal = "first") -> Turn:
    """Solve this turn for the best chance to reach the goal."""
    from arena.games.heckmeck.engine.network import estimate  # loads NumPy

    ways = endings(board)
    chances = estimate([after(board, way, rules) for way in ways], rules, goal)
    own = chances[:, board.turn % len(board.stacks)].tolist()
    return solve_turn(board, dict(zip(ways, own)).__getitem__)


def move_chances(view: View, rules: Rules, goal: Goal = "places") -> dict[Move, float]:
    """By legal move, the chance to reach the goal after it. The default is the coach's."""
    turn = solve_to_win(view, rules, goal)
    return {move: turn.value(view, move) for move in view.moves}
