import shutil

import pytest

from tests.kit import ROOT, needs_landlock
from tests.reports import all_text

needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="no gcc on PATH")


def program(desk, name, build):
    shutil.copytree(ROOT / "examples/c-bot", desk.folder / "subs" / name)
    desk.write(f"subs/{name}/bot.yaml", f"game: heckmeck\ncommand: [./bot]\nbuild: {build}")


@needs_gcc
def test_the_c_example_is_built_once_on_a_copy_and_beats_random(desk):
    shutil.copytree(ROOT / "examples/c-bot", desk.folder / "subs/c-bot")
    desk.config(["c-bot", "random"], games=10)
    desk.run()
    desk.config(["c-bot", "random"], games=20)
    desk.run(env={"PATH": ""})
    row = desk.rows()["c-bot"]
    assert (row["games"], row["faults"]) == (20, 0)
    assert row["wins"] >= 18
    assert not (desk.folder / "subs/c-bot/bot").exists()


@needs_gcc
def test_a_failed_build_tells_its_author_why_and_the_public_nothing(desk):
    program(desk, "typo", "[gcc, -o, bot, bot.c]")
    desk.write("subs/typo/bot.c", "int main(void) { return secret_name; }")
    program(desk, "slow", "[sleep, '30']")
    limits = {"build_seconds": 0.3}
    slow = {"from": "subs/slow", "limits": limits}
    desk.config(["greedy", "random", {"from": "subs/typo"}, slow], top={"plugins": []})
    desk.run(report=True)
    rows = desk.rows()
    assert "typo/bot.yaml:3: the build failed" in rows["typo"]["reason"]
    assert "bot.c:1:25: error" in rows["typo"]["reason"]
    assert "0.3 s (build_seconds)" in rows["slow"]["reason"]
    assert "return secret_name" in desk.arena("check", "subs/typo", code=2).stdout
    assert "secret_name" not in all_text(desk.folder / "run/report.html")


@needs_landlock
def test_a_build_is_confined(desk):
    program(desk, "nosy", f"[cp, {desk.write('private.txt', 'x')}, bot]")
    assert "Permission denied" in desk.arena("check", "subs/nosy", code=2).stdout


@needs_gcc
@pytest.mark.parametrize("disabled", ["", "landlock2"])
def test_a_build_can_compile_a_helper_and_run_it(desk, disabled):
    program(desk, "twice", "sh build.sh")
    desk.write("subs/twice/helper.c", 'int puts(const char *); int main(void) { puts("-O1"); }')
    desk.write("subs/twice/build.sh", "gcc -o helper helper.c && ./helper >flags && sh link.sh")
    desk.write("subs/twice/link.sh", "gcc $(cat flags) -o bot bot.c")
    desk.config(["twice", "random"], games=2)
    desk.run(env={"ARENA_DISABLE": disabled})
    assert (desk.rows()["twice"]["games"], desk.rows()["twice"]["faults"]) == (2, 0)


@needs_gcc
def test_without_a_supervisor_what_a_build_makes_can_still_be_run(desk):
    program(desk, "plain", "[gcc, -o, bot, bot.c]")
    desk.config(["plain", "random"], games=2)
    desk.run(env={"ARENA_DISABLE": "supervisor"})
    assert (desk.rows()["plain"]["games"], desk.rows()["plain"]["faults"]) == (2, 0)


def test_a_build_is_held_to_the_scratch_limit(desk):
    program(desk, "bloated", "[dd, if=/dev/zero, of=bot, bs=1M, count=9]")
    desk.config([{"from": "subs"}, "greedy", "random"], games=2, top={"limits": {"scratch_mb": 4}})
    desk.run()
    assert "wrote more than 4 MB" in desk.rows()["bloated"]["reason"]
