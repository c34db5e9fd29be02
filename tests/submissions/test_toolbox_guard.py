import contextlib
import sqlite3

import pytest

import arena
from arena.authoring.browser_game import BrowserGame, GameRequest, OpponentChoice
from arena.config.schema import Setting
from arena.store.reader import reading
from tests.kit import ROOT, bot_source, needs_landlock
from tests.ladders import Unserved

FROM = "from arena.games.heckmeck import "
ONE_LINE = "return solve_to_win(view, self.rules).best(view)"
TABLE = ROOT / "arena/games/heckmeck/engine/first.npz"
FALLS_BACK = f"try:\n    {FROM}win_chances\nexcept ImportError:\n    pass"


def contest(desk, level, bots=("greedy", {"from": "subs"}), **top):
    desk.config(list(bots), games=2, gauntlet=["greedy"], top={"toolbox": level, **top})


def faults(desk):
    """Return for each bot why it is unrated, or the message of one of its faults."""
    found = {name: row["reason"] for name, row in desk.rows().items() if row["reason"]}
    for game in desk.games(steps=False):
        found |= {game["players"][fault["seat"]]: fault["message"] for fault in game["faults"]}
    return found


@pytest.mark.parametrize("disabled", ["", pytest.param("fork", marks=pytest.mark.long)])
def test_each_way_to_a_withheld_aid_gives_a_fault_that_names_the_rule(desk, disabled):
    desk.bot("named.py", ONE_LINE, top=FROM + "solve_to_win")
    desk.bot("star.py", ONE_LINE, top=FROM + "*", name="champion")
    desk.bot("table.py", f"open({str(TABLE)!r})")
    desk.bot("module.py", top="import arena.games.grabby.engine.duel")
    prepare = f"@classmethod\ndef prepare(cls, rules, players):\n    {FROM}chance_to_reach"
    desk.bot("prepared.py", extra=prepare)
    desk.bot(
        "honest.py",
        "after(view, endings(view)[0], self.rules)\nreturn view.moves[0]",
        top=FROM + "*",
    )
    contest(desk, "rules", ["greedy", "optimal-turn", {"from": "subs"}], sandbox="off")
    desk.run(env={"ARENA_DISABLE": disabled})
    wanted = {
        "named": "solve_to_win",
        "star/champion": "solve_to_win",
        "table": "the file first.npz",
        "module": "the module arena.games.grabby.engine",
        "prepared": "chance_to_reach",
    }
    found = faults(desk)
    assert found.keys() == wanted.keys()
    for bot, thing in wanted.items():
        assert f"`toolbox: rules` withholds {thing}, " in found[bot]


@pytest.mark.long
@pytest.mark.parametrize("level", ["rules", "solver"])
def test_what_a_level_leaves_works_in_the_sandbox(desk, level):
    uses = f"""
        {FROM}*
        import random
        from arena.games import grabby
        playouts(make_view(roll=[1, 2, 3, 4, 5, 6, 6, 6]), Rules(), random.Random(1), 2)
        grabby.playouts(grabby.make_view(), grabby.Rules(), random.Random(1), 2)
        arena.play_game("heckmeck", ["random", "threshold"])
        arena.play_game("grabby", ["odds", "reader", "bluffer"])
    """
    desk.bot("simple.py", "return arena.ask('greedy', view)", top=uses)
    for bot in ("optimal-turn", "champion"):
        desk.bot(f"asks-{bot}.py", top=f"arena.play_game('heckmeck', ['greedy', {bot!r}])")
    contest(desk, level)
    desk.run()
    refused = ["champion"] if level == "solver" else ["champion", "optimal-turn"]
    found = faults(desk)
    assert sorted(found) == [f"asks-{bot}" for bot in refused]
    assert all(f'withholds the bot "{bot}"' in found[f"asks-{bot}"] for bot in refused)


