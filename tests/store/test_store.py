import contextlib
import hashlib
import shutil
import sqlite3

import pytest

import arena
from arena.report.pages import write_page
from arena.store.records import pack_choices, unpack_choices
from tests.kit import FIXTURES, PATIENT

FORMATS = sorted((FIXTURES / "stores").glob("format-*"))


@pytest.fixture
def store(desk):
    shutil.copytree(FORMATS[-1], desk.folder / "run")
    desk.config(["greedy", "random"])
    return desk.folder / "run/arena.sqlite"


def sql(statement):
    def harm(path):
        with contextlib.closing(sqlite3.connect(path)) as db:
            db.execute(statement)

    return harm


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (sql("PRAGMA user_version = 99"), "newer Arena"),
        (sql("PRAGMA application_id = 1"), "another program's"),
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-8192] + b"\xff" * 8192), "damaged"),
    ],
)
def test_a_newer_or_damaged_store_is_refused_by_name_and_left_untouched(desk, store, harm, words):
    harm(store)
    digest = hashlib.sha256(store.read_bytes()).digest()
    assert words in desk.run(code=2).stderr
    with pytest.raises(arena.InputError, match=f"arena.sqlite: .*{words}"):
        desk.rows()
    assert hashlib.sha256(store.read_bytes()).digest() == digest


def test_a_game_takes_under_600_bytes_and_is_read_without_its_bots(desk):
    desk.bot("mine.py", top=f"open({str(desk.folder / 'imported')!r}, 'w')")
    desk.config(["greedy", "optimal-turn", "mine"], games=400, top={"isolation": "none"})
    desk.run()
    assert (desk.folder / "run/arena.sqlite").stat().st_size < 600 * 1200
    (desk.folder / "imported").unlink()
    assert desk.arena("export", "run", "--no-steps").stdout.count("\n") == 1200
    desk.arena("standings", "run")
    assert not (desk.folder / "imported").exists()


def test_choices_past_the_first_byte_survive():
    assert list(unpack_choices(pack_choices([0, 127, 128, 70_000]))) == [0, 127, 128, 70_000]


def test_what_is_not_a_run_or_not_in_it_is_named(desk, store):
    assert "is not a run" in desk.arena("standings", "nowhere", code=2).stderr
    assert 'mean "grabby"' in desk.arena("export", "run", "--tournament", "graby", code=2).stderr
    assert "has no game" in desk.arena("replay", "run", "abc-1-1", code=2).stderr


@pytest.mark.parametrize("when", ["before", "during"])
@pytest.mark.parametrize("is_reading", [False, True])
@pytest.mark.long
def test_the_one_file_has_every_game_whoever_has_it_open(desk, when, is_reading):
    desk.gated_bot("slow.py")
    desk.config(["slow", "random"], games=2, top=PATIENT, rules={"max_turns": 8})
    desk.run()
    desk.config(["slow", "random"], games=600, top=PATIENT, rules={"max_turns": 8})
    with contextlib.closing(sqlite3.connect("run/arena.sqlite")) as other:

        def look():
            other.execute("BEGIN" if is_reading else "")
            return other.execute("SELECT count(*) FROM games").fetchone()

        seen = look() if when == "before" else None
        run = desk.start()
        desk.await_log("at the gate")
        seen = seen or look()
        desk.open_gate()
        assert run.wait(40) == 0
        desk.write("copy/arena.sqlite", (desk.folder / "run/arena.sqlite").read_bytes())
        assert not is_reading or other.execute("SELECT count(*) FROM games").fetchone() == seen
    assert len(desk.games("copy", steps=False)) == len(desk.games(steps=False)) == 600


def test_an_open_iterator_holds_no_lock_and_keeps_its_games(desk, store):
    whole, games = desk.games(steps=False), arena.load_games("run")
    first = next(games)
    with contextlib.closing(sqlite3.connect(store, timeout=0)) as other:
        other.execute("BEGIN EXCLUSIVE")
    desk.run()
    assert [first, *games] == whole


def test_a_run_that_is_interrupted_after_a_withdrawal_says_that_it_is_unfinished(desk):
    desk.bot("doomed.py", "os._exit(1)")
    desk.gated_bot("slow.py")
    desk.config(["doomed", "random", "slow"], games=600, top=PATIENT)
    run = desk.start("--workers", 1)
    desk.await_log("withdrawn")
    desk.await_log("at the gate")
    run.terminate()
    run.wait(30)
    assert "unfinished" in desk.arena("standings", "run").stdout
    desk.open_gate()
    assert "unfinished" not in desk.run().stdout


def test_an_interrupt_leaves_no_draft_of_a_page(tmp_path, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(type(tmp_path), "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_page(tmp_path / "report.html", b"", private=False)
    assert list(tmp_path.iterdir()) == []
