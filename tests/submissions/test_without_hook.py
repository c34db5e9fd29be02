"""A submission needs no hook if it defines one bot for a game."""

import pytest

from arena.submissions import files
from arena.submissions.discovery import Discovery
from arena.submissions.entry_files import competing, find_entries
from arena.submissions.snapshots import Workspace
from arena.system import this_system
from tests.kit import bot_source, notebook, zipped
from tests.submissions.loaded import bot_class, class_names, written

ARENA = "import arena\n"
MINE, OTHER = ARENA + bot_class(), ARENA + bot_class("Other", body="return view.moves[-1]")
GRABBY = ARENA + bot_class("Grab", game="grabby")
HEIR = "class Mine(Parent):\n    def pick(self, view):\n        return view.moves[0]\n"
PARENT = ARENA + bot_class("Parent", body="return self.pick(view)")
TRAINING = "import arena, mine\n" + bot_class("Dummy") + "raise SystemExit(arena.play_game())"
ONE_BOT = {
    "plain": {"a.py": MINE},
    "unmarked hook": {"a.py": MINE + OTHER + "def arena_bots():\n    return [Mine]\n"},
    "list as hook": {"a.py": MINE + OTHER + "arena_bots = [Mine]\n"},
    "misspelt hook": {"a.py": MINE + "@arena.hookimpl\ndef arena_bot():\n    return [Mine]\n"},
    "hook in the class": {"a.py": MINE + "    def arena_bots():\n        return [Mine]\n"},
    "alias": {"a.py": "from arena import Bot as B\n" + bot_class(base="B"), "notes.py": ""},
    "second name": {"a.py": MINE + "Best = Mine\n"},
    "base without game": {"a.py": ARENA + bot_class("A", game="") + bot_class(base="A")},
    "base that raises": {
        "a.py": PARENT
        + "    def pick(self, view):\n        raise NotImplementedError('x')\n"
        + HEIR
    },
    "base that passes": {"a.py": PARENT + "    def pick(self, view):\n        'Pick.'\n" + HEIR},
    "abc": {
        "a.py": "import abc\n"
        + PARENT.replace("Bot", "Bot, abc.ABC")
        + "    @abc.abstractmethod\n    def pick(self, view): return 1\n"
        + HEIR
    },
    "base in a helper": {"mine.py": "from parent import Parent\n" + HEIR, "parent.py": PARENT},
    "opponent": {"mine.py": "from simple import Other\n" + MINE, "simple.py": OTHER},
    "opponent in a package": {"mine.py": "import lib.simple\n" + MINE, "lib/simple.py": OTHER},
    "beside training": {"mine.py": MINE, "train.py": TRAINING, "tests/test_it.py": OTHER},
    "bot.py wins": {"bot.py": MINE, "old.py": OTHER},
    "bot.py only imports": {"bot.py": "from mine import Mine\n", "mine.py": MINE},
    "bot.py imports all": {"bot.py": "from mine import *\n", "mine.py": MINE},
    "hook wins": {
        "bot.py": OTHER,
        "a.py": MINE + "@arena.hookimpl\ndef arena_bots(): return [Mine]",
    },
    "guarded opponent": {"a.py": MINE + "if __name__ == '__main__':\n    class X(Mine): pass\n"},
    "notebook": {"a.ipynb": notebook("!ls", ARENA, bot_class(game="grabby"), bot_class())},
}


@pytest.mark.parametrize("contents", ONE_BOT.values(), ids=ONE_BOT)
def test_the_one_bot_is_found(tmp_path, contents):
    assert class_names(written(tmp_path, contents)) == ["Mine"]


@pytest.mark.parametrize(
    "contents",
    [
        {"a.py": MINE + GRABBY},
        {"a.py": MINE, "b.py": GRABBY},
        {"a.py": "import b\n" + MINE, "b.py": GRABBY},
        {"a.py": MINE + "@arena.hookimpl\ndef arena_bots(): return [Mine]", "b.py": GRABBY},
    ],
)
def test_each_game_may_have_a_bot(tmp_path, contents):
    assert class_names(written(tmp_path, contents)) == ["Grab", "Mine"]


@pytest.mark.parametrize(
    "contents", [{"a.py": MINE, "b.py": OTHER}, {"mine.py": MINE, "main.py": TRAINING}]
)
def test_files_compete_if_either_could_be_meant(tmp_path, contents):
    root = written(tmp_path, contents)
    assert {e.name for e in competing(find_entries(root, files.survey(root)))} == set(contents)


USES_HELPER = {"helper.py": "", "ann.py": "import helper\n" + MINE}


@pytest.mark.parametrize(
    ("contents", "names"),
    [
        ({"ann.py": MINE, "ben.py": OTHER}, ["ann", "ben"]),
        (USES_HELPER, ["work"]),
        (USES_HELPER | {"ben.py": OTHER}, ["ann", "ben", "helper"]),
        ({"ann.py": "from parent import Parent\n" + HEIR, "parent.py": PARENT}, ["work"]),
        (USES_HELPER | {"ann.py": bot_source(top="import helper"), "old.py": OTHER}, ["work"]),
        (
            {"ann_101_9001_a.py": MINE, "ann_101_9002_b.py": "", "ben_102_9003_a.py": OTHER},
            ["ann", "ben"],
        ),
    ],
)
def test_bots_without_hooks_make_collections_as_others_do(tmp_path, contents, names):
    workspace = Workspace(this_system(), ())
    (tmp_path / "work.zip").write_bytes(zipped(contents))
    try:
        for path in (written(tmp_path / "work", contents), tmp_path / "work.zip"):
            found = Discovery(workspace.scratch, ()).under(path).submissions
            assert [submission.name for submission in found] == names
    finally:
        workspace.close()
