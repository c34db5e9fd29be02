import shutil

import pytest

from arena.store.reader import reading
from tests.kit import FIXTURES, ROOT, sandbox_option

LIMITS = {"move_seconds": 0.25, "start_seconds": 3, "memory_mb": 120}
PYTHON = {
    "raises": ("exception", "raises.py:8: ZeroDivisionError: division by zero"),
    "calls_sys_exit": ("exception", "sys.exit(3)"),
    "asks_for_input": ("exception", "remove the input() call"),
    "returns_none": ("illegal", "Is a `return` missing?"),
    "returns_junk": ("illegal", "which is not legal"),
    "returns_illegal_move": ("illegal", "'7 roll', which is not legal; the legal moves were: "),
    "raises_in_prepare": ("start", "ValueError: not ready"),
    "calls_os_exit": ("crash", "exited with code 3"),
    "dies_in_init": ("crash", "exited with code 5"),
    "segfaults": ("crash", "SIGSEGV"),
    "closes_pipes": ("crash", "closed its output"),
    "leaves_child": ("crash", "exited with code 4"),
    "floods_pipes": ("protocol", "wrote to the pipe"),
    "spins": ("timeout", "0.25 s for a move"),
    "sleeps": ("timeout", "0.25 s for a move"),
    "ignores_sigterm": ("timeout", "0.25 s for a move"),
    "hangs_in_init": ("timeout", "0.25 s for a move"),
    "eats_memory": ("memory", "120 MB"),
}
COMMANDS = {
    "illegal": ("illegal", '"7 roll", which is not legal'),
    "answers_twice": ("protocol", "answered twice"),
    "wrong_id": ("protocol", 'wrong "id"'),
    "not_utf8": ("protocol", "not UTF-8"),
    "floods": ("protocol", '"junk", which is not a JSON object'),
    "too_long": ("protocol", "more than 64 KB"),
    "closes_pipes": ("crash", "closed its output"),
    "leaves_child": ("crash", "exited with code 4"),
    "silent": ("timeout", "0.25 s for a move"),
}


def talker(manner, **more):
    command = ["python3", "talker.py", manner]
    return {"name": manner, "dir": FIXTURES / "commands", "command": command, **more}


def assert_each_alone_at_fault(desk, expected):
    games = desk.games()
    assert len(games) == 2 * len(expected)
    for game in games:
        (fault,) = game["faults"]
        kind, words = expected[game["players"][fault["seat"]]]
        assert (fault["kind"], game["ranks"][fault["seat"]]) == (kind, 2), fault
        assert words in fault["message"]
        assert fault["step"] == len(game["steps"])


@pytest.mark.parametrize("disabled", ["", pytest.param("fork", marks=pytest.mark.long)])
def test_each_way_to_fail_is_a_fault_of_that_python_bot_alone(desk, disabled):
    for name in PYTHON:
        desk.write(f"subs/{name}.py", (FIXTURES / f"faulty/{name}.py").read_text())
    limits = {**LIMITS, "move_seconds": 5}  # for the bots that should be noticed long before it
    bots = [
        {"bot": n, "limits": LIMITS if k == "timeout" else limits} for n, (k, _) in PYTHON.items()
    ]
    desk.config(["greedy", *bots], games=2, gauntlet=["greedy"])
    summary = desk.run(*sandbox_option(disabled), env={"ARENA_DISABLE": disabled}).stdout
    assert_each_alone_at_fault(desk, PYTHON)
    assert "raises has 2 faults" in summary
    assert PYTHON["raises"][1] in summary


@pytest.mark.parametrize("disabled", ["", "fork"])
def test_each_way_to_fail_is_a_fault_of_that_command_alone(desk, disabled):
    bots = [talker(manner, limits=LIMITS) for manner in COMMANDS]
    bots.append({"name": "missing", "command": ["no-such-program"]})
    desk.config(["greedy", *bots], games=2, gauntlet=["greedy"])
    desk.run(env={"ARENA_DISABLE": disabled})
    missing = "start", '"no-such-program" cannot be started: No such file'
    assert_each_alone_at_fault(desk, {**COMMANDS, "missing": missing})


def test_a_submission_that_hangs_or_dies_at_import_keeps_a_row(desk):
    for name in ("hangs_at_import", "dies_at_import"):
        desk.write(f"subs/{name}.py", (FIXTURES / f"faulty/{name}.py").read_text())
    desk.config(["greedy", "random", {"from": "subs"}], top={"limits": {"start_seconds": 2}})
    desk.run()
    rows = desk.rows()
    assert "2 s to start" in rows["hangs_at_import"]["reason"]
    assert "exited with code 6" in rows["dies_at_import"]["reason"]
    assert rows["greedy"]["games"] == 4


def test_faults_export_the_same_with_and_without_isolation_and_a_stand_in_finishes(desk):
    soft = [name for name, (kind, _) in PYTHON.items() if kind in ("exception", "illegal")]
    for name in soft:
        desk.write(f"subs/{name}.py", (FIXTURES / f"faulty/{name}.py").read_text())
    desk.bot("lost.py", "open(__file__ + '.txt')")
    for isolation in ("none", "process"):
        bots = ["greedy", "threshold", {"from": "subs"}]
        desk.config(bots, games=3, players=3, top={"isolation": isolation})
        desk.run(out=isolation)
    assert desk.games("none") == desk.games("process")
    assert str(desk.folder) not in desk.arena("export", "none").stdout
    for game in desk.games("none"):
        faulty = {fault["seat"] for fault in game["faults"]}
        assert {game["ranks"][seat] for seat in faulty} == {4 - len(faulty)}
        assert (len(game["steps"]) > game["faults"][-1]["step"]) == (len(faulty) == 1)


