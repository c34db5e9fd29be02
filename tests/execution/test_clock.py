import pytest
from msgspec.structs import replace

from arena.config.schema import Limits
from arena.execution.batch import Batch, BatchOptions, Slot, Table
from arena.execution.worker import Worker
from arena.plugins.installed import find_game
from arena.session import Session

COUNTS = "def __init__(self):\n    self.moves = 0\n"
PROGRAM = """
import json, random, sys
limits = json.loads(input())["limits"]
print(json.dumps({"ready": True, "uses_clock": %s}), flush=True)
for request in map(json.loads, sys.stdin):
    assert 1 <= request["seconds"] <= limits["move_seconds"] + limits["bank_seconds"]
    move = random.choice(request["view"]["moves"])
    print(json.dumps({"id": request["id"], "move": move}), flush=True)
"""


def play(path, limits, deals, begun=None, **options):
    """Play one batch of the bot against greedy, and return its result."""
    game = find_game("heckmeck")
    with Session() as session:
        bot, greedy = (session.find(game, name) for name in (str(path), "greedy"))
        bots = {
            0: replace(session.enter(bot, "bot"), limits=limits),
            1: session.enter(greedy, "greedy"),
        }
        slots = [Slot(Table(0, (0, 1), bytes(16)), 2 * deal) for deal in deals]
        setting = session.setting(game, 2)
        batch = Batch(0, setting, bots, slots, BatchOptions(**options), begun or {})
        return Worker(session.players).play(batch)


def faults_of(result):
    return [fault for record in result.records.values() for _, _, fault in record.faults]


def test_a_bot_that_thinks_until_its_time_is_up_has_no_fault(desk):
    body = """
        self.moves += 1
        if self.moves == 2:
            started = time.perf_counter()
            while self.time_left() > 0.02:
                sum(range(1000))
            assert time.perf_counter() - started > 0.1
        elif self.moves == 3:
            assert 0 < self.time_left() < 0.15
        return view.moves[-1]
    """
    path = desk.bot("thinks.py", body, extra=COUNTS)
    result = play(path, Limits(move_seconds=0.1, bank_seconds=0.15), range(3))
    assert len(result.records) == 3 and not faults_of(result)
    assert result.efforts[0].uses_clock


def test_a_bot_that_overdraws_its_bank_is_told_of_both_limits(desk):
    path = desk.bot("sleeps.py", "time.sleep(0.2); return view.moves[-1]")
    result = play(path, Limits(move_seconds=0.05, bank_seconds=0.35), [0])
    (fault,) = faults_of(result)
    assert "(move_seconds)" in fault.summary and "(bank_seconds)" in fault.summary
    assert result.efforts[0].moves > 1 and not result.efforts[0].uses_clock


@pytest.mark.long
def test_the_bank_survives_a_crash_and_a_new_batch(desk):
    body = """
        self.moves += 1
        left = self.time_left()
        if self.moves == 1:
            assert left > 0.95
            while self.time_left() > 0.5:
                pass
        elif self.moves == 3 and self.rng.random() < 0.5:
            os._exit(3)
        else:
            assert 0.35 < left < 0.7, left
        self.is_rebuilt = self.moves == 1 or self.is_rebuilt
        return view.moves[-1]
    """
    path, limits = desk.bot("crashes.py", body, extra=COUNTS), Limits(0.1, bank_seconds=0.9)
    first = play(path, limits, range(5))
    assert first.begun and all(game.bank_used for game in first.begun.values())
    faults, unfinished = faults_of(first), {}
    for deal, so_far in first.begun.items():
        again = play(path, limits, [deal], {0: so_far})
        faults, unfinished = faults + faults_of(again), unfinished | again.begun
    assert {fault.kind for fault in faults} == {"crash"}
    assert len(faults) < 5 and not unfinished


@pytest.mark.long
def test_a_hurried_bot_finishes_its_game_however_long_it_may_think(desk):
    path = desk.bot("thinks.py", "while self.time_left() > 0.02: pass\nreturn view.moves[-1]")
    result = play(
        path, Limits(move_seconds=10, bank_seconds=10), [0], hurry_after=0.1, stop_after=5
    )
    assert len(result.records) == 1 and not faults_of(result)


def test_a_bot_keeps_its_own_time_left(desk):
    body = "self.time_left -= 1\nreturn view.moves[-1]"
    path = desk.bot("own.py", body, extra="def __init__(self):\n    self.time_left = 9")
    result = play(path, Limits(), [0])
    assert not faults_of(result) and not result.efforts[0].uses_clock


@pytest.mark.long
def test_a_run_and_a_comparison_say_that_a_bot_uses_the_clock(desk):
    desk.bot("asks.py", "assert 0 < self.time_left() <= 1; return view.moves[-1]")
    desk.config(["asks", "greedy"])
    for done in (desk.run(), desk.arena("compare", "subs/asks.py", "greedy", "--game", "heckmeck")):
        words = " ".join(done.stdout.split())
        assert "depend on the clock" in words and "self.rng" not in words


@pytest.mark.long
@pytest.mark.parametrize("declares", [True, False])
def test_an_unrepeatable_program_passes_only_if_it_declares_the_clock(desk, declares):
    desk.write("program/bot.py", PROGRAM % declares)
    desk.write("program/bot.yaml", "game: heckmeck\ncommand: [python, bot.py]")
    (finding,) = desk.json("check", "program", "--games", 1, code=0 if declares else 2)["bots"]
    assert not finding["faults"]
    assert ("do not repeat" in " ".join(finding["notes"])) == declares
    assert ("uses_clock" in " ".join(finding["problems"])) != declares
