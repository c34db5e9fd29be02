"""These tests read which games a report holds."""

import json
import re
from collections import Counter

import pytest

from arena.report import held_games, html
from arena.report.packing import PackedReplays
from arena.report.replays import script_json
from arena.standings.tally import Tallies
from arena.store.reader import reading
from tests.kit import Desk
from tests.reports import embedded, replays_in


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("selection"))
    desk.write("roster.csv", "name,id,alias\nAnn Secret,90417,late")
    desk.bot("Ann Secret.py", "assert view.turn < 4, 'hush'\nreturn view.moves[0]")
    weak = [{"name": f"h{n}", "bot": "random"} for n in range(8)]
    crowd = [{"name": f"g{n}", "bot": "random"} for n in range(6)]
    tournaments = [
        {
            "game": "heckmeck",
            "rules": {"max_turns": 8},
            "bots": ["greedy", {"from": "subs"}, *weak],
        },
        {"game": "grabby", "players": 3, "rules": {"buttons": 2}, "bots": ["odds", *crowd]},
    ]
    tournaments = [{"games": 6} | one for one in tournaments]
    config = {"seed": 3, "isolation": "none", "plugins": ["subs"], "entrants": "roster.csv"}
    desk.write("cup.yaml", json.dumps(config | {"tournaments": tournaments}))
    desk.run()
    desk.played = desk.games()
    return desk


def report(contest):
    with reading(contest.folder / "run") as run:
        return html.write_report(Tallies(run)).read_text()


@pytest.fixture(scope="module")
def whole(contest):
    return report(contest)


def is_behind(game, bot, other):
    ranks = dict(zip(game["players"], game["ranks"]))
    return bot in ranks and other in ranks and ranks[bot] > ranks[other]


def test_every_bot_has_a_loss_against_the_winner_before_any_has_a_second_game(contest, whole):
    tables = contest.json("standings", "run")["tournaments"]
    wanted = [
        (line["bot"], table["standings"][0]["bot"])
        for table in tables
        for line in table["standings"][1:]
    ]
    wanted = [pair for pair in wanted if any(is_behind(game, *pair) for game in contest.played)]
    first = replays_in(whole)[: sum(len(table["standings"]) for table in tables)]
    assert len(wanted) > 12 and "late" in dict(wanted)
    assert [pair for pair in wanted if not any(is_behind(game, *pair) for game in first)] == []


def test_every_pairing_has_a_game_and_its_true_counts(contest, whole):
    lists = embedded(whole, "lists")
    assert len(lists["counts"]) == 45 + 21
    for pair, counts in lists["counts"].items():
        bot, other = (lists["bots"][int(number)][1] for number in pair.split("-"))
        games = [game for game in contest.played if {bot, other} <= set(game["players"])]
        ahead, behind = (
            sum(is_behind(g, *two) for g in games) for two in ((other, bot), (bot, other))
        )
        faults = sum(bool(game["faults"]) for game in games)
        assert counts == [len(games), ahead, behind, len(games) - ahead - behind, faults]


def test_only_featured_games_are_analysed(whole):
    kinds = Counter(("aim" in game, "unanalysed" in game) for game in replays_in(whole))
    assert kinds[True, False] > 10 and kinds[False, True] > 10 and not kinds[True, True]


@pytest.mark.long
def test_a_full_file_keeps_to_its_size_and_links_only_to_what_it_holds(contest, whole, monkeypatch):
    packed = len(script_json(embedded(whole, "replays")))
    monkeypatch.setattr(html, "PAGE_BYTES", limit := len(whole.encode()) - packed // 2)
    monkeypatch.setattr(html, "PART_FOR_PAGES", 1)
    text = report(contest)
    games, lists = replays_in(text), embedded(text, "lists")
    assert limit - 20_000 < len(text.encode()) <= limit
    assert f"This file holds {len(games)} replays, and the run has 480 games" in text
    linked = text + json.dumps([game["links"] for game in games])
    assert {game["id"] for game in games} >= set(re.findall(r'"#game=(p[\w-]+)', linked)) != set()
    keys = {name: key for key, name, *_ in lists["bots"]}
    met = {(keys[a], keys[b]) for g in games for a in g["players"] for b in g["players"] if a != b}
    assert set(re.findall(r'"#pair=(\w+)-(\w+)', linked)) == met
    assert len(met) < 2 * (45 + 21)


@pytest.mark.long
def test_the_frames_are_limited_and_bots_without_a_page_still_have_a_game(contest, monkeypatch):
    monkeypatch.setattr(held_games, "FRAMES_IN_ALL", 1200)
    monkeypatch.setattr(html, "MOST_BOT_PAGES", 4)
    games = replays_in(report(contest))
    assert sum(len(game["frames"]) for game in games[:-1]) < 1200
    assert len({name for game in games for name in game["players"]}) == 17


def test_the_packed_replays_hold_no_private_message(whole):
    games = replays_in(whole)
    assert any(game["faults"] for game in games)
    assert not re.search("hush|Ann.Secret|90417", whole + json.dumps(games))


def test_a_replay_that_would_not_fit_is_refused_whole():
    packed, noise = PackedReplays(), [str(7**power) for power in range(200)]
    taken = [
        packed.add({"id": f"p{n}", "plain": "x", "frames": noise[n::9]}, 6000) for n in range(9)
    ]
    assert taken[0] and not taken[-1] and len(packed.games) == sum(taken)
    assert 4000 < len(script_json(packed.data())) <= 6000
