"""These tests cover Grabby's champion among three or more, and what trains and measures it."""

import os
import random
import subprocess
import sys
from collections import defaultdict

import numpy as np
import pytest

import arena
from arena.games import OVER
from arena.games.grabby import (
    Rules,
    equilibrium,
    equilibrium_many,
    likelihoods,
    likelihoods_many,
    make_view,
)
from arena.games.grabby.engine import crowd, crowd_steps
from arena.games.grabby.engine.crowd_moves import start_values
from arena.games.grabby.rules import GrabbyState
from bots.grabby_champion.bot import Champion
from bots.grabby_odds import Odds
from bots.grabby_sleuth.bot import Sleuth
from tests.kit import ROOT, until
from training import matches
from training.challengers import Sharper
from training.matches import Bots
from training.outcomes import Outcomes, values_of


@pytest.mark.parametrize("players", crowd.COUNTS)
def test_a_round_in_training_ends_as_the_rules_say(players):
    outcomes = Outcomes(players, values_of({n: crowd.networks(n).values for n in crowd.COUNTS}))
    rng = random.Random(players)
    for _ in range(150):
        rules, buttons = rng.choice(crowd.VARIANTS), rng.choices((1, 1, 2, 5), k=players)
        state, none = GrabbyState(rules, tuple(buttons)), 3 * players + 1
        while not state.round and state.phase != "remove":
            state.apply(rng.choice(state.moves))
        bets = [(*holes, none)[nth] for nth in (0, 1) for holes in state.last.bets]
        start = crowd.CrowdRounds.begin(np.array([crowd.variant(rules)]), np.array([buttons]))
        end, victim = start._replace(bets=np.array([bets])), state.token
        if state.phase == "remove":
            state.apply(move := rng.choice(state.moves))
            victim = state.token if move == "pass" else move.number
        found = outcomes.by_sum(end, outcomes.hits(end)[:, :, victim])[0, sum(state.last.dials)]
        values, tied = start_values(rules, state.buttons, state.token), state.buttons.count(0) - 1
        assert found == pytest.approx([values.get(s, tied / 2) for s in range(players)], abs=1e-4)


def test_a_responder_expects_the_victims_that_the_champion_chooses():
    values = values_of({n: crowd.networks(n).values for n in crowd.COUNTS})
    others = {players: -tabulated for players, tabulated in values.items()}
    state = GrabbyState(Rules(), (3, 2, 4, 2))
    start = crowd.CrowdRounds.begin(np.array([0]), np.array([state.buttons]))
    while state.phase != "remove":  # All dial 0, and the first bet is on 0.
        state.apply(state.moves[0])
    *often, _ = equilibrium(state.view(), state.rules).values()
    outcomes = Outcomes(4, others, hitters=Outcomes(4, values))
    expected = often @ outcomes.hits(start)[0, 0, 1:]
    assert outcomes.after_hits(start)[0, 0] == pytest.approx(expected, abs=1e-3)
    assert Outcomes(4, others).after_hits(start)[0, 0] != pytest.approx(expected, abs=1e-3)


@pytest.fixture
def forget(monkeypatch):
    """Return a function that makes the engine forget the steps that it has worked out."""
    return lambda: monkeypatch.setattr(crowd_steps, "_known", defaultdict(dict))


def random_rounds(rules, players, games):
    """Return every view of some random games, and each crowd's round with its first view."""
    rng, views, rounds = random.Random(players), [], []
    for _ in range(games):
        state = GrabbyState(rules, tuple(rng.choices((1, 2, 3, rules.buttons), k=players)))
        while state.seat != OVER:
            first = state.view()
            while state.round == first.round:
                views.append(state.view())
                state.apply(rng.choice(state.moves))
            if sum(map(bool, first.buttons)) > 2:
                rounds.append((first, state.last))
    return views, rounds


