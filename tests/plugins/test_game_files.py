import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest

import arena
import arena.gymnasium
from arena.authoring.scaffold import new_game
from tests.kit import bot_source, needs_landlock

OWN_BOTS = """
import arena


class Left(arena.Bot):
    def move(self, view):
        return view.moves[0]


class Random(arena.Bot):
    \"\"\"Play on the right.\"\"\"

    def move(self, view):
        return view.moves[-1]
"""


@pytest.fixture
def file(desk):
    return new_game("four", desk.folder)[0]


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_new_game_keeps_the_laws_and_plays_in_every_command(desk):
    desk.arena("new", "four", "--new-game")
    assert pytest.main(["-q", "-p", "no:cacheprovider", "test_four.py"]) == 0
    assert "--game four.py" in desk.arena("new", "ada", "--game", "./four.py").stderr
    assert "--game FILE.py" in desk.arena("check", "ada.py", code=2).stdout
    assert desk.json("check", "ada.py", "--game", "four.py", "--games", 4)["passed"]
    assert [bot["name"] for bot in desk.json("bots", "--game", "four.py")] == ["mcts", "random"]
    words = "compare", "mcts", "ada.py", "--game", "four.py", "--new-param", "simulations=30"
    assert desk.json(*words, "--seed", 1, "--games", 40)["verdict"] == "better"
    played = desk.arena("play", "--game", "four.py", "random", stdin="hint\n4\nquit\n").stdout
    assert "mcts would play" in played
    assert "1 2 3 4 5 6 7" in played


@needs_landlock
def test_a_run_loads_its_game_only_while_the_file_is_unchanged(desk, file):
    desk.bot("ada.py", game="four")
    desk.config(["ada", "random"], game="./four.py")
    desk.run(report=True)
    export = desk.arena("export", "run").stdout
    game = json.loads(export.splitlines()[0])
    assert (game["game"], game["faults"], game["openings"]) == ("four", [], 4)
    assert str(desk.folder) not in (desk.folder / "run/report.html").read_text()
    with closing(sqlite3.connect(desk.folder / "run/arena.sqlite")) as db:
        assert "makes_four" not in "".join(db.iterdump())

    original = desk.write("elsewhere/copy.py", file.read_text())
    file.write_text(f"open('ran', 'w')\n{file.read_text()}")
    for words in ("export", "run"), ("replay", "run", game["id"]), ("report", "run"):
        assert "has changed since" in (error := desk.arena(*words, code=2).stderr)
        assert "--game FILE" in error
        desk.arena(*words, "--game", original)
    assert len(desk.json("standings", "run")["tournaments"][0]["standings"]) == 2
    assert not (desk.folder / "ran").exists()
    assert desk.arena("export", "run", "--game", original).stdout == export


def test_games_stay_through_a_harmless_edit_and_are_outdated_by_other_rules(desk, file):
    desk.bot("ada.py", game="four")
    desk.config(["ada", "random"], game="four.py", games=10)
    desk.run()
    edit(file, "Get four of", "Try to get four of")
    assert "Playing 0 games" in desk.run().stderr
    edit(file, "length >= 4", "length >= 3")
    assert "Playing 10 games" in desk.run().stderr
    assert desk.arena("export", "run", "--all", "--no-steps").stdout.count("\n") == 20


def test_a_submission_cannot_bring_a_game(desk, file):
    desk.write("subs/evil.py", "open('ran', 'w')")
    desk.write("subs/ada/bot.yaml", f"game: {desk.folder / 'subs/evil.py'}\ncommand: cat")
    desk.config(["random", "mcts"], game="subs/evil.py")
    assert "lies among the submissions" in desk.run(code=2).stderr
    assert "and not the file" in desk.arena("check", "subs/ada", code=2).stdout
    assert not (desk.folder / "ran").exists()


def test_a_games_own_bots_come_before_the_stock_ones_and_entrants_after_both(desk, file):
    file.write_text(file.read_text() + OWN_BOTS)
    desk.write("subs/ada.py", bot_source(game="four", name="mcts"))
    desk.write("roster.csv", "name\nada\n")
    bots = ["left", "random", {"bot": "mcts", "params": {"simulations": 5}}, {"from": "subs"}]
    desk.config(bots, game="four.py", games=2, openings=0, top={"entrants": "roster.csv"})
    desk.run()
    assert {name: row["submission"] for name, row in desk.rows().items()} == {
        **dict.fromkeys(["left", "random", "mcts"], "bundled"),
        "ada": "ada",
    }
    game = next(game for game in desk.games() if game["players"] == ["left", "random"])
    assert [step["move"] for step in game["steps"]] == [*"171717", "1"]
    desk.arena("replay", "run", game["id"], "--debug", "--bot", "left")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "import random",
            "import randm",
            "four.py:8: the game has failed with ModuleNotFoundError",
        ),
        ("class FourInARow(Game):", "class FourInARow(Game)", "expected ':'"),
        ("class FourInARow(Game):", "class FourInARow:", "but has none"),
        ('name = "four"', 'name = "Grabby"', "one of Arena's own games"),
        ("range(2, 3)", "2", "players = range(2, 3)"),
        ("def start(", "def begin(", "needs the method `start`"),
        ("    View = View", "", "needs `View`"),
        ("length >= 4", "length >= four", "NameError"),
        ("self.stacks = tuple(stacks)", "self.stacks = stacks", "Use tuples, not lists"),
        ('Piece("cell", str', 'Piece("card", str', 'draws a "card"'),
        (
            "if move not in self.moves:",
            "if move:\n            return\n        elif move:",
            "not ended",
        ),
    ],
)
def test_a_mistake_in_a_game_is_named_with_its_file(desk, file, old, new, words):
    edit(file, old, new)
    desk.config(["random", "mcts"], game="four.py")
    error = desk.run(code=2).stderr
    assert words in error
    assert "four.py" in error


def test_the_python_functions_and_the_environments_take_the_file(file):
    class Searcher(arena.Bot):
        game = "four"

        def move(self, view):
            def wins(move):
                played = arena.games.simulate(self.game, view, self.rules, self.rng)
                played.play(move)
                return played.over

            return next(filter(wins, view.moves), view.moves[0])

    assert arena.play_game(str(file), [Searcher, "random"], seed=1)["faults"] == []
    rng, rules = np.random.default_rng(0), {"columns": 20, "rows": 4}
    environment = arena.gymnasium.vector_env(str(file), 16, **rules)
    seen, _ = environment.reset(seed=1)
    rewards = []
    for _ in range(60):
        actions = np.where(seen["action_mask"], rng.random((16, 20)), -1).argmax(axis=1)
        seen, reward, ended, _, info = environment.step(actions)
        assert environment.observation_space.contains(seen)
        assert not info.get("illegal", np.zeros(1)).any()
        rewards += reward[ended].tolist()
    environment.close()
    assert {-1, 1} <= set(rewards)


@pytest.mark.long
def test_a_game_that_fails_or_never_ends_only_between_bots_is_named_too(desk, file):
    desk.bot("left.py", "return view.moves[0]", game="four")
    desk.config(["left", {"name": "twin", "bot": "left"}], game="four.py", games=2, openings=0)
    stalemate = "if len(self.stacks[0]) == 5 and not any(self.stacks[1:]) and move == '1':"
    edit(file, "column, stacks = ", f"{stalemate}\n            return\n        column, stacks = ")
    assert "four.py: the game has not ended after 20,000 moves" in desk.run(code=2).stderr
    edit(file, "return\n        column", "return 1 / 0\n        column")
    assert "the game has failed with ZeroDivisionError" in desk.run(code=2).stderr
