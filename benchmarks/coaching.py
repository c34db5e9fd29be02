"""These benchmarks count the games that a comparison and a search for params need."""

import re
import time
from itertools import product
from pathlib import Path
from statistics import fmean, variance
from typing import Any

import arena
from arena.coach.duel import DuelSetup
from arena.config.arguments import mapping_node
from arena.plugins.installed import find_game
from arena.tournament.comparison import Comparison, ComparisonPlan, Played, share_beaten
from benchmarks.measuring import HERE

PAIRS = ("champion", "optimal-turn"), ("optimal-turn", "greedy")
GAMES, VERDICTS = 6000, 40
GRID: dict[str, list[float]] = {
    "die_cost": [0, 1, 2, 3, 4],
    "worm_bonus": [0, 2, 4, 6, 8],
    "spare_dice": [2, 3, 4, 5, 6],
}
GAMES_FOR_A_POINT, SEARCHES, GAMES_TO_JUDGE = 800, 3, 6000
"""The games at one point of the grid leave a standard error of about 5 Elo."""


def _played(
    new: str, old: str, each: list[dict[str, Any]], terms: list[ComparisonPlan]
) -> list[Comparison]:
    venue = DuelSetup(find_game("heckmeck"))
    with venue.opened([new, old]) as (session, setting):
        one, other = (session.find(venue.game, bot) for bot in (new, old))
        found = [
            Comparison(
                setting,
                (session.enter(one, "new", mapping_node(p)), session.enter(other, "old")),
                some_terms,
            )
            for p, some_terms in product(each, terms)
        ]
        session.play(found)
    return found


def _savings(new: str, old: str) -> None:
    venue, games = DuelSetup(find_game("heckmeck")), list[Played]()
    with venue.opened([]) as (session, setting):
        one, other = (session.enter(session.find(venue.game, bot), bot) for bot in (new, old))
        comparison = Comparison(
            setting, (one, other), ComparisonPlan(1, GAMES, is_fixed=True, luck=True)
        )
        comparison.on_deals = games.extend
        session.play([comparison])
    seats, plain = zip(*(share_beaten(record, 0) for record, _ in games))
    adjusted = [share - (luck or [])[seat] for share, seat, (_, luck) in zip(plain, seats, games)]
    paired, without_luck = (
        variance(plain) / (2 * variance(map(fmean, zip(shares[::2], shares[1::2]))))
        for shares in (plain, adjusted)
    )
    print(
        f"{new} against {old}, times fewer games than plain play: {paired:.1f} with paired deals, "
        f"{without_luck:.1f} with luck taken out too. It scores {fmean(plain):.1%} plainly and "
        f"{fmean(adjusted):.1%} without luck.",
        flush=True,
    )


def luck(folder: Path) -> None:
    for pair in PAIRS:
        _savings(*pair)
    terms = [ComparisonPlan(seed, 10_000, luck=True) for seed in range(VERDICTS)]
    found = [_played(*PAIRS[0], [{}], [seeded])[0] for seeded in terms]
    better = sum(one.verdict == "better" for one in found)
    games = [one.games for one in found]
    error = (variance(games) / VERDICTS) ** 0.5
    print(
        f"Games to a verdict: {fmean(games):.0f} ± {error:.0f}; better {better} times of {VERDICTS}"
    )


def tune(folder: Path) -> None:
    """Compare `arena tune` with a grid search, on the tutorial's bot."""
    bot = folder / "ada.py"
    text = (HERE.parent / "docs/tutorial.md").read_text()
    bot.write_text(re.findall(r"```python\n(.*?)```", text, re.DOTALL)[0])
    points = [dict(zip(GRID, values)) for values in product(*GRID.values())]
    started = time.perf_counter()
    grid = _played(
        str(bot), "greedy", points, [ComparisonPlan(0, GAMES_FOR_A_POINT, True, luck=True)]
    )
    best = max(grid, key=lambda one: one.sequence.mean).bots[0].params
    games = len(points) * GAMES_FOR_A_POINT
    print(
        f"A grid of {games:,} games, in {time.perf_counter() - started:.0f} s: {best}", flush=True
    )
    space = {name: (values[0], values[-1]) for name, values in GRID.items()}
    for seed in range(1, SEARCHES + 1):
        found = arena.tune(
            bot, "heckmeck", space, against="greedy", max_games=games // 10, seed=seed
        )
        sides: dict[str, Any] = {"new_params": found["params"], "old_params": best}
        lead = arena.compare(bot, bot, "heckmeck", games=GAMES_TO_JUDGE, seed=seed, **sides)
        print(
            f"tune, in {found['games']:,} games: {found['params']}; {lead['elo']:+.1f} Elo "
            f"({lead['low']:+.1f} to {lead['high']:+.1f}) against the grid's best",
            flush=True,
        )
