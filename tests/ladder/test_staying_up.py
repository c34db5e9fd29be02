"""Another try for a withdrawn bot, bounded disk use, and waiting for the machine."""

import contextlib
import io
import os
import sys
import tempfile
import time
from functools import partial

import psutil
import pytest

from arena.errors import ArenaError, MachineError
from arena.ladder import checks, disk_space
from arena.ladder.coordinator import REPLAN_SECONDS
from arena.ladder.temporary import temporary_folder_for_children
from arena.store.lock import only_writer
from arena.system.child import Child
from tests.kit import bot_source, until, zipped
from tests.ladders import Unserved

SOUND = bot_source("return view.moves[0]")


def fails_while_it_exists(path):
    return f"if os.path.exists({str(path)!r}): os._exit(1)"


def counts(desk, name="heron"):
    row = desk.rows()[name]
    return row["games"], row["faults"]


@pytest.fixture
def temporary(desk, monkeypatch):
    folder = desk.folder / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.parametrize("way", ["send", "go back"])
def test_a_withdrawn_bot_gets_another_try_when_it_is_sent_again(desk, way):
    ladder = Unserved(desk, games=40)
    source = bot_source(top=fails_while_it_exists(desk.folder / "trouble"))
    upload = ladder.admit(1, source)
    with ladder.coordinator() as step:
        trouble = desk.write("trouble", "")
        until(step)
        assert "withdrawn after 10 faults" in desk.rows()["heron"]["reason"]
        trouble.unlink()
        if way == "send":
            ladder.admit(1, source)
        else:
            ladder.state.go_back_to(upload, by_organiser=False)
        until(lambda: step() and counts(desk) == (40, 0))


def test_nothing_else_plays_a_fault_again(desk):
    ladder, trouble = Unserved(desk, games=12), desk.write("trouble", "")
    ladder.admit(1, bot_source(f"{fails_while_it_exists(trouble)}\nreturn view.moves[0]"))
    raises = bot_source(f"assert not os.path.exists({str(trouble)!r})\nreturn view.moves[0]")
    ladder.admit(2, raises)
    ladder.play()
    before = desk.rows()
    assert (bool(before["heron"]["reason"]), counts(desk, "owl")) == (True, (12, 12))
    trouble.unlink()
    ladder.admit(2, raises)
    ladder.play()
    assert desk.rows() == before


def test_a_failed_import_is_not_held_against_a_version_that_is_sent_again(desk):
    ladder, trouble = Unserved(desk), desk.write("trouble", "")
    upload = ladder.admit(1, bot_source(top=fails_while_it_exists(trouble)))
    with ladder.coordinator() as step:
        assert "on import" in desk.rows()["heron"]["reason"]
        trouble.unlink()
        ladder.state.go_back_to(upload, by_organiser=False)
        until(lambda: step() and counts(desk) == (4, 0))


def test_only_the_version_that_plays_stays_unpacked(desk, temporary):
    def copies():
        return {name for *_, names in os.walk(temporary) for name in names if ".dat" in name}

    desk.write("subs/Bob Ray.zip", zipped({"bot.py": SOUND, "bob.dat": ""}))
    ladder = Unserved(desk, ["greedy", {"from": "subs"}])
    first = ladder.admit(1, zipped({"bot.py": SOUND, "first.dat": ""}), "bot.zip")
    with ladder.coordinator() as step:
        ladder.admit(1, zipped({"bot.py": SOUND, "second.dat": ""}), "bot.zip")
        time.sleep(REPLAN_SECONDS)  # The first version must have games left when it comes back.
        until(lambda: step() and copies() == {"bob.dat", "second.dat"})
        ladder.state.go_back_to(first, by_organiser=False)
        until(lambda: step() and copies() == {"bob.dat", "first.dat"})
    assert counts(desk) == counts(desk, "owl") == (8, 0)


def test_a_batch_in_flight_keeps_the_copy_of_a_replaced_version(desk, temporary):
    gate = desk.folder / "open"
    waits = f"""
        print("at the gate")
        end = time.time() + 120
        while not os.path.exists({str(gate)!r}) and time.time() < end:
            time.sleep(0.01)
        return view.moves[0]
    """
    ladder = Unserved(desk, top={"limits": {"move_seconds": 200}}, games=2)
    ladder.admit(1, bot_source(waits), "waits.py")
    with ladder.coordinator() as step:
        until(lambda: step() or "at the gate" in desk.log())
        before = desk.rows()["heron"]["fingerprint"]
        ladder.admit(1, SOUND)
        until(lambda: step() or desk.rows()["heron"]["fingerprint"] != before)
        assert len(list(temporary.glob("*/*/waits.py"))) == 1
        gate.touch()
        until(lambda: step() and not list(temporary.glob("*/*/waits.py")))


