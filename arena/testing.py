"""This module states the laws that every game must keep, as Hypothesis properties.

It needs the `testing` extra, and is used like this:

@pytest.mark.parametrize("law", arena.testing.LAWS)
def test_law(law):
    arena.testing.check(Pig, law)
"""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from os import PathLike
from typing import Any

import msgspec
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec import inspect as types

from arena.games import CHANCE, OVER, Game, IllegalMoveError, State, Step, replay
from arena.plugins.installed import open_game

__all__ = ["LAWS", "PlayedGame", "check", "played_games"]
_MOST_STEPS = 100_000
_NOT_LUCK = "the game goes differently with the same deal, so it takes chance from beside `luck`"
_as_json = json.JSONEncoder(allow_nan=False).encode
"""This raises TypeError or ValueError unless a browser can read the value."""


@dataclass
class PlayedGame:
    """A PlayedGame is a game of random moves. `steps[i]` leads from `states[i]` to the next."""

    game: Game
    players: int
    rules: Any
    seed: bytes
    choices: list[int]
    states: list[Any]
    steps: list[Step]

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Make Hypothesis show a failing game by what it takes to play it again."""
        printer.text(f"{self.players} players, {self.rules}, {self.seed=}, {self.choices=}")


def _option(info: types.Field) -> st.SearchStrategy[Any]:
    kind = info.type.type if isinstance(info.type, types.Metadata) else info.type
    usual = st.just(info.default_factory() if callable(info.default_factory) else info.default)
    match kind:
        case types.BoolType():
            return st.booleans()
        case types.LiteralType():
            return st.sampled_from(kind.values)
        case types.IntType(ge=int(least)):
            return usual | st.integers(least, min(least + 5, kind.le or least + 5))
    return usual


@st.composite
def played_games(draw: st.DrawFn, kind: type[Game]) -> PlayedGame:
    """Return a Hypothesis strategy for whole games, over every player count and option."""
    game, info = kind(), types.type_info(kind.Rules)
    assert isinstance(info, types.StructType)
    rules = game.Rules(**{option.name: draw(_option(option)) for option in info.fields})
    players, seed = draw(st.sampled_from(game.players)), draw(st.binary(min_size=16, max_size=16))
    # Evenly random play seldom gets far in a dice game, so some games favour the later moves.
    rng, bias = random.Random(seed), draw(st.sampled_from([1.0, 0.3]))
    state, luck = game.start(players, rules), replay.deal_luck(seed)
    played = PlayedGame(game, players, rules, seed, [], [state.copy()], [])
    while state.seat != OVER and len(played.steps) < _MOST_STEPS:
        if state.seat == CHANCE:
            played.steps.append(Step(CHANCE, None, state.chance(luck)))
        else:
            played.choices.append(
                min(int(rng.random() ** bias * len(state.moves)), len(state.moves) - 1)
            )
            played.steps.append(Step(state.seat, state.moves[played.choices[-1]]))
            state.apply(played.steps[-1].move)
        played.states.append(state.copy())
    return played


def _visible_parts(state: State) -> tuple[object, ...]:
    view = msgspec.to_builtins(state.view(), enc_hook=str) if state.seat >= 0 else None
    return state.seat, view, list(state.scores()), state.ranks()


def _decisions(played: PlayedGame) -> list[State]:
    return [state for state in played.states if state.seat >= 0]


def every_game_ends_with_ranks_that_follow_its_scores(played: PlayedGame) -> None:
    end = played.states[-1]
    assert end.seat == OVER, f"the game has not ended after {_MOST_STEPS:,} steps"
    ranks, scores = end.ranks(), end.scores()
    assert len(ranks) == len(scores) == played.players
    assert all(rank == 1 + sum(other < rank for other in ranks) for rank in ranks)
    for a, b in product(range(played.players), repeat=2):
        assert scores[a] <= scores[b] or ranks[a] < ranks[b]


def every_listed_move_is_accepted(played: PlayedGame) -> None:
    for state in _decisions(played):
        assert state.moves and len(set(map(str, state.moves))) == len(state.moves)
        assert (state.view().seat, state.view().moves) == (state.seat, state.moves)
        before = _visible_parts(state)
        for move in state.moves:
            state.copy().apply(move)
        assert _visible_parts(state) == before, "a copy shares something with its original"


def every_other_move_is_refused_with_the_state_unchanged(played: PlayedGame) -> None:
    known = {move for state in _decisions(played) for move in state.moves} | {"", "nonsense"}
    for state in played.states:
        before = _visible_parts(state)
        for move in sorted(known.difference(state.moves if state.seat >= 0 else ())):
            try:
                state.apply(move)
            except IllegalMoveError:
                continue
            when = "it was not listed" if state.seat >= 0 else "no player was to move"
            raise AssertionError(f"`apply` accepted {move!r}, though {when}")
        assert _visible_parts(state) == before


def a_record_replays_to_the_same_game(played: PlayedGame) -> None:
    state = played.game.start(played.players, played.rules)
    assert list(replay.steps(state, played.seed, played.choices)) == played.steps, _NOT_LUCK
    assert _visible_parts(state) == _visible_parts(played.states[-1])


def views_are_immutable_and_cross_to_another_process_unchanged(played: PlayedGame) -> None:
    states = _decisions(played)
    views = [state.view() for state in states]
    assert played.game.unpack(played.game.pack(states)) == views, "a view lacks the types in `View`"
    for view in views:
        hash(view)  # Only a frozen struct of immutable values has a hash.


def the_optional_parts_work_in_every_position(played: PlayedGame) -> None:
    game, history = played.game, list(zip(played.states, played.steps))
    encoding = game.encoding(played.players, played.rules)
    assert game.draw(played.states[-1], None)
    for state, step in history:
        assert game.draw(state, None) and game.draw(state, 0) and game.narrate(state, step, 0)[1]
        if encoding and state.seat >= 0:
            numbers = encoding.observe(state.view())
            assert len(numbers) == encoding.size and 0 <= min(numbers) <= max(numbers) <= 1
            assert set(state.moves) <= set(encoding.actions)
    assert all(seat in range(played.players) for seat, _, _ in game.figures(history))


def a_state_that_is_rebuilt_from_a_view_shows_that_view(played: PlayedGame) -> None:
    for state in _decisions(played)[::3] if played.game.offers_simulation else ():
        rebuilt = played.game.state_from_view(state.view(), played.rules, random.Random(0))
        assert rebuilt.view() == state.view()
        # The two states differ only in what the seat may not know.
        drawings = [played.game.draw(one, state.seat) for one in (state, rebuilt)]
        assert drawings[0] == drawings[1], "`draw` shows the viewer something that their view lacks"


def the_board_gives_json_at_every_step(played: PlayedGame) -> None:
    if not (board := played.game.board()):
        return
    assert (board.folder / "board.js").is_file()
    # Pages draw from one state that moves on, so a frame must not share a list with it.
    state = played.game.start(played.players, played.rules)
    frames = [board.position(state, None)]
    texts = [_as_json(frames[0])]
    for number, (before, step) in enumerate(replay.history(state, played.seed, played.choices)):
        viewer = number % played.players
        for shown in (board.step(before, step, state, seat) for seat in (None, viewer)):
            assert shown.seat is None or shown.seat in range(played.players)
            frames.append(shown.frame)
            texts.append(_as_json(shown.frame))
        _as_json(board.position(state, viewer))
        if state.seat >= 0 and number % 7 == 0:  # An offer may be slow to work out.
            _as_json(board.offer(state.view()))
    assert _as_json(frames) == f"[{', '.join(texts)}]", "a frame changes when the game goes on"
    assert isinstance(board.tie_break(state), str)


LAWS: tuple[Callable[[PlayedGame], None], ...] = (
    every_game_ends_with_ranks_that_follow_its_scores,
    every_listed_move_is_accepted,
    every_other_move_is_refused_with_the_state_unchanged,
    a_record_replays_to_the_same_game,
    views_are_immutable_and_cross_to_another_process_unchanged,
    the_optional_parts_work_in_every_position,
    the_board_gives_json_at_every_step,
    a_state_that_is_rebuilt_from_a_view_shows_that_view,
)


def check(
    game: type[Game] | str | PathLike[str], law: Callable[[PlayedGame], None], examples: int = 40
) -> None:
    """Raise if a game breaks the law. The examples are the same every time.

    The game is given as its class, its name or its file.
    """
    kind = game if isinstance(game, type) else type(open_game(game))

    @settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
    )
    @given(played_games(kind))
    def holds(played: PlayedGame) -> None:
        law(played)

    holds()
