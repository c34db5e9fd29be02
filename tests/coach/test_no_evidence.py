"""`compare`, `analyse` and `tune` give no figure that the games do not show."""

import json
import sys

import pytest

import arena
from arena.authoring import advice
from arena.coach import analysis, subjects
from arena.coach.decisions import decisions_by_game
from arena.store.reader import reading

SMALL = "--game", "heckmeck", "--seed", 1
TUNE = "--max-games", 200, "--luck", "off", *SMALL


class Raises(arena.Bot):
    game = "heckmeck"

    def __init__(self, level: int = 0, turn: int = 0):
        self.level, self.turn = level, turn

    def move(self, view):
        assert view.turn < self.turn, "as always"
        return view.moves[-1]


@pytest.mark.parametrize(
    "words",
    [
        "compare broken greedy",
        "compare greedy broken --format json",
        "analyse broken",
        "analyse greedy --against broken",
        "tune broken --param n=1:3",
        "tune threshold --param stop_at=21:30 --against broken",
    ],
)
def test_a_bot_whose_build_failed_is_refused_with_the_cause(desk, words):
    build = [sys.executable, "-c", "exit('no compiler')"]
    desk.write(
        "broken/bot.yaml", json.dumps({"game": "heckmeck", "build": build, "command": "./b"})
    )
    done = desk.arena(*words.split(), *SMALL, code=2)
    assert "the build failed" in done.stderr
    assert not done.stdout


def test_games_that_all_end_in_a_fault_give_no_elo(desk):
    found = arena.compare("greedy", Raises, "heckmeck", seed=1)
    assert (found["verdict"], found["elo"], found["low"]) == ("better", None, None)
    assert "says nothing about strategy" in found["notes"][0]
    late = {"turn": 3}
    found = arena.compare(Raises, Raises, "heckmeck", new_params=late, old_params=late, seed=1)
    assert (found["verdict"], found["elo"], found["games"]) == ("undecided", None, 32)


@pytest.mark.parametrize("sides", [(Raises, "greedy"), ("greedy", Raises)])
def test_analyse_refuses_where_faults_leave_nothing_to_price(desk, sides):
    with pytest.raises(arena.InputError, match=r"cannot be analysed.*as always"):
        arena.analyse(sides[0], game="heckmeck", against=sides[1], games=4, seed=1)


def test_an_opponents_faults_do_not_lower_the_cost_of_a_game(desk):
    found = []
    for opponents in (["greedy"], ["greedy", "Raises"]):
        tournament = {"game": "heckmeck", "games": 4, "bots": ["threshold", *opponents]}
        arena.run_config({"seed": 1, "tournaments": [tournament]}, out="run", bots=[Raises])
        found.append(arena.analyse("run", "threshold"))
    assert found[1] == found[0] | {"left_out": 4}


def test_decisions_without_a_price_give_no_cost(desk):
    arena.compare("greedy", "random", "heckmeck", games=2, luck=False, seed=1, out="run")
    with reading(desk.folder / "run") as run:
        name, games = subjects.games_in(run, None, None, None, None)

    def unpriced(seated):
        return ([one._replace(price=None) for one in game] for game in decisions_by_game(seated))

    found = analysis.analyse(name, games, priced=unpriced)
    assert (found.decisions, found.cost, found.high) == (0, None, None)
    assert "no cost is known" in advice.as_text(found, games, run.folder)


def test_tune_offers_no_config_line_for_values_that_are_worse(desk):
    words = "tune", "threshold", "--param", "stop_at=34:36", "--against", "greedy", *TUNE
    text, found = desk.arena(*words).stdout, desk.json(*words)
    assert (found["high"] < 0, found["ahead_of_defaults"]) == (True, False)
    assert "worse than the defaults" in text
    assert "threshold-tuned" not in text


def test_tune_refuses_a_search_in_which_every_game_had_a_fault(desk):
    with pytest.raises(arena.InputError, match=r"cannot be tuned.*as always"):
        arena.tune(Raises, "heckmeck", {"level": [1, 2]}, against="random", max_games=200, seed=1)


def test_tune_measures_no_gain_over_defaults_that_always_fault(desk):
    space = {"turn": [0, 10_000]}
    found = arena.tune(Raises, "heckmeck", space, against="random", max_games=200, seed=1)
    assert (found["params"], found["elo"], found["effects"]) == ({"turn": 10_000}, None, [])
    assert found["ahead_of_defaults"]
    assert "The first by the defaults" in found["notes"][0]
    assert "With turn=0, every game had a fault" in found["notes"][1]
