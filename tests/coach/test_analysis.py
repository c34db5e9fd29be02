import json
import shlex

import pandas as pd
import pytest

import arena
from arena.games import grabby, heckmeck
from tests.kit import Desk


def flawed(allowed):
    class Flawed(arena.Bot):
        game, solved = "heckmeck", -1

        def move(self, view):
            if self.solved != view.turn:
                self.solved, self.turn = view.turn, heckmeck.solve_to_win(view, self.rules)
            moves = [move for move in view.moves if allowed(view, move)] or view.moves
            return max(moves, key=lambda move: self.turn.value(view, move))

    return Flawed


def never_steals(view, move):
    return move.action != "steal"


def stops_early(view, move):
    total = view.total + heckmeck.points([move.face] * view.roll.count(move.face))
    return move.action != "roll" or total < view.grill[0] or 6 not in (*view.kept, move.face)


@pytest.mark.long
@pytest.mark.parametrize(
    ("flaw", "kind"), [(never_steals, "passes up a steal"), (stops_early, "stops too early")]
)
def test_a_planted_flaw_comes_first_at_what_it_loses_in_play(desk, flaw, kind):
    played = arena.compare(flawed(flaw), "champion", "heckmeck", games=100, seed=1, out="run")
    found = arena.analyse("run")
    assert (found["games"], found["kinds"][0]["kind"]) == (100, kind)
    assert sum(mistake["cost"] for mistake in found["kinds"]) == pytest.approx(
        found["cost"], abs=0.01
    )
    assert 5 < found["low"] < found["cost"] < found["high"]
    assert found["cost"] == pytest.approx(50 - 100 / (1 + 10 ** (-played["elo"] / 400)), abs=1.5)


@pytest.mark.parametrize("game", ["heckmeck", "grabby"])
def test_the_champion_makes_no_mistake_against_anyone(desk, game):
    found = arena.analyse("champion", game=game, against="random", games=20, seed=1)
    assert (found["cost"], found["kinds"], found["worst"]) == (0, [], [])
    assert found["decisions"] > 100
    assert list(desk.folder.iterdir()) == []


def test_a_bot_that_meets_itself_has_an_opponent_and_no_old_version(desk):
    desk.arena("analyse", "greedy", "--game", "heckmeck", "--against", "greedy", "--games", 2)
    assert set(desk.games("results/analyse-greedy")[0]["players"]) == {
        "greedy",
        "greedy (opponent)",
    }


def test_the_worst_decision_is_drawn_and_its_command_replays_it(desk):
    desk.bot("my bot.py")
    words = "subs/my bot.py", "--game", "heckmeck", "--games", 6, "--seed", 1
    text, found = desk.arena("analyze", *words).stdout, desk.json("analyse", *words)
    assert found == arena.analyse(words[0], game="heckmeck", games=6, seed=1)
    assert text.startswith(f"my bot gives away {found['cost']:.1f} percentage points")
    worst = found["worst"][0]
    game = next(g for g in desk.games("results/analyse-my-bot") if g["id"] == worst["game"])
    assert game["steps"][worst["step"]]["move"] == worst["played"] != worst["best"]
    command = shlex.split(next(line for line in text.splitlines() if "arena replay" in line))
    shown = desk.arena(*command[1:]).stdout
    assert f"plays {worst['played']}: {worst['kind']}" in shown
    assert f"my bot {worst['chance']:.0f}%" in shown
    assert f"Mistake: {worst['kind']}" in desk.arena(*command[1:4]).stdout


def test_a_runs_decisions_load_and_a_stand_ins_are_nobodys(desk):
    desk.bot("brittle.py", "assert view.turn < 6\nreturn view.moves[-1]")
    desk.config(["brittle", "greedy", "threshold"], players=3, games=3)
    desk.run()
    rows = pd.DataFrame(arena.load_decisions("run", bot="brittle"))
    found = desk.json("analyse", "run", "--bot", "brittle")
    assert (len(rows), found["faults"]) == (found["decisions"], 3)
    assert max(view.turn for view in rows["view"]) < 6
    assert rows.cost.sum() / 3 == pytest.approx(found["cost"], abs=0.001)
    assert set(rows.result) == {0}
    every = list(arena.load_decisions("run"))
    assert all(arena.ask(r["bot"], r["view"]) == r["move"] for r in every if r["bot"] == "greedy")


def test_grabby_shows_tells_at_any_table(desk):
    found = arena.analyse("bluffer", game="grabby", players=3, against="odds", games=60, seed=1)
    rates = {tell["tell"]: tell["rate"] for tell in found["tells"]}
    assert 44 < rates["dial"] < 56 < 75 < rates["bet"]
    assert found["decisions"]


@pytest.fixture(scope="module")
def both_games(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("both_games"))
    tournaments = [
        {"game": "heckmeck", "games": 2, "bots": ["greedy", "random"]},
        {"game": "grabby", "games": 2, "bots": ["odds", "random"]},
    ]
    desk.write("cup.yaml", json.dumps({"tournaments": tournaments, "isolation": "none"}))
    desk.run()
    return desk


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run", "with --bot"),
        ("run --bot gredy", 'mean "greedy"'),
        ("run --bot random", "Choose one with --game"),
        ("run --bot greedy --seed 1", "Leave out --seed"),
        ("greedy", "is not a run"),
        ("greedy --game heckmeck --out run", "run of a config"),
    ],
)
def test_a_wrong_request_is_refused(both_games, words, message):
    assert message in both_games.arena("analyse", *words.split(), code=2).stderr


def test_any_bot_can_be_asked_about_a_made_view(desk):
    view = heckmeck.make_view(kept=[6, 6, 5, 5], roll=[1, 2, 2, 3], players=3, seat=2)
    assert arena.ask("threshold", view) == "3 roll"
    assert arena.ask("threshold", view, params={"stop_at": 21}) == "3 stop"
    assert arena.ask(desk.bot("first.py", "return view.moves[0]"), view) == "1 roll"
    assert arena.ask(desk.bot("g.py", game="grabby"), grabby.make_view(dial=2)) == "bet 6"
    with pytest.raises(arena.ArenaError, match=r"bad.py:7: ZeroDivisionError"):
        arena.ask(desk.bot("bad.py", "1 / 0"), view)
    with pytest.raises(arena.InputError, match="no game's view"):
        arena.ask("greedy", {"roll": [1]})
