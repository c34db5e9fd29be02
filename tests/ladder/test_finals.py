"""A final keeps what it began with, and grades come from it."""

import contextlib
import shutil
import sqlite3
import sys

import pytest

from arena.config.file import load_config
from arena.errors import InputError
from arena.ladder import finals
from arena.ladder.planning import plan_for
from arena.session import Session
from arena.store.verdicts import Verdict
from tests.kit import ROOT, bot_source, zipped
from tests.ladders import ROSTER, Unserved, state_in

FIRST, LAST = bot_source("return view.moves[0]"), bot_source("return view.moves[-1]")
CRASHES = bot_source("os._exit(1)")
PROGRAM = (ROOT / "examples/javascript-bot/bot.js").read_text()


def change_everything(ladder):
    """Change the uploads, the roster and the config, and remove the files that were handed in."""
    ladder.state.uploads.withdraw(ladder.state.uploads.of(1)[-1], True)
    ladder.desk.write("roster.csv", "name,id\nAnn Renamed,90417\nNew Comer,5\n")
    shutil.rmtree(ladder.desk.folder / "subs", ignore_errors=True)
    limits = {"move_seconds": 7, "start_seconds": 77}
    ladder.configure(["random"], {"limits": limits}, games=2, rules={"flip_returned_tile": False})


def forget_the_seals(folder):
    with contextlib.closing(sqlite3.connect(folder / "arena.sqlite")) as db, db:
        assert db.execute("DELETE FROM meta WHERE key = 'seals'").rowcount == 1
        db.execute("UPDATE meta SET value = replace(value, 'has_open_field', 'is_ladder')")
        db.execute("DROP TABLE libraries")
        db.execute("ALTER TABLE versions DROP upload")
        db.execute("ALTER TABLE timings DROP uses_clock")
        for table in ("faults", "replaced_faults"):
            db.execute(f"ALTER TABLE {table} DROP advice")
        db.execute("PRAGMA user_version = 3")


def plan_in(desk, out):
    with Session(load_config(desk.folder / "cup.yaml"), out=desk.folder / out) as session:
        return plan_for(session)


def test_nothing_rewrites_a_finished_final_but_its_scale(desk):
    ladder = Unserved(desk, games=12)
    for member, source in enumerate((FIRST, LAST, CRASHES), 1):
        ladder.admit(member, source)
    ladder.play(final=1)

    def everything():
        games = desk.arena("export", "run/final", "--all").stdout
        return games, desk.json("standings", "run/final"), desk.json("grades", "run/final")

    before = everything()
    assert [row["status"] for row in before[2]] == ["rated", "rated", "withdrawn"]
    change_everything(ladder)
    ladder.play(final=1)
    assert "this final is finished" in desk.run(out="run/final").stderr
    assert "In all: 0 games" in desk.run("--dry-run", out="run/final").stdout
    assert "play a new final" in desk.run("--retry-faults", out="run/final", code=2).stderr
    words = "serve", "cup.yaml", "--port", 0, "--out", "run/final"
    assert "holds a final" in desk.arena(*words, code=2).stderr
    assert everything() == before

    shutil.copytree(desk.folder / "run/final", desk.folder / "copy")
    ladder.configure(["random"], anchor={"bot": "Ann Secret", "elo": 100}, luck=True)
    desk.run(out="copy")
    (table,) = desk.json("standings", "copy")["tournaments"]
    heron = next(line for line in table["standings"] if line["bot"] == "heron")
    assert (heron["elo"], heron["games"], heron["luck"] is None) == (100, 24, False)
    ladder.configure(["random"], anchor={"bot": "random"})
    assert "keeps the scale" in desk.run(out="copy").stderr
    assert desk.rows("copy")["heron"]["elo"] == 100


