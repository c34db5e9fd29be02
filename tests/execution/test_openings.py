from collections import defaultdict

import arena
from arena.authoring.scaffold import new_game


def moves(game):
    return tuple(step["move"] for step in game["steps"] if "move" in step)


def test_an_opening_is_the_same_in_each_rotation_and_differs_between_deals(desk):
    new_game("four", desk.folder)
    desk.bot("left.py", "return view.moves[0]", game="four")
    desk.bot(
        "right.py", "assert sum(map(len, view.stacks)) >= 3\nreturn view.moves[-1]", game="four"
    )
    desk.config(["left", "right"], game="four.py", games=40, openings=3)
    desk.run()
    by_deal = defaultdict(set)
    for game in desk.games():
        by_deal[game["deal"]].add(moves(game)[:3])
        assert not game["faults"]
    assert {len(openings) for openings in by_deal.values()} == {1}
    assert len(set.union(*by_deal.values())) > 15
    assert (desk.rows()["left"]["games"], desk.rows()["left"]["repeats"]) == (40, 0)
    assert desk.arena("replay", "run", game["id"]).stdout.count("(at random)") == 3
    assert min(row["step"] for row in arena.load_decisions("run")) == 3

    desk.config(["left", "random"], game="four.py", games=40, openings=3)
    desk.run()
    desk.config(["left", "random"], game="four.py", games=40, openings=0)
    assert "Playing 40 games" in desk.run().stderr
    words = "compare", "subs/left.py", "subs/left.py", "--game", "four.py", "--games", 40
    assert [desk.json(*words, *more)["repeats"] for more in ((), ("--openings", 0))] == [0, 38]


def test_openings_go_with_dice_crashes_and_any_workers(desk):
    crash = "if view.turn == 6 and view.total % 5 == 0: os._exit(1)\nreturn view.moves[-1]"
    desk.bot("shaky.py", f"assert view.turn or view.kept\n{crash}")
    desk.config(["shaky", "greedy"], games=8, openings=1)
    desk.run()
    desk.run("--workers", 2, out="again")
    export = desk.arena("export", "run", "--all").stdout
    assert "AssertionError" not in export
    assert '"crash"' in export
    assert desk.arena("export", "run").stdout == desk.arena("export", "again").stdout
