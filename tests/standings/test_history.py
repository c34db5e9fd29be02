import json
import shutil

from tests.kit import FIXTURES, bot_source

WEAK, STRONG = (
    "return view.moves[0]",
    (
        "import arena.games.heckmeck as h\n"
        "return h.solve_turn(view, lambda e: 0 if e.kind == 'bust' else e.tile).best(view)"
    ),
)


def test_versions_are_rated_on_one_scale_and_can_be_saved_compared_and_replayed(desk):
    desk.bot("ada.py", f"assert view.turn < 20\n{WEAK}")
    desk.config(["greedy", "threshold", "ada"], games=30, top={"isolation": "none"})
    desk.run()
    plain = next(game for game in desk.games() if "ada" in game["players"])["id"]
    before = desk.arena("replay", "run", plain).stdout
    permanent = before.split("Permanent id: ")[1].split()[0]
    desk.bot("ada.py", STRONG)
    desk.run()

    old, new = desk.json("history", "run", "ADA", "--save", "saved")
    assert list(old) == [
        *("entrant", "tournament", "version", "fingerprint", "first_seen"),
        *("elo", "low", "high", "games"),
    ]
    assert [(one["version"], one["games"]) for one in (old, new)] == [(1, 60), (2, 60)]
    assert old["elo"] < new["low"]
    assert old["first_seen"] <= new["first_seen"]
    row = desk.rows()["ada"]
    assert new["fingerprint"] == row["fingerprint"]
    assert abs(new["elo"] - row["elo"]) < 15
    assert (desk.folder / "saved/ada/2/ada.py").read_text() == bot_source(STRONG)
    verdict = desk.json("compare", "saved/ada/2", "saved/ada/1", "--game", "heckmeck", "--seed", 1)
    assert verdict["verdict"] == "better"

    assert desk.arena("replay", "run", plain).stdout != before
    assert desk.arena("replay", "run", permanent).stdout == before
    played, now = (
        desk.arena("replay", "run", permanent, "--debug", *more).stdout
        for more in ([], ["--current"])
    )
    shutil.rmtree(desk.folder / "subs")
    assert desk.arena("replay", "run", permanent, "--debug").stdout == played != now


def test_a_game_that_was_played_again_keeps_its_own_permanent_id(desk):
    desk.bot("ada.py", "1 / 0")
    desk.config(["greedy", "ada"], games=2, top={"isolation": "none"})
    desk.run()
    ids = lambda: [  # noqa: E731
        json.loads(line)["permanent_id"]
        for line in desk.arena("export", "run", "--all").stdout.splitlines()
    ]
    first = ids()
    desk.run("--retry-faults")
    assert len(set(ids())) == 4
    assert set(first) < set(ids())
    for id in ids()[::3]:
        assert "ZeroDivisionError" in desk.arena("replay", "run", id).stdout


def test_a_run_of_the_first_format_goes_on_with_its_games_names_and_versions(desk):
    shutil.copytree(FIXTURES / "stores/format-1", desk.folder / "run")
    shutil.copytree(FIXTURES / "stores/contest", desk.folder, dirs_exist_ok=True)
    before = desk.games()
    assert "Playing 0 games" in desk.run().stderr
    assert desk.games() == before
    desk.bot("raises.py")
    desk.run()
    old, kept, new = desk.json("history", "run", "raises", "--save", "saved")
    assert (old["version"], old["first_seen"], old["games"], new["version"]) == (1, None, 8, 3)
    assert kept["fingerprint"] == old["fingerprint"]
    assert (desk.folder / "saved/raises/2/raises.py").exists()
