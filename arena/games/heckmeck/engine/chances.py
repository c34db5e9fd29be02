"""This module gives bot authors the chance to win: learnt between turns, and exact within one."""

from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import groupby, islice, repeat

from arena.games.heckmeck.dice import TILES
from arena.games.heckmeck.moves import Move
from arena.games.heckmeck.rules import Rules, Tiles, View
from arena.games.heckmeck.solver.turn import Turn, solve_turn
from arena.games.heckmeck.toolbox import Board, Position
from arena.games.interface import Goal

# The arrays are imported on first use, so that importing a bot does not load NumPy.


def win_chances(board: Board, rules: Rules, goal: Goal = "first") -> list[float]:
    """Return each seat's chance to win from this turn's start, if all play like the champion.

    With the goal "places", it is the chance to finish ahead of an opponent.
    """
    from arena.games.heckmeck.engine.network import estimate
    from arena.games.heckmeck.engine.positions import Positions

    chances: list[float] = estimate(Positions.of([board], [rules]), goal)[0].tolist()
    mover = board.turn % len(chances)
    return chances[-mover:] + chances[:-mover]


@lru_cache(maxsize=4096)
def _movers_chances(
    turn: int, grill: Tiles, stacks: tuple[Tiles, ...], rules: Rules, goal: Goal
) -> dict[int, float]:
    """Return the mover's chance by the tile that it wins in this turn, where 0 is a bust."""
    from arena.games.heckmeck.engine.network import estimate
    from arena.games.heckmeck.engine.positions import Endings, Positions

    endings = Endings.of(Positions.of([Position(turn, grill, stacks, None)], [rules]))
    return dict(zip((0, *TILES), endings.by_tile(estimate(endings.after, goal))[0, :, 0].tolist()))


def solve_to_win(board: Board, rules: Rules, goal: Goal = "first") -> Turn:
    """Solve this turn for the best chance to reach the goal."""
    chances = _movers_chances(board.turn, board.grill, board.stacks, rules, goal)
    return solve_turn(board, lambda ending: chances[0 if ending.kind == "bust" else ending.tile])


def solve_many_to_win(boards: Iterable[Board], rules: Rules, goal: Goal = "first") -> list[Turn]:
    """Return what `solve_to_win` gives for each board. Many are solved much faster together."""
    from arena.games.heckmeck.engine.network import estimate
    from arena.games.heckmeck.engine.positions import Positions
    from arena.games.heckmeck.engine.turns import SolvedTurns
    from arena.games.heckmeck.solver.solutions import AT_ONCE

    turns: list[Turn] = []
    for _, alike in groupby(boards, lambda board: len(board.stacks)):
        while some := list(islice(alike, AT_ONCE)):
            positions = Positions.of(some, repeat(rules))
            turns += SolvedTurns(positions, partial(estimate, goal=goal)).turns()
    return turns


def move_chances(view: View, rules: Rules, goal: Goal = "places") -> dict[Move, float]:
    """Return each legal move's chance to reach the goal, which by default is the coach's."""
    return dict(zip(view.moves, solve_to_win(view, rules, goal).values(view)))
