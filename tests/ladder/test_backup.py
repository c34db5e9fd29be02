import shutil
import stat
import sys

import pytest

from arena.errors import InputError, MachineError
from arena.ladder import backup
from arena.store.uploads import Uploads
from arena.store.writer import writing
from tests.kit import FIXTURES, bot_source
from tests.ladders import Unserved


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def run(desk):
    return shutil.copytree(FIXTURES / "stores/format-3", desk.folder / "run")


@pytest.mark.long
def test_a_ladder_is_backed_up_whole_while_it_plays_and_again_later(desk):
    ladder, copy = Unserved(desk), desk.folder / "backups/cup"
    ladder.admit(1, bot_source())
    with ladder.coordinator() as step:
        desk.arena("backup", "run", copy)
        assert desk.games(copy) == []
        while not step():
            pass
        ladder.play(final=1)
        ladder.admit(2, bot_source())
        ladder.play(final=2)
        assert "final-2/arena.sqlite" in desk.arena("backup", "run", copy).stderr
    for name in "", "final", "final-2":
        assert desk.games(copy / name) == desk.games(f"run/{name}") != []
    if sys.platform != "win32":
        modes = {stat.S_IMODE(path.stat().st_mode) for path in (copy, *copy.rglob("*"))}
        assert modes == {0o600, 0o700}
    assert Uploads(copy).members() == ladder.state.uploads.members()
    assert desk.json("grades", copy) == desk.json("grades", "run")
    for out in copy, "run":
        desk.run(out=out)
    assert desk.games(copy) == desk.games()

    desk.arena("backup", "run", copy)
    Uploads(copy).add(1, "later.py", b"sent to the restored ladder", False)
    assert "has been played on" in desk.arena("backup", "run", copy, code=2).stderr
    assert len(Uploads(copy).every()) == 3


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_a_store_of_any_format_is_backed_up_and_left_as_it_is(desk, number):
    old = shutil.copytree(FIXTURES / f"stores/format-{number}", desk.folder / "run")
    before = contents(old)
    for _ in range(2):
        backup.back_up(old / "arena.sqlite", desk.folder / "copy")
    assert desk.games("copy") == desk.games()
    assert contents(old) == before


@pytest.mark.parametrize(
    ("source", "destination", "words"),
    [
        ("run", "run", "is the run itself"),
        ("run", "run/final", "lies in it"),
        ("run", ".", "holds the run itself"),
        ("run", "papers", "did not write it"),
        ("run", "papers/backup.txt", "is not a folder"),
        ("copy", "run", "did not write it"),
        ("papers", "new", "is not a run"),
        ("damaged", "new", "is damaged"),
        ("damaged", "copy", "is damaged"),
        ("other", "copy", "the backup of another run"),
    ],
)
def test_a_misuse_is_refused_and_changes_nothing(desk, run, source, destination, words):
    backup.back_up(run, desk.folder / "copy")
    desk.write("papers/backup.txt", "Remember the backup.")
    desk.write("damaged/arena.sqlite", (run / "arena.sqlite").read_bytes()[:9000])
    with writing(desk.folder / "other"):
        pass
    before = contents(desk.folder)
    with pytest.raises(InputError, match=words):
        backup.back_up(desk.folder / source, desk.folder / destination)
    assert contents(desk.folder) == before


def test_a_backup_that_is_being_played_is_not_replaced(desk, run):
    backup.back_up(run, copy := desk.folder / "copy")
    with writing(copy), pytest.raises(InputError, match="is being played"):
        backup.back_up(run, copy)


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of files")
def test_a_full_disk_leaves_the_earlier_backup_whole(desk, run):
    import resource

    backup.back_up(run, desk.folder / "copy")
    before, room = contents(desk.folder), resource.getrlimit(resource.RLIMIT_FSIZE)
    for destination in "copy", "new":
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, room[1]))
        try:
            with pytest.raises(MachineError, match="could not be written"):
                backup.back_up(run, desk.folder / destination)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, room)
    assert contents(desk.folder) == before
