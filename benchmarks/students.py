"""This module writes bots as independent students might, and disguised copies of them.

Each student picks ideas, numbers, names and ways of writing at random. Many only tweak the starter,
and many hit on the same idea, so that honest bots often play exactly alike.
"""

import ast
import re
import textwrap
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from arena.plugins.installed import find_game

_IMPORTS = "import arena\nfrom arena.games.{game} import *\n"


def _one(rng: Random, *ways: Any) -> Any:
    return rng.choice(ways)


def bot_text(game: str, body: str) -> str:
    head = f'class Mine(arena.Bot):\n    game = "{game}"\n    def move(self, view):\n'
    return _IMPORTS.format(game=game) + head + textwrap.indent(body, " " * 8) + "\n"


def _some(rng: Random, *ideas: str) -> list[str]:
    return rng.sample(ideas, rng.randint(0, min(4, len(ideas))))


def _best(rng: Random, items: str, item: str, terms: list[str]) -> str:
    """Return code that sets `pick` to the item with the highest sum of the terms."""
    total = " + ".join(terms)
    steps = "".join(f"    score += {term}\n" for term in terms[1:])
    ways = [
        f"pick = max({items}, key=lambda {item}: {total})",
        f"pick = sorted({items}, key=lambda {item}: {total})[-1]",
        f"scores = {{{item}: {total} for {item} in {items}}}\npick = max(scores, key=scores.get)",
        f"def rate({item}):\n    score = {terms[0]}\n{steps}    return score\n"
        f"pick = max({items}, key=rate)",
        f"pick, top = None, -999\nfor {item} in {items}:\n    score = {terms[0]}\n{steps}"
        f"    if score {rng.choice(['>', '>='])} top:\n        pick, top = {item}, score",
    ]
    return rng.choice(ways)


def _heckmeck_rules(rng: Random) -> str:
    one, number = partial(_one, rng), partial(rng.choice, [0.5, 1, 1.5, 2, 3, 4, 5, 10])
    count = one("view.roll.count(f)", "sum(d == f for d in view.roll)", "view.roll.count(f)")
    value = one("min(f, 5)", "(5 if f == 6 else f)", "points([f])", "(5 if f == WORM else f)")
    terms = [
        one(f"{value} * {count}", f"{count} * {value}", "f", f"({value} - {number()}) * {count}")
    ]
    terms += _some(
        rng,
        one(f"{number()} * (f == 6)", f"({number()} if f == WORM else 0)"),
        f"{number()} * (f == 6 and len(view.kept) >= {rng.randint(1, 5)})",
        f"-{number()} * {count}",
        f"(-{number()} if f < {rng.randint(3, 4)} and {count} > {rng.randint(1, 2)} else 0)",
        f"{number()} * (view.total + {value} * {count} >= view.grill[0])",
        f"{number()} * (len(view.roll) - {count}) / 8",
        f"-{number()} * bust_chance(view.kept + (f,) * {count})",
    )
    faces = one("sorted({m.face for m in view.moves})", "[m.face for m in view.moves]")
    faces = one(faces, "[d for d in range(1, 7) if d in view.roll and d not in view.kept]")
    total = one(
        "total = view.total + min(pick, 5) * view.roll.count(pick)",
        "total = points(list(view.kept) + [d for d in view.roll if d == pick])",
        "total = view.total\nfor d in view.roll:\n    if d == pick:\n        total += min(d, 5)",
    )
    worm = one("(pick == 6 or 6 in view.kept)", "WORM in (*view.kept, pick)")
    tile = one(
        "total >= view.grill[0]", "total >= min(view.grill)", "any(t <= total for t in view.grill)"
    )
    reasons = _some(
        rng,
        f"total >= {rng.randint(22, 30)}",
        f"len(view.roll) - view.roll.count(pick) <= {rng.randint(1, 4)}",
        f"bust_chance(view.kept + (pick,) * view.roll.count(pick)) > {rng.randint(1, 5) / 10}",
        one("len(view.stacks[view.seat]) > 0", "bool(view.stacks[view.seat])"),
        f"len(view.grill) < {rng.randint(3, 8)}",
    )
    stop = f"done = {worm} and {tile}" + (f" and ({' or '.join(reasons)})" if reasons else "")
    end = one(
        "for action in ['steal', 'stop' if done else 'roll', 'stop']:\n"
        "    if f'{pick} {action}' in view.moves:\n        return f'{pick} {action}'",
        "mine = [m for m in view.moves if m.face == pick]\n"
        "if done or mine[-1].action == 'steal':\n    return mine[-1]\nreturn mine[0]",
        "options = {move.action: move for move in view.moves if move.face == pick}\n"
        "if 'steal' in options:\n    return options['steal']\n"
        "return options['stop'] if done else options.get('roll', options['stop'])",
        "wish = str(pick) + (' stop' if done else ' roll')\n"
        "return wish if wish in view.moves else str(pick) + ' stop'",
    )
    return "\n".join([_best(rng, faces, "f", terms), total, stop, end])