@pytest.mark.parametrize(
    ("players", "rules"), [(3, Rules()), (4, Rules(buttons=8, miss="nearest")), (6, Rules())]
)
def test_views_have_the_same_chances_alone_and_together(players, rules, forget, monkeypatch):
    views, rounds = random_rounds(rules, players, 2)
    random.Random(0).shuffle(views)
    forget()
    mixes, likely = equilibrium_many(views, rules), likelihoods_many(*zip(*rounds), rules)
    forget()
    monkeypatch.setattr(crowd_steps, "MOST_STEPS", 60)
    for view, often in zip(views, mixes, strict=True):
        assert sum(often.values()) == pytest.approx(1)
        assert equilibrium(view, rules) == pytest.approx(often, abs=1e-12)
    for (view, shown), by_seat in zip(rounds, likely, strict=True):
        assert likelihoods(view, shown, rules) == pytest.approx(by_seat, rel=1e-9, abs=0)
    assert sum(map(len, crowd_steps._known.values())) <= 60 + 2 * players


def test_a_seats_likelihood_is_the_product_of_its_moves_chances():
    state, rng = GrabbyState(Rules(), (3, 1, 0, 4, 2), token=3), random.Random(1)
    first, products = state.view(), dict.fromkeys(state.order, 1.0)
    while not state.last:
        move = rng.choice(state.moves)
        products[state.seat] *= equilibrium(state.view(), Rules())[move]
        state.apply(move)
    assert likelihoods(first, state.last, Rules()) == pytest.approx(products, rel=1e-9, abs=0)
    with pytest.raises(ValueError, match="one round for each view, not 1 for 2"):
        likelihoods_many([first, first], [state.last], Rules())
    assert equilibrium_many([], Rules()) == likelihoods_many([], [], Rules()) == []


@pytest.mark.parametrize("players", [2, 3])
def test_a_caller_may_change_the_chances_that_it_gets(players):
    equilibrium(make_view(players=players), Rules()).clear()
    assert len(equilibrium(make_view(players=players), Rules())) == 4


@pytest.mark.parametrize("players", [3, 5])
def test_the_champion_plays_the_same_games_alone_and_together(players, forget):
    def play(seeds):
        forget()
        games = {
            GrabbyState(Rules(), (4,) * players): (Champion(), Bots(Odds, 0), []) for _ in seeds
        }
        for seed, (champion, _, _) in zip(seeds, games.values()):
            champion.rules, champion.rng = Rules(), random.Random(seed)
        while running := [state for state in games if state.seat != OVER]:
            due = [state for state in running if state.seat == 0]
            moves = Champion.move_many([games[s][0] for s in due], [s.view() for s in due])
            chosen = dict(zip(due, moves, strict=True))
            for state in running:
                _, others, made = games[state]
                made.append(chosen.get(state) or others.one(state))
                state.apply(made[-1])
        return [(champion.exploits, made) for champion, _, made in games.values()]

    together = play(range(8))
    assert together == [play([seed])[0] for seed in range(8)]
    assert any(exploits for exploits, _ in together)


def test_a_challenger_reads_bets_by_the_chances_of_the_bundled_champion():
    state, reader = GrabbyState(Rules(), (3, 1, 0, 4, 2), token=3), Sharper(0, bluffs=False)
    reader.begin([state])
    for step in range(-4, 8):
        due = state if step != 7 else None
        if due:
            row = reader.dials[0, step] if step < 0 else reader.chances[0, state.dials[state.seat]]
            often = equilibrium(state.view(), state.rules)
            assert list(often.values()) == pytest.approx([row[m.number] for m in often], abs=1e-3)
        (move,) = matches.Champions(step).many([due], step)
        if due:
            state.apply(move)
        if step >= 0:
            reader.watch(np.array([move.number % 14]))
    assert state.last


@pytest.mark.long
@pytest.mark.parametrize("players", [3, 4])
def test_those_who_read_the_champions_bets_gain_little(players):
    for challenger in Sharper(1, bluffs=False), Sharper(1, bluffs=True), Bots(Sleuth, 1):
        assert matches.shares(challenger, matches.Champions(2), players, 300).mean() < 0.58


