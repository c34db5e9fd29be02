from collections import Counter
from itertools import combinations, islice
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.tournament.schedule import Schedule


def names(count):
    return [f"bot{n:03}" for n in range(count)]


def is_connected(tables, bots):
    reached = set(tables[0])
    while any(reached & set(t) and not reached >= set(t) for t in tables):
        reached.update(*(t for t in tables if reached & set(t)))
    return len(reached) == bots


@settings(max_examples=150)
@given(st.data())
def test_a_sample_is_exact_balanced_and_connected(data):
    bots = data.draw(st.integers(3, 30))
    players = data.draw(st.integers(2, min(7, bots - 1)))
    fewest = Schedule(names(bots), players).fewest_tables
    size = data.draw(st.just(fewest) | st.integers(fewest, min(150, comb(bots, players))))
    tables = list(Schedule(names(bots), players, max_tables=size, seed=str(size)))
    assert len(set(tables)) == len(tables) == size
    assert all(list(table) == sorted(set(table)) and len(table) == players for table in tables)
    sittings = Counter(bot for table in tables for bot in table)
    assert max(sittings.values()) - min(sittings.values()) <= 1
    assert is_connected(tables, bots)


@settings(max_examples=100)
@given(st.data())
def test_a_sampled_gauntlet_keeps_to_its_bots_and_reaches_everyone(data):
    bots, runners = data.draw(st.integers(6, 20)), data.draw(st.integers(1, 4))
    players, gauntlet = data.draw(st.integers(2, 5)), names(bots)[:runners]
    whole = Schedule(names(bots), players, gauntlet)
    size = data.draw(st.integers(whole.fewest_tables, min(100, whole.tables)))
    tables = list(Schedule(names(bots), players, gauntlet, size))
    assert len(set(tables)) == len(tables) == size
    assert all(table[0] < runners for table in tables)
    assert is_connected(tables, bots)


@pytest.mark.parametrize(("players", "size"), [(2, 300), (4, 300), (4, 2000)])
def test_pairs_meet_evenly_and_a_new_bot_keeps_most_tables(players, size):
    before = set(Schedule(names(40), players, max_tables=size))
    met = Counter(pair for table in before for pair in combinations(table, 2))
    fair = size * comb(players, 2) / comb(40, 2)
    assert all(abs(met[pair] - fair) <= 1.7 + 0.2 * fair for pair in combinations(range(40), 2))
    assert len(before & set(Schedule(names(41), players, max_tables=size))) > size / 2


def test_a_gauntlet_plays_exactly_the_tables_with_one_of_its_bots():
    schedule = Schedule(names(7), 3, {"bot002", "bot005"})
    expected = [table for table in combinations(range(7), 3) if {2, 5} & set(table)]
    assert (sorted(schedule), schedule.tables) == (expected, len(expected))


def test_a_huge_schedule_is_counted_without_being_listed():
    schedule = Schedule(names(200), 7)
    assert schedule.tables == comb(200, 7)
    assert len(list(islice(schedule, 3))) == 3
