import base64
import json
import random
import shutil
import sys

import psutil
import pytest

from tests.kit import PATIENT, ROOT, bot_source, fetch, is_alive, until, zipped
from tests.ladders import Ladder, Unserved, eventually

FIRST, LAST = bot_source("return view.moves[0]"), bot_source("return view.moves[-1]")


def lines(desk, *options, out="run"):
    text = desk.arena("export", out, *options).stdout
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.long
def test_versions_come_and_go_and_each_has_dice_of_its_own(desk):
    desk.bot("Ann Secret.py", name="old")
    ladder = Ladder(desk, bots=["greedy", "old", "Bob Ray"], anchor={"bot": "wren"})
    ladder.await_games(heron=4)
    handed_in = ladder.rows()["heron"]["fingerprint"]
    link = ladder.links()["Ann"]
    desk.write(
        "work/bot.py", bot_source("return view.moves[pick.AT]", top="import pick", name="greedy")
    )
    desk.write("work/pick.py", "AT = -1")
    desk.write("work/.venv/pyvenv.cfg", "")
    assert "PASS" in desk.arena("submit", "work/bot.py", f" {link}/\n").stdout
    eventually(lambda: ladder.rows()["heron"]["fingerprint"] != handed_in)
    ladder.await_games(heron=4)
    uploaded = ladder.rows()["heron"]["fingerprint"]
    games = lines(desk, "--all")
    assert len({json.dumps(game["steps"]) for game in games}) == 8  # though both play alike

    desk.write("bad.py", "import arena\nraise SystemError('mine')")
    assert "SystemError: mine" in desk.arena("submit", "bad.py", link, code=2).stdout
    assert "does not know this link" in desk.arena("submit", "bad.py", f"{link}0", code=2).stderr
    assert desk.json("submit", "work", link)["upload"] == 3
    assert fetch(f"{ladder.organiser}/1/uploads/3/withdraw", b"")[0] == 200
    eventually(lambda: ladder.rows()["heron"]["fingerprint"] == handed_in)
    assert ladder.state(f"{link}/uploads/1") == "withdrawn"
    assert fetch(f"{link}/uploads/1/go-back", b"")[0] == 409
    fetch(f"{ladder.organiser}/1/uploads/1/restore", b"")
    eventually(lambda: ladder.rows()["heron"]["fingerprint"] == uploaded)
    assert len(lines(desk, "--all")) == len(games)

    drawing = bot_source("return view.moves[os.urandom(1)[0] % len(view.moves)]")
    upload = ladder.send(f"{ladder.organiser}/2", drawing, "Ann Secret_90417_1234_bot.py")
    assert ladder.verdict(upload) == "playing"
    assert "its games do not repeat" in fetch(upload)[1]
    desk.bot("Zoe Unal.py")
    ladder.await_games(heron=8, **{"Bob Ray": 8})
    assert len(desk.json("history", "run")) == 3
    assert "Ann Secret" in desk.arena("grades", "run").stdout
    desk.arena("report", "run")
    assert "is busy" in desk.run(code=2).stderr


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="sets another process's limits")
def test_an_acknowledged_upload_outlasts_a_kill_and_a_full_disk(desk):
    ladder = Ladder(desk, games=40, luck=True)
    links, organiser = ladder.links(), ladder.organiser
    program = {
        "bot.yaml": "game: heckmeck\ncommand: node built.js\nbuild: cp bot.js built.js",
        "bot.js": (ROOT / "examples/javascript-bot/bot.js").read_text(),
    }
    uploads = [ladder.send("Ann", FIRST), ladder.send("Zoë", zipped(program), "js.zip")]
    family = ladder.process.children(recursive=True)
    ladder.process.kill()
    ladder.process.wait()
    ladder.start()
    until(lambda: not any(map(is_alive, family)))
    assert (ladder.links(), ladder.organiser) == (links, organiser)
    assert list(map(ladder.verdict, uploads)) == ["playing", "playing"]

    room = ladder.process.rlimit(psutil.RLIMIT_FSIZE)
    ladder.process.rlimit(psutil.RLIMIT_FSIZE, (200_000, room[1]))
    for size in 300_000, 3_000_000:  # the larger waits in a temporary file while it arrives
        noise = base64.b85encode(random.Random(0).randbytes(size))  # which does not compress
        desk.write("large.py", f"{LAST}#{noise.decode()}")
        assert "disk is full" in desk.arena("submit", "large.py", links["Ann"], code=2).stderr
    assert fetch(uploads[0] + "/file") == (200, FIRST)
    ladder.process.rlimit(psutil.RLIMIT_FSIZE, room)
    assert fetch(f"{ladder.url}entrant/0", b"x" * 3_000_000)[0] == 404
    assert ladder.upload("Bob", LAST) == "playing"
    ladder.await_games(heron=120, wren=120, greedy=120)
    desk.arena("backup", "run", "backup")
    ladder.process.terminate()
    assert ladder.process.wait(60) == 0

    (desk.folder / "again").mkdir()
    shutil.copy(desk.folder / "run/ladder.sqlite", desk.folder / "again")
    desk.run(out="again")
    assert lines(desk, out="again") == lines(desk)
    first, again = (desk.json("standings", out)["tournaments"][0] for out in ("run", "again"))
    assert again["standings"][0]["luck"] == first["standings"][0]["luck"]
    assert "In all: 0 games" in desk.run("--dry-run", out="backup").stdout


@pytest.mark.long
def test_slow_bots_hold_up_neither_checks_nor_games(desk):
    desk.bot("snail.py", "time.sleep(0.3)\nreturn view.moves[-1]")
    ladder = Ladder(desk, bots=["snail", "greedy"], games=400, top=PATIENT)
    stuck = ladder.send("Bob", bot_source("time.sleep(150)"))
    assert ladder.upload("Ann", FIRST) == "playing"
    eventually(lambda: ladder.rows().get("heron", {}).get("games", 0) >= 400)
    assert ladder.state(stuck) == "being checked"
    assert ladder.rows()["snail"]["games"] < 40
    eventually(lambda: "Queued: 1 check and " in fetch(ladder.url)[1])


def test_a_batch_in_flight_counts_once_when_a_newcomer_changes_the_order_of_the_field(desk):
    gate = desk.folder / "open"
    waits = f"""
        def __init__(self):
            print("a game begins")
            end = time.time() + 120
            while not os.path.exists({str(gate)!r}) and time.time() < end:
                time.sleep(0.01)
    """
    ladder = Unserved(desk, ["random"], top=PATIENT, games=2)
    ladder.admit(3, bot_source(extra=waits))
    with ladder.coordinator() as step:
        until(lambda: step() or "a game begins" in desk.log())
        ladder.admit(1, FIRST)
        until(lambda: step() or "heron" in desk.rows())
        gate.touch()
        until(step)
    assert [row["games"] for row in desk.rows().values()] == [4, 4, 4]
    assert desk.log().count("a game begins") == 4


def test_a_ladder_plays_the_rounds_of_a_precision_as_a_run_does(desk):
    field, trusted = ["greedy", "threshold"], {"isolation": "none"}
    ladder = Unserved(desk, field, trusted, games=2000, precision=30)
    ladder.play()
    (desk.folder / "again").mkdir()
    shutil.copy(desk.folder / "run/ladder.sqlite", desk.folder / "again")
    assert "precision of ±30 Elo was reached" in desk.run(out="again").stdout
    assert 64 < len(desk.games(steps=False)) < 2000
    assert desk.games(steps=False) == desk.games("again", steps=False)
