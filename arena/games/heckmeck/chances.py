"""The chance to win, for bot authors: learnt between turns, and exact within one."""

from arena.games.heckmeck.moves import Move
from arena.games.heckmeck.rules import HeckmeckState, Rules, View
from arena.games.heckmeck.toolbox import Board, Turn, after, endings, position_of, solve_turn


def win_chances(board: Board, rules: Rules) -> list[float]:
    """By seat, the chance to win from the start of this turn, if all play like the champion."""
    from arena.games.heckmeck.network import estimate  # loads NumPy

    position = position_of(HeckmeckState(rules, board.stacks, board.grill, board.turn))
    chances: list[float] = estimate([position], rules, "first")[0].tolist()
    return chances


def solve_to_win(board: Board, rules: Rules) -> Turn:
    """Solve this turn for the best chance to win the game."""
    from arena.games.heckmeck.network import estimate  # loads NumPy

    ways = endings(board)
    chances = estimate([after(board, way, rules) for way in ways], rules, "first")
    own = chances[:, board.turn % len(board.stacks)].tolist()
    return solve_turn(board, dict(zip(ways, own)).__getitem__)


def move_chances(view: View, rules: Rules) -> dict[Move, float]:
    """By legal move, the chance to win after it."""
    turn = solve_to_win(view, rules)
    return {move: turn.value(view, move) for move in view.moves}