@pytest.mark.skipif(sys.platform == "win32", reason="builds with cp")
@pytest.mark.parametrize("has_seals", [True, False])
def test_an_interrupted_final_goes_on_as_it_began(desk, has_seals):
    desk.bot("Zoe Unal.py")
    desk.write("subs/.outsider/bot.js", PROGRAM)
    bots = [
        {"name": "bold", "bot": "threshold", "params": {"stop_at": 27}},
        {"name": "outsider", "dir": "subs/.outsider", "command": "node bot.js"},
        {"bot": "Ann Secret", "limits": {"move_seconds": 9}},
        {"from": "subs"},
    ]
    top = {"limits": {"start_seconds": 33}}
    ladder = Unserved(desk, bots, top, games=2, gauntlet=["Ann Secret", "bold"], max_tables=5)
    ladder.admit(1, FIRST)
    manifest = "game: heckmeck\ncommand: node built.js\nbuild: cp bot.js built.js"
    ladder.admit(2, zipped({"bot.yaml": manifest, "bot.js": PROGRAM}), "js.zip")
    with ladder.coordinator(final=1):
        pass
    if not has_seals:
        forget_the_seals(ladder.folder / "final")
    assert not finals.is_finished(ladder.folder / "final")
    (begun,) = desk.json("standings", "run/final")["tournaments"]
    change_everything(ladder)

    (planned,) = plan_in(desk, "run/final").tournaments
    limits = {bot.name: (bot.limits.move_seconds, bot.limits.start_seconds) for bot in planned.bots}
    assert limits == dict.fromkeys(("owl", "bold", "outsider", "wren"), (1, 33)) | {
        "heron": (9, 33)
    }
    assert "this final goes on" in desk.run(out="run/final").stderr
    assert finals.is_finished(ladder.folder / "final")
    (ended,) = desk.json("standings", "run/final")["tournaments"]
    assert planned.tournament.rules["flip_returned_tile"]
    fields = ({(r["bot"], r["fingerprint"]) for r in t["standings"]} for t in (begun, ended))
    assert next(fields) == next(fields)
    games = desk.games("run/final")
    assert len(games) == 10
    assert all({"heron", "bold"} & set(game["players"]) and not game["faults"] for game in games)


def test_a_final_whose_outside_code_has_changed_stops_and_says_so(desk):
    program = desk.write("outside.js", PROGRAM)
    ladder = Unserved(desk, ["greedy", {"name": "outsider", "command": ["node", str(program)]}])
    with ladder.coordinator(final=1):
        pass
    assert plan_in(desk, "run/final").games == 4
    program.write_text(f"{PROGRAM}\n// changed")
    with pytest.raises(InputError, match=r'"outsider" needs from outside .* play a new final'):
        plan_in(desk, "run/final")


@pytest.mark.long
def test_grades_come_from_the_latest_finished_final(desk):
    def graded(*options):
        rows = desk.json("grades", "run", *options)
        return {row["source"] for row in rows}, [row["status"] for row in rows]

    ladder = Unserved(desk)
    first = ladder.admit(1, FIRST)
    ladder.play()
    assert "has not begun" in desk.run(out="run/final", code=2).stderr
    assert "no final is finished" in desk.arena("grades", "run").stdout
    ladder.play(final=1)
    ladder.state.uploads.withdraw(first, True)
    ladder.admit(2, LAST)
    desk.write("roster.csv", f"{ROSTER}Zz Late,5,\n")
    ladder.play()
    with ladder.coordinator(final=2):
        pass
    assert graded() == ({"final"}, ["rated", "missing", "missing"])
    assert graded("--ladder") == ({"ladder"}, ["missing", "rated", "missing", "missing"])
    as_csv = desk.arena("grades", "run", "--format", "csv")
    assert (
        as_csv.stdout.splitlines()[0] == "\ufeffname,id,tournament,status,late,elo,rank,faults,team"
    )
    for words in "Graded on the final in run", "final-2 is unfinished", "a row: Zz Late (5)":
        assert words in as_csv.stderr
    desk.run(out="run/final-2")
    assert graded()[0] == {"final-2"}


def test_a_request_that_is_sent_twice_begins_one_final(desk):
    ladder = Unserved(desk)
    state, numbers = ladder.state, []
    for after in 0, 0, 2, 1, 1, 0:
        state.begin_final(after)
        numbers.append(state.final)
    assert numbers == [1, 1, 1, 2, 2, 2]
    ladder.play(final=2)
    desk.write("roster.csv", "nmae\n")
    with pytest.raises(InputError, match=r"mend this first: .*roster.csv:1"):
        state.begin_final(2)
    desk.write("roster.csv", ROSTER)
    state.begin_final(2)
    assert state_in(desk).final == 3
    state.uploads.set_note("final", "1")
    assert state_in(desk).final == 2


def test_an_entrant_whose_uploads_all_failed_is_not_missing(desk):
    ladder = Unserved(desk)
    ladder.admit(1, bot_source())
    uploads = ladder.state.uploads
    uploads.add(2, "bot.py", b"1 / 0", False)
    uploads.judge(uploads.of(2)[-1], Verdict(False, "ZeroDivisionError in line 1"))
    for final in 0, 1:
        ladder.play(final)
        rows = desk.json("grades", "run", "--feedback", "pages")
        assert [row["status"] for row in rows] == ["rated", "failed", "missing"]
        pages = [path.stem for path in desk.folder.glob("pages/*") if "ZeroDiv" in path.read_text()]
        assert pages == ["Bob Ray"]
