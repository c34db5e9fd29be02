import json

import pytest

from arena import InputError
from arena.submissions.errors import LoadError
from arena.submissions.sources import Source
from tests.entries.planning import TRUSTED, plan_of
from tests.kit import bot_source

GOOD = bot_source()
SLIPS = {
    "syntax": (GOOD.replace("def move(self, view):", "def move(self, view)"), ":6: SyntaxError"),
    "imports": ("\nimport nothing_here\n", ":2: ModuleNotFoundError"),
    "empty": ("", ":1: offers no bot"),
    "instance": (GOOD.replace("[B]", "[B()]"), "an instance where a class belongs"),
    "no_list": (GOOD.replace("[B]", "B"), "must return a list"),
    "no_return": (GOOD.replace("return [B]", "[B]"), "arena_bots returns none"),
    "misspelt": (GOOD.replace("def move", "def mvoe"), ':3: B has no move method. Rename "mvoe"'),
    "no_base": (GOOD.replace("(arena.Bot)", ""), "does not inherit from arena.Bot"),
    "no_game": (bot_source(game=""), "names no game"),
    "wrong_game": (bot_source(game="hekmek"), ':3: no game is named "hekmek". Did you mean "heck'),
    "needy": (bot_source(extra="def __init__(self, depth): pass"), 'needs the param "depth"'),
}


def test_each_beginners_slip_keeps_a_row_that_says_what_to_change(desk):
    for name, (source, _) in SLIPS.items():
        desk.write(f"subs/{name}.py", source)
    desk.write("subs/hollow/README.md", "")
    desk.write("subs/manifest/bot.yaml", "game: heckmeck\ncomand: [x]\n")
    desk.write("subs/late.zip", "")
    desk.config(["greedy", "random", {"from": "subs"}], top=TRUSTED)
    desk.run()
    rows = desk.rows()
    assert "late.zip: cannot be unpacked" in rows["late"]["reason"]
    for name, (_, words) in SLIPS.items():
        assert rows[name]["elo"] is None
        assert rows[name]["reason"].startswith(f"{name}.py:")
        assert words in rows[name]["reason"]
    assert "no bot.py" in rows["hollow"]["reason"]
    assert 'manifest/bot.yaml:2: bot.yaml has no key "comand"' in rows["manifest"]["reason"]
    assert rows["greedy"]["games"] == 4
    desk.config(["greedy", "syntax"], top={"plugins": ["subs/syntax.py"]})
    with pytest.raises(InputError, match=r'"syntax" failed to load: syntax\.py:6'):
        plan_of(desk)


@pytest.mark.parametrize("isolation", ["none", "process"])
def test_submissions_do_not_see_each_others_helpers(desk, isolation):
    body = """
        import lazy.deep
        from . import relative
        data = open(os.path.join(os.path.dirname(__file__), "data.txt")).read()
        assert helpers.WHO == lazy.deep.WHO == relative.WHO == data == {!r}
        return view.moves[0]
    """
    for who in ("ann", "ben"):
        desk.bot(f"{who}/bot.py", body.format(who), top="import helpers")
        desk.write(f"subs/{who}/data.txt", who)
        for module in ("helpers", "lazy/deep", "relative"):
            desk.write(f"subs/{who}/{module}.py", f"WHO = {who!r}")
    desk.bot("cem.py", "import helpers")
    desk.config([{"from": "subs"}], top={"isolation": isolation})
    desk.run("--workers", 1)
    assert {bot: row["faults"] for bot, row in desk.rows().items()} == {
        "ann": 0,
        "ben": 0,
        "cem": 8,
    }


def test_a_file_found_twice_counts_once(desk):
    desk.bot("ann.py", name="dicey")
    desk.bot("ben.py", name="dicey")
    done = desk.arena("bots", "subs", "subs/ann.py", "--format", "json")
    names = [bot["name"] for bot in json.loads(done.stdout) if bot["origin"] != "bundled"]
    assert names == ["ben/dicey", "dicey"]
    assert 'plays as "ben/dicey"' in done.stderr
    assert "Play any legal move." in desk.arena("bots").stdout


def test_rng_rules_and_params_are_ready_in_init_and_prepare_runs_once(desk):
    extra = """
        calls = 0
        @classmethod
        def prepare(cls, rules, players):
            cls.calls += 1
            assert (rules.buttons, players) == (2, 2)
        def __init__(self, word: str, items):
            items.append(self.rng.random())
            assert (self.calls, self.rules.buttons, word, len(items)) == (1, 2, "007", 1)
    """
    desk.bot("early.py", "return str(view.moves[0])", game="grabby", extra=extra)
    desk.write(
        "cup.yaml",
        "plugins: subs\ntournaments:\n- {game: grabby, games: 20, rules: {buttons: 2},"
        " bots: [random, {bot: early, params: {word: 007, items: []}}]}",
    )
    desk.run()
    assert (desk.rows()["early"]["games"], desk.rows()["early"]["faults"]) == (20, 0)


def test_data_files_are_fingerprinted_and_caches_are_not(desk):
    folder = desk.bot("mine/bot.py").parent
    first = Source("python", "mine", folder).sealed().fingerprint
    desk.write("subs/mine/__pycache__/bot.pyc", "x")
    desk.write("subs/mine/.git/HEAD", "x")
    assert Source("python", "mine", folder).sealed().fingerprint == first
    desk.write("subs/mine/data/table.txt", "x")
    assert Source("python", "mine", folder).sealed().fingerprint != first
    (folder / "link").symlink_to(desk.write("elsewhere.txt", "x"))
    with pytest.raises(LoadError, match="link that leaves"):
        Source("python", "mine", folder).sealed()
