import json
import math

import numpy as np
import pytest

import arena
from arena.store.reader import reading
from tests.kit import FIXTURES


def test_tiny_and_infinite_params_arrive_as_numbers(desk):
    desk.bot("x.py", extra="def __init__(self, typed: float, **rest):\n    print(typed, rest)")
    params = "{typed: .inf, a: 1e-100, b: -.inf, c: '.inf'}"
    desk.write(
        "cup.yaml",
        f"plugins: [subs]\ntournaments:\n- {{game: heckmeck, games: 2, bots: [{{bot: x, params: "
        f"{params}}}, {{name: y, dir: '{FIXTURES}/commands', command: python3 talker.py windows, "
        f"params: {params}}}]}}",
    )
    desk.run()
    assert "[x] inf {'a': 1e-100, 'b': -inf, 'c': '.inf'}" in desk.log()
    assert "[y] params: {'typed': inf, 'a': 1e-100, 'b': -inf, 'c': '.inf'}" in desk.log()
    with reading(desk.folder / "run") as run:
        assert run.run.tournaments[0].entries[0].params["b"] == -math.inf


def test_numpys_values_are_as_good_as_pythons(desk):
    def play(whole):
        bot = {"bot": "threshold", "params": {"stop_at": whole(25)}}
        tournament = {"game": "heckmeck", "games": whole(2), "bots": ["greedy", bot]}
        arena.run_config(
            {"seed": whole(1), "tournaments": [tournament]}, out="run", workers=whole(1)
        )
        rules = {"buttons": whole(2)}
        return desk.games(), arena.play_game("grabby", ["odds"] * 2, seed=whole(1), rules=rules)

    assert play(np.int64) == play(int)
    with pytest.raises(arena.InputError, match="A set cannot"):
        arena.play_game("grabby", ["odds"] * 2, rules={"buttons": {2}})


def test_a_name_may_hold_an_emoji_also_as_json_writes_it(desk):
    desk.arena("init", "cup🎲")
    assert "In all" in desk.arena("run", "cup🎲/arena.yaml", "--dry-run").stdout
    desk.write("cup.yaml", json.dumps({"tournaments": [{"game": "grabby", "name": "🎲"}]}))
    assert desk.run("--dry-run").stdout.startswith("🎲: ")
