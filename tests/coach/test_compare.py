import json

import pytest

import arena
from tests.kit import ROOT

PLAIN = "--luck", "off"


def compare(desk, *arguments, game="heckmeck", seed=1):
    options = "--game", game, "--seed", seed, "--format", "json"
    return json.loads(desk.arena("compare", "--workers", 1, *arguments, *options).stdout)


def test_the_verdict_is_the_same_with_any_workers(desk):
    sides = "threshold", "threshold", "--new-param", "stop_at=21", "--old-param", "stop_at=28"
    first, second = (compare(desk, *sides, "--workers", n) for n in (1, 3))
    assert first == second
    assert (first["verdict"], first["luck"]) == ("better", True)
    assert 0 < first["low"] < first["elo"] < first["high"]
    assert compare(desk, "random", "greedy", "--luck", "off")["verdict"] == "worse"


@pytest.mark.parametrize(("game", "players"), [("heckmeck", 2), ("grabby", 3)])
def test_a_bot_is_the_same_as_its_copy_of_the_same_name(desk, game, players):
    for file in ("new.py", "old.py"):
        desk.bot(file, "return self.rng.choice(view.moves)", name="mine", game=game)
    short = {"heckmeck": "max_turns=10", "grabby": "max_rounds=3"}[game]
    words = "subs/new.py", "subs/old.py", "--players", players, "--rule", short
    result = compare(desk, *words, game=game)
    assert (result["verdict"], result["elo"]) == ("same", 0)
    assert -10 <= result["low"] < 0 < result["high"] <= 10


def test_max_games_leaves_it_undecided(desk):
    result = compare(desk, "champion", "optimal-turn", "--max-games", 11)
    assert (result["verdict"], result["games"]) == ("undecided", 10)


def test_faults_are_shown_beside_the_verdict_and_a_contests_rules_apply(desk):
    desk.bot("picky.py", "assert self.rules.max_turns != 9, 'short'\nreturn view.moves[0]")
    desk.config(["picky", "random"], rules={"max_turns": 9})
    text = desk.arena(
        "compare", "picky", "greedy", "--game", "heckmeck", "--config", "cup.yaml", "--seed", 1
    ).stdout
    assert text.startswith("worse")
    assert "32 faults" in text
    assert "there is no Elo" in text
    assert "picky.py:7: AssertionError: short" in text


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["odds", "random", "--luck", "on"], "no estimate of luck"),
        (["gone.py", "random"], "no such file"),
        (["odds", "random", "--players", 7], "2 to 6"),
        (["odds", "random", "--rule", "button=2"], 'mean "buttons"'),
        ([ROOT / "bots/heckmeck_greedy.py", "random"], "greedy for heckmeck"),
    ],
)
def test_a_wrong_request_is_refused(desk, arguments, words):
    assert words in desk.arena("compare", *arguments, "--game", "grabby", code=2).stderr


@pytest.mark.parametrize("players", [2, 4])
def test_no_verdict_comes_from_games_without_a_move(desk, players):
    desk.bot("never.py", extra="def __init__(self):\n    open('weights.txt')")
    result = compare(desk, "subs/never.py", "subs/never.py", "--players", players, *PLAIN)
    assert (result["verdict"], result["games_without_moves"]) == ("undecided", result["games"])
    assert (result["elo"], result["low"], result["high"]) == (None, None, None)
    assert "weights.txt" in result["first_fault"]["new"]
    assert (
        compare(desk, "subs/never.py", "greedy", "--players", players, *PLAIN)["verdict"] == "worse"
    )


def test_a_fixed_count_is_kept_as_a_run_that_replays_as_it_was_played(desk):
    desk.bot("mine.py", "return self.rng.choice(view.moves[-2:])")
    words = "subs/mine.py", "subs/mine.py", "--games", 20, "--players", 3, "--out", "run"
    result = compare(desk, *words)
    games = desk.games()
    assert (result["games"], len(games), result["verdict"]) == (21, 21, "undecided")
    assert sorted(desk.rows()) == ["mine", "mine (old)", "mine (old) 2"]
    assert (desk.folder / "run/report.html").exists()
    text = desk.arena("replay", "run", games[2]["id"], "--debug").stdout
    again = [line.split("'")[1] for line in text.splitlines() if "now answers" in line]
    assert again == [step["move"] for step in games[2]["steps"] if "move" in step]
    options = {"games": 20, "players": 3, "out": "run"}
    assert arena.compare(*words[:2], "heckmeck", seed=1, **options) == result
    arena.compare("greedy", words[0], "heckmeck", seed=2, **options)
    assert len(desk.arena("export", "run", "--all", "--no-steps").stdout.splitlines()) == 42
