import json
import re
import signal
import subprocess

import numpy as np
import psutil
import pytest
import yaml

import arena
from arena.coach.search import Search
from arena.coach.space import NumberRange, read_space
from arena.entries.found import FoundBot
from arena.submissions.loading import Offer
from tests.kit import ARENA

PARAMS = """
    def __init__(self, skill: float = 0.0, style: str = "shy", idle: int = 0):
        self.skill = skill if style == "bold" else 0
"""
BODY = """
    bets = [m for m in view.moves if m.action == "bet" and 0 <= m.number - view.dial <= 3]
    is_apt = self.rng.random() < self.skill
    return self.rng.choice(bets if bets and is_apt else view.moves[:4])
"""
WORDS = "tune", "subs/b.py", "--game", "grabby", "--against", "odds", "--seed", 1


@pytest.fixture
def bot(desk):
    return desk.bot("b.py", BODY, game="grabby", extra=PARAMS)


@pytest.mark.long
def test_it_finds_what_matters_and_repeats_with_any_workers(desk, bot):
    space = {"skill": (0, 1), "style": ["shy", "bold"], "idle": range(9)}
    found = arena.tune(bot, "grabby", space, against="odds", max_games=2500, seed=1, workers=1)
    assert (found["params"]["style"], found["params"]["skill"] > 0.6) == ("bold", True)
    assert 0 < found["low"] < found["elo"] < found["high"]
    assert 2250 < found["games"] <= 2500
    params = "--param", "skill=0:1", "--param", "style=shy,bold", "--param", "idle=0:8"
    params += "--config", desk.config([], "grabby", top={"isolation": "none"})
    text = desk.arena(*WORDS, *params, "--max-games", 2500, "--workers", 2).stdout
    (entry,) = yaml.safe_load(text.splitlines()[-1])
    assert entry == {"name": "b-tuned", "bot": "b", "params": found["params"]}
    assert f"{found['elo']:+.1f} Elo over the defaults" in text
    assert "idle was not seen to matter" in text
    assert "style matters" in text


def test_a_param_with_no_effect_shows_no_gain(desk, bot):
    found = desk.json(*WORDS, "--param", "idle=1:4", "--max-games", 400)
    assert found["low"] < found["elo"] == 0 < found["high"]


def interrupted(desk, *words):
    """Interrupt a command once its progress shows 100 games or more, and return its JSON."""
    quick = "from arena.cli import main, progress; progress.SECONDS_BETWEEN_LINES = 2; main()"
    command = [ARENA[0], "-c", quick, *map(str, words), "--format", "json"]
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True) as process:
        desk.started.append(psutil.Process(process.pid))
        while re.search(r"^0 |after \d\d? games", line := process.stderr.readline()):
            pass
        process.send_signal(signal.SIGINT)
        output = process.communicate(timeout=60)[0]
    assert process.returncode == 130, line
    return json.loads(output)


@pytest.mark.long
def test_ctrl_c_gives_what_is_known_so_far(desk, bot):
    found = interrupted(desk, *WORDS, "--param", "style=shy,bold", "--max-games", 10**7)
    assert (found["interrupted"], found["elo"], list(found["params"])) == (True, None, ["style"])
    words = "compare", "odds", "random", "--game", "grabby", "--games", 10**7, "--out", "run"
    found = interrupted(desk, *words, "--seed", 1)
    assert 0 < found["low"] < found["high"]
    assert 0 < desk.rows()["odds"]["games"] <= found["games"] < 10**7


def space_of(**given):
    types = {"whole": "int", "real": "float", "text": "str", "flag": "bool", "free": ""}
    return read_space(FoundBot("b", "g", None, Offer("b", "g", params=types)), given)


@pytest.mark.parametrize(
    ("name", "given", "choices"),
    [
        ("whole", "21:36", NumberRange(21, 36, 1)),
        ("whole", " -4 : 10 : 2", NumberRange(-4, 10, 2)),
        ("real", "0:1", NumberRange(0.0, 1.0, None)),
        ("free", "1e-3:.5", NumberRange(0.001, 0.5, None)),
        ("free", (1, 5), NumberRange(1, 5, 1)),
        ("text", "bold, shy,bold,", ["bold", "shy"]),
        ("text", "no,1:2", ["no", "1:2"]),
        ("flag", "true,false", [True, False]),
        ("real", "[1, 2.5]", [1.0, 2.5]),
        ("whole", np.arange(3), [0, 1, 2]),
    ],
)
def test_what_a_params_values_mean(name, given, choices):
    assert repr(space_of(**{name: given})[name]) == repr(choices)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"hole": "1:2"}, 'mean "whole"'),
        ({"whole": "36:21"}, "goes upward"),
        ({"whole": "0:1.5"}, "whole numbers"),
        ({"free": "21-36"}, "LOW:HIGH"),
        ({"whole": "1,x"}, "whole"),
        ({"whole": "3"}, "nothing to search"),
    ],
)
def test_values_that_cannot_be_searched_are_refused(given, words):
    with pytest.raises(arena.InputError, match=words):
        space_of(**given)


@pytest.mark.parametrize("spans", [1, 2])
def test_the_search_nears_a_noisy_peak_within_its_deals(spans):
    space = {"a": NumberRange(0.0, 10.0, None), "b": NumberRange(21, 36, 1) if spans > 1 else [30]}
    space["c"], losses = ["x", "y", "z"], []

    def loss(params):
        return (
            (params["a"] - 2) ** 2 / 400 + abs(params["b"] - 30) / 200 + (params["c"] != "z") / 30
        )

    for seed in range(10):
        rng, spent = np.random.default_rng(seed), []

        def scores(candidates, deals, rng=rng, spent=spent):
            spent.append(deals * len(candidates))
            return [0.5 - loss(one) + rng.normal() * 0.09 / deals**0.5 for one in candidates]

        losses.append(loss(Search(space, scores, 7500, seed).run()))
        assert sum(spent) <= 7500
    assert np.mean(losses) < 0.005
