import copy
import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given

from arena.games import CHANCE, OVER, IllegalMoveError, Step, heckmeck, replay
from arena.games.heckmeck import Move, Rules, View, solve_turn, worms
from arena.games.heckmeck.dice import TILES, hand
from arena.games.heckmeck.engine.luck import luck, share_beaten
from arena.games.heckmeck.game import Heckmeck
from arena.games.heckmeck.rules import HeckmeckState
from arena.testing import played_games

KNOWN = {21: 0.8930267372, 24: 0.7483733339, 25: 0.6803307112, 30: 0.2637895195, 36: 0.0156781452}


def rolled(state, *faces):
    state = state.copy()
    numbers = [state.hand.number_for(tuple(sorted(faces)))] * 8
    assert state.chance(lambda *_: numbers) == tuple(sorted(faces))
    return state


def moved(state, move):
    state = state.copy()
    state.apply(move)
    return state


def turn_of_27(state):
    state = moved(rolled(state, 5, 5, 5, 1, 1, 1, 1, 1), "5 roll")
    return rolled(moved(rolled(state, 6, 6, 1, 1, 1), "6 roll"), 2, 1, 1)


def best_play(worth, grill=TILES):
    """Return the value of a first turn, found by trying every roll and move under the rules."""
    known = {}

    def value(state):
        if state.turn:
            return worth(state.stacks[0])
        if state.seat != CHANCE:
            return max(value(moved(state, move)) for move in state.moves)
        key = frozenset(state.hand.faces), state.hand.total, state.hand.left
        if key not in known:
            odds = heckmeck.roll_odds(state.hand.left)
            known[key] = sum(p * value(rolled(state, *faces)) for faces, p in odds.items())
        return known[key]

    return value(HeckmeckState(Rules(), ((), ()), grill))


@pytest.mark.parametrize(("total", "chance"), KNOWN.items())
def test_known_chances_of_reaching_a_total(total, chance):
    assert best_play(len, grill=(total,)) == pytest.approx(chance, abs=1e-10)
    assert heckmeck.chance_to_reach(total) == pytest.approx(chance, abs=1e-10)


def test_known_gain_of_the_first_turn():
    assert best_play(lambda stack: worms(*stack)) == pytest.approx(1.6447296740, abs=1e-10)
    start = HeckmeckState(Rules(), ((), ()))
    turn = heckmeck.solve_turn(start, lambda ending: worms(ending.tile))
    assert turn.expected == pytest.approx(1.6447296740, abs=1e-10)


def test_the_rulebooks_example_takes_tile_27():
    state = moved(turn_of_27(HeckmeckState(Rules(), ((), ()))), "2 stop")
    assert (state.stacks, state.scores()) == (((27,), ()), [2, 0])


def test_stealing_is_a_choice_and_ones_own_tile_does_not_count():
    state = turn_of_27(HeckmeckState(Rules(), ((), (30, 27)), (21, 25, 28)))
    assert moved(state, "2 steal").stacks == ((27,), (30,))
    assert moved(state, "2 stop").stacks == ((25,), (30, 27))
    assert "2 steal" not in turn_of_27(HeckmeckState(Rules(), ((27,), ()), (21,))).moves
    assert "2 steal" not in turn_of_27(HeckmeckState(Rules(), ((), (27, 30)), (21,))).moves


@pytest.mark.parametrize(
    ("rules", "stack", "grill"),
    [
        (Rules(), (), (21,)),
        (Rules(), (25,), (21, 25)),
        (Rules(), (33,), (21, 30)),
        (Rules(flip_if_empty_handed=False), (), (21, 30)),
        (Rules(flip_if_empty_handed=False), (33,), (21, 30)),
        (Rules(flip_returned_tile=False), (33,), (21, 30, 33)),
        (Rules(flip_returned_tile=False), (25,), (21, 25)),
        (Rules(flip_returned_tile=False), (), (21,)),
    ],
)
def test_what_a_bust_turns_over(rules, stack, grill):
    state = moved(rolled(HeckmeckState(rules, (stack, ()), (21, 30)), *[1] * 7, 2), "1 roll")
    for bust in (rolled(state, 1), moved(rolled(state, 6), "6 stop")):
        assert (bust.grill, bust.stacks, bust.turn) == (grill, ((), ()), 1)


def test_equal_scores_go_by_the_highest_tile_and_the_empty_handed_tie():
    state = HeckmeckState(Rules(), ((21, 22), (25,), (), ()), ())
    assert (state.seat, state.ranks()) == (OVER, [2, 1, 3, 3])


def test_the_game_ends_after_max_turns():
    assert moved(turn_of_27(HeckmeckState(Rules(max_turns=1), ((), ()))), "2 stop").seat == OVER


