"""These tests cover Grabby's champion among three or more, and what trains and measures it."""

import os
import random
import subprocess
import sys

import numpy as np
import pytest

import arena
from arena.games.grabby import Rules, equilibrium, make_view
from arena.games.grabby.engine import crowd, crowd_round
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


@pytest.mark.parametrize("players", crowd.COUNTS)
def test_one_round_has_the_chances_of_many(players):
    rng, policy = np.random.default_rng(players), crowd.CrowdPolicy(crowd.networks(players).policy)
    variants, lefts = rng.choice([0, 0, 0, 1, 2, 3], 80), rng.integers(1, 5, (80, players))
    lefts[:20] = rng.integers(1, 9, (20, players))
    rounds = crowd.CrowdRounds.begin(variants, crowd.within_networks(lefts), float)
    rounds = rounds.dialled(policy.chances(rounds, rounds.network_input()))
    for step in range(2 * players):
        many = policy.chances(rounds, shown := rounds.network_input())
        for variant, left, bets, wanted in zip(
            variants, lefts.tolist(), rounds.bets.tolist(), many
        ):
            if step < players or left[step - players] > 1:
                one = crowd_round.step(variant, tuple(left), tuple(bets[:step]))
                assert one.chances == pytest.approx(wanted, abs=1e-4)
        odd_too = (many.mean(axis=1) + 0.02) * shown.legal[:, 0]
        rounds = rounds.after((odd_too * rng.random(odd_too.shape)).argmax(axis=1), many)


def test_the_measured_table_plays_as_the_bundled_champion():
    state, table = GrabbyState(Rules(), (3, 1, 0, 4, 2), token=3), matches.Champions(0)
    table.begin([state])
    for step in range(-4, 8):
        due = state if step != 7 else None
        if due:
            row = table.dials[0, step] if step < 0 else table.chances[0, state.dials[state.seat]]
            often = equilibrium(state.view(), state.rules)
            assert list(often.values()) == pytest.approx([row[m.number] for m in often], abs=1e-3)
        (move,) = table.many([due], step)
        if due:
            state.apply(move)
        if step >= 0:
            table.watch(np.array([move.number % 14]))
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
