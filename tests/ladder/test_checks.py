import psutil
import pytest

from arena.ladder.checks import Checks
from tests.kit import bot_source, until
from tests.ladders import Unserved


@pytest.mark.long
def test_one_checker_takes_quick_bots_and_those_that_do_not_load_in_turn(desk):
    state, before = Unserved(desk).state, set(psutil.Process().children())
    for member, source in (1, "import nothing_at_all"), (2, bot_source()), (3, "def broken("):
        state.uploads.add(member, "bot.py", source.encode(), False)
    checks, checkers = Checks(state, 1), set()
    try:
        until(lambda: checkers.update(psutil.Process().children()) or not state.uploads.unchecked())
    finally:
        state.closing.set()
        checks.close()
    assert [upload.passed for upload in state.uploads.every()] == [False, True, False]
    assert len(checkers - before) == 1
