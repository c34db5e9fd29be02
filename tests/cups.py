"""These entrants and configs make contests with a knockout."""

import json

from tests.kit import LACKS_SANDBOX, ROOT

NAMES = "amber", "birch", "cedar", "dune", "elm", "fern", "gorse", "hazel", "iris"


def sloppy(name, mistakes):
    """Return a bot that plays like `greedy`, but for this share of random moves."""
    slip = f"        if self.rng.random() < {mistakes}: return self.rng.choice(view.moves)\n"
    source = (ROOT / "bots/heckmeck_greedy.py").read_text().replace('"greedy"', repr(name))
    return source.replace("        # Once dice", f"{slip}        # Once dice")


def enter(desk, entrants):
    for at, name in enumerate(NAMES[:entrants]):
        desk.write(f"subs/{name}.py", sloppy(name, at / 25))


def configure(desk, top=None, league=None, **cup):
    bots = ["greedy", {"from": "subs"}]
    tournaments = [
        {"name": "league", "game": "heckmeck", "games": 6, "bots": bots, **(league or {})},
        {"name": "cup", "game": "heckmeck", "games": 4, "knockout": {"from": "league"}, **cup},
    ]
    config = {"seed": 7, "tournaments": tournaments, **(top or {})}
    desk.write(
        "cup.yaml", json.dumps(config | ({"sandbox": "off"} if LACKS_SANDBOX else {}), indent=1)
    )


def matches(cup):
    return [match for matches in cup["bracket"] for match in matches if len(match["bots"]) == 2]
