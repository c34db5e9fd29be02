from itertools import combinations, islice

from arena.execution.batch import Table
from arena.execution.scheduler import Wanted
from arena.execution.seeds import table_seed
from arena.ladder.priorities import by_priority


def everything(bots, players, games):
    return [
        Wanted(Table(at, table, table_seed(0, "", list(map(str, table)))), range(games))
        for at, table in enumerate(combinations(range(bots), players))
    ]


def test_the_first_meetings_are_a_deal_for_each_pair_and_no_game_is_lost():
    wanted = everything(12, 4, 8)
    first, rest, slow = by_priority(wanted, 4, {11: 2.0})
    met = {pair for one in first for pair in combinations(one.table.bots, 2)}
    assert met == set(combinations(range(11), 2))
    assert {tuple(one.numbers) for one in first} == {(0, 1, 2, 3)}
    assert len(first) < 30
    games = [(table, n) for table, numbers in (*first, *rest, *slow[11]) for n in numbers]
    assert sorted(games) == [(table, n) for table, numbers in wanted for n in numbers]


def test_a_slow_bot_plays_a_deal_against_each_before_the_next():
    slow = by_priority(everything(4, 2, 6), 2, {0: 1.0, 1: 9.0}).slow
    assert [n for _, (n,) in islice(slow[1], 8)] == [0, 1, 0, 1, 0, 1, 2, 3]
    assert {one.table.bots for one in slow[0]} == {(0, 2), (0, 3)}
