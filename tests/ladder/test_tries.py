import contextlib
import time

import pytest

from arena.config.schema import Setting
from arena.config.settings import tournament_settings
from arena.ladder import limits
from arena.ladder.trier import TryRequest
from arena.ladder.tries import Tries
from tests.kit import bot_source, needs_landlock, until
from tests.ladders import Unserved


@pytest.fixture
def ladder(desk):
    ladder = Unserved(desk, top={"limits": {"move_seconds": 0.3}, "toolbox": "rules"})
    with contextlib.closing(Tries(ladder.state, 1)) as ladder.tries:
        yield ladder
        ladder.state.closing.set()


def begin(ladder, source, opponent="random", author=1, players=2):
    rules = tournament_settings(ladder.state.file)[0].rules
    sender, setting = ladder.state.members.present[0].person, Setting("heckmeck", players, rules)
    return ladder.tries.begin(author, TryRequest(sender, source.encode(), setting, opponent))


def tried(ladder, *arguments, **options):
    attempt = begin(ladder, *arguments, **options)
    return until(lambda: attempt.result)


@needs_landlock
def test_each_try_has_its_own_dice_and_output_and_leaves_nothing_behind(ladder):
    own = ladder.admit(1, bot_source("print('earlier')\nreturn view.moves[0]"))
    before = {path: path.read_bytes() for path in ladder.folder.iterdir()}
    source = bot_source("print('x' * 2000)\nreturn view.moves[-1]")
    first, second = tried(ladder, source, own), tried(ladder, source, own, players=3)
    assert first.records[0].seed != second.records[0].seed
    for result in first, second:
        assert (result.flaws, set(result.printed[0].split()[0])) == ([], {"x"})
        assert "earlier" not in "".join(result.printed)
    assert {path: path.read_bytes() for path in ladder.folder.iterdir()} == before

    links = ladder.folder / "links.csv"
    for source, cause, line in [
        (bot_source(f"open({str(links)!r})"), "PermissionError", 7),
        (bot_source("import arena.games.heckmeck.solver"), "withholds", 7),
        (bot_source("return 'no'"), "not legal", 7),
        ("import arena\nif True\n", "SyntaxError", 2),
        (bot_source("time.sleep(5)"), "took more than 0.3 s", 0),
        (bot_source(game="grabby"), "this bot plays grabby", 0),
        ("print(1)", "offers no bot", 1),
    ]:
        (flaw,) = tried(ladder, source).flaws
        assert (cause in flaw.cause, flaw.line) == (True, line), flaw
        assert not line or dict(flaw.excerpt)[line] == source.split("\n")[line - 1]


@pytest.mark.long
def test_a_slow_bots_try_ends_early_and_its_next_one_gives_way(ladder):
    slow = bot_source("time.sleep(0.25)\nreturn view.moves[-1]")
    first = begin(ladder, slow)
    with pytest.raises(limits.RefusalError, match="still being played"):
        begin(ladder, slow)
    blocker = begin(ladder, bot_source("time.sleep(0.02)\nreturn view.moves[-1]"), author=2)
    assert until(lambda: first.result).was_cut_short
    time.sleep(0.2)
    again, quick = begin(ladder, bot_source()), begin(ladder, bot_source(), author=3)
    assert (ladder.tries.ahead_of(again), ladder.tries.ahead_of(quick)) == (1, 0)
    assert until(lambda: blocker.result).flaws == []
    assert until(lambda: again.result).records


def test_tries_have_a_rate_limit_for_each_author(ladder, monkeypatch):
    monkeypatch.setattr(limits, "TRIES_A_MINUTE", 1)
    with contextlib.closing(Tries(ladder.state, 1)) as ladder.tries:
        tried(ladder, "def broken(")
        with pytest.raises(limits.RefusalError, match=r"1 tries a minute. Wait \d+ seconds"):
            begin(ladder, "def broken(")
        assert tried(ladder, "def broken(", author=2).flaws
