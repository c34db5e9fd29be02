import random
import tracemalloc
from functools import cache
from itertools import repeat

import numpy as np
import pytest

from arena.games import CHANCE, OVER, heckmeck, replay
from arena.games.heckmeck import Position, Rules, after, endings, solve_many_to_win, solve_to_win
from arena.games.heckmeck.dice import hand
from arena.games.heckmeck.engine.network import features
from arena.games.heckmeck.engine.positions import Endings, Positions
from arena.games.heckmeck.game import Heckmeck
from arena.games.heckmeck.solver.solution import Solution, rolling_values
from arena.games.heckmeck.solver.solutions import Solutions
from arena.games.interface import Game, achieved


@cache
def played(players, deal):
    """Return a game of fair but careless play, under rules that vary with the deal."""
    rules = Rules(deal % 2 == 0, deal % 4 < 2, 12 if deal % 3 == 2 else 1000)
    rng, seed, choices = random.Random(deal), deal.to_bytes(16), []
    state, dice = Heckmeck().start(players, rules), replay.deal_luck(seed)
    while state.seat != OVER:
        if state.seat == CHANCE:
            state.chance(dice)
            continue
        may_stop = state.hand.has_worm and state.hand.total > 18
        choices.append(max(0, len(state.moves) - (1 if may_stop else rng.choice((2, 2, 2, 4)))))
        state.apply(state.moves[choices[-1]])
    return rules, replay.Replay(seed, choices)


@cache
def history(players, deal):
    rules, game = played(players, deal)
    return list(replay.history(Heckmeck().start(players, rules), *game))


@pytest.mark.parametrize("turns", [1, 2, 7])
def test_turns_solved_together_have_the_values_of_each_alone(turns):
    stops = np.random.default_rng(1).random((41, turns))
    hands = [hand(()), *(hand(kept) for n in range(1, 8) for kept in heckmeck.roll_odds(n))]
    together = Solutions(stops)
    for at, stop in enumerate(stops.T):
        one, alone = together.of_turn(at), Solution(stop[0], rolling_values(stop))
        assert one.bust == alone.bust
        assert max(abs(one.rolling(kept) - alone.rolling(kept)) for kept in hands) < 1e-14


@pytest.mark.parametrize("players", [2, 3, 7])
def test_endings_on_arrays_are_those_of_the_rules(players):
    boards = [s for deal in range(12) for s, _ in history(players, deal) if not s.hand.faces]
    rules, plain = [], []
    for board in boards:
        for way in sorted(endings(board), key=lambda way: (way.kind != "bust", way.tile)):
            rules.append(board.rules)
            plain.append(after(board, way, board.rules))
    found = Endings.of(Positions.of(boards, [board.rules for board in boards])).after
    is_over = found.is_over
    assert is_over.tolist() == [position.ranks is not None for position in plain]
    expected = Positions.of(plain, rules).rows(~is_over)
    assert np.array_equal(features(found.rows(~is_over), "first"), features(expected, "first"))
    finals = [(p.ranks, p.turn % players) for p in plain if p.ranks]
    for goal in ("first", "places"):
        shares = [achieved(ranks[mover:] + ranks[:mover], goal) for ranks, mover in finals]
        assert found.rows(is_over).achieved(goal).tolist() == shares


def test_the_networks_see_a_position_as_they_did_in_training():
    position = Position(1, (22, 35), ((36, 21, 26, 30, 33, 23), (34, 25)), None)
    (row,) = features(Positions.of([position], repeat(Rules(False))), "first").tolist()
    assert row[16:24] == [2 / 8, 5 / 20, 1 / 8, 14 / 8, 0, 1, 0, 1]
    assert row[24:32] == [6 / 8, 14 / 16, 2 / 4, 0, 2 / 4, 4 / 4, 0, 4 / 4]
    assert row[64:72] == [15 / 8, 16 / 16, 6 / 4, 0, 1 / 4, 4 / 4, 3 / 4, 2 / 4]
    marked = [at for at in (*range(16), *range(32, 64), *range(72, 104)) if row[at]]
    assert marked == [1, 14, 32 + 4, 48 + 13, 72 + 2, 88 + 12]


@pytest.mark.parametrize("goal", ["first", "places"])
def test_many_turns_are_solved_as_each_is_alone(goal):
    views = [s.view() for players in (2, 4) for s, _ in history(players, 0) if s.seat >= 0]
    assert len(views) > 100
    for view, turn in zip(views, solve_many_to_win(views, Rules(), goal), strict=True):
        alone = solve_to_win(view, Rules(), goal)
        assert turn.best(view) == alone.best(view)
        assert turn.values(view) == pytest.approx([alone.value(view, m) for m in view.moves], 1e-13)
    assert solve_many_to_win([], Rules()) == []


def test_a_solved_turn_keeps_no_other_in_memory():
    boards = [Position(0, (21, 22), ((), ()), None)] * 200
    solve_many_to_win(boards, Rules())
    tracemalloc.start()
    kept = solve_many_to_win(boards, Rules())[0]
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept.expected > 0
    assert size < 100_000


@pytest.mark.parametrize("players", [2, 5])
def test_a_games_luck_does_not_depend_on_the_games_beside_it(players):
    games = [played(players, deal)[1] for deal in range(0, 72, 12)]
    games.insert(2, replay.Replay(games[0].seed, games[0].choices[:9]))
    together = Heckmeck().luck_many(games, players, Rules())
    one_by_one = Game.luck_many(Heckmeck(), games, players, Rules())
    assert np.abs(together).min() > 1e-6
    assert np.abs(np.subtract(together, one_by_one)).max() < 1e-9
    assert Heckmeck().luck_many([], players, Rules()) == []
