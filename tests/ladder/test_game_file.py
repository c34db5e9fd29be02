import pytest

from tests.kit import bot_source, fetch
from tests.ladders import Ladder, eventually

BLOCKER = """
    def ends(move, seat):
        as_seat = type(view)(seat, view.stacks, view.moves)
        played = arena.games.simulate(self.game, as_seat, self.rules, self.rng)
        played.play(move)
        return played.over
    seats = view.seat, 1 - view.seat
    urgent = [move for seat in seats for move in view.moves if ends(move, seat)]
    return (urgent or sorted(view.moves, key=lambda move: abs(int(move) - 4)))[0]
"""


@pytest.mark.long
def test_a_new_game_goes_through_a_ladder_to_a_grade(desk):
    desk.arena("new", "four", "--new-game")
    grading = {"grading": {"plays": 2, "beats": {"random": 3}}}
    ladder = Ladder(desk, bots=["random"], top=grading, game="./four.py", games=10)
    link = ladder.links()["Ann"]
    task = fetch(link)[1]
    assert "Get four of your discs in a line" in task
    assert "view.stacks" in task
    assert "makes the first 4 moves" in task
    for name, path in (
        ("four.py", "game-file/four"),
        ("arena.yaml", "arena.yaml"),
        ("bot.py", "starters/four/python"),
    ):
        desk.write(f"home/{name}", fetch(f"{link}/{path}")[1])
    assert desk.json("check", "home/bot.py", "--config", "home/arena.yaml", "--games", 2)["passed"]

    assert ladder.upload("Ann", bot_source(BLOCKER, game="four")) == "playing"
    assert ladder.upload("Bob", bot_source("return 'left'", game="four")) == "failed"
    ladder.await_games(heron=10)
    first = desk.games()
    file = desk.folder / "four.py"
    file.write_text(file.read_text().replace("le=20)] = 6", "le=20)] = 5"))
    eventually(
        lambda: [game["rules"]["rows"] for game in desk.games(steps=False)] == [5] * len(first)
    )

    assert fetch(f"{ladder.organiser}/final", b"")[0] == 200
    eventually(lambda: "Download the grades</a>" in fetch(ladder.organiser)[1])
    rows = {row["name"]: (row["status"], row["points"]) for row in desk.json("grades", "run")}
    assert rows == {
        "Ann Secret": ("rated", 5),
        "Bob Ray": ("failed", 0),
        "Zoë Ünal": ("missing", 0),
    }
    game = desk.games("run/final")[0]["id"]
    assert fetch(f"{ladder.url}final/games/{game}")[0] == 200
