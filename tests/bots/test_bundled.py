import ast
import importlib
import shutil
from itertools import product

import numpy as np
import pytest

import arena
from arena.games import OVER
from arena.games.bundled import GAMES
from arena.games.grabby import Rules, equilibrium
from arena.games.grabby.engine import duel
from arena.games.grabby.rules import GrabbyState
from arena.submissions import sources
from tests.kit import ROOT
from training import grabby, heckmeck

OPTIONS = {
    "heckmeck": [
        {},
        {"flip_if_empty_handed": False, "flip_returned_tile": False},
        {"max_turns": 7},
    ],
    "grabby": [{"buttons": 12}, {"miss": "nearest", "lone_button": "safe"}, {"buttons": 1}],
}


@pytest.mark.long
@pytest.mark.parametrize(("game", "most"), [("heckmeck", 7), ("grabby", 6)])
def test_a_champion_plays_well_at_every_count_and_under_every_option(desk, game, most):
    tournaments = [
        {
            "game": game,
            "name": f"{players} {rules}",
            "players": players,
            "games": 14,
            "rules": rules,
            "bots": ["champion", *({"name": n, "bot": "random"} for n in "abcdef"[: players - 1])],
        }
        for players, rules in product(range(2, most + 1), OPTIONS[game])
    ]
    rows = arena.run_config({"seed": 1, "isolation": "none", "tournaments": tournaments})
    champions = [row for row in rows if row["bot"] == "champion"]
    assert [row["faults"] for row in champions] == [0] * len(tournaments)
    assert sum(row["elo"] > 1500 for row in champions) >= len(champions) - 1


def test_bundled_bots_use_only_the_public_api_and_small_tables():
    for path in (ROOT / "bots").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("arena"):
                public = importlib.import_module(node.module).__all__
                assert {alias.name for alias in node.names} <= {*public, "heckmeck", "grabby"}
    assert 0 < sum(path.stat().st_size for path in (ROOT / "arena").rglob("*.npz")) < 5_000_000


@pytest.mark.parametrize("game", GAMES)
def test_the_bots_that_a_game_names_are_bundled(game):
    names = set()
    for source in sources.bundled_sources():
        module = f"bots.{source.name}.bot" if source.path.is_dir() else f"bots.{source.name}"
        offered = importlib.import_module(module).arena_bots()
        names |= {bot.name for bot in offered if bot.game == game.name}
    assert {game.champion, *game.baselines, *game.slow_bots} <= names


def chances(rules, pair):
    """Return the champion's chance of making its moves, by role and way to play a round."""
    reach = np.zeros((2, *duel.ROUND))

    def explore(state, made, so_far):
        if state.seat == OVER or state.round or state.phase == "remove":
            seconds = [(*holes, duel.PASS)[1] for holes in state.last.bets]
            reach[:, *made[:4], *seconds] = so_far
            return
        for move, chance in equilibrium(state.view(), rules).items():
            further = list(so_far)
            further[state.seat] *= chance
            if any(further):
                branch = state.copy()
                branch.apply(move)
                explore(branch, (*made, move.number), further)

    explore(GrabbyState(rules, pair), (), [1, 1])
    return reach


def best_reply(legal, reach, payoff, as_holder):
    """Return the most that a player gets who knows the champion's strategy, but not its dial."""

    def best(values, allowed):
        return np.where(allowed, values, -1).max(axis=-1) * allowed.any(axis=-1)

    if as_holder:
        values, allowed = (reach[1] * payoff).sum(axis=(1, 5)), legal.any(axis=(1, 5))
        return best(values, allowed).sum(axis=2).max(axis=1).max()
    values, allowed = (reach[0] * (1 - payoff)).sum(axis=0), legal.any(axis=0)
    return best(best(values, allowed).sum(axis=3), allowed.any(axis=(3, 4))).sum(axis=1).max()


