"""These tests check that a game's rules stand without its solver and its engine."""

import importlib
import os
import shutil
import subprocess
import sys

import pytest

from arena.games.bundled import GAMES
from tests.kit import ROOT

PLAY_WITHOUT_THEM = """
import random
from arena.games import grabby, heckmeck
from arena.games.bundled import GAMES

views = heckmeck.make_view(roll=[1, 2, 3, 4, 5, 5, 6, 6]), grabby.make_view()
for game, toolbox, view in zip(GAMES, (heckmeck, grabby), views):
    assert game().draw(game().start(2, game.Rules()), None)
    assert toolbox.simulate(view, game.Rules(), random.Random(1)).finish()
    assert toolbox.playouts(view, game.Rules(), random.Random(1), games=2)
    for name in toolbox.__all__:
        try:
            getattr(toolbox, name)
        except ImportError:
            print(name)
"""


def test_the_rules_and_the_plain_toolbox_work_without_the_solver_and_the_engine(tmp_path):
    left_out = shutil.ignore_patterns("solver", "engine")
    shutil.copytree(ROOT / "arena", tmp_path / "arena", ignore=left_out)
    done = subprocess.run(
        [sys.executable, "-c", PLAY_WITHOUT_THEM],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert set(done.stdout.split()) == {
        *("Turn", "chance_to_reach", "solve_turn", "solve_many_to_win"),
        *("move_chances", "solve_to_win", "win_chances", "equilibrium", "likelihoods"),
        *("equilibrium_many", "likelihoods_many"),
    }


@pytest.mark.parametrize("game", GAMES)
def test_a_games_package_lists_its_public_names_and_refuses_others(game):
    package = importlib.import_module(f"arena.games.{game.name}")
    assert set(package.__all__) <= set(dir(package))
    with pytest.raises(AttributeError, match="no attribute 'nonsense'"):
        _ = package.nonsense
