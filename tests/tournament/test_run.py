import hashlib
import json
import os
import resource
import signal

import psutil
import pytest

from tests.kit import FIXTURES, PATIENT, Desk, is_alive, sandbox_option, until

FIELD = ["greedy", "random", "threshold"]


def both_games(desk, **top):
    tournaments = [
        {"game": "heckmeck", "games": 20, "bots": FIELD},
        {"game": "grabby", "games": 9, "players": 3, "bots": ["champion", "bluffer", "sleuth"]},
    ]
    desk.write("cup.yaml", json.dumps({"seed": 7, "tournaments": tournaments, **top}))


@pytest.mark.long
def test_an_export_is_the_same_however_it_was_played(desk):
    exports = set()
    ways = [("none", 1, ""), ("none", 2, ""), ("process", 2, ""), ("process", 2, "fork")]
    for n, (isolation, workers, disabled) in enumerate(ways):
        both_games(desk, isolation=isolation)
        env = {"PYTHONHASHSEED": str(n), "ARENA_DISABLE": disabled}
        assert "Playing 69 games" in desk.run("--workers", workers, out=n, env=env).stderr
        exports.add(desk.arena("export", n).stdout)
    (export,) = exports
    games = list(map(json.loads, export.splitlines()))
    assert len({game["id"] for game in games}) == 69
    assert not any(game["faults"] for game in games)


def test_a_deal_shares_its_dice_between_rotations_and_with_no_other(desk):
    desk.config(["greedy", *({"name": n, "bot": "greedy"} for n in "ab")], games=100)
    desk.run()
    dice = {}
    for game in desk.games():
        dice.setdefault(game["deal"], set()).add(json.dumps(game["steps"]))
    assert [len(rolls) for rolls in dice.values()] == [1] * 150
    assert len(set.union(*dice.values())) == 150
    assert all(row["low"] < row["elo"] == 1500 < row["high"] for row in desk.rows().values())


def test_running_again_plays_only_what_is_missing(desk):
    desk.bot("mine/bot.py", "return view.moves[helpers.PICK]", top="import helpers")
    desk.write("subs/mine/helpers.py", "PICK = 0")

    def played(bots, games):
        desk.config(bots, games=games, top={"seed": None})
        return int(desk.run().stderr.split("Playing ")[1].split()[0])

    assert played(["greedy", "mine"], 10) == 10
    first = desk.games()
    assert played(["mine", "greedy"], 10) == 0
    assert played(["greedy", "mine", "random"], 10) == 20
    assert played(["greedy", "mine", "random"], 14) == 12
    assert all(game in desk.games() for game in first)
    desk.write("subs/mine/helpers.py", "PICK = -1")
    assert played(["greedy", "mine", "random"], 14) == 28
    desk.write("subs/mine/helpers.py", "PICK = 0")
    assert played(["greedy", "mine"], 10) == 0
    assert desk.games() == first


def test_params_rules_and_seed_each_make_games_outdated(desk):
    for stop_at, turns, seed in [(21, 9, 1), (22, 9, 1), (22, 8, 1), (22, 8, 2)]:
        bots = ["random", {"bot": "threshold", "params": {"stop_at": stop_at}}]
        desk.config(bots, rules={"max_turns": turns}, top={"seed": seed, "isolation": "none"})
        assert "Playing 4 games" in desk.run().stderr
        assert len(desk.games()) == 4


def test_a_contest_in_one_folder_does_not_take_its_own_results_for_a_bot(desk):
    desk.write("mine.py", desk.bot("x.py").read_text())
    (desk.folder / "subs/x.py").unlink()
    (desk.folder / "subs").rmdir()
    desk.config(["random", {"from": "."}])
    desk.arena("run", "cup.yaml")
    assert "Playing 0 games" in desk.arena("run", "cup.yaml").stderr
    assert set(desk.rows("results/cup")) == {"mine", "random"}


def test_a_dry_run_counts_and_writes_nothing(desk):
    bots = [{"name": f"b{n}", "bot": "random"} for n in range(40)]
    desk.config(bots, players=4)
    assert "91,390 tables, 365,560 games" in desk.run("--dry-run").stdout
    assert not (desk.folder / "run").exists()


@pytest.mark.long
def test_200_isolated_bots_run_within_1024_open_files(desk):
    desk.config([{"name": f"b{n}", "bot": "random"} for n in range(200)], games=2, max_tables=200)
    desk.run(
        "--workers", 1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
    )
    assert all(row["games"] >= 4 and not row["faults"] for row in desk.rows().values())


@pytest.fixture
def long_run(desk):
    """Held up at the gate, with some games stored."""
    desk.gated_bot("slow.py")
    desk.config(["slow", "random"], games=600, top=PATIENT, rules={"max_turns": 8})
    process = desk.start("--workers", 2)
    until(desk.stored)
    desk.await_log("at the gate")
    return process


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    """The games that `long_run` has if nothing happens to it."""
    desk = Desk(tmp_path_factory.mktemp("undisturbed"))
    desk.gated_bot("slow.py")
    desk.open_gate()
    desk.config(["slow", "random"], games=600, top=PATIENT, rules={"max_turns": 8})
    desk.run()
    return desk.games()


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_process_and_goes_on_to_the_same_export(
    desk, long_run, undisturbed, blow
):
    family = long_run.children(recursive=True)
    assert len(family) >= 4
    os.killpg(long_run.pid, blow) if blow == signal.SIGINT else long_run.send_signal(blow)
    assert long_run.wait(30) == (-9 if blow == signal.SIGKILL else 130)
    until(lambda: not any(map(is_alive, family)), 10)
    assert "Traceback" not in (desk.folder / "stderr0").read_text()
    assert 0 < len(desk.games()) < 600
    desk.open_gate()
    assert "already stored" in desk.run().stderr
    assert desk.games() == undisturbed