def _heckmeck_solver(rng: Random) -> str:
    steal, bust = rng.choice([1, 1.5, 2, 2]), rng.choice([1, 1, 1.5, 2])
    value = rng.choice(
        [
            "if not e.tile:\n    return 0\n"
            f"if e.kind == 'bust':\n    return -{bust} * worms(e.tile)\n"
            f"return worms(e.tile) * ({steal} if e.kind == 'steal' else 1)",
            "return worms(*after(view, e, self.rules).stacks[view.seat])",
            "piles = after(view, e, self.rules).stacks\n"
            "return 2 * worms(*piles[view.seat]) - sum(worms(*pile) for pile in piles)",
            "return 0 if e.kind == 'bust' else e.tile",
        ]
    )
    function = "def value(e):\n" + textwrap.indent(value, "    ")
    return f"{function}\nreturn solve_turn(view, value).best(view)"


def _grabby_rules(rng: Random) -> str:
    one, number = partial(_one, rng), partial(rng.choice, [0.1, 0.2, 0.25, 0.5, 1])
    weights = [rng.randint(1, 4) for _ in range(4)]
    dial = one(
        "self.rng.choice(view.moves)",
        "f'dial {self.rng.randint(0, 3)}'",
        "self.rng.choice(['dial 0', 'dial 3'])",
        f"view.moves[{rng.randrange(4)}]",
        f"self.rng.choices(view.moves, {weights})[0]",
        "view.moves[view.round % 4]",
    )
    victim = one(
        "view.moves[0]",
        f"{one('min', 'max')}(view.moves[:-1], key=lambda m: view.buttons[m.number])",
        "self.rng.choice([m for m in view.moves if m.action == 'remove'])",
    )
    others = one(
        "sum(b > 0 for b in view.buttons) - 1",
        "len([b for b in view.buttons if b]) - 1",
        "len(view.buttons) - view.buttons.count(0) - 1",
    )
    aim = f"aim = view.dial + {one(1.5, 1.5, 1.5, 1, 2, 1.4, 1.6)} * ({others})"
    changes = _some(
        rng,
        f"if view.phase == 'first' and self.rng.random() < {number() / 2}:\n"
        f"    aim += {one('3 - 2 * view.dial', 'self.rng.choice([-1, 1])')}",
        "seen = [b[0] for s, b in enumerate(view.bets) if b and s != view.seat]\n"
        f"if seen:\n    aim += {number()} * (sum(seen) / len(seen) - aim)",
        "for seat in range(len(view.bets)):\n    if seat != view.seat and view.bets[seat]:\n"
        f"        aim += {number()} * (view.bets[seat][0] - 1.5 * len(view.bets))",
        f"if view.last:\n    aim += {number()} * (sum(d or 0 for d in view.last.dials) - aim)",
        f"if view.phase == 'second' and view.buttons[view.seat] <= {rng.randint(1, 2)}:\n"
        "    return view.moves[-1]",
    )
    terms = [one("-abs(m.number - aim)", "-(m.number - aim) ** 2")]
    terms += _some(rng, f"{one(1, 5, 10)} * sum_odds(view)[m.number]", "0.01 * self.rng.random()")
    bets = one(
        "[m for m in view.moves if m.action == 'bet']", "[m for m in view.moves if m != 'pass']"
    )
    start = f"if view.phase == 'dial':\n    return {dial}\n"
    start += f"if view.phase == 'remove':\n    return {victim}"
    return "\n".join([start, aim, *changes, _best(rng, bets, "m", terms), "return pick"])


