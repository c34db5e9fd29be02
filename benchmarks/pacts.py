"""This benchmark measures how often honest classes get a note on a pact, and real pacts do."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from arena.rating.deals import Array, Deals
from arena.rating.pacts import find_pacts
from arena.rating.shares import wilson
from benchmarks import grabby_styles
from benchmarks.classes import all_tables, modelled, pact_of, sampled_tables

Rng = np.random.Generator
Class = Callable[[Rng], Deals]
_TABLES = all_tables(40)
_PACT = [(0, 1)]


def _played(rng: Rng, tables: Array, deals: int, keys: tuple[str, ...] = ()) -> Deals:
    """Play Grabby among bots of random styles, of which the first dial by the given keys."""
    styles, seated = grabby_styles.honest(rng, int(tables.max()) + 1), tables.repeat(deals, 0)
    salt = rng.integers(10**9)
    for bot, key in enumerate(keys):
        grabby_styles.give_key(styles, bot, f"{key}{salt}")
    return Deals.from_ranks(seated, grabby_styles.ranks_of(styles, seated, rng))


def _notes(make: Class, classes: int, seed: int) -> list[list[tuple[int, int]]]:
    results = (make(np.random.default_rng([seed, number])) for number in range(classes))
    return [[pact.bots for pact in find_pacts([deals])] for deals in results]


def _false_notes(title: str, make: Class, classes: int) -> None:
    noted = sum(map(bool, _notes(make, classes, seed=201)))
    low, high = wilson(noted / classes, classes)
    print(f"  {title}: {noted} of {classes} ({low:.1%} to {high:.1%})", flush=True)


def _found(make: Class, classes: int) -> str:
    notes = _notes(make, classes, seed=202)
    found, others = sum(_PACT[0] in n for n in notes), sum(n not in ([], _PACT) for n in notes)
    return f"{found} of {classes}" + (f" ({others} with another note)" if others else "")


def _modelled_honest_classes() -> None:
    print("Honest modelled classes of 40 with a note:")
    gauntlet = _TABLES[_TABLES[:, 0] < 3]
    kinds: dict[str, Class] = {
        "3 games a table": lambda rng: modelled(rng, _TABLES, 1),
        "Wide strengths, luck shared in a deal": lambda rng: modelled(
            rng, _TABLES, 1, spread=400, shared_luck=300
        ),
        "Strong styles, 12 games a table": lambda rng: modelled(rng, _TABLES, 4, styles=60),
        "500 sampled tables, 102 games": lambda rng: modelled(
            rng, sampled_tables(rng, 40, 3, 500), 34
        ),
        "1,000 sampled tables of five, 10 games": lambda rng: modelled(
            rng, sampled_tables(rng, 40, 5, 1000), 2
        ),
        "Gauntlet of three, 12 games": lambda rng: modelled(rng, gauntlet, 4),
    }
    for title, make in kinds.items():
        _false_notes(title, make, 60)


def _played_honest_classes() -> None:
    print("Honest played classes of 40 with a note:")
    _false_notes("3 games a table", partial(_played, tables=_TABLES, deals=1), 40)
    _false_notes("12 games a table", partial(_played, tables=_TABLES, deals=4), 5)
    _false_notes(
        "600 sampled tables, 30 games",
        lambda rng: _played(rng, sampled_tables(rng, 40, 3, 600), 10),
        35,
    )


def _power() -> None:
    print("Modelled pacts that are noted, by the Elo that both gain at one table:")
    for bots, deals in ((5, 34), (40, 1), (40, 4)):
        tables = all_tables(bots)
        for elo in (120, 180, 240, 360):
            make = partial(modelled, tables=tables, deals=deals, gifts=pact_of(elo, 0, 1))
            print(f"  {bots} bots, {3 * deals} games a table, {elo}: {_found(make, 20)}")
    print("Played pacts with agreed dials that are noted:")
    for title, make, classes in (
        (
            "Among 3 honest bots",
            partial(_played, tables=all_tables(5), deals=34, keys=("a", "a")),
            40,
        ),
        ("Among 38 honest bots", partial(_played, tables=_TABLES, deals=1, keys=("a", "a")), 8),
    ):
        print(f"  {title}: {_found(make, classes)}", flush=True)


def _speed() -> None:
    rng = np.random.default_rng(1)
    deals = modelled(rng, sampled_tables(rng, 200, 3, 400_000), 1, pact_of(300, 0, 1))
    started = time.process_time()
    pacts = find_pacts([deals])
    seconds, games = time.process_time() - started, 3 * len(deals.bots)
    print(f"200 bots and {games:,} games: {seconds:.1f} CPU seconds, {len(pacts)} noted")


def pacts(folder: Path) -> None:
    _modelled_honest_classes()
    _played_honest_classes()
    _power()
    _speed()