def test_a_killed_worker_costs_nothing_and_a_second_run_is_refused(desk, long_run, undisturbed):
    assert "is busy" in desk.run(code=2).stderr
    assert "unfinished" in desk.arena("standings", "run").stdout
    for worker in long_run.children():
        if worker.cmdline() == long_run.cmdline():
            worker.kill()
    desk.await_log("A worker died")
    desk.open_gate()
    assert long_run.wait(120) == 0
    assert desk.games() == undisturbed


def test_an_edit_during_the_run_changes_nothing(desk, long_run, undisturbed):
    desk.bot("slow.py", "return view.moves[0]")
    desk.open_gate()
    assert long_run.wait(120) == 0
    assert desk.games() == undisturbed


def test_a_dry_run_counts_only_what_is_not_stored(desk):
    desk.config(["greedy", "random"])
    desk.run()
    before = (desk.folder / "run/arena.sqlite").read_bytes()
    desk.config(FIELD)
    assert "In all: 8 games" in desk.run("--dry-run").stdout
    assert (desk.folder / "run/arena.sqlite").read_bytes() == before


def test_a_batch_that_kills_three_workers_ends_the_run(desk):
    desk.bot("killer.py", "os._exit(3)")
    desk.config(["killer", "random"], top={"isolation": "none"})
    assert "killed 3 workers" in desk.run("--workers", 1, code=1).stderr


@pytest.mark.long
def test_a_full_disk_loses_nothing(desk):
    desk.config(["greedy", "random"], games=3000, top={"isolation": "none"})
    small = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))  # noqa: E731
    assert "disk space" in desk.run(code=1, preexec_fn=small).stderr
    assert 0 < len(desk.games()) < 3000
    desk.run()
    desk.run(out="whole")
    assert desk.games() == desk.games("whole")


@pytest.mark.parametrize("disabled", ["", "fork"])
def test_a_stubborn_bot_and_its_child_do_not_outlive_a_killed_arena(desk, disabled):
    body = """
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        subprocess.Popen(["sleep", "60"], start_new_session=True)
        time.sleep(60)
    """
    desk.bot("stubborn.py", body, top="import signal, subprocess")
    desk.config(["stubborn", "random"], top={"limits": {"move_seconds": 60}})
    process = desk.start("--workers", 1, *sandbox_option(disabled), env={"ARENA_DISABLE": disabled})

    def family_with_sleeper():
        try:
            family = process.children(recursive=True)
            return family if "sleep" in [member.name() for member in family] else None
        except psutil.NoSuchProcess:
            return None

    family = until(family_with_sleeper)
    process.kill()
    until(lambda: not any(map(is_alive, family)), 10)


def test_a_seed_means_the_games_of_the_first_release(desk):
    desk.arena("run", FIXTURES / "mixed.yaml", "--out", "run")
    digest = hashlib.sha256(desk.arena("export", "run").stdout.encode()).hexdigest()
    assert digest == "aaada49b8994432bfe15b4f7fef021d6705639fbc8043d8ddae8a9010f8b31ff"


def test_a_run_with_nothing_to_play_imports_no_bot(desk):
    mark = f"open({str(desk.folder / 'imported')!r}, 'a').write('.')"
    desk.bot("sound.py", top=mark)
    desk.bot("broken.py", top=f"{mark}\nimport absent")
    desk.config(["random", {"from": "subs"}], top={"sandbox": "off"})
    desk.run()
    rows = desk.rows()
    desk.write("imported", "")
    desk.run()
    assert ((desk.folder / "imported").read_text(), desk.rows()) == ("", rows)
    desk.run("--retry-faults")
    assert (desk.folder / "imported").read_text() == "."


def test_a_doomed_bot_late_in_a_large_field_plays_few_games(desk):
    desk.bot("zombie.py", "os._exit(1)")
    bots = [{"name": f"b{n}", "bot": "random"} for n in range(30)]
    desk.config([*bots, "zombie"], games=10, rules={"max_turns": 2})
    desk.run("--workers", 2)
    assert desk.rows()["zombie"]["reason"].startswith("withdrawn after 10 faults in 10 games")
    assert desk.arena("export", "run", "--all", "--no-steps").stdout.count("zombie") < 80


def test_a_run_without_a_report_says_when_an_earlier_one_is_left(desk):
    desk.config(["greedy", "random"])
    first = desk.arena("run", "cup.yaml", "--out", "run", "--no-report")
    assert "greedy" in first.stdout and "report.html" not in first.stderr
    assert not (desk.folder / "run/report.html").exists()
    desk.arena("report", "run")
    assert "report.html was not updated" in desk.run("--no-report").stderr
