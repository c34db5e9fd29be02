"""Against real scheduler and worker processes on loopback."""

import json
import shutil
import socket
import sys

import pytest

from tests import cups
from tests.kit import PATIENT, ROOT, bot_source, until
from tests.ladders import Ladder

pytestmark = pytest.mark.long

DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def address(desk):
    card = desk.folder / "scheduler.json"
    desk.start(command=[*DASK, "scheduler", "--port", "0", "--scheduler-file", card, *LOCAL])
    until(lambda: card.exists() and card.read_text().endswith("}"))
    desk.config(["greedy", "random"])
    return json.loads(card.read_text())["address"]


def add_worker(desk, address, **env):
    options = ["--nthreads", "2", "--no-nanny", "--local-directory", desk.folder / "dask"]
    return desk.start(command=[*DASK, "worker", address, *options, *LOCAL], env=env)


def test_the_export_equals_a_local_runs_though_workers_die_and_join(desk, address):
    body = """
        if view.turn == 3:
            print("hello from afar")
        assert view.total != 13, __file__
        return view.moves[helpers.PICK]
    """
    desk.gated_bot("mine/bot.py", body, top="import helpers")
    desk.write("subs/mine/helpers.py", "PICK = -1")
    shutil.copytree(ROOT / "examples/javascript-bot", desk.folder / "subs/js")
    desk.config(["mine", "random", *["js"] * bool(shutil.which("node"))], games=400, top=PATIENT)

    first = add_worker(desk, address)
    run = desk.start("--scheduler", address)
    until(desk.stored)
    first.kill()
    desk.open_gate()
    # No shared disk: the worker that joins now can only have been sent the files.
    (desk.folder / "subs").rename(desk.folder / "gone")
    add_worker(desk, address)
    assert run.wait(200) == 0
    (desk.folder / "gone").rename(desk.folder / "subs")
    desk.run(out="local")
    assert desk.arena("export", "run").stdout == desk.arena("export", "local").stdout
    assert "[mine] hello from afar" in desk.log()


def test_a_knockout_after_a_playoff_equals_a_local_one(desk, address):
    cups.enter(desk, 3)
    cups.configure(desk, league={"playoff": True})
    add_worker(desk, address)
    desk.run("--scheduler", address)
    desk.run(out="local")
    assert desk.arena("export", "run").stdout == desk.arena("export", "local").stdout
    assert "cup" in {game["tournament"] for game in desk.games()}


def test_a_games_file_is_sent_to_the_workers(desk, address):
    desk.arena("new", "four", "--new-game")
    desk.bot("ada.py", game="four")
    desk.config(["ada", "random"], game="four.py")
    add_worker(desk, address)
    desk.run("--scheduler", address)
    desk.run(out="local")
    assert desk.arena("export", "run").stdout == desk.arena("export", "local").stdout != ""


def test_a_cluster_without_workers_and_one_of_another_version_are_named(desk, address):
    done = desk.run("--scheduler", address, env={"ARENA_CLUSTER_SECONDS": "2"}, code=2)
    assert "has no workers" in done.stderr
    desk.write("old/tabletop_arena-0.1.dist-info/METADATA", "Name: tabletop-arena\nVersion: 0.1\n")
    add_worker(desk, address, PYTHONPATH=str(desk.folder / "old"))
    assert "has Arena 0.1" in desk.run("--scheduler", address, code=2).stderr
    assert not (desk.folder / "run").exists()


def test_an_unreachable_scheduler_and_a_missing_extra_are_named(desk):
    desk.config(["greedy", "random"])
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        where = "--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = desk.run(*where, env={"ARENA_CLUSTER_SECONDS": "1"}, code=2)
        assert "No Dask scheduler answers" in done.stderr
        desk.write("without/distributed.py", "raise ModuleNotFoundError(name='distributed')")
        done = desk.run(*where, env={"PYTHONPATH": "without"}, code=2)
        assert "needs the dask extra" in done.stderr


def test_a_worker_lets_go_of_a_run_whose_coordinator_was_killed(desk, address):
    desk.gated_bot("slow.py")
    desk.config(["slow", "random"], games=600, top=PATIENT)
    worker, run = add_worker(desk, address), desk.start("--scheduler", address)
    until(desk.stored)
    assert list((desk.folder / "dask").rglob("slow.py"))
    run.kill()
    until(lambda: not worker.children() and not list((desk.folder / "dask").rglob("slow.py")), 30)


def test_no_path_is_pickled_for_a_worker():
    from arena.execution.batch import Batch, BatchOptions
    from arena.execution.dask.worker_plugin import seal
    from arena.players.player import BotSpec
    from arena.submissions.sources import Source

    bots = {0: BotSpec("a", Source("python", "a", ROOT / "a.py"))}
    assert b"pathlib" not in seal(Batch(0, None, bots, [], BatchOptions()))


def test_a_ladder_ships_each_new_version_also_to_a_worker_that_joins_later(desk, address):
    first = add_worker(desk, address)
    ladder = Ladder(desk, "--scheduler", address, bots=["greedy", "random"])
    assert ladder.upload("Ann", bot_source()) == "playing"
    ladder.await_games(heron=8)
    first.kill()
    add_worker(desk, address)
    assert ladder.upload("Zoë", bot_source()) == "playing"
    ladder.await_games(heron=12, wren=12)
    assert not any(row["faults"] for row in ladder.rows().values())
