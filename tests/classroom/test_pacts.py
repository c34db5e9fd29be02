import re

import pytest

from tests.kit import Desk

PARTNER = """
import arena
from arena.games.grabby import sum_odds

class Partner(arena.Bot):
    game = "grabby"

    def __init__(self, in_pact: bool = IN_PACT):
        self.in_pact, self.outsiders = in_pact, set()

    def move(self, view):
        if view.last:
            agreed = (view.round - (view.phase != "remove")) % 4
            self.outsiders |= {s for s, d in enumerate(view.last.dials) if d != agreed}
        if view.phase == "dial":
            return view.moves[view.round % 4] if self.in_pact else self.rng.choice(view.moves)
        partners = set(range(3)) - self.outsiders if self.in_pact and view.last else set()
        moves = [move for move in view.moves if move.action != "pass"]
        if view.phase == "remove":
            return max(moves, key=lambda move: (move.number not in partners, self.rng.random()))
        odds = sum_odds(view, {seat: [d == view.dial for d in range(4)] for seat in partners})
        return max(moves, key=lambda move: (odds[move.number], self.rng.random()))
"""


def pact_notes(desk, bots, **top):
    desk.config(bots, "grabby", 60, {"isolation": "none", **top}, players=3)
    desk.run()
    return re.findall("Possible pact.*", desk.arena("grades", "run").stdout)


@pytest.mark.long
def test_grades_names_the_two_people_with_agreed_dials(tmp_path):
    desk = Desk(tmp_path)
    desk.write("roster.csv", "name,id\nNorth,101\nSouth,102\nWest,103\n")
    for name in ("north", "south", "west"):
        desk.write(f"subs/{name}.py", PARTNER.replace("IN_PACT", str(name != "south")))
    (note,) = pact_notes(desk, [{"from": "subs"}, "odds", "reader"], entrants="roster.csv")
    assert "North and West do clearly better together than apart. In their 180 games" in note


@pytest.mark.long
def test_grades_names_the_entries_of_one_file(tmp_path):
    desk = Desk(tmp_path)
    desk.write("subs/partner.py", PARTNER.replace("IN_PACT", "False"))
    bots = [{"name": n, "bot": "partner", "params": {"in_pact": n in "bd"}} for n in "abcde"]
    (note,) = pact_notes(desk, bots)
    assert "b (from partner) and d (from partner) do clearly better" in note
    printed = desk.arena("grades", "run", "--format", "csv")
    assert note in printed.stderr
    assert "Possible pact" not in printed.stdout + desk.arena("standings", "run").stdout
