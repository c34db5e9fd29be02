"""All that a release has stored opens whole."""

import contextlib
import csv
import hashlib
import io
import itertools
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from arena.config.schema import Limits
from arena.errors import InputError
from arena.games import CHANCE, OVER, replay
from arena.ladder import backup
from arena.plugins.installed import find_game
from arena.store import STORE_FILE, UPLOADS_FILE, database
from arena.store.migrations import Migration, capped_games
from arena.store.past import past_of
from arena.store.reader import reading
from arena.store.records import Outcome, pack_outcome
from arena.store.uploads import Uploads
from arena.store.verdicts import Verdict
from tests.kit import FIXTURES, fetch, needs_landlock, until

STORES = FIXTURES / "stores"
FORMATS = sorted(STORES.glob("format-*"))
"""Format 2 has two fixtures, because its earliest stores lack some columns."""
LADDER = STORES / "ladder-1"
"""Four people, of whom three have sent two uploads each. One of those failed its check, one is
withdrawn, and one is a program with a build. The final is finished."""


def sql(path, statement, *values):
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


def dump(path):
    with contextlib.closing(sqlite3.connect(path)) as db:
        return [*db.execute("PRAGMA user_version"), *db.iterdump()]


def migrate(path):
    with database.opened(path, "write"):
        pass


@pytest.fixture
def ladder(desk):
    shutil.copytree(LADDER, desk.folder, dirs_exist_ok=True)
    return desk.folder / "run"


@pytest.mark.parametrize("released", FORMATS, ids=lambda path: path.name)
def test_a_store_of_every_released_format_opens_whole(desk, released):
    shutil.copytree(released, desk.folder / "run")
    export = desk.arena("export", "run").stdout
    assert export == (released / "export.jsonl").read_text()
    assert {game["game"] for game in map(json.loads, export.splitlines())} == {"heckmeck", "grabby"}
    rows = desk.rows()
    assert rows["doomed"]["reason"].startswith("withdrawn")
    assert rows["greedy"]["elo"] == 1000
    desk.arena("report", "run")


def test_every_format_ends_with_the_same_columns():
    query = (
        "SELECT tables.name, columns.name FROM sqlite_master AS tables, "
        "pragma_table_info(tables.name) AS columns ORDER BY 1, cid"
    )
    layouts = set()
    for released in FORMATS:
        with database.opened(released / STORE_FILE, "read") as db:
            layouts.add(tuple(db.execute(query)))
    assert len(layouts) == 1


def test_the_current_formats_have_fixtures():
    assert FORMATS[-1].name == f"format-{database.KINDS[STORE_FILE].format}"
    assert (STORES / f"ladder-{database.KINDS[UPLOADS_FILE].format}").is_dir()


def test_a_later_format_migrates_a_copy_to_read_and_the_file_to_write(desk, monkeypatch):
    store = shutil.copytree(FORMATS[-1], desk.folder / "run") / STORE_FILE
    before, games, kind = store.read_bytes(), desk.games(), database.KINDS[STORE_FILE]
    later = (*kind.migrations, Migration("CREATE TABLE later (x);"))
    monkeypatch.setitem(database.KINDS, STORE_FILE, kind._replace(migrations=later))
    assert (desk.games(), store.read_bytes()) == (games, before)
    migrate(store)
    assert sql(store, "SELECT * FROM later") == []
    assert desk.games() == games


def test_a_fault_of_the_first_format_gets_its_parts_back():
    with reading(FORMATS[0]) as run:
        faults = [cause.fault for stored in run.tournaments for cause in stored.causes()]
    assert faults
    for fault in faults:
        assert bool(fault.file) == (not fault.is_fatal)
        assert fault.summary.startswith(f"{fault.file}:{fault.line}: " if fault.file else "")
        assert bool(fault.exception) == (fault.kind == "exception")
        assert bool(fault.legal_moves) == (fault.kind == "illegal")


@pytest.mark.parametrize("released_format", [1, 2, 3])
def test_what_the_first_format_lacked_is_filled_in(tmp_path, monkeypatch, released_format):
    store, kind = tmp_path / STORE_FILE, database.KINDS[STORE_FILE]
    shutil.copy(FORMATS[0] / STORE_FILE, store)
    with monkeypatch.context() as release:
        known = kind.migrations[:released_format]
        release.setitem(database.KINDS, STORE_FILE, kind._replace(migrations=known))
        migrate(store)
    os.utime(store, (0, 86_400))
    with reading(tmp_path) as run, reading(FORMATS[-1]) as native:
        assert run.run.date == "1970-01-02T00:00:00+00:00"
        assert [stored.tournament.tables_left for stored in run.tournaments] == [3, None]
        assert all(stored.is_finished() for stored in run.tournaments)
        for stored, twin in zip(run.tournaments, native.tournaments):
            assert len(list(stored.games())) == len(list(twin.games()))
        games = sum(len(list(stored.games())) for stored in run.every_setting(None))
    # Once their tournaments are gone from the config, only `entered` describes the bots.
    sql(store, "UPDATE meta SET value = json_set(value, '$.tournaments', json('[]'))")
    with reading(tmp_path) as run:
        assert sum(len(list(stored.games())) for stored in run.every_setting(None)) == games > 0


