from collections import Counter

from arena.execution import seeds
from arena.games.replay import deal_luck

TABLE = seeds.table_seed(7, "duels", ["greedy", "random"])


def test_vectors_pin_what_a_seed_means():
    deal = seeds.deal_seed(TABLE, 3)
    assert seeds.table_label("duels", ["greedy", "random"]) == "m6vnz3kcj2ry"
    assert deal.hex() == "b02b7090df09aa318a78cfc202ae8e15"
    assert seeds.seating(deal, 5, 1) == [0, 1, 4, 2, 3]
    assert seeds.bot_seed(deal, 1, 0) == 7466759972652788
    assert deal_luck(deal)(1, 5)[2] == 11742142327514377864


def test_rotations_give_each_bot_each_seat_and_the_order_varies():
    orders = Counter()
    for index in range(600):
        deal = seeds.deal_seed(TABLE, index)
        rotations = [seeds.seating(deal, 4, rotation) for rotation in range(4)]
        assert all(sorted(seat) == [0, 1, 2, 3] for seat in zip(*rotations))
        orders[tuple(min(rotations))] += 1
    assert len(orders) == 6
    assert min(orders.values()) > 70


def test_a_vector_pins_what_a_ladders_seed_means():
    assert seeds.ladder_seed(TABLE, ["a", "b"]).hex()[:24] == "950de890f5220201ff4554ba"
