"""The code in a load error can be pasted as it is, and then the bot plays."""

import re

import pytest

import arena
from arena.submissions.errors import LoadError
from tests.kit import notebook
from tests.submissions.loaded import bot_class, plugins_of, written

MINE = "import arena\n" + bot_class()
HOOK = "@arena.hookimpl\ndef arena_bots():\n    return [Mine]\n"
FUNCTION = "def move(view):\n    return view.moves[0]\n"
BARE = 'class Mine:\n\t"""It plays."""\n\n\tdef move(view):  # mine\n\t\treturn view.moves[0]\n'
TWO = MINE + bot_class("Other")
MANY = MINE.partition("    def")[0] + (
    "    @classmethod\n    def move_many(cls, bots, views):\n"
    "        return [view.moves[0] for view in views]\n"
)
ROWS = MINE.partition("    def")[0].replace("Bot", "ArrayBot") + (
    "    def act(self, observations, masks, noise):\n        return masks.argmax(axis=1)\n"
)
UNMARKED = MANY.replace("    @classmethod\n", "")
SLIPS = {
    "no classmethod": (UNMARKED, "must have @classmethod"),
    "many with self": (UNMARKED.replace("cls, bots", "self"), "must have @classmethod"),
    "no bots": (MANY.replace("bots, ", "").replace("views", "seen"), "move_many(cls, bots, views)"),
    "no cls": (MANY.replace("cls, ", ""), "move_many(cls, bots, views)"),
    "views first": (MANY.replace("bots, views", "views, bots"), "in this order"),
    "misspelt many": (MANY.replace("move_many", "movemany"), 'Rename "movemany" to move_many'),
    "many without base": (MANY.replace("(arena.Bot)", ""), "does not inherit from arena.Bot"),
    "no act": (ROWS.partition("    def")[0], "has no act method"),
    "misnamed act": (ROWS.replace("def act", "def predict"), 'Rename "predict" to act'),
    "no noise": (ROWS.replace(", noise", "").replace("masks", "legal"), "masks, noise)"),
    "act without self": (ROWS.replace("self, ", ""), "act(self, observations"),
    "masks first": (ROWS.replace("observations, masks", "masks, observations"), "in this order"),
    "act on a Bot": (ROWS.replace("ArrayBot", "Bot"), "does not inherit from arena.ArrayBot"),
    "act without base": (ROWS.replace("(arena.ArrayBot)", ""), "inherit from arena.ArrayBot"),
    "move on an ArrayBot": (MINE.replace("Bot", "ArrayBot"), "calls act, and never move."),
    "many on an ArrayBot": (MANY.replace("Bot", "ArrayBot"), "never move_many"),
    "only ArrayBot": ("from arena import ArrayBot\n", "defines no subclass"),
    "function": (FUNCTION, "move is a plain function"),
    "other function": ("def worth(x): return x\n" + FUNCTION.replace("move(", "choose("), "choose"),
    "function with self": (FUNCTION.replace("(view", "(self, view"), "plain function"),
    "function in a hook": ("import arena\n" + FUNCTION + HOOK.replace("Mine", "move"), "plain"),
    "nothing": ("", "defines no subclass"),
    "no base": (MINE.replace("(arena.Bot)", ""), "does not inherit"),
    "no base in a hook": (MINE.replace("arena.Bot", "object") + HOOK, "does not inherit"),
    "no base, game or self": (BARE, "takes self and view"),
    "no game": (MINE.replace("    game = 'heckmeck'\n", ""), "names no game"),
    "empty game": (MINE.replace("'heckmeck'", "None"), "names no game"),
    "game on self": (MINE.replace("game =", "def __init__(self): self.game ="), "names no game"),
    "number as name": (MINE + "    name = 7\n", "must have a name"),
    "no self": (MINE.replace("self, ", ""), "takes self and view"),
    "no view": (MINE.replace(", view", ""), "takes self and view"),
    "long header": (MINE.replace("self, view", "\n view,\n depth=2\n"), "takes self and view"),
    "one line": (MINE.replace("self, view):\n       ", "view):"), "takes self and view"),
    "misspelt move": (MINE.replace("def move", "def Move"), 'Rename "Move"'),
    "other method": (MINE.replace("def move", "def choose"), "no move method"),
    "no method": (MINE.partition("    def")[0], "no move method"),
    "not indented": (MINE.partition("    def")[0] + FUNCTION, "not indented"),
    "two classes": (TWO, "could be the bot: Mine, Other"),
    "two without arena": (
        TWO.replace("import arena", "from arena import Bot").replace("arena.", ""),
        "Mine, Other",
    ),
    "heir of a whole bot": (MINE + bot_class("Other", "Mine"), "Mine, Other"),
    "misspelt hook": (TWO + HOOK.replace("arena_bots", "bots"), "Mine, Other"),
    "instance": (MINE + HOOK.replace("[Mine]", "[Mine()]"), "an instance"),
    "no list": (TWO + HOOK.replace("[Mine]", "Mine"), "must return a list"),
    "no return": (MINE + HOOK.replace("return ", ""), "returns none"),
    "quoted": (MINE + HOOK.replace("Mine", "'Mine'"), "without quotes"),
    "hook with self": (MINE + HOOK.replace("()", "(self)"), "no arguments"),
}
EDIT = re.compile(r"^(Add this|Replace lines?) (.*):\n\n", re.M)