@pytest.mark.parametrize("released", FORMATS[:4], ids=lambda path: path.name)
def test_a_released_entry_gets_its_limits_merged_over_the_configs(tmp_path, released):
    def limits(**given):
        return msgspec.to_builtins(Limits(**given))

    bots = [
        "greedy",
        {"name": "bold", "bot": "threshold", "limits": limits(memory_mb=700)},
        {"from": "others", "limits": limits(move_seconds=5)},
        {"from": "./subs", "limits": limits(move_seconds=3)},
        {"dir": "programs/doomed", "command": "node bot.js"},
    ]
    sql(
        shutil.copy(released / STORE_FILE, tmp_path),
        "UPDATE meta SET value = json_set(value, '$.config.limits', json(?), "
        "'$.config.tournaments[0].bots', json(?)) WHERE key = 'run'",
        json.dumps(limits(move_seconds=9)),
        json.dumps(bots),
    )
    with reading(tmp_path) as run:
        entries = run.run.tournaments[0].entries
    assert {entry.name: entry.limits for entry in entries if entry.kind} == {
        "greedy": limits(move_seconds=9),
        "doomed": limits(move_seconds=9),
        "bold": limits(move_seconds=9, memory_mb=700),
        "raises": limits(move_seconds=3),
    }


CAPS = [
    *(
        ("heckmeck", {"flip_if_empty_handed": one, "flip_returned_tile": other})
        for one, other in itertools.product((True, False), repeat=2)
    ),
    ("grabby", {"max_rounds": 12, "buttons": 2}),
]


@pytest.mark.parametrize(("name", "options"), CAPS)
def test_the_migration_and_the_engine_agree_on_which_games_were_capped(name, options):
    game, rng, answers = find_game(name), random.Random(0), set()
    for number in range(150):
        players, seed, choices = 2 + number % 3, rng.randbytes(16), []
        cap = {"max_turns": rng.randrange(16, 120)} if name == "heckmeck" else {}
        state = game.start(players, msgspec.convert(options | cap, game.Rules))
        while state.seat != OVER:
            if state.seat == CHANCE:
                state.chance(replay.deal_luck(seed))
            else:
                choices.append(choose(state, rng))
                state.apply(state.moves[choices[-1]])
        outcome = pack_outcome(Outcome(range(players), state.ranks(), state.scores()))
        stored = name, players, json.dumps(options | cap), seed, bytes(choices), outcome
        assert capped_games._is_capped(*stored) == state.stopped_at_cap()
        answers.add(state.stopped_at_cap())
    assert answers == {True, False}


def choose(state, rng):
    """Choose at random, but in Heckmeck mostly well enough to take, steal and lose tiles."""
    view = state.view()
    if not hasattr(view, "roll") or rng.random() < 0.1:
        return rng.randrange(len(view.moves))
    face = view.moves[-1].face
    total = view.total + min(face, 5) * view.roll.count(face)
    wishes = ("steal", "roll", "stop") if total < view.grill[0] else ("steal", "stop")
    moves = (f"{face} {wish}" for wish in wishes)
    return view.moves.index(next(move for move in moves if move in view.moves))


KILLED_AT_THE_END = """
import os, pathlib, sys
from arena.store import database, migrations

path = pathlib.Path(sys.argv[1])
kind = database.KINDS[path.name]
spill = "PRAGMA cache_size = 1;\\nCREATE TABLE large AS SELECT zeroblob(4000000);"
last = migrations.Migration(spill, lambda db, path: os._exit(9))
database.KINDS[path.name] = kind._replace(migrations=(*kind.migrations, last))
with database.opened(path, "write"):
    pass
"""


@pytest.mark.parametrize("old", [FORMATS[0] / STORE_FILE, LADDER / "run" / UPLOADS_FILE])
def test_a_migration_that_is_killed_loses_nothing(tmp_path, old):
    path = shutil.copy(old, tmp_path / old.name)
    assert subprocess.run([sys.executable, "-c", KILLED_AT_THE_END, path]).returncode == 9
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) > 1_000_000
    with database.opened(path, "read") as db:
        assert db.execute("SELECT count(*) FROM meta").fetchone()[0]
    assert dump(path) == dump(old)
    migrate(path)
    assert sql(path, "PRAGMA user_version") == [(database.KINDS[path.name].format,)]


def test_many_may_open_old_uploads_at_once(ladder):
    with ThreadPoolExecutor(6) as threads:
        counts = list(threads.map(lambda _: len(Uploads(ladder).every()), range(6)))
    assert counts == [6] * 6


