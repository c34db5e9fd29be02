import io
import tarfile
import zipfile
from functools import partial
from pathlib import Path

import pytest

from arena.submissions import archives, files, shapes
from arena.submissions.errors import LoadError
from tests.kit import bot_source, tarred, zipped


def unpack(tmp_path, data, holds_many=False):
    (tmp_path / "work.zip").write_bytes(data)
    oversized = archives.unpack(tmp_path / "work.zip", tmp_path / "out", lambda _: holds_many)
    found = (path for path in (tmp_path / "out").rglob("*") if path.is_file())
    return sorted(path.relative_to(tmp_path / "out").as_posix() for path in found), oversized


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_backslashes_are_folders_and_environments_stay_packed(tmp_path, pack):
    names = [
        "a\\bot.py",
        "__MACOSX/a/._bot.py",
        "a/env/pyvenv.cfg",
        "a/env/lib/x.py",
        "a/.git/HEAD",
    ]
    assert unpack(tmp_path, pack(dict.fromkeys(names, "x"))) == (["a/bot.py"], [])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (zipped({"bot.py": "", "../up.py": ""}), "outside its folder"),
        (zipped({"a\\..\\..\\up.py": ""}), "outside its folder"),
        (zipped({"C:\\up.py": ""}), "outside its folder"),
        (tarred({"/up.py": ""}), "outside its folder"),
        (tarred({"link": Path("../.."), "link/up.py": ""}), "link that leaves"),
        (zipped({"a/" * 50 + "bot.py": ""}), "nested more than"),
        (zipped({"big": "0" * (2 << 20)}), "may hold up to"),
        (tarred({"big": "0" * (2 << 20)}), "may hold up to"),
        (zipped({"bot.py": "x" * 1000})[:60], "cannot be unpacked"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_harmful_archive_is_refused_before_anything_is_written(
    tmp_path, monkeypatch, data, words
):
    monkeypatch.setattr(files, "MOST_MEGABYTES", 1)
    with pytest.raises(LoadError, match=f"work.zip: .*{words}"):
        unpack(tmp_path, data)
    assert [path.name for path in tmp_path.iterdir()] == ["work.zip"]


def test_one_huge_submission_in_a_download_harms_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MOST_MEGABYTES", 1)
    data = zipped({"ann/bot.py": "x", "ben/big": "0" * (2 << 20)})
    assert unpack(tmp_path, data, holds_many=True) == (["ann/bot.py"], [tmp_path / "out/ben"])


def stored_zip(members):
    """Return a zip whose members lie in it byte for byte, as in a .npz file."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def tar_of(members, compression="", form=tarfile.PAX_FORMAT):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}", format=form) as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


WEIGHTS = stored_zip({"arr_0.npy": b"numbers"})
WORK = {"bot.py": b"code", "weights.npz": WEIGHTS}
PACKERS = {
    "tar": tar_of,
    "GNU tar": partial(tar_of, form=tarfile.GNU_FORMAT),
    **{kind: partial(tar_of, compression=kind) for kind in ("gz", "bz2", "xz")},
    "zip": stored_zip,
    "zip after stray bytes": lambda members: b"\xef\xbb\xbf\n" + stored_zip(members),
    "zip after a script line": lambda members: b"#!" + b"/long" * 9 + b"\n" + stored_zip(members),
}


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
@pytest.mark.parametrize(
    "members",
    [
        WORK,
        {"weights.npz": WEIGHTS, "bot.py": b"code"},
        {"data.tar": tar_of({"inner": b"x"}), "bot.py": b"code"},
        *({f"{mark}/bot.py": b"code"} for mark in ("BZh", "PK", "Rar!", "#!")),
    ],
    ids=lambda members: next(iter(members)),
)
def test_what_an_archive_holds_never_changes_what_it_is_taken_for(tmp_path, pack, members):
    assert unpack(tmp_path, pack(members)) == (sorted(members), [])
    assert {name: (tmp_path / "out" / name).read_bytes() for name in members} == members


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (stored_zip(WORK)[:-30], "cut short"),
        (b"damage" + tar_of(WORK)[6:], "cut short"),
        (tar_of(WORK)[:1100], "cut short"),
        (tar_of(WORK).replace(b"weights.npz", b"damaged.npz"), "cut short"),
        (b"Rar!\x1a\x07\x00" + WEIGHTS, "RAR archive"),
        (b"\x28\xb5\x2f\xfd" + WEIGHTS, "Zstandard archive"),
        (b"import arena\n", "neither a whole zip nor a tar"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_part_of_an_archive_is_never_unpacked_as_the_whole(tmp_path, data, words):
    with pytest.raises(LoadError, match=words):
        unpack(tmp_path, data)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "members", "is_data"),
    [
        ("model.zip", {"policy.pth": WEIGHTS}, True),
        ("best.pth.tar", {"archive/code/model.py": b"traced"}, True),
        ("rival.zip", {"rival/bot.py": b"code"}, False),
    ],
)
def test_a_saved_model_does_not_make_a_collection_of_a_project(desk, name, members, is_data):
    desk.write("work/agent.py", bot_source(top="import network"))
    desk.write("work/network.py", "")
    desk.write(f"work/{name}", stored_zip(members))
    assert shapes.is_one_project(desk.folder / "work") == is_data
