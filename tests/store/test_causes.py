import pytest

from arena.faults import Fault
from arena.store.causes import Cause, FaultsAlike
from arena.store.ids import GameId
from arena.store.publicity import public_fault


def grouped(faults, censor=lambda fault: fault):
    alike = FaultsAlike(Cause("ada", faults[0], 1, GameId("t", 0, 0), "p", 3, 0))
    for fault in faults:
        alike.add(fault)
    return alike.cause(censor)


@pytest.mark.parametrize(
    ("summaries", "shared"),
    [
        (["a.py:6: KeyError: 19"] * 2, "a.py:6: KeyError: 19"),
        (["a.py:6: KeyError: 19", "a.py:6: KeyError: 1"], "a.py:6: KeyError: …"),
        (["(1, 2)", "(1, 3)", "(7, 2)"], "(…, …)"),
        (["took 0.51 s of 0.5", "took 0.62 s of 0.5"], "took … s of 0.5"),
        (["no 'x'", "no 'x2'"], "no 'x…'"),
        (["one thing", "another"], "failed in many different ways"),
    ],
)
def test_a_group_is_described_by_what_its_faults_share(summaries, shared):
    cause = grouped([Fault("exception", summary) for summary in summaries])
    assert (cause.message, cause.fault.summary) == (shared, summaries[0])
    assert cause.faults == len(summaries)


def test_legal_moves_are_named_only_if_all_the_faults_had_them():
    one, other = (Fault("illegal", "played None", legal_moves=moves) for moves in "ab")
    assert grouped([one, one]).message == one.message
    assert grouped([one, other]).message == "played None"


def test_what_faults_share_is_as_private_as_they_are():
    faults = [Fault("exception", f"ada.py:6: secret {n}", "ada.py", 6) for n in (1, 2)]
    cause = grouped(faults, lambda fault: public_fault(fault, is_personal=True))
    assert cause.message == cause.fault.message == "raised an error (in line 6)"
