import copy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import arena
from arena.config.file import load_config
from arena.plugins.installed import find_game
from arena.session import Session
from arena.tournament.comparison import Comparison, ComparisonPlan


def test_an_open_session_plays_again_with_the_same_workers_and_the_files_as_they_are(desk):
    desk.bot("mine.py", "return view.moves[0]")
    file = load_config(desk.config(["mine", "greedy"]))
    game = find_game("heckmeck")
    with Session(file, out=desk.folder / "run", workers=1) as session:
        session.run(session.plan())
        first, family = desk.games(), psutil.Process().children()
        sides = tuple(session.enter(session.find(game, n), n) for n in ("greedy", "random"))
        stops_early = Comparison(session.setting(game, 2), sides, ComparisonPlan(1, 10_000))
        session.play([stops_early])
        desk.bot("mine.py", "return view.moves[-1]")
        session.run(session.plan())
        assert psutil.Process().children() == family
    assert stops_early.verdict == "better"
    assert len(desk.games()) == 4
    assert desk.games() != first


def test_a_withdrawal_leaves_the_plan_as_it_was(desk):
    desk.bot("doomed.py", "os._exit(1)")
    file = load_config(desk.config(["doomed", "random"], games=12))
    with Session(file, out=desk.folder / "run") as session:
        plan = session.plan()
        before = copy.deepcopy(plan.tournaments[0].tournament)
        session.run(plan)
    assert desk.rows()["doomed"]["reason"].startswith("withdrawn")
    assert plan.tournaments[0].tournament == before


def test_two_runs_in_one_process_do_not_meet(desk):
    def run(name):
        desk.bot(f"{name}.py", extra=f"def __init__(self):\n    print('from {name}')")
        tournament = {"game": "heckmeck", "games": 60, "bots": [name, "random"]}
        config = {"plugins": [f"subs/{name}.py"], "tournaments": [tournament]}
        arena.run_config(config, out=name, workers=1)

    with ThreadPoolExecutor() as threads:
        list(threads.map(run, ["north", "south"]))
    for run, other in (("north", "south"), ("south", "north")):
        assert (desk.log(run).count(f"from {run}"), desk.log(run).count(other)) == (60, 0)


CALLER = """
import logging, multiprocessing, sys
import arena

def state():
    method = multiprocessing.get_start_method(allow_none=True)
    ours = [name for name in logging.root.manager.loggerDict if name.startswith("arena")]
    return method, ours, logging.root.handlers[:], logging.root.level, sys.path_hooks[:]

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1] or None, force=True)
    before = state()
    arena.run_config("cup.yaml", out="run")
    arena.play_game("grabby", ["champion", "odds"])
    assert state() == before, state()
"""


@pytest.mark.parametrize(("method", "disabled"), [("", ""), ("spawn", ""), ("", "fork")])
def test_the_callers_start_method_and_logging_stay_as_they_were(
    desk, monkeypatch, method, disabled
):
    monkeypatch.setenv("ARENA_DISABLE", disabled)
    desk.config(["greedy", "random"])
    subprocess.run([sys.executable, desk.write("caller.py", CALLER), method], check=True)
    assert len(desk.games()) == 4


def test_what_a_trusted_bots_child_processes_print_reaches_the_log_whole(desk):
    init = """
        def __init__(self):
            children = [Process(target=print, args=["x" * 5000, "end"]) for _ in range(3)]
            [child.start() for child in children]
            [child.join() for child in children]
    """
    desk.bot("parent.py", top="from multiprocessing import Process", extra=init)
    desk.config(["parent", "random"], games=2, top={"isolation": "none"})
    desk.run()
    assert desk.log().count(f"[parent] {'x' * 5000} end\n") == 6
