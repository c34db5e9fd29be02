"""A pickle finds the classes that were in `__main__` when it was saved."""

import builtins
import sys
from importlib.metadata import version

import pytest

from arena.submissions.errors import LoadError
from tests.kit import bot_source
from tests.submissions.loaded import bot_class, plugins_of, written

LOAD = 'pickle.loads(b"c__main__\\nPolicy\\n)R.")'
BOT = "import arena, pickle\n" + bot_class()
GUARD = "if __name__ == '__main__':\n    raise SystemExit('trained')\n"


def policy(who):
    return f"class Policy:\n    who = {who!r}\n"


@pytest.mark.parametrize(
    "contents",
    [
        {"a.py": BOT + policy("ada") + f"POLICY = {LOAD}\n" + GUARD},
        {"a.py": BOT + f"import train\nPOLICY = {LOAD}", "train.py": policy("ada") + GUARD},
        {
            "a.py": BOT + "from b import POLICY",
            "b.py": f"import pickle\n{policy('ada')}POLICY = {LOAD}",
        },
        {"a.py": BOT + f"import b\n{policy('ada')}POLICY = {LOAD}", "b.py": policy("other")},
    ],
)
def test_the_class_is_the_submissions_and_the_real_main_is_left_alone(
    tmp_path, monkeypatch, contents
):
    main, plain_import = sys.modules["__main__"], builtins.__import__
    monkeypatch.setattr(main, "Policy", dict, raising=False)
    (plugin,) = plugins_of(written(tmp_path, contents))
    assert plugin.namespace.entry.POLICY.who == "ada"
    assert (sys.modules["__main__"], main.Policy, builtins.__import__) == (main, dict, plain_import)


@pytest.mark.parametrize(
    ("imports", "words"), [("b, c", "b and c each define Policy"), ("os", "Define or import it")]
)
def test_a_class_that_is_missing_or_ambiguous_is_explained(tmp_path, imports, words):
    contents = {"a.py": f"{BOT}import {imports}\n{LOAD}", "b.py": policy(1), "c.py": policy(2)}
    with pytest.raises(LoadError, match=words):
        plugins_of(written(tmp_path, contents))


@pytest.mark.parametrize("isolation", ["none", "process"])
def test_bots_keep_their_classes_apart_and_their_libraries_are_recorded(desk, isolation):
    for who, lazy in (("ann", "import numpy.random"), ("ben", "import yaml")):
        body = f"{lazy}\nassert {LOAD}.who == self.first.who == {who!r}\nreturn view.moves[-1]"
        prepare = f"@classmethod\ndef prepare(cls, rules, players):\n    cls.first = {LOAD}"
        desk.bot(f"{who}.py", body, top="import pickle\n" + policy(who), extra=prepare)
    desk.write("subs/cem/bot.py", bot_source(top="import choix"))
    desk.write("subs/cem/choix.py", "")
    desk.config([{"from": "subs"}], games=2, top={"isolation": isolation})
    desk.run()
    (table,) = desk.json("standings", "run")["tournaments"]
    assert [(line["games"], line["faults"]) for line in table["standings"]] == [(4, 0)] * 3
    assert table["libraries"] == {
        "ann": [f"numpy=={version('numpy')}"],
        "ben": [f"pyyaml=={version('pyyaml')}"],
    }
