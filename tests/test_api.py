import pandas as pd
import psutil
import pytest

import arena
from arena.authoring.single_games import SingleGamesLender
from tests.kit import ROOT, until


def spot_bot(pick):
    class Spot(arena.Bot):
        game = "heckmeck"

        def move(self, view):
            return view.moves[pick]

    return Spot


def test_one_game_seats_the_bots_as_given_and_repeats_from_its_seed(desk):
    bots = [spot_bot(0), "greedy", desk.bot("mine.py")]
    games = [arena.play_game("heckmeck", bots, seed=n, rules={"max_turns": 9}) for n in (1, 1, 2)]
    assert games[0] == games[1] != games[2]
    assert games[0]["players"] == games[2]["players"] == ["Spot", "greedy", "mine"]
    assert games[0]["rules"]["max_turns"] == 9
    assert games[0]["faults"] == []
    with pytest.raises(arena.InputError, match="instance"):
        arena.play_game("heckmeck", [spot_bot(0)(), "greedy"])


@pytest.mark.parametrize("disabled", ["", "fork"])
def test_a_class_made_on_the_spot_enters_a_run_and_is_never_stale(desk, monkeypatch, disabled):
    monkeypatch.setenv("ARENA_DISABLE", disabled)
    config = {
        "seed": 1,
        "tournaments": [{"game": "heckmeck", "games": 6, "bots": ["Spot", "random"]}],
    }
    seen = []
    for pick in (0, -1):
        rows = arena.run_config(config, out="run", bots=[spot_bot(pick)])
        seen.append(desk.games())
    assert seen[0] != seen[1]
    assert pd.DataFrame(rows).games.tolist() == [6, 6]
    assert pd.DataFrame(arena.load_games("run")).shape == (6, 9)


def test_play_game_keeps_its_bots_ready_and_still_sees_a_change(desk, monkeypatch):
    # What earlier tests have left there would count toward the most that is kept.
    monkeypatch.setattr("arena.api._LENDER", SingleGamesLender())

    class Counted(arena.Bot):
        game, prepared = "grabby", 0

        @classmethod
        def prepare(cls, rules, players):
            cls.prepared += 1

        def move(self, view):
            return view.moves[1 // (view.round < 1) * self.rng.randrange(2)]

    before, played = psutil.Process().children(), []
    for body in ("return view.moves[0]", "return view.moves[0]", "return view.moves[1]"):
        path = desk.bot("mine.py", body, game="grabby")
        played.append(arena.play_game("grabby", [path, "odds"], seed=1))
    assert played[0] == played[1] != played[2]
    until(lambda: set(psutil.Process().children()) <= set(before))

    games = [arena.play_game("grabby", [Counted, "odds", "random"], seed=n % 2) for n in range(4)]
    assert (Counted.prepared, games[:2]) == (1, games[2:])
    refereed = arena.play_game("grabby", [Counted, "odds", ROOT / "bots/random_play.py"], seed=0)
    assert refereed == games[0]
    assert refereed["faults"]


def test_play_game_takes_params_by_seat_or_beside_a_bot():
    bold, twins = {"stop_at": 30}, ["threshold", "threshold"]
    game = arena.play_game("heckmeck", twins, seed=1, params=[bold, None])
    assert game == arena.play_game("heckmeck", [("threshold", bold), "threshold"], seed=1)
    assert game != arena.play_game("heckmeck", twins, seed=1, params=[bold, bold])
    with pytest.raises(arena.InputError, match="for each bot"):
        arena.play_game("heckmeck", twins, params=bold)