@pytest.mark.parametrize("blow", ["os._exit(1)", "time.sleep(30)", "self.x = b'x' * (200 << 20)"])
def test_a_breakdown_is_charged_to_its_own_game_only(desk, blow):
    rare = "if self.unlucky and view.turn > 1:\n    {}\nreturn view.moves[-1]"
    init = "def __init__(self):\n    self.unlucky = self.rng.random() < 0.02"
    for out, line in (("calm", "raise ValueError"), ("run", blow)):
        desk.bot("rare.py", rare.format(line), extra=init)
        desk.config(["rare", "random"], games=200, top={"limits": LIMITS}, rules={"max_turns": 8})
        desk.run(out=out)
    calm, stormy = desk.games("calm"), desk.games()
    assert 0 < sum(bool(game["faults"]) for game in calm) < 10
    for game in calm + stormy:
        game["faults"] = [(fault["seat"], fault["step"]) for fault in game["faults"]]
    assert stormy == calm


def test_memory_that_only_many_games_exceed_is_no_fault(desk):
    desk.bot("heavy.py", extra="def __init__(self):\n    self.x = b'x' * (8 << 20)")
    desk.config(["heavy", "random"], games=60, top={"limits": {"memory_mb": 120}})
    desk.run()
    assert (desk.rows()["heavy"]["games"], desk.rows()["heavy"]["faults"]) == (60, 0)


@pytest.mark.long
def test_a_bot_is_withdrawn_and_returns_when_something_changes(desk):
    desk.bot("slow.py", "time.sleep(0.2 * (view.turn < 2 and not view.kept))\nreturn view.moves[0]")

    def run(seconds, *arguments):
        bots = ["greedy", "random", {"bot": "slow", "limits": {"move_seconds": seconds}}]
        desk.config(bots, games=12)
        return desk.run(*arguments)

    assert "slow is unrated: withdrawn after 10 faults in 10 games" in run(0.05).stdout
    assert (desk.rows()["slow"]["elo"], desk.rows()["greedy"]["games"]) == (None, 12)
    assert not any("slow" in game["players"] for game in desk.games())
    assert "Playing 0 games" in run(0.05).stderr
    assert "Playing 24 games" in run(0.05, "--retry-faults").stderr
    run(5)
    assert (desk.rows()["slow"]["games"], desk.rows()["slow"]["faults"]) == (24, 0)


def test_a_bot_that_always_dies_is_not_given_all_its_games(desk):
    desk.bot("doomed.py", "os._exit(1)")
    desk.config(["doomed", "random"], games=1_000_000)
    desk.run()
    assert int(desk.log().split("Played ")[1].split()[0]) < 100


@pytest.mark.parametrize("isolation", ["none", "process"])
def test_printing_goes_to_the_log_capped_and_is_no_fault(desk, isolation):
    body = """
        print("thinking \\x1b[2J")
        print("x" * 100_000, file=sys.stderr)
        os.write(1, b"raw" * 30_000 * (view.turn == 4))
        return view.moves[-1]
    """
    desk.bot("chatty.py", body, top="print('imported')")
    desk.config(["chatty", "random"], games=20, top={"isolation": isolation})
    done = desk.run("--workers", 1)
    assert "thinking" not in done.stdout + done.stderr
    assert "[chatty] imported\n" in desk.log()
    assert "[chatty] thinking \\x1b[2J\n" in desk.log()
    assert len(desk.log()) < 80_000
    assert desk.rows()["chatty"]["faults"] == 0


def test_every_workers_log_lines_arrive_whole(desk):
    desk.bot("counter.py", extra="def __init__(self):\n    print('game', self.rng.random(), 'end')")
    desk.config(["counter", "random"], games=600)
    desk.run("--workers", 3)
    lines = [line.split("[counter] ")[1] for line in desk.log().splitlines() if "[counter]" in line]
    assert len(set(lines)) == len(lines) == 600
    assert all(line.startswith("game ") and line.endswith(" end") for line in lines)


def test_a_command_that_knows_nothing_of_batches_plays_like_the_same_python_bot(desk):
    desk.bot("last.py")
    sides = {"python": {"bot": "last"}, "crlf": talker("windows"), "full-pipes": talker("wordy")}
    for out, bot in sides.items():
        params = {"params": {"depth": 2}} if "command" in bot else {}
        desk.config(["random", {**bot, "name": "x", **params}], "heckmeck", games=260)
        desk.run(out=out)
    assert desk.games("python") == desk.games("crlf") == desk.games("full-pipes")
    assert "[x] params: {'depth': 2}" in desk.log("crlf")


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_javascript_example_beats_random(desk):
    desk.config(["random", {"from": ROOT / "examples/javascript-bot"}], games=60)
    desk.run()
    row = desk.rows()["javascript-bot"]
    assert (row["faults"], row["games"]) == (0, 60)
    assert row["wins"] > 50


def test_a_stored_fault_has_its_parts_as_data(desk):
    for name in ("raises", "sleeps"):
        desk.write(f"subs/{name}.py", (FIXTURES / f"faulty/{name}.py").read_text())
    desk.config(["greedy", {"from": "subs"}], games=2, gauntlet=["greedy"], top={"limits": LIMITS})
    desk.run()
    with reading(desk.folder / "run") as run:
        raised, slept = (cause.fault for cause in run.tournaments[0].causes())
    assert (raised.file, raised.line, raised.exception) == ("raises.py", 8, "ZeroDivisionError")
    assert "in move" in raised.traceback
    assert slept.seconds > LIMITS["move_seconds"]
