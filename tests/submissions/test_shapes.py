"""Work in the shapes in which classes hand it in."""

import dataclasses
import sys

import pytest

from arena.submissions.discovery import Discovery
from arena.submissions.snapshots import Workspace
from arena.system import this_system
from tests.entries.planning import TRUSTED, entries_of, plan_of
from tests.kit import bot_source, notebook, tarred, zipped
from tests.reports import all_text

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


@pytest.fixture
def workspace():
    workspace = Workspace(this_system(), ())
    yield workspace
    workspace.close()


def discover(workspace, path):
    return Discovery(workspace.scratch, ()).under(path)


def file_names(workspace, submission):
    return [file.name for file in workspace.snapshot(submission).files]


def configure_both_games(desk, place):
    tournaments = [
        {"game": game, "games": 2, "bots": ["random", {"from": place}], "gauntlet": ["random"]}
        for game in ("heckmeck", "grabby")
    ]
    desk.config([], top={"plugins": [place], "tournaments": tournaments})


def test_every_shape_plays_and_nothing_vanishes(desk):
    everything = WORK | BROKEN | {"notes.pdf": ""}
    for name, content in everything.items():
        desk.write(f"subs/{name}", content)
    (desk.folder / "subs/repository/my env/python").symlink_to(sys.executable)
    configure_both_games(desk, "subs")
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

    # Packed into one download, they are the very same bots, and so play the same games.
    desk.write("download.zip", zipped(everything))
    configure_both_games(desk, "download.zip")
    plan = plan_of(desk)
    assert " ".join(plan.warnings).count("notes.pdf") == 1
    for number, lines in enumerate((heckmeck, grabby)):
        packed = {bot: (e.fingerprint, e.reason) for bot, e in entries_of(plan, number).items()}
        assert packed == {bot: (one["fingerprint"], one["reason"]) for bot, one in lines.items()}


def test_a_path_is_one_submission_for_compare(desk):
    desk.write("a/main.py", SPLIT)
    desk.write("a/helper.py", HELPER)
    desk.write("b.zip", zipped({"x/heckmeck.py": PLAIN, "x/grabby.py": GRABBY}))
    result = desk.json("compare", "a", "b.zip", "--game", "heckmeck", "--max-games", 4)
    assert (result["games"], result["elo"], result["faults"]) == (4, 0, {"new": 0, "old": 0})


def test_a_folder_whose_files_import_one_another_is_one_submission(desk, workspace):
    desk.write("a/main.py", SPLIT)
    desk.write("a/helper.py", HELPER)
    desk.write("two.zip", zipped({"ann.py": PLAIN, "ben.py": bot_source("return view.moves[0]")}))
    found = [discover(workspace, desk.folder / path).submissions for path in ("a", "two.zip")]
    assert [[one.name for one in some] for some in found] == [["a"], ["ann", "ben"]]


def test_a_canvas_file_has_its_authors_name_and_the_fingerprint_of_a_plain_one(desk):
    desk.write("subs/anna_LATE_101_9001_bot-1.py", PLAIN)
    desk.write("subs/plain.py", PLAIN)
    desk.config([{"from": "subs"}], games=2, top=TRUSTED)
    desk.run(report=True)
    rows = desk.rows()
    assert rows["anna"]["fingerprint"] == rows["plain"]["fingerprint"]
    assert rows["anna"]["entrant"] == "anna"
    assert "_101_" not in all_text(desk.folder / "run/report.html")


def test_the_latest_upload_to_canvas_counts_unless_an_earlier_one_is_named(desk, workspace):
    earlier = desk.write("subs/anna_101_9001_main.py", SPLIT)
    desk.write("subs/anna_101_9002_helper.py", HELPER)
    desk.write("subs/anna_101_9003_main-1.py", SPLIT + "# mended")
    (latest,), strays = discover(workspace, desk.folder / "subs")
    (named,), _ = discover(workspace, earlier)
    assert strays == [earlier.name]
    assert file_names(workspace, latest) == file_names(workspace, named) == ["helper.py", "main.py"]
    assert (latest.root / "main.py").read_text().endswith("# mended")
    assert ((named.root / "main.py").read_text(), named.entry) == (SPLIT, "main.py")


def test_a_version_has_no_environment_and_only_a_program_has_node_modules(desk, workspace):
    for name in ("bot.py", "bot.py~", "env/pyvenv.cfg", "env/lib/x.py", "node_modules/x.js"):
        desk.write(f"ann/{name}", "")
    (python,), _ = discover(workspace, desk.folder / "ann")
    assert file_names(workspace, python) == ["bot.py"]
    program = dataclasses.replace(python, is_program=True)
    assert file_names(workspace, program) == ["bot.py", "node_modules/x.js"]


def test_a_file_in_utf_16_plays(desk):
    desk.write("subs/wide.py", bot_source().encode("utf-16"))
    desk.config(["wide", "greedy"], games=2)
    desk.run()
    assert desk.rows()["wide"]["games"] == 2
