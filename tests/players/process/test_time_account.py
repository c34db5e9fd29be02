import math

import pytest

import arena
from arena.config.schema import Limits
from arena.players.process.countdown import LONGEST_GUESS, Countdown
from arena.players.process.progress import ClockReading, ProgressFile
from arena.players.process.time_account import TimeAccount
from arena.players.process.wire import MoveRequest


def test_a_move_takes_from_the_bank_of_its_own_game_only():
    account = TimeAccount(Limits(move_seconds=1, bank_seconds=3))
    account.begin([7, 8, 9])
    for view, spent in [(0, 0.9), (1, 1.5), (1, 3.0), (2, 1.25)]:
        assert account.charge(view, spent, uses_clock=False) is None
    account.begin([9, 8, 7])
    assert account.seconds == [3.75, 2, 4]
    words = account.charge(1, 2.01, uses_clock=False)
    assert "1 s for a move (move_seconds)" in words and "3 s for the game (bank_seconds)" in words


def test_a_bot_that_uses_the_clock_gets_to_see_that_its_time_is_up():
    account = TimeAccount(Limits(bank_seconds=1))
    account.begin([7])
    assert [bool(account.charge(0, spent, True)) for spent in (2.05, 2.05, 2.07)] == [0, 0, 1]
    account.begin([7])
    assert account.seconds == [1]


def test_only_a_bank_that_is_set_changes_the_stored_limits():
    assert Limits().in_play() == '{"move_seconds":1.0,"start_seconds":10.0,"memory_mb":1024}'
    assert '"bank_seconds":2' in Limits(bank_seconds=2).in_play()


def test_a_bare_bot_has_endless_time():
    assert arena.Bot().time_left() == math.inf


def test_the_countdown_follows_the_readings_of_its_own_move(tmp_path):
    file = ProgressFile(tmp_path / "progress")
    file.clear()
    mapped = file.mapped()
    countdown = Countdown(mapped, 1)
    countdown.request = MoveRequest(1, [7, 8], 0, seconds=[5, 9])
    assert not file.shows_use_of_clock()
    assert countdown.time_left() == 5
    assert file.shows_use_of_clock()
    for left in (3, 4):  # These readings are as old as after a long pause.
        file.publish(ClockReading(1, 0, left, -100))
        assert countdown.time_left() == pytest.approx(3 - LONGEST_GUESS)
    mapped.report(1)
    assert countdown.time_left() == 9
    file.publish(ClockReading(1, 1, -1, -100))
    assert countdown.time_left() == 0