@needs_landlock
def test_the_sandbox_hides_the_files_and_no_build_or_import_outlasts_its_level(desk):
    files = [TABLE, ROOT / "bots/heckmeck_champion/bot.py"]
    reads = "".join(f"assert not subprocess.call(['head', '-c0', '{file}'])\n" for file in files)
    desk.bot("reads.py", top=f"import subprocess\n{reads}")
    desk.write("subs/builds/bot.yaml", f"game: heckmeck\ncommand: [cat]\nbuild: [cp, {TABLE}, .]")
    contest(desk, "all")
    desk.run()
    assert "reads" not in faults(desk)
    assert "build" not in faults(desk)["builds"]
    contest(desk, "solver", ["greedy", "random", {"from": "subs"}])
    desk.run()
    assert desk.rows()["reads"]["reason"]
    assert "`toolbox: solver` withholds a file" in desk.rows()["builds"]["reason"]


@pytest.mark.long
def test_games_with_more_help_stop_counting_and_a_browser_game_keeps_the_level(desk):
    desk.bot("ada.py", "chance_to_reach(21)\nreturn view.moves[-1]", top=FROM + "*")
    for level, expected in ("all", 0), ("rules", 2):
        contest(desk, level, ["greedy", "ada"])
        desk.run()
        assert (desk.rows()["ada"]["games"], desk.rows()["ada"]["faults"]) == (2, expected)
    with reading(desk.folder / "run") as run:
        entry = run.run.tournaments[0].entries[0]
    choice = OpponentChoice("ada", (entry.seed_name, entry.fingerprint))
    request = GameRequest("heckmeck", Setting("heckmeck", 2, {}), [choice], 1)
    game = BrowserGame(desk.folder / "run", request)
    try:
        game.open()
        assert game.go_on().status["faults"]
    finally:
        game.close()


@pytest.mark.long
def test_check_tells_of_a_caught_refusal_and_of_debugging_without_the_rule(desk):
    desk.bot("ada.py", top=FALLS_BACK)
    contest(desk, "solver")
    command = "check", "subs/ada.py", "--config", "cup.yaml", "--only", "random-2-0"
    (note,) = desk.json(*command)["bots"][0]["notes"]
    assert "`toolbox: solver` withholds win_chances" in note
    assert "`toolbox: solver` does not bind it" in desk.arena(*command, "--debug").stdout
    command = "compare", "subs/ada.py", "greedy", "--game", "heckmeck", "--config", "cup.yaml"
    assert note in desk.arena(*command, "--games", 2, "--workers", 1, "--luck", "off").stderr


def test_a_level_is_never_ignored_in_silence(desk):
    class Ada(arena.Bot):
        game = "heckmeck"

        def move(self, view):
            return view.moves[0]

    contest(desk, "rules", ["greedy", "random"], isolation="none")
    assert "Remove `isolation: none`" in desk.run(code=2).stderr
    contest(desk, "rules", ["greedy", "Ada"])
    with pytest.warns(UserWarning, match="`toolbox: rules` does not bind it"):
        arena.run_config(desk.folder / "cup.yaml", out=desk.folder / "run", bots=[Ada], workers=1)


@pytest.mark.long
def test_a_ladder_follows_the_level_and_a_final_keeps_the_one_that_it_began_with(desk):
    ladder = Unserved(desk, games=2, top={"toolbox": "rules"})
    ladder.admit(1, bot_source("chance_to_reach(21)\nreturn view.moves[-1]", top=FROM + "*"))
    ladder.play(final=1)
    ladder.play()
    with contextlib.closing(sqlite3.connect(desk.folder / "run/final/arena.sqlite")) as db, db:
        db.executescript("DELETE FROM faults; DELETE FROM games")  # The final is unfinished again.
    assert faults(desk)
    ladder.configure(games=2, top={"toolbox": "solver"})
    ladder.play()
    ladder.play(final=1)
    assert not faults(desk)
    assert [bool(game["faults"]) for game in desk.games("run/final", steps=False)] == [True, True]
