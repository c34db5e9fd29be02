import itertools
import json
import pickle
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, exploitability, mcts

import arena
import arena.openspiel
import arena.testing
from arena.games.grabby import equilibrium
from arena.plugins import openspiel_games
from arena.plugins.installed import find_game
from benchmarks.other_games import share_of_best_response
from tests.looks import check_looks
from tests.test_docs import blocks

TWINS = ["random", {"name": "twin", "bot": "random"}]


def after(name, chances, moves=(), players=2, **rules):
    game = find_game(f"openspiel/{name}")
    state = game.start(players, game.Rules(**rules))
    for action in chances:
        state.apply_chance([action])
    for choice in moves:
        state.apply(state.moves[choice])
    return game, state


@pytest.mark.parametrize(
    ("name", "cards", "moves"),
    [
        ("kuhn_poker", 3, ()),
        ("kuhn_poker", 3, (1,)),
        ("leduc_poker", 6, ()),
        ("leduc_poker", 6, (1,)),
        ("liars_dice", 6, ()),
        ("liars_dice", 6, (3,)),
        ("liars_dice", 6, (0, 2)),
    ],
)
def test_a_player_is_told_their_own_card_and_nothing_of_the_others(name, cards, moves):
    by_own_card = {}
    for deal in itertools.permutations(range(cards), 2):
        game, state = after(name, deal, moves)
        _, before = after(name, ())
        told = game.narrate(before, arena.games.Step(arena.games.CHANCE, None, deal[:1]), 1)
        seen = state.view(), tuple(game.draw(state, state.seat)), told
        by_own_card.setdefault(deal[state.seat], set()).add(seen)
    assert [len(views) for views in by_own_card.values()] == [1] * cards
    assert len(set.union(*by_own_card.values())) == cards
    with pytest.raises(ValueError, match="has secrets"):
        arena.openspiel.state(state.view())


@pytest.mark.parametrize("name", ["matrix_rps", "oshi_zumo", "blotto"])
def test_a_simultaneous_move_is_hidden_from_the_next_player(name):
    states = [after(name, (), [choice]) for choice in range(3)]
    assert len({(state.view(), *game.draw(state, 1)) for game, state in states}) == 1


@pytest.mark.parametrize("name", ["connect_four", "leduc_poker", "goofspiel", "pig"])
def test_the_games_keep_arenas_laws(name):
    for law in arena.testing.LAWS:
        arena.testing.check(f"openspiel/{name}", law, examples=2)


def test_parameters_players_and_shared_cards(desk):
    rules = {"players": 3}
    desk.config(
        [*TWINS, {"name": "third", "bot": "random"}], "openspiel/leduc_poker", 30, rules=rules
    )
    desk.run()
    deals = {game["deal"]: set() for game in desk.games()}
    for game in desk.games():
        deals[game["deal"]].add(json.dumps(game["steps"][:3]))
    assert {len(cards) for cards in deals.values()} == {1}
    assert len(set.union(*deals.values())) > 5

    desk.bot(
        "last.py",
        "assert len(view.actions) == len(view.moves)\nreturn view.moves[-1]",
        game="openspiel/gomoku",
    )
    desk.config(["last", "random"], "openspiel/gomoku", 2, rules={"size": 17})
    desk.run(out="wide")
    assert not any(game["faults"] for game in desk.games("wide"))


