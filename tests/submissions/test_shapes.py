"""Work in the shapes in which classes hand it in."""

import sys

import pytest

from tests.kit import bot_source, notebook, tarred, zipped

PLAIN, GRABBY = bot_source(), bot_source(game="grabby")
SPLIT = bot_source("return helper.pick(view)", top="import helper")
HELPER = "def pick(view):\n    return view.moves[-1]\n"
WORK = {
    "any-name/my_bot.py": PLAIN,
    "helped/main.py": SPLIT,
    "helped/helper.py": HELPER,
    "both/heckmeck.py": PLAIN,
    "both/grabby.py": GRABBY,
    "repository/src/player/main.py": SPLIT,
    "repository/src/player/helper.py": HELPER,
    "repository/tests/test_main.py": PLAIN.replace("-1", "0"),
    "repository/my env/pyvenv.cfg": "",
    "repository/my env/lib/other.py": bot_source(name="other"),
    "repository/node_modules/x/bot.py": "",
    "notebook.ipynb": notebook("!ls", PLAIN, "arena.play_game('heckmeck', [B, 'nobody'])"),
    "windows.zip": zipped({"top\\a.py": SPLIT, "top\\helper.py": HELPER, "__MACOSX/._a.py": "\0"}),
    "inner/work.tar.gz": tarred({"work/a.py": PLAIN}),
    "anna_101_9001_bot.py": SPLIT,
    "anna_101_9002_helper-1.py": HELPER,
    "bert_LATE_102_9003_work-2.zip": zipped({"a.py": PLAIN}),
    "Cleo C_103_assignsubmission_file_/work.zip": zipped({"w/a.py": SPLIT, "w/helper.py": HELPER}),
}
PLAYERS = {"any-name", "helped", "both", "repository", "notebook", "windows", "inner"}
PLAYERS |= {"anna", "bert", "Cleo C"}
BROKEN = {
    "rivals/one.py": PLAIN,
    "rivals/two.py": bot_source(name="two"),
    "escapes.zip": zipped({"../bot.py": PLAIN}),
    "essay/report.pdf": "",
    "packed.rar": "",
    "typo.py": PLAIN + "oops(",
    "sk/bot.py": bot_source(top="import sklearn_x"),
}
CAUSES = {
    "rivals": "compete to be the bot: one.py, two.py",
    "escapes": "outside its folder",
    "essay": "holds no bot",
    "packed": "Hand in a zip",
    "typo": "SyntaxError",
    "sk": "ask the organiser to install it",
}


@pytest.mark.parametrize("place", ["subs", "download.zip"])
def test_every_shape_plays_and_nothing_vanishes(desk, place):
    everything = WORK | BROKEN | {"notes.pdf": ""}
    if place == "subs":
        for name, content in everything.items():
            desk.write(f"subs/{name}", content)
        (desk.folder / "subs/repository/my env/python").symlink_to(sys.executable)
    else:
        desk.write(place, zipped(everything))
    tournaments = [
        {"game": game, "games": 2, "bots": ["random", {"from": place}], "gauntlet": ["random"]}
        for game in ("heckmeck", "grabby")
    ]
    desk.config([], top={"plugins": [place], "tournaments": tournaments})
    assert desk.run().stderr.count("notes.pdf") == 1
    heckmeck, grabby = (
        {line["bot"]: line for line in table["standings"]}
        for table in desk.json("standings", "run")["tournaments"]
    )
    assert {bot for bot, line in heckmeck.items() if line["games"]} == PLAYERS | {"random"}
    assert not any(line["faults"] for line in heckmeck.values())
    for bot, words in CAUSES.items():
        assert words in heckmeck[bot]["reason"]
    assert set(grabby) == {"random", "both", "escapes", "essay", "packed"}


def test_a_path_is_one_submission_for_compare(desk):
    desk.write("a/main.py", SPLIT)
    desk.write("a/helper.py", HELPER)
    desk.write("b.zip", zipped({"x/heckmeck.py": PLAIN, "x/grabby.py": GRABBY}))
    result = desk.json("compare", "a", "b.zip", "--game", "heckmeck", "--max-games", 4)
    assert (result["games"], result["elo"], result["faults"]) == (4, 0, {"new": 0, "old": 0})


def test_a_folder_whose_files_import_one_another_is_one_submission(desk):
    desk.write("a/main.py", SPLIT)
    desk.write("a/helper.py", HELPER)
    desk.write("two.zip", zipped({"ann.py": PLAIN, "ben.py": bot_source("return view.moves[0]")}))
    found = desk.json("bots", "a", "two.zip")
    assert [bot["name"] for bot in found if bot["origin"] != "bundled"] == ["a", "ann", "ben"]


def test_a_canvas_file_keeps_the_name_and_fingerprint_of_a_plain_one(desk):
    desk.write("subs/anna_LATE_101_9001_bot-1.py", PLAIN)
    desk.write("subs/plain.py", PLAIN)
    desk.config([{"from": "subs"}])
    desk.run(report=True)
    rows = desk.rows()
    assert rows["anna_LATE_101_9001_bot-1"]["fingerprint"] == rows["plain"]["fingerprint"]
    assert rows["anna_LATE_101_9001_bot-1"]["entrant"] == "anna"
    assert "_101_" not in (desk.folder / "run/report.html").read_text()


def test_a_file_in_utf_16_plays(desk):
    desk.write("subs/wide.py", bot_source().encode("utf-16"))
    desk.config(["wide", "greedy"], games=2)
    desk.run()
    assert desk.rows()["wide"]["games"] == 2
