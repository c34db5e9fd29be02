"""This module tells an entrant where their bot stands, and whether their last change helped."""

from collections.abc import Iterator
from datetime import UTC, datetime
from math import hypot
from typing import NamedTuple

from arena.ladder.overview import Overview
from arena.rating.elo import Estimate
from arena.report.podium import Placing, podium_of
from arena.report.summary import Axis, ListedBot, Section
from arena.store.uploads import Upload

MOST_IN_A_CHART = 20
_GAP_BETWEEN_LABELS = 0.11
"""Two landmarks of a chart are at least this part of its height apart."""


class RatedUpload(NamedTuple):
    upload: Upload
    rating: Estimate
    gain_since: Estimate | None
    """This is the lead of the version that plays over this one."""

    @property
    def when(self) -> datetime:
        return datetime.fromtimestamp(self.upload.received, UTC)


class Progress:
    """Progress holds an entrant's results in one tournament, for the version that plays and all."""

    def __init__(self, overview: Overview, section: Section, bot: ListedBot) -> None:
        self.section, self.bot = section, bot
        podium = podium_of(overview.private, section)
        self.placing: Placing | None = podium.placing_of([overview.entrant])
        self.entrants = len(podium.placings)
        by_precedence = sorted(overview.sent, key=lambda upload: upload.precedence)
        distinct = {one.fingerprint: one for one in by_precedence if one.may_play}
        self.upload = distinct.get(bot.entry.version)
        """This is None if the bot that plays was not uploaded."""
        rated = [
            RatedUpload(upload, Estimate(*version.rating), version.gain_since)
            for upload in distinct.values()
            for version in overview.appearances(upload)
            if version.tournament == section.table.name and version.rating
        ]
        others = [one for one in rated if one.upload is not self.upload]
        self.earlier = max(others, key=lambda one: one.upload.precedence, default=None)
        """This is the rated version that played before the present one."""
        rated.sort(key=lambda one: one.upload.number)
        older, newest = rated[:-MOST_IN_A_CHART], rated[-MOST_IN_A_CHART:]
        self.charted = [one for one in older if one.upload is self.upload] + newest
        self.axis = Axis.of([end for one in self.charted for end in one.rating], section.unit)

    @property
    def change(self) -> float | None:
        """This is the rating's change since the `earlier` version, as the page has them both."""
        now, decimals = self.bot.line.rating, self.section.unit.decimals
        if self.earlier is None or now is None:
            return None
        return round(now.value, decimals) - round(self.earlier.rating.value, decimals)

    @property
    def gain(self) -> Estimate | None:
        """This is the lead over the `earlier` version.

        The run does not compare a version that was handed over with its heir's. Their intervals
        then count as independent, which errs toward "may be luck".
        """
        earlier, now = self.earlier, self.bot.line.rating
        if earlier is None or now is None:
            return None
        lead, before = now.value - earlier.rating.value, earlier.rating
        low = lead - hypot(now.value - now.low, before.high - before.value)
        high = lead + hypot(now.high - now.value, before.value - before.low)
        return earlier.gain_since or Estimate(lead, low, high)

    @property
    def is_clearly_worse(self) -> bool:
        return self.gain is not None and self.gain.high < 0

    @property
    def is_clearly_better(self) -> bool:
        return self.gain is not None and self.gain.low > 0

    def landmarks(self) -> Iterator[tuple[str, float]]:
        """Yield the names and ratings of the bundled bots that the chart has room for."""
        above, gap = float("inf"), _GAP_BETWEEN_LABELS * (self.axis.high - self.axis.low)
        for bot in self.section.rated:
            rating = bot.line.rating.value if bot.line.rating else 0
            if bot.line.is_bundled and self.axis.low < rating < min(self.axis.high, above - gap):
                yield bot.name, (above := rating)
