import csv
import io

import pytest

from tests.entries.planning import TRUSTED
from tests.kit import ROOT, Desk

ORIGINAL = """
def worth(move, bonus=2):
    return bonus * (move.action == "stop") - abs(move.face - 3)

class Mine(arena.Bot):
    game = "heckmeck"
    def move(self, view):
        self.last = max(view.moves, key=worth)
        return self.last
"""
DISGUISED = """
class Other(arena.Bot):
    "All my own."
    name = "other"
    game = 'heckmeck'

    def move(self, table: "View") -> str:  # the best
        self.pick = max(
            table.moves, key=value
        )
        return self.pick

def value(m, extra=2): return extra * (m.action == 'stop') - abs(m.face - 3)
"""


def whole(code, name):
    return f"import arena\n{code}\n@arena.hookimpl\ndef arena_bots():\n    return [{name}]\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("course"))
    people = [
        "Inés Núñez",
        "Ben Copy",
        "Cem Clone",
        "Dee Dies",
        "Eve Typo",
        "Fay Gone",
        "=Gil Slow",
    ]
    people += ["Hal Start", "Ida Start"]
    rows = (f"{name},77{n:02},bird{n}" for n, name in enumerate(people))
    desk.write("roster.csv", "\n".join(["name,id,alias", *rows]))
    desk.write("subs/nunezines_LATE_7700_9001_a.py", whole(ORIGINAL, "Mine"))
    desk.write("subs/ben-copy.py", whole(DISGUISED, "Other"))
    clone = (ROOT / "bots/heckmeck_greedy.py").read_text().replace('"greedy"', '"clone"')
    desk.write("subs/cem-clone.py", clone)
    desk.bot("dee-dies.py", "os._exit(3)")
    desk.bot("eve-typo.py", top="secret_of_eve = 1 / 0")
    body = """
        if view.turn == 0 and not view.kept:
            print("secret_of_gil")
            if view.roll.count(6) == 3:
                raise KeyError("Gil Slow")
            time.sleep(5 * (view.roll.count(6) == 4))
        return view.moves[-1]
    """
    desk.bot("gil-slow.py", body)
    for name in ("hal-start", "ida-start"):
        desk.arena("new", name, "--game", "heckmeck", "--out", "subs")
    top = {"entrants": "roster.csv", "limits": {"move_seconds": 0.2}}
    desk.config(["greedy", "random", {"from": "subs"}], games=16, top=top)
    desk.run(report=True)
    return desk


def test_everybody_has_a_row(course):
    rows = course.json("grades", "run", "--beat", "random", "--beat", "greedy")
    by_name = {row["name"]: row for row in rows}
    assert {name: row["status"] for name, row in by_name.items() if row["rank"] is None} == {
        "Dee Dies": "withdrawn",
        "Eve Typo": "failed",
        "Fay Gone": "missing",
    }
    assert [row["name"] for row in rows if row["late"]] == ["Inés Núñez"]
    assert by_name["Cem Clone"]["beats"] == {"random": "yes", "greedy": "unclear"}
    assert by_name["Ben Copy"]["beats"]["greedy"] == "no"
    assert by_name["Fay Gone"] == {
        "name": "Fay Gone",
        "id": "7705",
        "tournament": "heckmeck",
        "status": "missing",
        "late": None,
        "team": None,
        "elo": None,
        "rank": None,
        "faults": 0,
        "beats": {"random": "no", "greedy": "no"},
    }
    assert (
        by_name["Dee Dies"]["beats"] == by_name["Eve Typo"]["beats"] == by_name["Fay Gone"]["beats"]
    )
    assert 'mean "greedy"' in course.arena("grades", "run", "--beat", "gredy", code=2).stderr


def test_the_csv_suits_excel_and_copies_are_noted_beside_it(course):
    done = course.arena("grades", "run", "--beat", "random", "--format", "csv")
    assert done.stdout.startswith("\ufeffname,id,")
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(done.stdout[1:]))}
    assert (rows["7700"]["name"], rows["7706"]["name"]) == ("Inés Núñez", "'=Gil Slow")
    notes = done.stderr.splitlines()
    assert len(notes) == 3
    assert "just like the bundled bot greedy: Cem Clone (agrees in 100% of" in notes[0]
    assert notes[1].endswith(": Ben Copy; Inés Núñez")


def test_feedback_holds_an_entrants_own_and_nobody_elses(course):
    course.arena("grades", "run", "--feedback", "pages")
    pages = {path.stem: path.read_text() for path in (course.folder / "pages").iterdir()}
    assert len(pages) == 9
    of_gil = ["secret_of_gil", "raise KeyError", "was stopped after 0.2", "cores: ", "slowest move"]
    for words in (*of_gil, "Grill", "Watch it"):
        assert words in pages["=Gil Slow"]
    assert "secret_of_eve" in pages["Eve Typo"]
    assert "No bot of yours" in pages["Fay Gone"]
    for name, page in pages.items():
        assert not any(other in page for other in pages if other != name)
        assert ("secret_of" in page) == (name in ("=Gil Slow", "Eve Typo"))


def test_the_report_is_personal_only_on_request(course):
    private = ["Gil Slow", "gil-slow", "Núñez", "7700", "secret_of_gil", "secret_of_eve", "raise K"]
    report = course.folder / "run/report.html"
    assert "bird6" in report.read_text()
    assert "raised an error (KeyError in line" in report.read_text()
    assert [words for words in private if words in report.read_text()] == []
    course.arena("report", "run", "--private")
    assert [words for words in private if words not in report.read_text()] == []


def test_feedback_has_the_entrants_own_analysis(desk):
    desk.bot("ada.py")
    desk.config(["ada", "greedy"], top=TRUSTED)
    desk.run()
    desk.arena("grades", "run", "--feedback", "pages")
    page, found = (
        (desk.folder / "pages/ada.html").read_text(),
        desk.json("analyse", "run", "--bot", "ada"),
    )
    assert f"gives away {found['cost']:.1f} percentage points" in page
    assert found["kinds"][0]["kind"] in page


def test_namesakes_are_told_apart_by_their_ids(desk):
    desk.write("roster.csv", "name,id\nSam Lee,5001\nSam Lee,5002\n")
    desk.bot("5001.py")
    desk.bot("5002.py")
    desk.config([{"from": "subs"}], top={"entrants": "roster.csv"})
    desk.run()
    desk.write("pages/Sam Lee.html", "")
    said = desk.arena("grades", "run", "--feedback", "pages").stderr
    assert said.endswith("were not updated: Sam Lee.html\n")
    assert "(5002)" in (desk.folder / "pages/Sam Lee (5002).html").read_text()
    names = [row["entrant"] for row in desk.json("history", "run", "--save", "saved")]
    assert names == sorted(path.name for path in desk.folder.glob("saved/*"))
    assert names == ["Sam Lee (5001)", "Sam Lee (5002)"]
