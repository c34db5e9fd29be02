import json
import shutil
import subprocess
import sys

import pytest
from pettingzoo.test import api_test, seed_test

import arena.pettingzoo
from tests.kit import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("game", ["heckmeck", "grabby"])
@pytest.mark.parametrize(("players", "opponents"), [(2, None), (4, {0: "champion", 2: "random"})])
def test_pettingzoos_own_tests_pass(game, players, opponents):
    def make():
        return arena.pettingzoo.env(game, players=players, opponents=opponents)

    api_test(make(), num_cycles=300)
    seed_test(make, num_cycles=300)


def test_rules_apply_an_illegal_action_raises_and_rewards_follow_the_ranks():
    env = arena.pettingzoo.env("grabby", buttons=1, render_mode="ansi")
    env.reset(seed=1)
    with pytest.raises(ValueError, match="not a legal move"):
        env.step(0)
    assert "1 button" in env.render()
    for action in (7, 7, 1, 0, 11):  # dial 0 twice, bet 1, bet 0, remove 0
        env.step(action)
    assert env.rewards == {"player_0": -1, "player_1": 1}


@pytest.mark.long
def test_the_example_trains_a_bot_that_beats_random(desk):
    shutil.copytree(ROOT / "examples/learning", desk.folder, dirs_exist_ok=True)
    subprocess.run([sys.executable, "train.py", "150"], check=True, cwd=desk.folder)
    options = "--game", "heckmeck", "--seed", 1, "--luck", "off", "--format", "json"
    assert (
        json.loads(desk.arena("compare", "policy", "random", *options).stdout)["verdict"]
        == "better"
    )


def test_two_environments_do_not_share_one_prepare():
    class Prepared(arena.Bot):
        game = "grabby"

        @classmethod
        def prepare(cls, rules, players):
            cls.players = players

        def move(self, view):
            assert self.players == len(view.buttons)
            return view.moves[0]

    both = [arena.pettingzoo.env("grabby", n, opponents={0: Prepared}) for n in (2, 3)]
    for env in both * 2:
        env.reset()
        assert env.agent_selection == "player_1"