@pytest.mark.parametrize("buttons", [[5, 5, 5], [4] * 4, [1000, 2, 998, 1], [9] * 6])
def test_the_equilibrium_mixes_every_dial(buttons):
    often = equilibrium(make_view(buttons=buttons), Rules(buttons=max(buttons)))
    assert sum(often.values()) == pytest.approx(1)
    assert min(often.values()) > 0.02


@pytest.mark.long
def test_training_goes_on_after_a_kill_and_ends_the_same(desk):
    def command(out):
        options = "--only", "crowd", "--effort", "0.0003", "--workers", "1"
        return [sys.executable, "-m", "training", *options, "--out", out, "--work", f"{out}/work"]

    env = os.environ | {"PYTHONPATH": str(ROOT)}
    first = desk.start(command=command("a"), env=env)
    stage = until(lambda: next(desk.folder.glob("a/work/*/crowd/6-9.pickle"), None))
    for process in (*first.children(), first):
        process.kill()
    made = stage.stat().st_mtime_ns
    again = desk.start(command=command("a"), env=env)
    until(lambda: stage.with_name("6-15.pickle").exists())
    assert stage.stat().st_mtime_ns == made
    subprocess.run(command("b"), env=env, check=True, capture_output=True)
    assert again.wait(120) == 0
    one, other = (np.load(f"{out}/grabby/engine/crowd.npz") for out in "ab")
    assert all(np.array_equal(one[name], other[name]) for name in one)
    assert len(one) == 36


@pytest.mark.long
def test_a_challenge_seats_a_bot_from_a_file():
    options = "--only", "champion", "--effort", "0.002", str(ROOT / "bots/random_play.py")
    command = [sys.executable, "-m", "training.challenge", *options]
    printed = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    rows = [line.strip("| ").split(" | ") for line in printed.splitlines()[1:]]
    shares = {title: [float(cell.split()[0]) for cell in cells] for title, *cells in rows}
    assert list(shares) == ["responder", "random_play", "sleuth", "sharper", "bluffing sharper"]
    assert np.mean(shares["random_play"]) < 35 < np.mean(shares["sharper"])


def test_a_challenge_refuses_a_file_without_a_bot_for_grabby():
    command = [sys.executable, "-m", "training.challenge", "bots/heckmeck_greedy.py"]
    done = subprocess.run(command, cwd=ROOT, check=False, capture_output=True, text=True)
    assert done.returncode == 2
    assert "heckmeck_greedy.py has no subclass" in done.stderr


def test_sleuth_plays_where_a_tournament_names_no_bots():
    config = {"isolation": "none", "tournaments": [{"game": "grabby", "games": 2}]}
    assert {row["bot"]: row["submission"] for row in arena.run_config(config)}[
        "sleuth"
    ] == "bundled"


@pytest.mark.parametrize(("others", "least", "most"), [(1, 0, 0.1), (2, 0.7, 1)])
def test_the_champion_exploits_only_once_two_opponents_are_predictable(others, least, most):
    exploited = 0
    for seed in range(40):
        state, champions, odds = GrabbyState(Rules(), (4,) * 4), Bots(Champion, seed), Bots(Odds, 0)
        while len(state.order) > 2:
            state.apply((odds if state.seat < others else champions).one(state))
        exploited += champions.bots[state, 3].exploits
    assert least <= exploited / 40 <= most


def test_an_exploiting_champion_in_a_crowd_hits_the_weakest():
    champion = Champion()
    champion.rules, champion.rng, champion.exploits = Rules(), random.Random(0), True
    state = GrabbyState(Rules(), (1, 4, 0, 2, 3))
    while state.phase != "remove":  # All dial 0, and the first bet is on 0.
        state.apply(state.moves[0])
    assert {champion.move(state.view()) for _ in range(20)} == {"remove 3"}
