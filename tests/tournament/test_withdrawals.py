import random

import pytest

from arena.faults import Fault
from arena.tournament.withdrawals import Strike, TableSlice, Withdrawals


def withdrawn(fatal, shuffle):
    spans = [TableSlice((0, 1), r) for r in (range(n, n + 250) for n in range(0, 2000, 250))]
    withdrawals = Withdrawals()
    for span in spans:
        withdrawals.append(span)
    for number in random.Random(shuffle).sample(range(2000), 2000):
        spans[number // 250].tick_off([number])
        if number in fatal:
            spans[number // 250].fatal.append(Strike(number, 1, Fault("crash", f"game {number}")))
        withdrawals.advance()
    return withdrawals.withdrawn


@pytest.mark.parametrize("shuffle", range(3))
@pytest.mark.parametrize(
    ("fatal", "reason"),
    [
        (range(9), None),
        (range(5, 15), "withdrawn after 10 faults in 15 games. The first: game 5"),
        (range(99, 2000, 100), None),
        (range(1490, 2000), "withdrawn after 16 faults in 1,506 games. The first: game 1490"),
    ],
)
def test_the_decision_does_not_depend_on_the_order_of_results(fatal, reason, shuffle):
    assert [one.reason for one in withdrawn(fatal, shuffle).values()] == (
        [reason] if reason else []
    )
