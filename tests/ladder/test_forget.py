import contextlib
import json
import shutil
import sqlite3
import zlib
from pathlib import Path

import pytest

from arena.classroom.forgetting.spellings import Spellings
from arena.errors import InputError
from arena.ladder.forget import forgetting
from arena.store import database
from arena.store.lock import only_writer
from arena.store.reader import reading
from arena.store.uploads import Uploads
from tests.kit import FIXTURES, bot_source, fetch, zipped

STORES = FIXTURES / "stores"
ROSTER = "name,id\nAl,7\nZoë Quillfeather,550051\nCy East,15500512\nBo West,9\n"
NOISY = "print('SECRETOUTPUT')\nif self.rng.random() < 0.1: raise ValueError('SECRETERROR')\n"


def everything_in(folder):
    """Return the bytes of all files, and those of the compressed contents, in lower case."""
    parts = []
    for path in filter(Path.is_file, folder.rglob("*")):
        parts += path.name.encode(), path.read_bytes()
        if path.suffix == ".sqlite":
            with contextlib.closing(sqlite3.connect(path)) as db:
                for (data,) in db.execute("SELECT data FROM contents"):
                    with contextlib.suppress(zlib.error):
                        parts.append(zlib.decompress(data))
    return b"\n".join(parts).lower()


def without_names(games):
    def plain(game):
        return game | {"players": None, "faults": [fault["step"] for fault in game["faults"]]}

    return list(map(plain, games))


def ratings(rows):
    return sorted((row["elo"] or 0, row["low"] or 0, row["games"]) for row in rows.values())


def forget(folder, text):
    with forgetting(folder, text) as planned:
        planned.carry_out()
        return "\n".join([*planned.what_goes, *planned.what_is_left])


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("NORTH, Ann and northann_5005_17_bot.py", "X and X_17_bot.py"),
        ("Ann Northey, Joann North and Mary Ann North", None),
        ("15005, 50051, 0.5005 and 5005.5", None),
        ("ann.north@uni.example", "X@uni.example"),
    ],
)
def test_names_and_ids_are_found_only_as_whole_words(text, left):
    spellings = Spellings(["Änn North"], ["5005"], ["Mary Ann North"])
    assert spellings.replaced(text, "X") == (left or text)


@pytest.mark.long
def test_no_byte_of_a_student_is_left_and_nothing_else_moves(desk):
    def hand_in(files):
        desk.write("download.zip", zipped(files))
        desk.config(None, top={"plugins": ["download.zip"], "entrants": "roster.csv"}, games=6)
        config = json.loads((desk.folder / "cup.yaml").read_text())
        config["tournaments"][0]["bots"] = ["random", {"from": "download.zip"}]
        desk.write("cup.yaml", json.dumps(config))

    others = {"al_7_1001_bot.py": bot_source("print('Al 15500512'); return view.moves[0]")}
    others["westbo_9_1002_bot.py"] = bot_source(top="# SHAREDCODE")
    hers = "quillfeatherzoe_550051_{}_bot.py"
    desk.write("roster.csv", ROSTER)
    noisy = bot_source(f"{NOISY}return view.moves[-1]", top="# SECRETCODE")
    hand_in(others | {hers.format(1003): others["westbo_9_1002_bot.py"]})
    desk.run()
    hand_in(others | {hers.format(1004): noisy})
    desk.run()
    desk.run("--retry-faults")
    desk.arena("report", "run", "--private")
    markers = [b"quillfeather", b"550051_", b'"550051"', b"secretcode", b"secretoutput"]
    markers.append(b"secreterror")
    before = everything_in(desk.folder / "run")
    assert all(marker in before for marker in markers)
    games, rows = desk.games(), desk.rows()

    assert "Add --yes" in desk.arena("forget", "run", "550051", code=2).stderr
    assert desk.rows() == rows
    said = desk.arena("forget", "run", "Quillfeather, Zoe", "--yes").stderr
    assert "roster.csv" in said
    assert "download.zip" in said
    after = everything_in(desk.folder / "run")
    assert [marker for marker in markers if marker in after] == []
    assert b"sharedcode" in after
    assert "[Al] Al 15500512" in desk.log()
    assert without_names(desk.games()) == without_names(games)
    assert ratings(desk.rows()) == ratings(rows)
    assert desk.rows().keys() == {"Al", "Bo West", "entrant 2", "random"}
    assert [row["name"] for row in desk.json("grades", "run")] == ["Al", "Bo West", "Cy East"]
    desk.arena("history", "run", "--save", "saved")
    assert not (desk.folder / "saved/entrant 2").exists()
    game = next(game["id"] for game in desk.games() if "entrant 2" in game["players"])
    desk.arena("replay", "run", game)
    assert "arena forget" in desk.arena("replay", "run", game, "--debug", code=2).stderr

    desk.write("roster.csv", "name,id\nAl,7\nBo West,9\n")
    hand_in(others)
    assert "In all: 0 games" in desk.run("--dry-run").stdout


