"""Bots with `move_many` or `act` load, play and get advice wherever other bots do."""

import re

import numpy as np
import pytest

import arena
from arena.games import grabby, heckmeck
from arena.plugins.installed import find_game
from benchmarks.bots.array_greedy import ArrayGreedy
from benchmarks.networks import WAYS, write_bots
from tests.kit import ROOT, notebook
from tests.submissions.loaded import plugins_of, written

VIEW = heckmeck.make_view(roll=[1, 2, 2, 3, 5, 5, 6, 6])
HEADERS = {
    "move_many": ("Bot", "@classmethod\n    def move_many(cls, bots, views):"),
    "act": ("ArrayBot", "def act(self, observations, masks, noise):"),
}


def source(method, body, game="heckmeck"):
    base, header = HEADERS[method]
    return (
        f"import time\nimport arena\nimport numpy as np\nclass B(arena.{base}):\n"
        f"    game = {game!r}\n    {header}\n        {body}\n"
    )


def loaded(folder, contents):
    (plugin,) = plugins_of(written(folder, contents))
    (bot,) = plugin.bots
    return bot


@pytest.mark.parametrize(
    ("method", "body", "words"),
    [
        ("act", "return self.rng.random()", "has no `rng`"),
        ("act", "return random.random()", "from `noise`"),
        ("act", "return ['1 roll'] * len(masks)", "with actions, and not with moves"),
        ("act", "return masks * 0.5", "look like scores"),
        ("act", "return masks.argmax()", "Without `axis=1`"),
        ("act", "return masks.argmax(axis=1, keepdims=True)", "ravel"),
        ("act", "return noise * 3", "astype"),
        ("act", "masks.argmax(axis=1)", "only through `return`"),
        ("act", "return masks.argmin(axis=1)", "which its mask rules out"),
        ("act", "return observations @ np.ones((80, 18))", "has 63 numbers.*full_observation"),
        ("act", "return observations.moves", "NumPy arrays, and not views"),
        ("act", "return 1 if masks else 2", "np.where"),
        ("move_many", "return [0 for view in views]", "A number is not a move"),
        ("move_many", "return [None]", "one of its own view's moves"),
        ("move_many", "return views[0].moves[0]", "even for a single view"),
        ("move_many", "return views.moves", "gets lists"),
        ("move_many", "return cls.rng", "write bot.rng"),
        ("move_many", "return self.rng", "has no `self`"),
        ("move_many", "return cls.time_left()", "has no `self`"),
    ],
)
def test_a_likely_mistake_gets_advice(tmp_path, method, body, words):
    bot = loaded(tmp_path, {"b.py": source(method, body)})
    with pytest.raises(arena.ArenaError, match=words):
        arena.ask(bot, VIEW)


def test_the_manual_and_the_advice_draw_evenly_from_noise():
    from arena.submissions.mistakes.batches import USE_NOISE

    masks, noise = np.tile([False, True, False, True], (100, 1)), np.arange(100) / 100
    (draw,) = re.findall(r"```\n(sums.*?)```", (ROOT / "docs/fast-bots.md").read_text(), re.S)
    names = {"weights": masks * 0.3, "masks": masks, "noise": noise + 0.005}
    exec(draw.replace("return", "actions ="), names)
    for actions in (names["actions"], eval(USE_NOISE.splitlines()[-1], names)):
        assert np.bincount(actions).tolist() == [0, 50, 0, 50]


@pytest.mark.parametrize(
    ("method", "body"),
    [
        ("move_many", "return [view.moves[TABLE['at']] for view in views]"),
        ("act", "return masks.argmax(axis=1) + TABLE['at']"),
    ],
)
def test_a_notebook_runs_what_the_bot_reads_and_no_more(tmp_path, method, body):
    unused = "    def train(self):\n        return SLOW\n"
    cells = "TABLE = {}", "SLOW = 1 / 0", source(method, body) + unused, "TABLE['at'] = 1"
    trial = "arena.play_game('heckmeck', [B, 'nobody'])"
    bot = loaded(tmp_path, {"b.ipynb": notebook(*cells, "class Other(SLOW): pass", trial)})
    assert arena.ask(bot, VIEW) == "1 stop"


