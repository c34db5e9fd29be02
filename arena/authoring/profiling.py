"""`arena check --profile` plays a few extra games, and samples which line the bot is running."""

from collections import defaultdict

import msgspec
from msgspec.structs import replace

from arena.authoring.trial import Pairing, Trial
from arena.execution.batch import BatchResult
from arena.players import profile
from arena.players.player import BotSpec
from arena.session import Session

MOST_GAMES, SHOWN = 128, 10
MOVE_SECONDS = 30
"""A profiled move gets at least this long, since a bot that is too slow needs a profile most."""


class HotLine(msgspec.Struct):
    """A HotLine is a line of a submission, with its `share` of the bot's time from 0 to 1."""

    file: str
    line: int
    function: str
    source: str
    share: float


def hot_lines(session: Session, bot: BotSpec, pairing: Pairing) -> list[HotLine]:
    """Play until there are enough samples, and return the lines that took the most time."""
    seconds: defaultdict[profile.Spot, float] = defaultdict(float)

    def take(result: BatchResult) -> None:
        for spot in result.efforts[0].spots if result.efforts else ():
            seconds[replace(spot, seconds=0)] += spot.seconds
        broke = any(f.fault.is_fatal for game in result.records.values() for f in game.faults)
        has_enough = sum(seconds.values()) >= 0.9 * profile.SECONDS
        trial.finished = broke or has_enough or bool(result.changed)

    limits = replace(bot.limits, move_seconds=max(bot.limits.move_seconds, MOVE_SECONDS))
    bot = replace(bot, limits=limits, isolated=True, profiled=True)
    trial = Trial(bot, pairing, range(MOST_GAMES), take)
    session.play([trial])
    total = sum(seconds.values())
    return [
        HotLine(spot.file, spot.line, spot.function, spot.source, round(seconds[spot] / total, 3))
        for spot in sorted(seconds, key=lambda spot: -seconds[spot])[:SHOWN]
        if seconds[spot] > 0.005 * total
    ]
