from pathlib import Path

import pytest

from arena.submissions import archives, files
from arena.submissions.errors import LoadError
from tests.kit import tarred, zipped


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
