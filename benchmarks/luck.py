"""The games needed for one width of interval: unpaired, paired, and with luck taken out."""

import time
from pathlib import Path
from statistics import fmean, variance

from arena.execution.batch import MOST_GAMES_FOR_A_BOT, Batch, BatchOptions, Slot, Table
from arena.execution.worker import Worker
from arena.plugins.installed import find_game
from arena.rating.elo import Z95
from arena.rating.model import ELO
from arena.tournament.comparison import share_beaten
from arena.tournament.session import Session

DEALS = 12 * MOST_GAMES_FOR_A_BOT
REACH = 10
"""In Elo, either way."""


def _play(paired: bool, luck: bool) -> tuple[float, float]:
    """The variance of the result that one game buys, and a game's CPU seconds."""
    game, table = find_game("heckmeck"), Table(0, (0, 1), b"luck")
    with Session() as session:
        names = enumerate(("champion", "optimal-turn"))
        bots = {i: session.enter(session.find(game, name), name) for i, name in names}
        setting, worker = session.setting(game, 2), Worker(session.players)
        # Seats are drawn anew for each deal, so one rotation of many deals is unpaired play.
        rotations = range(2 if paired else 1)
        deals: list[list[float]] = [[] for _ in range(2 * DEALS // len(rotations))]
        started = time.process_time()
        for first in range(0, len(deals), MOST_GAMES_FOR_A_BOT):
            for rotation in rotations:
                slots = [
                    Slot(table, 2 * (first + n) + rotation) for n in range(MOST_GAMES_FOR_A_BOT)
                ]
                result = worker.play(Batch(0, setting, bots, slots, BatchOptions(luck=luck)))
                for index, record in result.records.items():
                    seat, share = share_beaten(record, 0)
                    deals[first + index].append(share - (result.luck[index][seat] if luck else 0))
        seconds = time.process_time() - started
    return variance(map(fmean, deals)) * len(rotations), seconds / (2 * DEALS)


def luck(folder: Path) -> None:
    print(f"champion against optimal-turn, for a 95% interval of {REACH} Elo either way:")
    ways = {"unpaired": (False, False), "paired": (True, False), "luck taken out": (True, True)}
    baseline = 0.0
    for name, way in ways.items():
        spread, seconds = _play(*way)
        games = spread * (Z95 * 4 * ELO / REACH) ** 2
        baseline = baseline or games
        print(
            f"  {name}: {games:,.0f} games, {baseline / games:.1f} times fewer; "
            f"{games * seconds:.1f} CPU seconds",
            flush=True,
        )
