"""This module plays a few random games, to find a new game's mistakes before a bot is blamed."""

import random
from collections.abc import Sequence
from typing import Any, get_args, get_type_hints

from arena.games import replay
from arena.games.interface import Game, Piece
from arena.games.state import CHANCE, OVER, State, Step

MOST_MOVES = 20_000
"""A game in a file must end within this many moves."""
_MOST_GAMES, _ENOUGH_STEPS, _STEPS_TO_DRAW = 60, 2000, 100
NEVER_ENDS = f"has not ended after {MOST_MOVES:,} moves. Give it a cap on its length"


class FlawError(Exception):
    """A game breaks a rule of the interface. The message completes "the game ..."."""


def _require(is_right: object, flaw: str) -> None:
    if not is_right:
        raise FlawError(flaw)


def _check_view(game: Game, state: State) -> None:
    view = state.view()
    is_sound = view.seat == state.seat and tuple(view.moves) == tuple(state.moves)
    _require(is_sound, "has a view whose `seat` or `moves` differ from its state's")
    try:
        crosses = game.unpack(game.pack([state])) == [view]
    except ValueError as error:
        raise FlawError(f"has a view that does not fit the types in `View`: {error}") from None
    _require(crosses, "has a view whose values lack the types in `View`. Use tuples, not lists")


def _check_looks(game: Game, before: State, step: Step, state: State) -> None:
    shapes = get_args(get_type_hints(Piece)["shape"])
    for viewer in None, 0:
        told = game.narrate(before, step, viewer)
        is_pair = isinstance(told, tuple) and len(told) == 2
        _require(is_pair, "must return from `narrate` a seat or None, and a text")
        for piece in (piece for row in game.draw(state, viewer) for piece in row.pieces):
            flaw = f'draws a "{piece.shape}", but the shapes are {", ".join(shapes)}'
            _require(piece.shape in shapes, flaw)


def _step(state: State, luck: Any, rng: random.Random, choices: list[int]) -> Step:
    if state.seat == CHANCE:
        outcome = state.chance(luck)
        is_sound = isinstance(outcome, Sequence) and all(isinstance(n, int) for n in outcome)
        _require(is_sound, "must return from `chance` its outcome, as a list of whole numbers")
        return Step(CHANCE, None, outcome)
    has_moves = state.moves and all(isinstance(move, str) for move in state.moves)
    _require(has_moves, "must have texts in `moves` until its `seat` is OVER")
    choices.append(rng.randrange(len(state.moves)))
    step = Step(state.seat, state.moves[choices[-1]])
    state.apply(step.move)
    return step


def try_out(game: Game) -> None:
    """Raise FlawError, or what the game itself raises, if it fails under its usual rules."""
    players, rules, rng, steps_in_all = game.players[0], game.Rules(), random.Random(0), 0
    for _ in range(_MOST_GAMES):
        seed, steps, choices = rng.randbytes(16), list[Step](), list[int]()
        state, luck = game.start(players, rules), replay.deal_luck(seed)
        while state.seat != OVER:
            _require(state.seat in (CHANCE, *range(players)), f"has the seat {state.seat!r}")
            _require(len(choices) < MOST_MOVES and len(steps) < 10 * MOST_MOVES, NEVER_ENDS)
            before = state.copy() if steps_in_all + len(steps) < _STEPS_TO_DRAW else None
            if before and state.seat != CHANCE:
                _check_view(game, state)
            steps.append(_step(state, luck, rng, choices))
            if before:
                _check_looks(game, before, steps[-1], state)
        _require(len(state.scores()) == players, "must return from `scores` one for each seat")
        again = game.start(players, rules)
        try:
            repeats = list(replay.steps(again, seed, choices)) == steps
        except (IndexError, ValueError):
            repeats = False
        repeats = repeats and list(again.scores()) == list(state.scores())
        _require(repeats, "goes differently with the same deal. Take all chance from `luck`")
        if (steps_in_all := steps_in_all + len(steps)) > _ENOUGH_STEPS:
            return


def outlasts(game: Game, players: int, rules: Any, openings: int) -> bool:
    """Return whether some games still go on after so many random moves."""
    rng = random.Random(0)
    for _ in range(_MOST_GAMES):
        state, luck, moves = game.start(players, rules), replay.deal_luck(rng.randbytes(16)), 0
        while state.seat != OVER:
            if state.seat == CHANCE:
                state.chance(luck)
            elif (moves := moves + 1) > openings:
                return True
            else:
                state.apply_any(rng)
    return False
