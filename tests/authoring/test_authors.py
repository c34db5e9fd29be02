import json
import os
import shlex
import subprocess
import sys

import click
import pytest

from arena.authoring.by_hand import match_move
from arena.cli.commands import arena
from tests.kit import ROOT, bot_source, zipped

FAST = "--games", 2, "--workers", 1


def check(desk, *arguments, code):
    done = desk.arena("check", *arguments, *FAST, "--format", "json", code=code)
    return {bot["bot"]: bot for bot in json.loads(done.stdout)["bots"]}


@pytest.mark.long
def test_a_new_contest_runs_and_its_starters_pass(desk):
    desk.arena("init", "cup")
    assert "exists already" in desk.arena("init", "cup", code=2).stderr
    assert "\nseed" not in (desk.folder / "cup/arena.yaml").read_text()
    found = check(desk, "cup/submissions", "--config", "cup/arena.yaml", code=0)
    assert found["heckmeck-starter"]["players"] == [2]
    assert found["grabby-starter"]["repeatable"] is True
    assert {score["opponent"] for score in found["grabby-starter"]["scores"]} >= {
        "random",
        "champion",
    }
    assert 0 < found["grabby-starter"]["slowest_move"] < found["grabby-starter"]["move_seconds"]


@pytest.mark.long
def test_the_starters_pass_a_strict_type_check(desk):
    desk.arena("init", "cup")
    files = sorted((desk.folder / "cup/submissions").iterdir())
    mypy = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", *files]
    subprocess.run(mypy, check=True, cwd=desk.folder, env={**os.environ, "MYPYPATH": str(ROOT)})


def test_new_keeps_to_its_folder(desk):
    assert "cannot be a bot's name" in desk.arena("new", "../up", "--game", "grabby", code=2).stderr
    desk.arena("new", "2fast", "--game", "grabby")
    assert "2fast" in desk.arena("bots", "2fast.py").stdout


def test_a_fault_shows_the_position_and_a_command_that_reproduces_it(desk):
    desk.bot("my bot.py", "return view.moves[len(view.stacks) // 7 * 99]")
    text = desk.arena("check", "subs/my bot.py", *FAST, code=2).stdout
    for part in (
        "FAIL",
        "my bot.py:7: IndexError",
        "with 7 players",
        "Grill",
        "Legal moves: ",
        "* 99]",
    ):
        assert part in text
    command = shlex.split(text.split("Reproduce it: ")[1].splitlines()[0])[1:]
    position = text.split("The position")[1].split("Legal moves")[0]
    for extra in ([], ["--debug"]):
        assert position in desk.arena(*command, *extra, code=2).stdout


def test_check_finds_foreign_randomness_slowness_and_the_wrong_game(desk):
    desk.bot("stdlib.py", "return random.choice(view.moves)", top="import random")
    desk.bot(
        "np.py", "return view.moves[R.randint(len(view.moves))]", top="import numpy.random as R"
    )
    desk.bot("slow.py", "time.sleep(20)")
    desk.bot("other.py", game="grabby")
    desk.bot("forgetful.py", "view.moves[0]")
    desk.write("subs/empty.py", "")
    desk.config(["greedy", "random"], top={"limits": {"move_seconds": 0.2}, "isolation": "none"})
    found = check(desk, "subs", "--config", "cup.yaml", code=2)
    assert not any(bot["passed"] for bot in found.values())
    assert found["stdlib"]["repeatable"] is found["np"]["repeatable"] is False
    assert found["slow"]["faults"][0]["kind"] == "timeout"
    assert "the contest is in heckmeck" in found["other"]["problems"][0]
    assert "`return` missing" in found["forgetful"]["faults"][0]["message"]
    assert "offers no bot" in found["empty"]["problems"][0]


def test_play_asks_again_gives_hints_and_leaves_at_the_end_of_input(desk):
    typed = "dail 2\nhint\n2\n"
    text = desk.arena("play", "--game", "grabby", "odds", "odds", "--seed", 1, stdin=typed).stdout
    assert "That is not one move" in text
    assert "champion would play dial" in text
    assert text.count("dials in secret") == 2
    assert text.count("<?>") == 2
    assert text.endswith("You leave the table.\n")


