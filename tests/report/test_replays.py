"""These tests read the JSON that the viewer is given."""

import random

import pytest

from arena.coach.decisions import MISTAKE, chances, decisions
from arena.execution.game_in_progress import GameInProgress
from arena.faults import Fault
from arena.games import CHANCE
from arena.plugins.installed import find_game
from arena.report.frames import percentages
from arena.report.replays import Replays
from arena.store.games import StoredGame
from arena.store.records import Entry, Tournament


def played(name, players, seed=1, fault_from=None, **rules):
    """Return a game of random moves, which is played out even after a fault."""
    game, rng = find_game(name), random.Random(seed)
    state = game.start(players, game.Rules(**rules))
    going = GameInProgress(state, bytes([seed]) * 16, [0] * players, plays_on=True)
    while not going.ending:
        if state.seat == CHANCE:
            going.step()
            continue
        if fault_from is not None and going.steps >= fault_from and not going.faults:
            going.fault(Fault("exception", "KeyError: 19"))
        going.step(rng.randrange(len(state.moves)))
    members = [Entry(f"bot{seat}", "", None) for seat in range(players)]
    tournament = Tournament(f"{name}{players}", name, players, rules, 1, 1, ())
    return StoredGame(tournament, "t", members, going.record(), f"{name}{players}-{seed}")


def replay_of(stored, **options):
    (replays := Replays()).add(stored, **options)
    return replays.games[stored.permanent_id]


def test_games_added_together_have_the_coachs_figures_for_each_alone():
    games = [played("heckmeck", 2, seed, max_turns=8) for seed in (1, 2)]
    games += [played("grabby", 3, seed, max_rounds=3) for seed in (1, 2)]
    replays = Replays()
    for game in games:
        replays.add(game)
    for stored, replay in zip(games, replays.games.values(), strict=True):
        costly = [one for one in decisions(stored) if one.price.cost >= MISTAKE]
        costly.sort(key=lambda one: -one.price.cost)
        found = [(m[0], m[1], m[3], replay["words"][m[-1]]) for m in replay["mistakes"]]
        assert found == [(c.step, c.state.seat, round(c.price.cost), c.price.best) for c in costly]
        assert found
        for whole, exact in zip(zip(*replay["chances"]), chances(stored), strict=True):
            assert whole == pytest.approx([100 * chance for chance in exact], abs=0.51)


@pytest.mark.parametrize("around", [0, 6, 20, 10_000])
def test_a_cut_game_is_a_part_of_the_whole(around):
    stored = played("heckmeck", 2, max_turns=10)
    whole, part = replay_of(stored), replay_of(stored, around=around, most=10)
    first = max(0, min(around - 5, whole["steps"] - 9))
    kept = slice(first, first + 10)
    assert (part["first"], part["steps"]) == (first, whole["steps"])
    assert part["frames"] == whole["frames"][kept]
    assert part["chances"] == [series[kept] for series in whole["chances"]]
    notation = ["", *(step.get("move", "") for step in stored.exported()["steps"])]
    assert [part["words"][move] for move in part["moves"]] == notation[kept]
    inside = [mistake[:4] for mistake in whole["mistakes"] if first <= mistake[0] < first + 9]
    assert [mistake[:4] for mistake in part["mistakes"]] == inside
    assert part["ending"] == "cap"


def test_a_game_that_is_not_analysed_needs_no_judge(monkeypatch):
    stored = played("grabby", 2)
    monkeypatch.setattr(type(stored.game), "judge", None)
    replay = replay_of(stored, analysed=False)
    assert not replay.keys() & {"aim", "chances", "mistakes"}
    assert (len(replay["frames"]), replay["ending"]) == (replay["steps"] + 1, "rules")


@pytest.mark.parametrize("players", [2, 3])
def test_a_fault_ends_the_chances_and_the_prices_of_all_whose_place_it_settles(players):
    stored = played("heckmeck", players, fault_from=10, max_turns=18)
    replay, (at_fault, step, _) = replay_of(stored), stored.record.faults[0]
    assert {len(series) for series in replay["chances"]} == {step}
    later = {seat for at, seat, *_ in replay["mistakes"] if at >= step}
    assert later == (set() if players == 2 else {0, 1, 2} - {at_fault})
    assert {one.state.seat for one in decisions(stored) if one.step >= step} == later


def test_chances_to_win_add_up_when_rounded():
    rng = random.Random(1)
    for players in [2, 3, 4, 7] * 50:
        weights = [rng.random() for _ in range(players)]
        shares = [weight / sum(weights) for weight in weights]
        whole = percentages(shares, "first")
        assert sum(whole) == 100
        assert whole == pytest.approx([100 * share for share in shares], abs=1)
    assert percentages([0.666, 0.666, 0.168], "places") == [67, 67, 17]
