import random
from itertools import product

import numpy as np
import pytest

from arena.games import CHANCE, OVER, Step, grabby, heckmeck, replay
from arena.games.grabby.engine import duel
from arena.games.grabby.game import Grabby
from arena.games.grabby.rules import GrabbyState
from arena.games.heckmeck.game import Heckmeck
from arena.games.heckmeck.views import state_at


def played(game, players, seed, choose=None):
    state, rng = game.start(players, game.Rules()), random.Random(seed)
    dice, history = replay.deal_luck(seed.to_bytes(16)), []
    while state.seat != OVER:
        before = state.copy()
        if state.seat == CHANCE:
            history.append((before, Step(CHANCE, None, state.chance(dice))))
        else:
            move = (choose and choose(state.view(), rng)) or rng.choice(state.moves)
            history.append((before, Step(state.seat, move)))
            state.apply(move)
    return history, state


@pytest.mark.parametrize("players", [2, 3, 5])
@pytest.mark.parametrize(("game", "toolbox"), [(Heckmeck(), heckmeck), (Grabby(), grabby)])
def test_the_judge_and_the_toolbox_agree(game, toolbox, players):
    history, end = played(game, players, 1)
    judge, due = (
        game.judge(players, game.Rules()),
        [state for state, _ in history if state.seat >= 0],
    )
    for state, values in zip(due, judge.values(due), strict=True):
        offered = toolbox.move_chances(state.view(), game.Rules())
        assert values == pytest.approx(list(offered.values()), abs=1e-7)
    chances = np.array(list(judge.chances([*(state for state, _ in history), end])))
    assert chances.sum(axis=1) == pytest.approx(players / 2, abs=0.02)
    assert chances[0] == pytest.approx(0.5, abs=0.05)
    assert chances[-1].argmax() == end.ranks().index(1)


def test_a_turn_keeps_every_seats_chance_where_it_began():
    game = Heckmeck()
    history, _ = played(game, 4, 2)
    starts = [state for state, _ in history if not state.hand.faces and state.seat == CHANCE][:9]
    solved = list(game.judge(4, game.Rules()).chances(starts))
    learnt = [heckmeck.win_chances(state, game.Rules(), "places") for state in starts]
    assert np.array(solved) == pytest.approx(np.array(learnt), abs=0.05)


@pytest.mark.parametrize(
    ("table", "move", "kind"),
    [
        ({"kept": [6, 6], "roll": [1, 2, 2, 3, 4, 4]}, "4 stop", "stops too early"),
        ({"kept": [4, 4, 5, 6, 6], "roll": [3, 3, 5]}, "3 roll", "rolls once too often"),
        ({"roll": [1, 2, 3, 3, 5, 5, 5, 5]}, "1 roll", "keeps the wrong face"),
        ({"kept": [4, 4, 5, 5], "roll": [3, 6, 6, 4]}, "3 roll", "takes worms too late"),
        ({"kept": [6] * 5, "roll": [1, 1, 5], "stacks": [[], [30]]}, "5 stop", "passes up a steal"),
        ({"roll": [1, 2, 3, 3, 5, 5, 5, 5], "grill": [25]}, "1 roll", "misplays the last tiles"),
    ],
)
def test_a_mistake_in_heckmeck_is_named(table, move, kind):
    game, state = Heckmeck(), state_at(heckmeck.make_view(**table), heckmeck.Rules())
    judge = game.judge(2, game.Rules())
    (values,) = judge.values([state])
    assert max(values) - values[state.moves.index(move)] > 0.005
    assert judge.mistake(state, values, move) == kind


@pytest.mark.parametrize(("rules", "pair"), [*product(duel.VARIANTS, product((1, 2), repeat=2))])
def test_the_tabulated_round_ends_as_the_rules_say(rules, pair):
    table, rng = duel.outcomes(rules, pair), random.Random(0)
    assert (table != duel.ILLEGAL).sum() == 16 * 42 * {(1, 1): 1, (2, 2): 31}.get(pair, 6)
    for _ in range(500):
        state, made = GrabbyState(rules, pair), []
        while not state.round:
            made.append(state.moves[0] if state.phase == "remove" else rng.choice(state.moves))
            state.apply(made[-1])
        seconds = [(*holes, duel.PASS)[1] for holes in state.last.bets]
        outcome = duel.OUTCOMES[table[*(move.number for move in made[:4]), *seconds]]
        assert outcome == (pair[0] - state.buttons[0], pair[1] - state.buttons[1], state.token)


@pytest.mark.parametrize("bets", [(3, 2), (4, 3, 6)])
def test_a_move_of_grabby_is_priced_without_the_hidden_dials(bets):
    game, prices, players = Grabby(), [], len(bets)
    for hidden in range(4):
        state = game.start(players, game.Rules())
        for move in ("dial 1", *[f"dial {hidden}"] * (players - 1), *(f"bet {n}" for n in bets)):
            state.apply(move)
        prices += game.judge(players, game.Rules()).values([state])
    assert prices == [prices[0]] * 4
    assert prices[0][-1] < max(prices[0]) - 0.01


def cycling(view, rng):
    return view.phase == "dial" and view.seat == 0 and f"dial {view.round % 4}"


def honest(view, rng):
    hole = f"bet {(view.dial or 0) + 2}"
    return view.phase == "first" and view.seat == 0 and hole in view.moves and grabby.Move(hole)


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize(
    ("choose", "before", "after"), [(None, 0.25, 0.25), (cycling, 1, 1), (honest, 0.25, 0.9)]
)
def test_a_reader_finds_only_the_tells_that_there_are(players, choose, before, after):
    game = Grabby()
    games = ((played(game, players, seed, choose)[0], 0) for seed in range(200))
    dial, bet, reader = game.judge(players, game.Rules()).tells(games)
    assert (dial.rate, bet.rate) == pytest.approx((before, after), abs=0.09)
    if choose is cycling:
        assert reader.rate > reader.baseline + 0.02
    if not choose:
        assert reader.rate < reader.baseline + 0.02


@pytest.mark.parametrize("players", [2, 4])
def test_a_view_can_be_made_from_its_own_fields(players):
    for state, _ in played(Heckmeck(), players, 3)[0]:
        if state.seat >= 0:
            view = state.view()
            fields = {name: getattr(view, name) for name in ("roll", "kept", "stacks", "grill")}
            assert heckmeck.make_view(**fields, turn=view.turn) == view
    for seed in range(10):
        for state, _ in played(Grabby(), players, seed)[0]:
            view = state.view()
            fields = {name: getattr(view, name) for name in view.__struct_fields__[:-1]}
            assert grabby.make_view(**fields) == view


@pytest.mark.parametrize(
    ("toolbox", "fields", "words"),
    [
        (heckmeck, {"roll": [1, 2]}, "8 dice together, not 2"),
        (heckmeck, {"kept": [6] * 7, "roll": [6]}, "no new face"),
        (heckmeck, {"roll": [1] * 8, "stacks": [[21], []], "grill": [21]}, "only one place"),
        (heckmeck, {"roll": [1] * 8, "seat": 2}, "seats are 0 to 1"),
        (grabby, {"dial": 4}, "not a legal move"),
        (grabby, {"dial": 1, "bets": [[3], [3]]}, "not a legal move"),
        (grabby, {"dial": 1, "bets": [[1, 2], [3, 4]]}, "no decision"),
        (grabby, {"buttons": [3, 0]}, "two players"),
    ],
)
def test_a_view_that_no_game_has_is_refused(toolbox, fields, words):
    with pytest.raises(ValueError, match=words):
        toolbox.make_view(**fields)