@pytest.mark.parametrize("method", HEADERS)
def test_a_base_that_leaves_its_method_open_is_not_offered(tmp_path, method):
    heir = f"class Heir(B):\n    {HEADERS[method][1]}\n        return []\n"
    code = "from arena import ArrayBot\n" + source(method, "raise NotImplementedError") + heir
    (plugin,) = plugins_of(written(tmp_path, {"b.py": code}))
    assert [bot.__name__ for bot in plugin.bots] == ["Heir"]
    assert plugin.offers[0].summary == ""


def test_a_class_that_is_changed_between_calls_is_seen_anew():
    class Wide(arena.ArrayBot):
        game = "grabby"

        def act(self, observations, masks, noise):
            sizes.append(observations.shape[1])
            return masks.argmax(axis=1)

    sizes = []
    for Wide.full_observation in (False, True):
        arena.ask(Wide, grabby.make_view())
    assert sizes[0] < sizes[1]


def test_an_array_bot_is_told_that_its_game_has_no_encoding(tmp_path, monkeypatch):
    monkeypatch.setattr(type(find_game("heckmeck")), "encoding", lambda *_: None)
    bot = loaded(tmp_path, {"b.py": source("act", "return masks.argmax(axis=1)")})
    with pytest.raises(arena.ArenaError, match="heckmeck has no encoding"):
        arena.ask(bot, VIEW)


def test_advice_on_prepare_keeps_its_params(tmp_path):
    code = (
        source("act", "pass")
        + "    def prepare(self, rules, players, checkpoint='v1'):\n        pass\n"
    )
    with pytest.raises(arena.ArenaError, match="self, rules, players, checkpoint='v1'"):
        arena.ask(loaded(tmp_path, {"b.py": code}), VIEW)


@pytest.mark.long
def test_a_class_is_tuned_by_a_param_that_only_prepare_takes():
    class Eager(arena.ArrayBot):
        game = "heckmeck"

        @classmethod
        def prepare(cls, rules, players, plays: bool = False):
            cls.plays = plays

        def act(self, observations, masks, noise):
            return ArrayGreedy().act(observations, masks, noise) if self.plays else masks.argmax(1)

    found = arena.tune(Eager, "heckmeck", {"plays": [False, True]}, max_games=200, seed=1)
    assert found["params"] == {"plays": True}


@pytest.mark.long
def test_the_manuals_three_bots_play_the_same_games(desk):
    write_bots(desk.folder, width=16)
    played = []
    for way in WAYS:
        desk.config(
            [{"name": n, "bot": way} for n in ("one", "twin")], games=12, top={"plugins": [way]}
        )
        desk.run(out=f"run-{way}")
        played.append([(game["steps"], game["faults"]) for game in desk.games(f"run-{way}")])
    assert played[0] == played[1] == played[2]
    assert [faults for _, faults in played[0]] == [[]] * 12


PICK = "(masks.cumsum(1) > ({} * masks.sum(1))[:, None]).argmax(1)"
FIRST = "return [view.moves[0] for view in views]"


@pytest.mark.long
@pytest.mark.parametrize(
    ("method", "body", "code", "words"),
    [
        ("act", "return " + PICK.format("noise"), 0, "the same moves when act got up to"),
        ("act", "return " + PICK.format("noise[0]"), 2, "depends on the other games"),
        ("act", "return " + PICK.format("np.random.random()"), 2, "number from `noise`"),
        ("act", "return [masks.argmax()]", 0, "works for one game at a time, but a call"),
        ("move_many", "return [bots[0].rng.choice(v.moves) for v in views]", 2, "`bots[0]`"),
        ("move_many", f"time.sleep(9 * (len(views) > 6)); {FIRST}", 0, "gets one move_seconds"),
    ],
)
def test_check_tries_groups(desk, method, body, code, words):
    desk.write("subs/b.py", source(method, body, "grabby"))
    desk.config(["b", "random"], "grabby", top={"limits": {"move_seconds": 0.2}})
    checked = desk.json("check", "subs/b.py", "--config", "cup.yaml", "--games", 2, code=code)
    (finding,) = checked["bots"]
    assert words in " ".join(finding["problems"] if code else finding["notes"])
    assert finding["repeatable"] is (code == 0)
    assert not finding["faults"]