@pytest.mark.parametrize(
    ("game", "more", "words"),
    [
        ("2048", {}, "is for one player"),
        ("hanabi", {}, "is cooperative"),
        ("tarok", {}, "does not list its chance outcomes"),
        ("mfg_garnet", {}, "mean-field"),
        ("misere", {}, "needs another game"),
        ("conect_four", {}, 'Did you mean "openspiel/connect_four"'),
        ("connect_four(rows=5)", {}, "as `rules`"),
        ("connect_four", {"rules": {"row": 5}}, 'Did you mean "rows"'),
        ("connect_four", {"openings": 50}, "Choose fewer openings"),
        ("hearts", {"players": 2}, "Hearts is for 4 players"),
        ("kuhn_poker", {"players": 2, "rules": {"players": 3}}, "Give it only once"),
        ("kuhn_poker", {"playoff": True}, "decided by the mean score"),
        ("liars_dice", {"rules": {"bidding_rule": "odd"}}, "OpenSpiel says"),
        ("connect_four", {"rules": {"rows": 0}}, "cannot be played by 2 players under these"),
        ("connect_four", {"rules": {"columns": 0}}, "a player has no move"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_reason(desk, game, more, words):
    desk.config(TWINS, f"openspiel/{game}", **more)
    error = desk.run(code=2).stderr
    assert words in error
    assert "cup.yaml:" in error


def test_the_manuals_bot_from_openspiel_plays_in_the_sandbox_and_in_the_browser(desk, page):
    desk.write("subs/searcher.py", blocks("docs/openspiel.md", "python")[0][1])
    desk.config(["searcher", "random"], "openspiel/connect_four", 4, rules={"rows": 5})
    desk.run()
    assert (desk.rows()["searcher"]["wins"], desk.rows()["searcher"]["faults"]) == (4, 0)
    _, url = desk.serve("run")
    page.goto(url)
    page.get_by_role("link", name="Rules").first.click()
    assert page.inner_text("h1") == "The rules of Connect Four"
    page.goto(f"{url}games/{desk.games()[0]['id']}#step=1")
    assert page.inner_text("#caption").startswith("At random")
    assert page.inner_text("[data-shape=lines]").count(".") == 34
    page.goto(f"{url}play")
    page.locator("form button.primary").first.click()
    page.locator("[data-move]").first.wait_for()
    assert page.locator("[data-move]").count() == 7
    check_looks(page, every_way=False)


@pytest.mark.long
@pytest.mark.parametrize("part", range(6))
def test_every_listed_game_plays_an_isolated_tournament_that_replays(desk, part):
    listed = [game for game in desk.json("games") if game["name"].startswith("openspiel/")]
    assert len(listed) == len(list(openspiel_games.playable())) >= 90
    tournaments = [
        {
            "game": game["name"],
            "games": 2,
            "bots": [{"name": f"bot{seat}", "bot": "random"} for seat in range(game["players"][0])],
        }
        for game in listed[part::6]
    ]
    desk.config([], top={"tournaments": tournaments})
    desk.run(report=True)
    games = [json.loads(line) for line in desk.arena("export", "run").stdout.splitlines()]
    assert {game["game"] for game in games} == {one["game"] for one in tournaments}
    assert all(game["steps"] and not game["faults"] for game in games)
    for one in tournaments:
        game = find_game(one["game"])
        state, rng = game.start(len(one["bots"]), game.Rules()), random.Random(1)
        for _ in range(80):
            if state.seat == arena.games.OVER:
                break
            assert all(game.draw(state, seat) for seat in range(len(one["bots"])))
            if state.seat == arena.games.CHANCE:
                state.apply_chance(rng.choice(state.chance_outcomes())[0])
            else:
                state.apply_any(rng)


@pytest.mark.parametrize(
    "name",
    [
        "arena_heckmeck(max_turns=12)",
        "arena_heckmeck(players=3,flip_returned_tile=False,max_turns=6)",
        "arena_grabby",
        "arena_grabby(players=4,buttons=2,miss=nearest)",
        pytest.param("arena_heckmeck", marks=pytest.mark.long),
    ],
)
def test_arenas_games_pass_openspiels_own_test(name):
    game = pyspiel.load_game(name)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)
    state = game.new_initial_state()
    state.apply_action(state.legal_actions()[0])
    assert str(pickle.loads(pickle.dumps(state))) == str(state)


def test_heckmecks_chance_outcomes_are_those_of_eight_dice():
    state = pyspiel.load_game("arena_heckmeck").new_initial_state()
    chances = {state.action_to_string(at): chance for at, chance in state.chance_outcomes()}
    assert (len(chances), sum(chances.values())) == (1287, pytest.approx(1))
    assert chances["1 6 6 6 6 6 6 6"] == pytest.approx(8 / 6**8)


def test_openspiels_mcts_plays_heckmeck():
    game, rng = pyspiel.load_game("arena_heckmeck(max_turns=2)"), np.random.RandomState(0)
    bot = mcts.MCTSBot(game, 2, 10, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    state = game.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            actions, chances = zip(*state.chance_outcomes())
            state.apply_action(rng.choice(actions, p=chances))
        else:
            state.apply_action(bot.step(state))
    assert sum(state.returns()) == 0


def test_openspiels_cfr_learns_a_round_of_grabby():
    game = pyspiel.load_game("arena_grabby(buttons=1,max_rounds=1)")
    solver, gaps = cfr.CFRPlusSolver(game), []
    for iterations in 1, 15:
        for _ in range(iterations):
            solver.evaluate_and_update_policy()
        gaps.append(exploitability.exploitability(game, solver.average_policy()))
    assert gaps[1] < gaps[0] / 2


def test_openspiels_best_response_gains_next_to_nothing_against_the_champion():
    def evenly(view, rules):
        return dict.fromkeys(view.moves, 1 / len(view.moves))

    assert share_of_best_response(1, equilibrium) == pytest.approx(0.5, abs=0.002)
    assert share_of_best_response(1, evenly) > 0.55