@pytest.mark.long
@pytest.mark.parametrize("rules", duel.VARIANTS)
def test_no_opponent_gains_half_a_point_against_the_grabby_champion(rules):
    pairs = sorted(product(range(1, Rules().buttons + 1), repeat=2), key=sum)
    _, value = grabby.solve(rules, Rules().buttons)
    reach = {pair: chances(rules, pair) for pair in pairs}
    # This is the opponent's chance to win, by whether it holds the token and by the position.
    # Starting from 1 counts an endless game as its win, so each sweep leaves an upper bound.
    upper = {(holds, pair): 1.0 for holds in (True, False) for pair in pairs}

    def chance(holds, mine, other):
        if not (mine and other):
            return float(mine > 0)
        return upper[holds, (mine, other) if holds else (other, mine)]

    for _, pair, holds in product(range(30), pairs, (True, False)):
        table = duel.outcomes(rules, pair)
        after = []
        for holder_loss, other_loss, passes in duel.OUTCOMES:
            left = pair[0] - holder_loss, pair[1] - other_loss
            wins = chance(holds != passes, *(left if holds else left[::-1]))
            after.append(wins if holds else 1 - wins)
        payoff = np.array([*after, 0])[table]
        upper[holds, pair] = best_reply(table != duel.ILLEGAL, reach[pair], payoff, holds)
    for pair in pairs:
        assert duel.value(rules, pair) == pytest.approx(value[pair], abs=1e-4)
        assert -1e-5 < upper[True, pair] - value[pair] < 0.001
        assert -1e-5 < upper[False, pair] - (1 - value[pair]) < 0.001


@pytest.mark.parametrize("rules", duel.VARIANTS)
def test_training_finds_the_values_of_the_shipped_tables_for_two_buttons(rules):
    _, values = grabby.solve(rules, 2)
    assert {pair: duel.value(rules, pair) for pair in values} == pytest.approx(values, abs=1e-4)


def test_training_repeats_from_its_seed():
    first, again, other = (heckmeck.train(3, seed, effort=0.0003) for seed in (1, 1, 2))
    assert all(np.array_equal(a, b) for a, b in zip(first, again))
    assert not np.array_equal(first[0], other[0])


@pytest.mark.parametrize("game", ["heckmeck", "grabby"])
def test_a_champions_fingerprint_covers_the_games_tables(tmp_path, monkeypatch, game):
    (source,) = (one for one in sources.bundled_sources() if one.name == f"{game}_champion")
    before = source.sealed().fingerprint
    shutil.copytree(sources.PACKAGE / "games", tmp_path / "games")
    monkeypatch.setattr(sources, "PACKAGE", tmp_path)
    assert source.sealed().fingerprint == before
    for table in (tmp_path / "games" / game).rglob("*.npz"):
        table.write_bytes(table.read_bytes() + b"\0")
        assert before != (before := source.sealed().fingerprint)


def test_heckmecks_champion_has_a_goal_and_the_coach_shares_the_default(desk):
    first = {"name": "first", "bot": "champion", "params": {"goal": "first"}}
    desk.config(["champion", first, "greedy"], games=6, players=3)
    desk.run()
    places, first = (desk.json("analyse", "run", "--bot", bot) for bot in ("champion", "first"))
    assert (places["goal"], places["cost"]) == ("places", 0)
    assert first["cost"] > 0.1
    assert "chance to finish ahead" in desk.arena("analyse", "run", "--bot", "greedy").stdout


@pytest.mark.long
def test_the_coach_prices_grabby_at_a_larger_table(desk):
    others = [{"name": name, "bot": "champion"} for name in "ab"]
    desk.config(["champion", *others, "random"], "grabby", games=20, players=4)
    desk.run()
    best, worst = (desk.json("analyse", "run", "--bot", bot) for bot in ("champion", "random"))
    assert (best["unpriced"], worst["unpriced"]) == (0, 0)
    assert best["cost"] < 5 < 15 < worst["cost"]