@pytest.mark.parametrize("released", [LADDER / "run", STORES / "ladder-2"], ids=["1", "2"])
def test_uploads_of_every_released_format_open_whole(tmp_path, released):
    shutil.copy(released / UPLOADS_FILE, tmp_path)
    uploads = Uploads(tmp_path)
    links = csv.DictReader((LADDER / "links.csv").read_text().splitlines())
    people = [(one.person.name, f"/entrant/{one.token}") for one in uploads.members()]
    assert people == [(row["name"], row["link"]) for row in links]
    every = uploads.every()
    assert [(one.member, one.may_play) for one in every] == [
        *((1, True), (1, True), (2, True)),
        *((3, False), (3, True), (2, False)),
    ]
    for one in every:
        assert hashlib.sha256(uploads.content(one.digest)).hexdigest() == one.digest
    assert "SyntaxError" in uploads.verdict(every[3]).text
    (build,) = uploads.verdict(every[4]).builds
    assert uploads.restore_build(build, tmp_path / "built")
    assert (tmp_path / "built/built.py").read_text() == (tmp_path / "built/play.py").read_text()
    assert uploads.stored_bytes(1) == every[0].size + every[1].size
    assert uploads.stored_bytes(3) > every[3].size + every[4].size
    assert uploads.note("final") == "1"


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and file modes")
def test_a_build_keeps_its_programs_links_and_empty_folders(tmp_path, ladder):
    built, archive = tmp_path / "bot", io.BytesIO()
    (built / "empty").mkdir(parents=True)
    (built / "program").write_bytes(content := random.Random(0).randbytes(5 << 20))
    (built / "program").chmod(0o700)
    (built / "soft").symlink_to("program")
    (built / "twin").hardlink_to(built / "program")
    with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1) as tar:
        for path in sorted(built.iterdir()):
            tar.add(path, f"bot/{path.name}", recursive=False)
    sql(ladder / UPLOADS_FILE, "INSERT INTO contents VALUES ('tar', ?)", archive.getvalue())
    verdict = msgspec.to_builtins(Verdict(True, "")) | {"builds": {"source": "tar"}}
    sql(ladder / UPLOADS_FILE, "REPLACE INTO verdicts VALUES (1, ?)", json.dumps(verdict))
    assert Uploads(ladder).restore_build("source", again := tmp_path / "again")
    assert (again / "twin").read_bytes() == (again / "program").read_bytes() == content
    assert os.access(again / "program", os.X_OK)
    assert os.readlink(again / "soft") == "program"
    assert (again / "empty").is_dir()


def test_newer_uploads_are_refused(ladder):
    sql(ladder / UPLOADS_FILE, "PRAGMA user_version = 99")
    with pytest.raises(InputError, match=r"ladder\.sqlite: was written by a newer Arena"):
        Uploads(ladder).members()


def test_a_released_ladder_is_read_and_backed_up_without_a_change(desk, ladder):
    backup.back_up(ladder, desk.folder / "copy")
    for run in "run", "copy":
        export = desk.arena("export", run, "--all", "--no-steps").stdout
        assert export == (LADDER / "export.jsonl").read_text()
        export = desk.arena("export", f"{run}/final", "--no-steps").stdout
        assert export == (LADDER / "final-export.jsonl").read_text()
    assert Uploads(desk.folder / "copy").members()
    with past_of(ladder) as live, past_of(ladder / "final") as final:
        assert (live.seals, final.seals["heckmeck"].games) == ({}, 4)
    for name in STORE_FILE, UPLOADS_FILE, f"final/{STORE_FILE}":
        assert (ladder / name).read_bytes() == (LADDER / "run" / name).read_bytes()


@needs_landlock
def test_a_released_ladder_is_served_and_plays_on(desk, ladder):
    games, final = desk.games(steps=False), desk.games("run/final", steps=False)
    config = desk.folder / "cup.yaml"
    config.write_text(config.read_text().replace("games: 4", "games: 6"))
    server, url = desk.serve("cup.yaml", "--out", "run", "--workers", 1)
    organiser = server.stdout.readline().split()[-1]
    for row in csv.DictReader((LADDER / "links.csv").read_text().splitlines()):
        status, page = fetch(url.rstrip("/") + row["link"])[:2]
        assert (status, row["name"] in page) == (200, True)
    assert fetch(f"{url}final/")[0] == 200
    assert fetch(f"{organiser}/final?after=1", b"")[0] == 200
    until(lambda: (ladder / "final-2/report.html").exists(), 200)
    server.terminate()
    assert server.wait(60) == 0
    desk.run()
    for run in "run", "run/final-2":
        played = desk.games(run, steps=False)
        assert len(played) == 36
        assert not any(game["faults"] for game in played)
    assert all(game in desk.games(steps=False) for game in games)
    assert desk.games("run/final", steps=False) == final
