"""An author learns which libraries are missing, and which there are."""

import sys

import numpy as np
import pytest

from arena.submissions import requirements
from arena.submissions.errors import LoadError
from arena.submissions.sources import Source
from arena.system import libraries
from tests.submissions.loaded import bot_class, plugins_of, written

BOT = "import arena\n" + bot_class()
NUMPY = f"numpy {np.__version__}"


def notes_on(folder, text):
    root = written(folder, {"bot.py": BOT, "requirements.txt": text})
    assert plugins_of(root)
    return "\n".join(requirements.notes(Source("python", "ada", root), has_failed_import=False))


@pytest.mark.parametrize(
    "text",
    [
        "Absent_Library[fast]>=1.5  # for the model",
        "Absent_Library==1.5\r\nnumpy\r\n".encode("utf-16"),
        "Absent_Library==1.5 \\\n    --hash=sha256:00",
        "Absent_Library=1.5=py311_0",
        "pip install Absent_Library",
        "-e git+https://example.org/x.git#egg=Absent_Library",
        "Absent_Library; python_version >= '3'",
    ],
)
def test_a_library_that_is_lacking_is_named(tmp_path, text):
    notes = notes_on(tmp_path, text)
    assert "asks for Absent_Library, which is not installed" in notes
    assert NUMPY in notes


def test_nothing_is_said_of_what_is_there_or_does_not_apply(tmp_path):
    text = "# absent\nPyYAML\nyaml\nnumpy>=1\nrandom\narena\n-r a.txt\n???\nabsent; os_name == 'x'"
    assert notes_on(tmp_path, text) == ""


def test_a_long_freeze_plays_with_a_short_note(tmp_path):
    notes = notes_on(tmp_path, "".join(f"absent{n}==1\n" for n in range(200)) + "numpy==1.0")
    assert "absent7 and 192 more" in notes
    assert f"numpy==1.0 ({np.__version__} is installed)" in notes


@pytest.mark.parametrize(
    ("text", "words"),
    [("open-spiel==1.5", "asks for open-spiel, which is not"), ("", "It was not handed in")],
)
def test_a_failed_import_lists_what_there_is(tmp_path, monkeypatch, text, words):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    monkeypatch.setattr(libraries, "providing", lambda name: [])
    with pytest.raises(LoadError, match=words) as caught:
        plugins_of(written(tmp_path, {"bot.py": "import pyspiel", "requirements.txt": text}))
    assert NUMPY in caught.value.fault.advice


def test_the_list_leaves_out_arenas_plumbing():
    assert libraries.for_bots().keys().isdisjoint({"click", "msgspec", "pip", "pytest", "idna"})


def test_only_installed_libraries_are_recorded_whatever_a_bot_claims():
    claimed = ["numpy", "", "\0", "../x", "<script>", "absent", "arena"]
    assert libraries.pinned(claimed) == {f"numpy=={np.__version__}"}
