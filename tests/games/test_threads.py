"""A new server's first requests come at once, each on a thread, while no table is made yet."""

import subprocess
import sys

import pytest

RACE = """
import threading
from concurrent.futures import ThreadPoolExecutor
from arena.games.heckmeck import dice
from arena.games.heckmeck.game import Heckmeck
from arena.games.heckmeck.engine.judge import HeckmeckJudge
from arena.plugins import installed

class Meeting({kind}):
    def __init__(self, *args):
        if not hasattr(thread, "has_met"):
            thread.has_met = barrier.wait(60)
        super().__init__(*args)

def chances():
    state = Heckmeck().start(2, Heckmeck.Rules())
    return list(HeckmeckJudge(2).chances([state]))

thread, barrier = threading.local(), threading.Barrier(4)
{replace}
with ThreadPoolExecutor(4) as pool:
    answers = list(pool.map(lambda _: {ask}, range(4)))
print(answers.count({ask}))
"""


@pytest.mark.parametrize(
    ("kind", "replace", "ask"),
    [
        ("dice.Hand", "dice.Hand = Meeting", "dice.hand((1,) * 8)"),
        ("dice.Hand", "dice.Hand = Meeting", "chances()"),
        ("dice.Roll", "dice.Roll = Meeting", "dice.roll_of((1, 6))"),
        ("Heckmeck", "installed.GAMES = [Meeting]", "installed.find_game('heckmeck')"),
    ],
)
def test_threads_that_are_all_the_first_to_ask_get_the_same(kind, replace, ask):
    code = RACE.format(kind=kind, replace=replace, ask=ask)
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.stdout == "4\n", done.stderr
