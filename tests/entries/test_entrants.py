import shutil

from tests.entries.planning import TRUSTED, entries_of, plan_of
from tests.kit import bot_source

EVERYONE = ["greedy", {"from": "subs"}]
ROSTER = {"entrants": "roster.csv", **TRUSTED}


def test_a_late_entrant_takes_nobodys_name_and_against_follows_the_entrant(desk):
    desk.bot("zoe.py", name="dicey")
    desk.config(EVERYONE, top=TRUSTED)
    desk.run()
    shutil.copytree(desk.folder / "run", desk.folder / "before")
    desk.bot("abe.py", "return view.moves[0]", name="dicey")
    assert "Playing 8 games" in desk.run().stderr
    entrants = {bot: row["entrant"] for bot, row in desk.rows().items()}
    assert entrants == {"greedy": None, "dicey": "zoe", "abe/dicey": "abe"}
    desk.run(out="fresh")
    assert desk.rows("fresh")["dicey"]["entrant"] == "abe"
    (table,) = desk.json("standings", "fresh", "--against", "before")["tournaments"]
    assert {line["entrant"] for line in table["standings"] if line["change"]} == {None, "zoe"}


def test_a_roster_or_a_changed_alias_only_relabels(desk):
    desk.bot("ann-north.py", name="dicey")
    desk.config(["greedy", "dicey"], top=TRUSTED)
    desk.run()
    first = desk.games()
    for alias, listed in (("", "dicey"), ("owl", "owl"), ("fox", "dicey")):
        desk.write("roster.csv", f"name,alias\nAnn North,{alias}\n")
        desk.config(["greedy", listed], anchor={"bot": listed}, top=ROSTER)
        assert "Playing 0 games" in desk.run().stderr
        assert desk.rows()[alias or "Ann North"]["entrant"] == "Ann North"
        assert [(g["id"], g["steps"]) for g in desk.games()] == [
            (g["id"], g["steps"]) for g in first
        ]


def test_a_listed_command_keeps_its_entrant_when_submissions_are_found_after_it(desk):
    desk.bot("ann.py")
    bots = [{"name": "far", "command": "far-bot"}, {"from": "subs"}]
    desk.config(bots, top={"plugins": [], **TRUSTED})
    plan = plan_of(desk)
    entrants = {name: plan.entrants[entry.entrant].name for name, entry in entries_of(plan).items()}
    assert entrants == {"far": "far", "ann": "ann"}


def test_an_entrant_has_one_bot_for_each_game_in_run_and_in_check(desk):
    desk.write("subs/ann.py", bot_source().replace("[B]", "[B, type('C', (B,), {'name': 'c'})]"))
    desk.bot("stranger.py")
    desk.write("roster.csv", "name\nAnn\n")
    desk.config(EVERYONE, top=ROSTER)
    assert "stranger.py matches nobody" in desk.run().stderr
    reason = desk.rows()["Ann"]["reason"]
    assert "2 Heckmeck bots compete" in reason
    assert reason in desk.arena("check", "subs/ann.py", "--config", "cup.yaml", code=2).stdout
    assert [row["name"] for row in desk.json("grades", "run")] == ["Ann"]


def test_a_bots_own_limits_hold_at_import_in_run_and_in_check(desk):
    for file in ("heavy.py", "other.py"):
        desk.bot(file, top="ballast = b'x' * (150 << 20)")
    heavy = {"bot": "heavy", "limits": {"memory_mb": 400}}
    desk.config([heavy, *EVERYONE], top={"limits": {"memory_mb": 100}})
    desk.run()
    assert (desk.rows()["heavy"]["games"], desk.rows()["heavy"]["faults"]) == (4, 0)
    assert "on import, it used more than 100 MB" in desk.rows()["other"]["reason"]
    found = desk.json("check", "subs", "--config", "cup.yaml", "--games", 2, code=2)["bots"]
    assert {bot["bot"]: bot["passed"] for bot in found} == {"heavy": True, "other": False}