def test_a_server_removes_what_dead_ones_left_and_nothing_else(desk, temporary):
    for name in "arena-ladder-dead", "arena-ladder-live", "other":
        desk.write(f"temporary/{name}/files/arena-0/tmp1/bot.py", SOUND)
    with only_writer(temporary / "arena-ladder-live"), temporary_folder_for_children():
        assert os.environ["TMPDIR"].startswith(str(temporary / "arena-ladder-"))
    assert sorted(path.name for path in temporary.iterdir()) == ["arena-ladder-live", "other"]
    assert os.environ["TMPDIR"] == str(temporary)


@contextlib.contextmanager
def checking(state, monkeypatch):
    monkeypatch.setattr(checks, "PAUSE_SECONDS", 0.01)
    with contextlib.closing(checks.Checks(state, 1)):
        try:
            yield
        finally:
            state.closing.set()


def test_a_check_waits_while_the_temporary_folder_is_gone(desk, temporary, monkeypatch, capfd):
    state = Unserved(desk).state
    state.receive(state.members.present[0], "bot.py", b"raise SystemError('mine')", False)
    temporary.rmdir()
    tries = []
    monkeypatch.setattr(
        checks, "check_disk_space", lambda *a: (tries.append(a), disk_space.check_disk_space(*a))
    )
    with checking(state, monkeypatch):
        until(lambda: len(tries) > 2 * checks.TRIES)
        assert len(state.uploads.unchecked()) == 1
        assert f"{temporary}: cannot be written" in state.troubles["check 1"]
        temporary.mkdir()
        until(lambda: not state.uploads.unchecked() and not state.troubles)
    assert "SystemError: mine" in state.uploads.verdict(state.uploads.of(1)[0]).text
    assert capfd.readouterr().err.count("The ladder waits") == 1
    assert not state.troubles.include_the_machine


@pytest.mark.parametrize(("error", "verdicts"), [(MachineError, 0), (ArenaError, 1)])
def test_only_an_upload_that_breaks_its_check_is_given_up(desk, monkeypatch, error, verdicts):
    calls = []

    class BrokenChild:
        __init__ = wait_until_made = ask_to_stop = close = lambda *arguments: None
        is_closed = is_stopping = True

        def call(self, *arguments):
            calls.append(arguments)
            raise error("It broke.")

    state = Unserved(desk).state
    state.receive(state.members.present[0], "bot.py", SOUND.encode(), False)
    monkeypatch.setattr(checks, "Child", BrokenChild)
    with checking(state, monkeypatch):
        until(lambda: len(calls) > 2 * checks.TRIES or not state.uploads.unchecked())
        assert len(state.uploads.unchecked()) == 1 - verdicts


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_in_a_child_is_the_machines_trouble():
    with (
        contextlib.closing(Child(partial(io.FileIO, "/dev/full", "w"))) as child,
        pytest.raises(MachineError, match="No space left"),
    ):
        child.call(io.FileIO.write, b"x")


@pytest.mark.skipif(sys.platform != "linux", reason="sets another process's limits")
@pytest.mark.parametrize("final", [0, 1])
def test_a_full_store_blames_nobody_and_the_games_go_on_later(desk, final):
    ladder, out = Unserved(desk, games=40), "run/final" if final else "run"
    ladder.admit(1, SOUND)
    others = set(psutil.Process().children())
    with ladder.coordinator(final) as step:
        (child,) = set(psutil.Process().children()) - others
        full = os.path.getsize(f"{out}/arena.sqlite-wal")
        child.rlimit(psutil.RLIMIT_FSIZE, (full, child.rlimit(psutil.RLIMIT_FSIZE)[1]))
        with pytest.raises(MachineError, match=r"arena\.sqlite: cannot be written"):
            until(step)
    ladder.play(final)
    row = desk.rows(out)["heron"]
    assert (row["games"], row["faults"]) == (40, 0)