def _tweaked_starter(game: str, rng: Random) -> str:
    tweaks = {
        "heckmeck": [
            ("view.grill[0])", f"max(view.grill[0], {rng.randint(22, 28)}))"),
            ("view.grill[0])", f"view.grill[0] + {rng.randint(1, 4)})"),
            (
                "view.moves[-1].face",
                "max(view.moves, key=lambda m: m.face * view.roll.count(m.face)).face",
            ),
            ("view.moves[-1].face", "max(view.moves, key=lambda m: view.roll.count(m.face)).face"),
            ("(has_worm and", f"(has_worm and len(view.roll) < {rng.randint(4, 7)} and"),
            ('"steal" in options', f'"steal" in options and total > {rng.randint(22, 26)}'),
        ],
        "grabby": [
            ("1.5", str(rng.choice([1, 1.2, 1.4, 1.6, 2]))),
            ("return max(", "return min("),
            ("choice(view.moves)", "choice([view.moves[0], view.moves[-1]])"),
            ("self.rng.choice(view.moves)", f"view.moves[{rng.randrange(4)}]"),
            ("* opponents", "* opponents + self.rng.uniform(-1, 1)"),
            ("abs(move.number - guess)", "-sum_odds(view)[move.number]"),
        ],
    }[game]
    body = find_game(game).starter
    for old, new in rng.sample(tweaks, rng.randint(0, 3)):
        body = body.replace(old, new)
    return body


def original(game: str, rng: Random) -> str:
    """Return a bot that follows its author's own rules."""
    return bot_text(game, (_heckmeck_rules if game == "heckmeck" else _grabby_rules)(rng))


def honest(game: str, rng: Random) -> str:
    kind = rng.random()
    if kind < 0.35:
        return bot_text(game, _tweaked_starter(game, rng))
    if kind < 0.4:
        return bot_text(
            game, rng.choice(["return view.moves[-1]", "return self.rng.choice(view.moves)"])
        )
    if kind < 0.5 and game == "heckmeck":
        return bot_text(game, _heckmeck_solver(rng))
    return original(game, rng)


def _renamed(text: str) -> str:
    return re.sub(r"(?<![.\w])(view|pick|aim|score|done|total)\b", r"my_\1", text) + "# Mine.\n"


def _padded(text: str) -> str:
    dead = "        spare = [len(str(x)) * 3 for x in view.moves if x is not None]\n"
    return text.replace("view):\n", f"view):\n{dead}", 1)


def _retuned(text: str) -> str:
    return re.sub(r"\d+\.\d+|\b2\d\b", lambda number: f"{float(number[0]) * 1.05:.2f}", text)


def _rewritten(text: str) -> str:
    """Return a bot with the same play, in which all attributes are read in another way."""
    head, _, body = ast.unparse(ast.parse(text)).partition("view):\n")
    return f"{head}view):\n" + re.sub(r"\b(view|m|move)\.(\w+)", r"getattr(\1, '\2')", body) + "\n"


DISGUISES: dict[str, Callable[[str], str]] = {
    "renamed": _renamed,
    "dead line": _padded,
    "other numbers": _retuned,
    "all three": lambda text: _renamed(_padded(_retuned(text))),
    "rewritten": _rewritten,
}
_BEST = "chances = move_chances(view, self.rules)\nreturn max(chances, key=chances.get)"
WRAPPERS = {
    "heckmeck": "return solve_to_win(view, self.rules).best(view)",
    "grabby": "self.rng.random()\nmix = equilibrium(view, self.rules)\n"
    "return self.rng.choices(list(mix), list(mix.values()))[0]",
    "best figure": _BEST,
    "best figure with noise": "if self.rng.random() < 0.1:\n"
    f"    return self.rng.choice(view.moves)\n{_BEST}",
}
