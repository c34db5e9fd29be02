"""Teams and overrides, from a download to the grades."""

import re

import pytest
import yaml

from tests.kit import bot_source, fetch, zipped
from tests.ladders import Ladder
from tests.reports import all_text

ROSTER = """name,id,alias,team
Ann North,5001,heron,North and South
Bo South,5002,owl,north and  south
Cy West,5003,,Blue
Di East,5004,,Blue
Ed Hill,5005,,
Flo Lake,5006,,
Gus Moor,5007,,random
"""
FIRST, LAST = bot_source("return view.moves[0]"), bot_source()
DOWNLOAD = {
    "northann_late_5001_90001_bot-1.py": FIRST,
    "southbo_5002_90002_work.zip": zipped({"work/bot.py": FIRST}),
    "westcy_5003_90003_bot.py": FIRST + "# by Cy",
    "eastdi_late_5004_90004_bot.py": LAST,
    "hilled_late_5005_90005_bot.py": "raise RuntimeError",
    "stranger_7777_90006_bot.py": LAST + "# by Flo",
}


def configure(desk, overrides=None, **tournament):
    top = {"entrants": "class.csv", "overrides": overrides or {}}
    desk.config(["random", {"from": "download.zip"}], games=2, top=top, **tournament)


@pytest.fixture
def course(desk):
    desk.write("class.csv", ROSTER)
    desk.write("download.zip", zipped(DOWNLOAD))
    desk.write("late/fix.py", LAST + "# mended")
    return desk


def grades_of(desk, *options):
    rows = desk.json("grades", "run", *options)
    return {row["id"]: (row["status"], row["late"], row["team"]) for row in rows}


def test_the_printed_lines_settle_disputed_and_unmatched_work(course):
    configure(course)
    said = course.run().stderr
    assert "Di East: download.zip:eastdi; Cy West: download.zip:westcy" in said
    grades = grades_of(course)
    assert grades["5001"] == grades["5002"] == ("rated", False, "North and South")
    assert grades["5003"][0] == grades["5004"][0] == "failed"
    assert grades["5006"][0] == "missing"

    pattern = r'"\w+": \{submission: .*\}'
    lines = re.findall(pattern, course.arena("grades", "run").stdout)
    assert sorted(lines) == sorted(re.findall(pattern, said))
    chosen = [line.replace("ID", "5006") for line in lines if "westcy" not in line]
    exceptions = {
        5005: {"submission": "late/fix.py", "late": False},
        "moor, gus": {"submission": "late/fix.py"},
    }
    configure(course, yaml.safe_load("\n".join(chosen)) | exceptions, anchor={"bot": "5002"})
    assert "overrides" not in course.run().stderr
    grades = grades_of(course, "--beat", "Bo South")
    assert grades["5003"] == grades["5004"] == ("rated", True, "Blue")
    assert grades["5005"] == grades["5006"] == ("rated", False, None)
    assert grades["5007"] == ("rated", None, "random")
    assert course.json("history", "run", "5002") == course.json("history", "run", "north and south")


@pytest.mark.long
def test_a_renamed_team_keeps_its_games_and_nothing_published_names_its_people(course):
    configure(course, {"Ed Hill": {"submission": "late/fix.py"}})
    course.run()
    before = course.rows("run")
    before["heron & owl"]["entrant"] = "Ann and Bo"
    course.write("class.csv", re.sub("(?i)north and +south", "Ann and Bo", ROSTER))
    assert "skips 12 of the config's 12 games" in course.run(report=True).stderr
    assert course.rows("run") == before
    published = all_text(course.folder / "run/report.html")
    assert "heron &amp; owl" in published
    assert not re.findall(r"North|South|Ann and|Cy West|westcy|Ed Hill|fix\.py|Blue\b", published)


@pytest.mark.long
@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ({"Ann Nort": {"late": False}}, 'Did you mean "Ann North"'),
        ({"5001": {"late": False}, "owl": {"late": True}}, "both stand for North and South"),
        ({"5001": {"submission": "late/fox.py"}}, 'Did you mean "fix.py"'),
        ({"5001": {"submission": "download.zip"}}, "holds several submissions"),
        ({"5001": {"submission": "download.zip:westci"}}, 'Did you mean "westcy"'),
    ],
)
def test_an_unclear_override_is_an_error_with_its_line(course, overrides, cause):
    configure(course, overrides)
    assert re.search(rf"cup\.yaml:\d+: .*{cause}", course.run(code=2).stderr)


@pytest.mark.long
def test_a_team_shares_its_page_on_a_ladder_and_an_override_replaces_its_upload(course):
    ladder = Ladder(course, top={"entrants": "class.csv"})
    links = ladder.links()
    assert links["Ann"] == links["Bo"] != links["Cy"]
    assert ladder.upload("Bo", FIRST) == "playing"
    ladder.await_games(**{"heron & owl": 4})
    assert "Ann North, Bo South" in fetch(links["Ann"])[1].replace("<wbr>", "")
    assert "Cy West, Di East" in fetch(ladder.organiser)[1].replace("<wbr>", "")
    course.write("late/fix.py", "raise RuntimeError")
    ladder.configure(overrides={"5001": {"submission": "late/fix.py"}, "Blue": {"late": True}})
    ladder.await_games(**{"heron & owl": 0})
    assert grades_of(course)["5002"][0] == "failed"
    ladder.configure()
    ladder.await_games(**{"heron & owl": 4})
    assert fetch(f"{ladder.organiser}/final", {})[0] == 200
    ladder.await_games("run/final", **{"heron & owl": 4})
    grades = grades_of(course)
    assert grades["5001"][0] == grades["5002"][0] == "rated"
