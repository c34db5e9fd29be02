"""A bot that answers many views in one call plays as it would have one view at a time."""

import pytest

import arena
from arena.games.heckmeck import make_view
from arena.plugins.params import Params

BOT = """
import os, time
import arena

class B(arena.Bot):
    name, game = "b", "grabby"

    def __init__(self):
        self.seen = 0

    def one(self, view):
        self.seen += 1
        if self.rng.random() < 0.003:
            {flaw}
        return view.moves[(self.seen + self.rng.randrange(9)) % len(view.moves)]

    {method}
"""
MOVE = "def move(self, view): return self.one(view)"
MOVE_MANY = """@classmethod
    def move_many(cls, bots, views):
        print("views", len(views))
        return [bot.one(view) for bot, view in zip(bots, views)]"""


@pytest.mark.parametrize(
    ("flaw", "kind", "isolation"),
    [
        ("raise ValueError('no')", "exception", "process"),
        pytest.param("raise ValueError('no')", "exception", "none", marks=pytest.mark.long),
        pytest.param("return 'nonsense'", "illegal", "process", marks=pytest.mark.long),
        pytest.param("os._exit(3)", "crash", "process", marks=pytest.mark.long),
        pytest.param("time.sleep(30)", "timeout", "process", marks=pytest.mark.long),
    ],
)
def test_only_the_view_that_fails_alone_is_a_fault(desk, flaw, kind, isolation):
    results = []
    for out, method in (("one", MOVE), ("many", MOVE_MANY)):
        desk.write("subs/b.py", BOT.format(flaw=flaw, method=method))
        top = {"isolation": isolation, "limits": {"move_seconds": 0.2}}
        desk.config(["b", "random"], game="grabby", games=30, top=top)
        desk.run(out=out)
        results.append(
            [(g["steps"], [(f["kind"], f["step"]) for f in g["faults"]]) for g in desk.games(out)]
        )
    assert results[0] == results[1]
    assert {fault[0] for _, faults in results[1] for fault in faults} == {kind}
    assert "views 2" in desk.log("many")


def test_a_call_that_overruns_only_because_it_has_many_views_is_no_fault(desk):
    slow = MOVE_MANY.replace("print(", "time.sleep(0.4 if len(views) > 4 else 0); print(")
    desk.write("subs/b.py", BOT.format(flaw="pass", method=slow))
    desk.config(["b", "random"], game="grabby", games=24, top={"limits": {"move_seconds": 0.1}})
    desk.run()
    assert [game["faults"] for game in desk.games()] == [[]] * 24
    assert "views 9" not in desk.log()


class First(arena.Bot):
    game = "heckmeck"

    @classmethod
    def move_many(cls, bots, views):
        return [view.moves[0] for view in views]


class AfterFirst(First):
    def move(self, view):
        return view.moves[view.moves.index(super().move(view)) + 1]


def test_a_subclass_that_replaces_move_is_asked_through_it():
    view = make_view(roll=[1, 1, 2, 2, 3, 3, 6, 6])
    assert arena.ask(First, view) == First().move(view) == "1 roll"
    assert arena.ask(AfterFirst, view) == "1 stop"


@pytest.mark.parametrize(
    ("returned", "words"),
    [(None, "None"), ("1 roll", "a single move"), ([], "a list of length 0")],
)
def test_a_wrong_number_of_moves_is_explained(returned, words):
    bot = type("Wrong", (First,), {"move_many": classmethod(lambda *_: returned)})
    with pytest.raises(arena.ArenaError, match=f"returned {words}, but must return a list"):
        arena.ask(bot, make_view(roll=[1] * 8))


def test_prepare_gets_the_params_that_it_accepts(desk):
    desk.write(
        "subs/b.py",
        """
import arena
class B(arena.Bot):
    game = "grabby"
    @classmethod
    def prepare(cls, rules, players, checkpoint: str = "none"):
        print("loaded", checkpoint)
    def __init__(self, index: int = 0):
        self.index = index
    def move(self, view):
        return view.moves[self.index]
""",
    )
    desk.config([{"name": "b", "params": {"checkpoint": "v2", "index": -1}}, "random"], "grabby")
    desk.run()
    assert "loaded v2" in desk.log()
    assert desk.rows()["b"]["faults"] == 0
    desk.config([{"name": "b", "params": {"checkpint": "v2"}}, "random"], "grabby")
    assert 'Did you mean "checkpoint"' in desk.run(code=2).stderr


def takes(prepare, init=lambda self: None):
    return Params(type("B", (arena.Bot,), {"prepare": classmethod(prepare), "__init__": init}))


def test_each_method_gets_only_the_params_that_it_accepts():
    given = {"a": 1, "b": 2}
    for params, for_prepare, for_init in (
        (takes(lambda cls, rules, players: 0, lambda self, a, b: None), {}, given),
        (takes(lambda cls, r, p, **all: 0, lambda self, a, b: None), given, given),
        (takes(lambda cls, r, p, **all: 0), given, {}),
        (takes(lambda cls, r, p, params: 0), {"params": given}, {}),
        (takes(lambda cls, r, p, a, c: 0, lambda self, b, c=3: None), {"a": 1, "c": 3}, {"b": 2}),
    ):
        assert (params.for_prepare(given), params.for_init(given)) == (for_prepare, for_init)
