"""These tools seat a person at a short game, and play it without knowing its board."""

import json

from tests.kit import Desk

READY = "#table[data-state=offer] #table-board:not(.settling), #table[data-state=over]"
MOVES, CHOICES = "#table-board [data-move]", "#table-board [data-choice]"
ROOMS = {"heckmeck": 0, "grabby": 1, "long": 2}


def serve_short_games(folder):
    desk = Desk(folder)
    desk.bot("wobbly.py", "assert view.phase == 'dial'\nreturn view.moves[0]", game="grabby")
    short = {"game": "grabby", "games": 2, "bots": ["odds", "random"]}
    tournaments = [
        {"game": "heckmeck", "games": 2, "rules": {"max_turns": 2}, "bots": ["greedy", "random"]},
        short | {"rules": {"buttons": 2, "max_rounds": 1}, "bots": ["odds", "random", "wobbly"]},
        short | {"name": "long", "rules": {"buttons": 9}},
    ]
    desk.write("cup.yaml", json.dumps({"plugins": ["subs"], "tournaments": tournaments}))
    desk.run()
    desk.url = desk.serve("run")[1]
    return desk


class Seat:
    """A Seat is a page with a game on it. `sent` lists the moves that the page has sent."""

    def __init__(self, page):
        self.page, self.sent = page, []
        page.on("request", self._note)

    def _note(self, request):
        if request.url.endswith("/move") and "move" in request.post_data_json:
            self.sent.append(request.post_data_json["move"])

    def sit_down(self, url, room, players=2, tips=False, opponent=None):
        page = self.page
        page.goto(f"{url}play")
        page.evaluate(
            "tips => Object.assign(localStorage, "
            "{'arena.table.tips': tips, 'arena.table.speed': '\"fast\"'})",
            tips,
        )
        form = page.locator("form").nth(ROOMS[room])
        form.locator("[name=players]").select_option(str(players))
        if opponent:
            form.locator(f"[data-name={opponent}]").check()
        form.locator("button").click()
        page.wait_for_selector("#table")

    def may_move(self, skip=True):
        """Wait for an offer and return True, or wait for the end and return False."""
        if skip:
            self.page.keyboard.press("s")
        self.page.wait_for_selector(READY)
        return self.page.get_attribute("#table", "data-state") == "offer"

    def control(self):
        """Return a control that makes a move, or else one that leads to a move."""
        moves = self.page.locator(MOVES)
        return moves.first if moves.count() else self.page.locator(CHOICES).first

    def move(self):
        """Click until a move is made. The page may take a very quick click for half of a double."""
        before = len(self.sent)
        while len(self.sent) == before:
            self.control().click()
            self.page.wait_for_timeout(100)
            if self.page.get_attribute("#table", "data-state") != "offer":
                return

    def log(self):
        """Return the captions in the log, without the notation that follows them."""
        lines = self.page.locator("#table-log p:not(.aside)")
        return lines.evaluate_all("lines => lines.map((line) => line.firstChild.data)")