@pytest.fixture
def ladder(desk):
    shutil.copytree(STORES / "ladder-1", desk.folder, dirs_exist_ok=True)
    shutil.copy(desk.folder / "links.csv", desk.folder / "run")
    return desk.folder / "run"


def test_a_ladder_of_an_old_format_and_its_final_forget_a_member(desk, ladder):
    link = (ladder / "links.csv").read_text().splitlines()[2].rpartition("/")[2]
    markers = [b"entrant two", b'"owl"', link.encode()]
    assert all(marker in everything_in(ladder) for marker in markers)
    before = {out: (desk.games(out), desk.rows(out)) for out in ("run", "run/final")}
    (ladder / "arena.part").write_text("Entrant Two")
    (ladder / "notes.txt").touch()
    assert "notes.txt" in forget(ladder / "final", "owl")
    assert [marker for marker in markers if marker in everything_in(ladder)] == []
    for out, (games, rows) in before.items():
        assert without_names(desk.games(out)) == without_names(games)
        assert ratings(desk.rows(out)) == ratings(rows)
    assert Uploads(ladder).of(1)
    assert not Uploads(ladder).of(2)
    assert len((ladder / "links.csv").read_text().splitlines()) == 4
    with pytest.raises(InputError, match="forgotten them already"):
        forget(ladder, "owl")


def test_a_locked_final_stops_it(ladder):
    with only_writer(ladder / "final"), pytest.raises(InputError, match="played or served"):
        forget(ladder, "owl")


def test_it_goes_on_after_an_interruption_between_two_stores(ladder):
    whole = (ladder / "arena.sqlite").read_bytes()
    forget(ladder, "owl")
    (ladder / "arena.sqlite").write_bytes(whole)
    forget(ladder, "owl")
    assert b"entrant two" not in everything_in(ladder)


@pytest.mark.long
def test_the_ladder_is_served_afterwards_and_refuses_meanwhile(desk, ladder):
    tokens = [member.token for member in Uploads(ladder).members()]
    forget(ladder, "2")
    desk.write(
        "roster.csv", (desk.folder / "roster.csv").read_text().replace("Entrant Two,2,owl\n", "")
    )
    _, url = desk.serve("cup.yaml", "--out", "run", "--workers", 1)
    assert [fetch(f"{url.rstrip('/')}/entrant/{token}")[0] for token in tokens[:2]] == [200, 404]
    assert "played or served" in desk.arena("forget", "run", "1", "--yes", code=2).stderr


@pytest.mark.parametrize("form", ["1", "2-early", "2", "3", "4", "5"])
def test_every_format_forgets_each_entrant_in_turn(desk, form):
    folder = shutil.copytree(STORES / f"format-{form}", desk.folder / "run")
    games, rows = desk.games(steps=False), desk.rows()

    with reading(folder) as stored:
        names = [entrant.name for entrant in stored.run.entrants]
    assert names
    for name in names:
        forget(folder, name)
    assert without_names(desk.games(steps=False)) == without_names(games)
    assert ratings(desk.rows()) == ratings(rows)
    assert not desk.rows().keys() & set(names)


def test_a_team_keeps_its_code_until_its_last_member_goes(desk, ladder):
    folder = shutil.copytree(ladder / "final", desk.folder / "alone")
    with database.opened(folder / "arena.sqlite", "write") as db:
        run = json.loads(database.read_meta(db, "run"))
        members = [{"name": "Zoë Quill", "id": "5005", "alias": "owl"}]
        members.append({"name": "Bo West", "id": "5006", "alias": None})
        name = "Zoë Quill & Bo West"
        run["entrants"][1] |= {"name": name, "team": name, "id": None, "members": members}
        database.write_meta(db, "run", json.dumps(run))

    def has_code():
        with reading(folder) as stored:
            versions = stored.versions.by_id(1).values()
            return any(stored.versions.restore(version, desk.folder) for version in versions)

    rows = desk.rows("alone")
    assert "stay with the other members" in forget(folder, "5005")
    assert [word for word in (b"quill", b'"owl"') if word in everything_in(folder)] == []
    assert has_code()
    forget(folder, "Bo West")
    assert not has_code()
    assert ratings(desk.rows("alone")) == ratings(rows)


@pytest.mark.long
def test_an_unfinished_final_says_what_can_be_done(desk, ladder):
    with database.opened(ladder / "final/arena.sqlite", "write") as db:
        db.execute("DELETE FROM games WHERE number > 1")
    assert "Let it finish first" in forget(ladder, "owl")
    assert "play a new final" in desk.run(out="run/final", code=2).stderr
