from itertools import combinations, islice

from arena.execution.batch import Table
from arena.execution.scheduler import Wanted
from arena.execution.seeds import table_seed
from arena.ladder.lanes import split


def everything(bots, players, games):
    return [
        Wanted(Table(at, own, table_seed(0, "", list(map(str, own)))), range(games))
        for at, own in enumerate(combinations(range(bots), players))
    ]


def test_the_first_look_is_a_deal_for_each_pair_and_no_game_is_lost():
    wanted = everything(12, 4, 8)
    first, rest, slow = split(wanted, 4, {11: 2.0})
    met = {pair for one in first for pair in combinations(one.table.bots, 2)}
    assert met == set(combinations(range(11), 2))
    assert {tuple(one.numbers) for one in first} == {(0, 1, 2, 3)}
    assert len(first) < 30
    games = [(table, n) for table, numbers in first + rest for n in numbers] + list(slow[11])
    assert sorted(games) == [(table, n) for table, numbers in wanted for n in numbers]


def test_a_slow_bot_plays_a_deal_against_each_before_the_next():
    slow = split(everything(4, 2, 6), 2, {0: 1.0, 1: 9.0}).slow
    assert [slot.number for slot in islice(slow[1], 8)] == [0, 1, 0, 1, 0, 1, 2, 3]
    assert {slot.table.bots for slot in slow[0]} == {(0, 2), (0, 3)}
