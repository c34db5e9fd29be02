import pytest

from tests.kit import bot_source

FAST = "--games", 1, "--workers", 1


@pytest.mark.long
def test_a_bot_for_two_passes_for_a_contest_of_two_and_is_told_so(desk):
    desk.bot("duel.py", "mine, theirs = view.stacks\nreturn view.moves[-1]")
    (found,) = desk.json("check", "subs/duel.py", *FAST, code=2)["bots"]
    assert "only with 3 or more players, and none with 2" in found["notes"][-1]
    desk.config(["greedy", "random"])
    (found,) = desk.json("check", "subs/duel.py", "--config", "cup.yaml", *FAST)["bots"]
    assert (found["players"], found["repeatable"]) == ([2], True)


def test_the_scores_and_the_repeated_games_have_the_contests_table_and_rules(desk):
    body = "assert (len(view.stacks), self.rules.max_turns) == (3, 9)\nreturn view.moves[-1]"
    desk.bot("trio.py", body)
    desk.config(["greedy", "random", "trio"], players=3, rules={"max_turns": 9})
    (found,) = desk.json("check", "subs/trio.py", "--config", "cup.yaml", *FAST)["bots"]
    assert (found["players"], found["repeatable"]) == ([3], True)
    assert found["scores"]


@pytest.mark.long
def test_each_line_about_a_failure_says_whose_it_is(desk):
    desk.write("subs/northann_101_5551_bot.py", bot_source(top="x = ("))
    desk.write("subs/southbo_102_5552_bot.py", bot_source(name="MyBot", game="hekmek"))
    desk.write("subs/westcy_103_5553_bot.py", bot_source("1 / 0", name="MyBot"))
    failures = desk.arena("bots", "subs").stderr
    assert "Failed to load: northann: bot.py:2: SyntaxError" in failures
    assert "southbo: bot.py:3: no game" in failures
    printed = desk.arena("check", "subs", *FAST, code=2).stdout
    assert "FAIL  MyBot (heckmeck) from westcy" in printed
    assert all(name in printed.splitlines()[-1] for name in ("northann", "southbo", "westcy"))
    desk.config(["greedy", {"from": "subs"}])
    assert "MyBot is the bot of westcy." in desk.run(report=True).stdout
    assert "MyBot is the bot of westcy." in desk.log()
    assert "is the bot of" not in (desk.folder / "run/report.html").read_text()
