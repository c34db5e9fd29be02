"""This module puts Grabby's board alone on a page, and finds positions to show on it."""

import random
from functools import cache

import msgspec

from arena.games import OVER, Step
from arena.games.grabby import Rules
from arena.games.grabby.game import Grabby
from arena.report import assets
from arena.report.pages import templates

GAME = Grabby()
BOARD = GAME.board()
NAMES = ["otter", "heron", "a_very_long_name_of_a_bot_v12", "שועל ערמומי 2", "<b>lynx</b>", "wren"]
PHONE, LAPTOP = (344, 430), (800, 520)

OPEN = """([names, you, rules, [width, height], pace]) => {
  const element = document.querySelector("main").appendChild(document.createElement("div"));
  element.style.cssText = `width: ${width}px; height: ${height}px`;
  element.dataset.board = "grabby";
  Object.assign(window, {played: [], prompts: [], tips: []});
  window.board = boards.get("grabby")({element, names, you, rules, duration: (time) => time * pace,
    play: (move) => played.push(move), prompt: (text) => prompts.push(text),
    teach: (rule, text) => tips.push([rule, text])});
}"""


def load(page):
    """Fill the page with the styles and the script that every page gives a board."""
    style = assets.style((assets.FILES,), (GAME,))
    script = assets.script(BOARD.folder / "board.js", (GAME,))
    page.set_content(
        "<!doctype html><html lang=en><meta name=viewport content='width=device-width'>"
        f"<title>Board</title><style>{style}</style><main style='padding: 0'><h1>Board</h1></main>"
    )
    page.add_script_tag(content=f"{{{script}\nwindow.boards = module0.boards;}}")


def open_board(page, state, you, size=PHONE, pace=0, alone=True, names=NAMES):
    if alone:
        page.evaluate("document.querySelector('[data-board]')?.remove()")
    names, rules = names[: len(state.buttons)], msgspec.to_builtins(state.rules)
    page.evaluate(OPEN, [names, you, rules, size, pace])


def sent(value):
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=str))


def steps_of(players, viewer, moves=None, seed=0, **options):
    """Yield each state of a game with its frame. Without `moves`, they are random."""
    state, rng = GAME.start(players, Rules(**options)), random.Random(seed)
    yield state.copy(), sent(BOARD.position(state, viewer))
    while state.seat != OVER and moves != []:
        before = state.copy()
        move = state.moves[state.moves.index(moves[0])] if moves else rng.choice(state.moves)
        moves = moves and moves[1:]
        state.apply(move)
        yield state.copy(), sent(BOARD.step(before, Step(before.seat, move), state, viewer).frame)


def offer(page, state, frame):
    page.evaluate(
        "([frame, moves, sums]) => { board.show(frame); board.offer(moves, sums); }",
        [frame, sent(state.moves), sent(BOARD.offer(state.view()))],
    )


@cache
def _rules_template():
    return templates().from_string((BOARD.folder / "rules.html").read_text("utf-8"))


def rules_page(players, rules):
    return _rules_template().render(rules=rules, players=players)