def pasted(cells, advice):
    """Return a file's cells after doing what the advice says, from its top to its bottom."""
    cells, parts = list(cells), EDIT.split(advice)[1:]
    assert parts
    for verb, place, code in zip(parts[::3], parts[1::3], parts[2::3]):
        if "new last cell" in place:
            cells.append(code)
            continue
        cell = int(found[1]) - 1 if (found := re.search(r"\[cell (\d+)", place)) else 0
        lines = cells[cell].split("\n")
        numbers = [int(number) for number in re.findall(r"\d+", place.partition(" of ")[0])]
        if verb.startswith("Replace"):
            start, stop = numbers[0] - 1, numbers[-1]
        else:
            start = stop = numbers[0] - place.startswith("before") if numbers else len(lines)
        lines[start:stop] = code.rstrip("\n").split("\n")
        cells[cell] = "\n".join(lines)
    return cells


def fault_of(root):
    with pytest.raises(LoadError) as caught:
        plugins_of(root)
    return caught.value.fault


@pytest.mark.parametrize("file", ["ada.py", "ada.ipynb"])
@pytest.mark.parametrize(("code", "cause"), SLIPS.values(), ids=SLIPS)
def test_the_advice_is_pasted_and_the_bot_plays(tmp_path, file, code, cause):
    def save(cells):
        return written(tmp_path, {file: cells[0] if file == "ada.py" else notebook(*cells)})

    cells = [code] if file == "ada.py" else ["%matplotlib inline", code]
    fault = fault_of(save(cells))
    assert fault.summary.startswith(file)
    assert "\n" not in fault.summary
    assert cause in fault.summary
    (plugin,) = plugins_of(save(pasted(cells, fault.advice)))
    (bot,) = plugin.bots
    assert not arena.play_game("heckmeck", [bot, bot], seed=1)["faults"]


def test_a_misspelt_hook_is_named_and_its_choice_is_kept(tmp_path):
    fault = fault_of(written(tmp_path, {"a.py": TWO + HOOK.replace("arena_bots", "arena_bot")}))
    assert "named arena_bots, not arena_bot." in fault.summary
    assert "return [Mine]" in fault.advice


def test_the_game_is_proposed_from_what_the_code_uses(tmp_path):
    code = FUNCTION.replace("return", "view.buttons\n    return")
    assert 'game = "grabby"' in fault_of(written(tmp_path, {"a.py": code})).advice


def test_a_class_in_a_helper_is_mended_there(tmp_path):
    contents = {"bot.py": "import arena\nfrom mine import Mine\n" + HOOK, "mine.py": BARE}
    fault = fault_of(written(tmp_path / "ada", contents))
    assert fault.summary.startswith("ada/mine.py:1: ")
    contents["mine.py"] = pasted([BARE], fault.advice)[0]
    assert plugins_of(written(tmp_path / "ada", contents))


@pytest.mark.parametrize("flawed", [FUNCTION, BARE])
@pytest.mark.parametrize("file", ["bot.py", "mine.py"])
def test_an_opponent_does_not_play_in_place_of_a_flawed_bot(tmp_path, file, flawed):
    contents = {file: "from opponent import Mine as Rival\n" + flawed, "opponent.py": MINE}
    assert fault_of(written(tmp_path / "ada", contents)).file == f"ada/{file}"


def test_a_class_without_its_base_is_not_passed_over_for_another(tmp_path):
    code = MINE + bot_class("Best", base="")
    assert "Mine, Best" in fault_of(written(tmp_path, {"a.py": code})).summary
