"""This module puts Heckmeck's board alone on a page, with a table that notes what it is told."""

import json

from arena.games.heckmeck import Rules, make_view
from arena.games.heckmeck.game import Heckmeck
from arena.games.heckmeck.views import state_at
from arena.report import assets

GAME = Heckmeck()
BOARD = GAME.board()
PHONE, LAPTOP = (344, 430), (800, 520)
NAMES = ["ada", "heron", "דניאל בן־אברהם", "<b>a-very-long-name-indeed-12", "محمد", "greedy#2", "x"]
SCRIPT = """
import { openBoard } from "BOARDS";
window.sit = (names, you, speed) => {
  window.told = { played: [], prompts: [], lessons: [] };
  window.board = openBoard("heckmeck", {
    element: document.getElementById("box"), names, you, rules: {},
    duration: (time) => time * speed,
    play: (move) => told.played.push(move),
    prompt: (text) => told.prompts.push(text),
    teach: (rule, text) => told.lessons.push([rule, text]),
  });
};
"""


def write_page(folder):
    main = folder / "main.js"
    main.write_text(SCRIPT.replace('"BOARDS"', json.dumps((assets.FILES / "boards.js").as_posix())))
    path = folder / "table.html"
    path.write_text(
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Heckmeck</title>'
        '<meta name="viewport" content="width=device-width">'
        f"<style>{assets.style((assets.FILES,), (GAME,))}</style>"
        '<main style="margin: 0; padding: 8px"><h1 hidden>Heckmeck</h1><div id="box"></div></main>'
        f"<script>{assets.script(main, (GAME,))}</script>",
        encoding="utf-8",
    )
    return path.as_uri()


def position(**fields):
    return state_at(make_view(**fields), Rules())


def sit(page, players, size=PHONE, you=0, speed=0):
    page.evaluate(
        """([names, [width, height], you, speed]) => {
          Object.assign(box.style, { width: `${width}px`, height: `${height}px` });
          sit(names, you, speed);
        }""",
        [NAMES[:players], size, you, speed],
    )


def offer(page, state):
    page.evaluate(
        "([frame, moves, details]) => { board.show(frame); board.offer(moves, details); }",
        [BOARD.position(state, 0), list(map(str, state.moves)), BOARD.offer(state.view())],
    )
