"""Array bots play the same games on the array engine as on the plain one."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena.execution import array_referee
from arena.games.grabby.arrays import GrabbyArrays
from arena.games.heckmeck.arrays import HeckmeckArrays
from arena.games.heckmeck.dice import hand
from arena.games.heckmeck.dice_arrays import outcome_of
from arena.players.rows import noise_of
from tests.kit import ROOT

BOT = """
import os, time
import numpy as np
import arena

class Mixer(arena.ArrayBot):
    name, game, full_observation = "mixer", {game!r}, {full}

    def __init__(self, flaw: str = "", rate: float = 0.0):
        self.flaw, self.rate = flaw, rate

    def act(self, observations, masks, noise):
        seen = ((observations * 240).round().astype(int) * np.arange(observations.shape[1])).sum(1)
        counts = masks.cumsum(axis=1)
        nth = (seen + (noise * 1000).astype(int)) % counts[:, -1]
        actions, is_flawed = (counts <= nth[:, None]).sum(axis=1), noise < self.rate
        if self.flaw == "illegal":
            return np.where(is_flawed, masks.argmin(axis=1), actions)
        if self.flaw == "unknown":
            return np.where(is_flawed, 999, actions)
        if is_flawed.any():
            if self.flaw == "raises":
                raise ValueError("no")
            if self.flaw == "shape":
                return actions * 1.0
            if self.flaw == "exits":
                os._exit(3)
            time.sleep(30)
        observations[:], masks[:] = 0, False
        return actions
"""


def played(folder, game, tournament, top=(), full=False, flaw="", rate=0.0):

    (folder / "mixer.py").write_text(BOT.format(game=game, full=full))
    bots = [{"name": f"m{n}", "bot": "mixer"} for n in range(tournament.get("players", 2))]
    bots[0]["params"] = {"flaw": flaw, "rate": rate}
    listed = {"game": game, "bots": bots, **tournament}
    config = {"seed": 5, "plugins": [str(folder / "mixer.py")], "tournaments": [listed]}
    out = Path(tempfile.mkdtemp(dir=folder))
    arena.run_config(config | dict(top), out=out, workers=1)
    return list(arena.load_games(out, steps=True))


def on_both_engines(*arguments, **options):
    exports = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("arena.report.html.write_report", lambda tallies: None)
        patch.setattr(array_referee, "AT_ONCE", 8)
        mark = arguments[0] / "on-arrays"
        play = array_referee.ArrayReferee.play
        patch.setattr(
            array_referee.ArrayReferee, "play", lambda self: (mark.touch(), play(self))[1]
        )
        exports.append(played(*arguments, **options))
        mark.unlink()
        patch.setattr(HeckmeckArrays, "follows_deals", False)
        patch.setattr(GrabbyArrays, "follows_deals", False)
        exports.append(played(*arguments, **options))
        assert not mark.exists()
    return exports


RULES = {
    "heckmeck": {
        "flip_if_empty_handed": st.booleans(),
        "flip_returned_tile": st.booleans(),
        "max_turns": st.sampled_from([1, 9, 1000]),
    },
    "grabby": {
        "buttons": st.integers(1, 4),
        "miss": st.sampled_from(["two_nearest", "nearest"]),
        "lone_button": st.sampled_from(["lost", "safe"]),
        "max_rounds": st.sampled_from([1, 3, 200]),
    },
}


@pytest.mark.long
@pytest.mark.parametrize("game", RULES)
@settings(max_examples=10)
@given(data=st.data())
def test_the_export_is_the_same_on_either_engine(game, data):
    players = data.draw(st.integers(2, 5))
    rules = data.draw(st.fixed_dictionaries(RULES[game]))
    flaw = data.draw(st.sampled_from(["", "illegal", "unknown", "raises", "shape"]))
    tournament = {"players": players, "rules": rules, "games": 12 * players}
    options = {"full": data.draw(st.booleans()), "flaw": flaw, "rate": 0.01 if flaw else 0.0}
    with tempfile.TemporaryDirectory() as folder:
        fast, plain = on_both_engines(
            Path(folder), game, tournament, {"isolation": "none"}, **options
        )
    assert fast == plain


@pytest.mark.parametrize(
    ("game", "flaw", "kind"),
    [
        ("heckmeck", "illegal", "illegal"),
        pytest.param("grabby", "raises", "exception", marks=pytest.mark.long),
        pytest.param("heckmeck", "exits", "crash", marks=pytest.mark.long),
        pytest.param("grabby", "sleeps", "timeout", marks=pytest.mark.long),
    ],
)
def test_isolated_bots_have_the_same_faults_on_either_engine(tmp_path, game, flaw, kind):
    tournament, top = {"players": 3, "games": 30}, {"limits": {"move_seconds": 0.2}}
    fast, plain = on_both_engines(tmp_path, game, tournament, top, flaw=flaw, rate=0.005)
    assert fast == plain
    kinds = [fault["kind"] for game in fast for fault in game["faults"]]
    assert set(kinds) == {kind}
    assert len(kinds) < 10


def test_an_array_bot_that_plays_like_greedy_makes_greedys_moves(desk):
    desk.write("subs/fast.py", (ROOT / "benchmarks/bots/array_greedy.py").read_text())
    for out, bot in (("arrays", "array-greedy"), ("plain", "greedy")):
        desk.config([{"name": name, "bot": bot} for name in "ab"], games=300)
        desk.run(out=out)
    fast, plain = ([game["steps"] for game in desk.games(out)] for out in ("arrays", "plain"))
    assert len(fast) == 300
    assert fast == plain


@pytest.mark.parametrize("kept", [(), (1,), (6, 6, 6), (1, 2, 3, 4, 5, 5, 5)])
def test_a_number_at_the_edge_between_two_rolls_falls_as_in_the_plain_engine(kept):
    held, first = hand(kept), 0
    outcomes = np.array([6**held.left], np.uint64)
    for roll, bound in zip(held.rolls[:-1], held.bounds):
        first += roll.ways
        edge = np.array([bound - 1, bound], np.uint64)
        assert outcome_of(edge, outcomes).tolist() == [first - 1, first]
    assert outcome_of(np.array([2**64 - 1], np.uint64), outcomes) == outcomes - 1


def test_noise_is_splitmix64_of_the_seed():
    # These are that generator's published first numbers for the seed 1234567.
    numbers = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    noise = noise_of(np.full(3, 1234567, np.uint64), np.arange(3, dtype=np.uint64))
    assert noise.tolist() == [(number >> 11) / 2**53 for number in numbers]