def test_a_person_can_finish_a_game_against_a_faulty_bot(desk):
    desk.bot("broken.py", "raise ValueError('oops')")
    typed = "".join(f"{face} sto\n" for face in range(1, 7)) * 60
    text = desk.arena(
        "play", "--game", "heckmeck", "subs/broken.py", "--seat", 1, "--seed", 1, stdin=typed
    ).stdout
    assert text.count("has a fault") == 1
    assert "[21~]" in text
    assert "Result: 1. " in text
    assert "Human rolls" in text
    assert "Your chance to win: " in text
    assert "Mistake: stops too early" in text


@pytest.mark.parametrize(
    ("typed", "move"),
    [("1", "bet 1"), ("B 10", "bet 10"), ("p", "pass"), ("bet", None), ("", None), ("7", None)],
)
def test_what_typing_means(typed, move):
    assert match_move(typed, ["bet 1", "bet 10", "pass"]) == move


def test_replay_shows_each_step_and_debug_asks_the_bot_again(desk):
    body = """
        print("pondering")
        if view.turn > 5:
            breakpoint() if os.environ.get("PAUSE") else 1 / 0
        return self.rng.choice(view.moves)
    """
    desk.bot("mine.py", body)
    desk.config(["mine", "greedy"])
    desk.run()
    game = desk.games()[1]
    text = desk.arena("replay", "run", game["id"]).stdout
    assert f"\n{len(game['steps'])}. " in text
    assert "Fault of mine" in text
    assert "pondering" not in text
    text = desk.arena("replay", "run", game["id"], "--debug").stdout
    again = [line.split("'")[1] for line in text.splitlines() if "now answers" in line]
    seat = game["players"].index("mine")
    assert again == [step["move"] for step in game["steps"] if step.get("seat") == seat]
    assert "pondering" in text
    assert "mine now fails" in text
    paused = desk.arena(
        "replay", "run", game["id"], "--debug", env={"PAUSE": "1"}, stdin="p 6*7\nq\n"
    )
    assert "(Pdb) 42" in paused.stdout


@pytest.mark.parametrize("name", sorted(arena.commands))
def test_every_help_has_an_example_that_parses(name):
    command = arena.commands[name]
    example = command.help.split("Example:")[1].split(">")[0].split()
    assert example[:2] == ["arena", name]
    assert command.make_parser(click.Context(command)).parse_args(example[2:])[1] == []


def test_help_imports_nothing_heavy(desk):
    imported = desk.arena("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "click" in imported
    assert not any(name in imported for name in ("numpy", "scipy", "dask"))


def test_check_takes_a_bot_with_its_helper_and_fails_what_run_cannot_play(desk):
    desk.bot("ada/bot.py", "return view.moves[helper.AT]", top="import helper")
    desk.write("subs/ada/helper.py", "AT = 0")
    assert check(desk, "subs/ada/bot.py", code=0)["ada"]["passed"]
    faulty = bot_source("assert self.rules.max_turns > 9\nreturn view.moves[0]")
    desk.write(
        "all.zip", zipped({"ann_1_100_a.zip": zipped({"a.py": faulty}), "b_2_101_b.zip": ""})
    )
    short = {"game": "heckmeck", "name": "short", "rules": {"max_turns": 9}}
    desk.config([], top={"tournaments": [{"game": "heckmeck"}, short]})
    found = check(desk, "all.zip", "--config", "cup.yaml", code=2)
    assert "cannot be unpacked" in found["b"]["problems"][0]
    again = shlex.split(found["ann"]["faults"][0]["reproduce"])[1:]
    assert "AssertionError" in desk.arena(*again, code=2).stdout


def test_a_hint_in_the_middle_of_a_round_of_grabby_is_sound(desk):
    words = "play", "--game", "grabby", "odds", "odds", "--seed", 1
    done = desk.arena(*words, stdin="2\nhint\n", env={"PYTHONWARNINGS": "error"})
    assert "champion would play bet" in done.stdout


def test_a_profile_finds_the_slow_line_of_a_bot_that_never_finishes_a_move(desk):
    top = "def ponder():\n    end = time.time() + 60\n    while time.time() < end: pass"
    desk.bot("slow.py", "ponder()", top=top)
    desk.config(["greedy", "random"], top={"limits": {"move_seconds": 0.1}})
    found = check(desk, "subs/slow.py", "--config", "cup.yaml", "--profile", code=2)["slow"]
    hot = found["profile"][0]
    assert (hot["file"], hot["line"], hot["function"]) == ("slow.py", 4, "ponder")
    assert hot["source"].startswith("while time")
    assert (hot["share"] > 0.9, found["faults"][0]["kind"]) == (True, "timeout")
