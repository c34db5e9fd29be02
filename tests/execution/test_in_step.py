"""A large batch has only some of its games running at a time, which changes no game."""

import pytest

from arena.config.schema import Limits
from arena.execution import referee
from tests.execution.test_clock import faults_of, play

REMEMBERS = """
    self.seen = hash((getattr(self, "seen", 0), view.roll, self.rng.random()))
    return view.moves[self.seen % len(view.moves)]
"""


def test_games_that_begin_as_others_end_are_the_same_games(desk, monkeypatch):
    path = desk.bot("sound.py", REMEMBERS)
    together = play(path, Limits(), range(12))
    monkeypatch.setattr(referee, "IN_STEP", 3)
    in_turn = play(path, Limits(), range(12))
    assert in_turn.records == together.records
    assert len(in_turn.records) == 12 and not faults_of(in_turn)
    assert list(in_turn.records) != list(together.records)


def test_a_breakdown_loses_none_of_the_games_that_have_yet_to_begin(desk, monkeypatch):
    monkeypatch.setattr(referee, "IN_STEP", 3)
    result = play(desk.bot("dies.py", "os._exit(1)"), Limits(), range(40))
    assert 0 < len(faults_of(result)) == len(result.records) <= referee.MOST_BREAKDOWNS
    assert sorted([*result.records, *result.begun]) == list(range(40))


@pytest.mark.long
def test_only_an_import_that_each_batch_repeats_is_a_cost_of_starting(desk):
    slow = "import threading\nwhile time.process_time() < 0.2: pass\n"
    thread = "threading.Thread(target=threading.Event().wait, daemon=True).start()"
    forked, unforked = (
        play(desk.bot(name, top=top), Limits(), range(1)).efforts[0].start_cost
        for name, top in (("forked.py", slow), ("unforked.py", slow + thread))
    )
    assert forked < 0.2 <= unforked