@pytest.mark.parametrize("dice", range(1, 9))
def test_luck_gives_each_roll_its_exact_share(dice):
    kept = hand((1,) * (8 - dice))
    widths = [high - low for low, high in zip((0, *kept.bounds), kept.bounds)]
    odds = heckmeck.roll_odds(dice)
    assert [w / 2**64 for w in widths] == pytest.approx([odds[r.faces] for r in kept.rolls])
    assert odds[(6,) * dice] == pytest.approx(6**-dice)
    assert sum(p * faces.count(3) for faces, p in odds.items()) == pytest.approx(dice / 6)


def test_bust_chance_and_moves_as_text():
    assert heckmeck.bust_chance([5, 5, 5, 6, 6, 2]) == pytest.approx(0.25)
    move = copy.deepcopy(heckmeck.Move("6 roll"))
    assert (move.face, move.action, str(move), type(str(move))) == (6, "roll", "6 roll", str)


@given(played_games(Heckmeck))
def test_a_simulation_starts_at_its_view_and_ends_turns_as_the_toolbox_says(played):
    rng = random.Random(0)
    for view in [state.view() for state in played.states if state.seat >= 0][::7]:
        game = heckmeck.simulate(view, played.rules, rng)
        assert game.view() == view
        while not game.over and game.view().turn == view.turn:
            state = game._state.copy()
            game.play(game.moves[-1])
        state.apply(state.moves[-1])
        foreseen = [heckmeck.after(view, way, played.rules)[:3] for way in heckmeck.endings(view)]
        assert (state.turn, state.grill, state.stacks) in foreseen


def test_copies_of_a_simulation_roll_their_own_dice():
    view = rolled(HeckmeckState(Rules(), ((), ())), 1, 2, 3, 4, 5, 6, 6, 6).view()
    start, seen = heckmeck.simulate(view, Rules(), random.Random(0)), set()
    for game in (start.copy() for _ in range(20)):
        game.play("1 roll")
        seen.add(game.view().roll)
    assert len(seen) > 15
    assert start.view() == view


@cache
def clumsy_games():
    games = []
    for deal in range(150):
        rng, seed = random.Random(deal), deal.to_bytes(16)
        state, dice, choices = HeckmeckState(Rules(), ((), ())), replay.deal_luck(seed), []
        while state.seat != OVER:
            if state.seat == CHANCE:
                state.chance(dice)
            else:
                choices.append(max(0, len(state.moves) - rng.choice((1, 2, 2, 2))))
                state.apply(state.moves[choices[-1]])
        games.append(list(replay.history(HeckmeckState(Rules(), ((), ())), seed, choices)))
    return games


def wrong_estimate(positions):
    return (positions.grill[:, None] * 7 + positions.held) % 5 / 5


@pytest.mark.parametrize("estimate", [share_beaten, wrong_estimate])
def test_luck_has_mean_zero_whatever_the_play_and_the_estimate(estimate):
    lucks = [luck(game, 2, estimate)[0] for game in clumsy_games()]
    mean, spread = sum(lucks) / len(lucks), (sum(x * x for x in lucks) / len(lucks)) ** 0.5
    assert spread > 0.05
    assert abs(mean) < 3 * spread / len(lucks) ** 0.5


@pytest.mark.parametrize("estimate", [share_beaten, wrong_estimate])
def test_the_luck_of_a_roll_averages_exactly_zero_over_all_rolls(estimate):
    rolls = [state for state, step in clumsy_games()[3] if step.seat == CHANCE]
    for state in [state for state in rolls if state.hand.left <= 3][:6]:
        odds = heckmeck.roll_odds(state.hand.left).items()
        lucks = [p * luck([(state, Step(CHANCE, None, f))], 2, estimate)[0] for f, p in odds]
        assert sum(lucks) == pytest.approx(0, abs=1e-12)


def test_a_solved_turn_takes_a_moves_text():
    move = Move("6 roll")
    view = View(0, 0, (21, 22), ((), ()), (), (1, 1, 1, 1, 1, 1, 6, 6), 0, (move,))
    turn = solve_turn(view, lambda ending: ending.tile)
    assert turn.value(view, "6 roll") == turn.value(view, move) > 0
    with pytest.raises(IllegalMoveError):
        turn.value(view, "7 roll")


@pytest.mark.parametrize("players", [3, 7])
def test_every_seats_luck_averages_zero_and_all_add_up_to_nothing(players):
    state = HeckmeckState(Rules(), ((27,), (24,), *[()] * (players - 2)), (21, 25, 30), turn=1)
    state.hand = hand((4, 4, 5, 6, 6))
    odds = heckmeck.roll_odds(3)
    lucks = np.array([luck([(state, Step(CHANCE, None, faces))], players) for faces in odds])
    assert list(odds.values()) @ lucks == pytest.approx(0, abs=1e-10)
    assert lucks.sum(axis=1) == pytest.approx(0, abs=1e-10)
    steal = lucks[list(odds).index((2, 2, 4))]
    assert (steal.argmax(), steal.argmin()) == (1, 0)
