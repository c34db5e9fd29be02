"""This module puts a tournament's lines in order, and writes the notes below them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import ceil
from statistics import NormalDist

import numpy as np

from arena.rating.deals import Array
from arena.rating.elo import Z95, Fit
from arena.rating.mean_scores import SCORE_DECIMALS, MeanScores
from arena.rating.order import best_first
from arena.rating.places import PlaceRange
from arena.rating.scale import Scale
from arena.rating.shares import FirstPlaces
from arena.standings.lines import Standing, TournamentStandings, rounded
from arena.text import count, shorten

MOST_HEAD_TO_HEAD = 200
_ABOUT_NASH = " For ratings that allow for such circles, give the standings the option --nash."
_HOPELESS = 100
"""The leaders may be equal if it would take this many times the games so far to separate them."""


def listed(names: Sequence[str]) -> str:
    """Return the first few names with commas between them, and how many more there are."""
    more = f" and {len(names) - 8:,} more" if len(names) > 8 else ""
    return shorten(", ".join(names[:8]), 600) + more


def _last_above_an_unmeasured_gap(ranked: Sequence[int], fit: Fit) -> int | None:
    """Return the first bot such that no bot below it took a point from it or from a bot above."""
    pairs, place = fit.meetings, np.full(fit.meetings.bots, -1)
    place[list(ranked)] = np.arange(len(ranked))
    first, second = place[pairs.first], place[pairs.second]
    kept = (first >= 0) & (second >= 0)
    upper, lower = np.minimum(first, second)[kept], np.maximum(first, second)[kept]
    # Entry i sums over the pairs that have one bot at place i or above, and one below it.
    upsets = np.where(first > second, pairs.points, pairs.met - pairs.points)
    taken, met = (
        (np.bincount(upper, counts, len(ranked)) - np.bincount(lower, counts, len(ranked))).cumsum()
        for counts in (upsets[kept], pairs.met[kept])
    )
    gaps = np.flatnonzero((taken == 0) & (met >= 10))
    return ranked[gaps[0]] if len(gaps) else None


def _merit(line: Standing) -> float:
    return line.rating.value if line.rating else 0


def _give_places(ranked: Sequence[Standing]) -> None:
    """Number the lines within each group, and give those with the same `elo` the same place.

    `elo` is rounded to a hundredth, which is far coarser than the noise of the fit. A provisional
    bot is listed last whatever its rating, so it shares a place only with another such bot.
    """
    counts: Counter[int | None] = Counter()
    places: dict[tuple[int | None, bool, float | None], int] = {}
    for line in ranked:
        counts[line.group] += 1
        line.place = places.setdefault(
            (line.group, line.provisional, _merit(line)), counts[line.group]
        )


class Ranking:
    """A Ranking fills in the ratings and places of lines, which are numbered as the fit's bots."""

    def __init__(
        self,
        lines: Sequence[Standing],
        scale: Scale,
        firsts: FirstPlaces,
        ranges: Mapping[int, PlaceRange],
        scores: MeanScores | None = None,
    ) -> None:
        """With `scores`, the order and all that is said about it go by those, and not by Elo."""
        self._is_by_score = scores is not None
        self._lines, self._scale, self._fit = lines, scale, scale.fit
        ratings, shares = scale.ratings(), firsts.shares()
        for bot, rating in ratings.items():
            line = lines[bot]
            line.elo, line.low, line.high = rounded(rating)
            line.games, line.wins = int(firsts.games[bot]), int(firsts.wins[bot])
            line.ties, line.provisional = int(firsts.ties[bot]), bool(scale.provisional[bot])
            line.first_share, line.first_low, line.first_high = (round(x, 4) for x in shares[bot])
            if scores:
                ends = (round(end, SCORE_DECIMALS) + 0.0 for end in scores.rating(bot))
                line.mean_score, line.score_low, line.score_high = ends
        group = self._fit.group.tolist()
        merits = {bot: _merit(lines[bot]) for bot in ratings}
        self._rated = best_first(scale, merits, [line.bot for line in lines])
        self._groups: dict[int, int] = {}
        for bot in self._rated:
            lines[bot].group = self._groups.setdefault(group[bot], len(self._groups) + 1)
        _give_places([lines[bot] for bot in self._rated])
        for bot in self._rated:
            lines[bot].take_range(ranges[bot])
        pairs = [(bot, below) for bot, below in pairwise(self._rated) if group[bot] == group[below]]
        self._clarity = {
            bot: z for (bot, _), z in zip(pairs, (scores or self._fit).clarities(pairs))
        }
        for bot, clarity in self._clarity.items():
            lines[bot].above_next = round(NormalDist().cdf(clarity), 4)

    def table(self, name: str, games: int, anchors: Mapping[str, float]) -> TournamentStandings:
        lines, top = self._lines, self._rated[:MOST_HEAD_TO_HEAD]
        unrated = sorted((line for line in lines if not line.games), key=lambda line: line.bot)
        for line in unrated:
            line.reason = line.reason or "has no complete deal against a rated bot yet"
        points, met = (counts.tolist() for counts in self._fit.meetings.among(top))
        return TournamentStandings(
            name=name,
            game=None,
            games=games,
            standings=[lines[bot] for bot in self._rated] + unrated,
            head_to_head={
                lines[bot].bot: {
                    lines[other].bot: round(won / played, 4)
                    for other, won, played in zip(top, bot_points, bot_games)
                    if played
                }
                for bot, bot_points, bot_games in zip(top, points, met)
            },
            notes=[*self._score_notes()]
            if self._is_by_score
            else [*self._notes(), *self._about_anchors(anchors)],
        )

    def _notes(self) -> Iterator[str]:
        lines, scale = self._lines, self._scale
        upsets = self._fit.upsets()[:5]
        for number, (bot, opponent, share, expected) in enumerate(upsets, 1):
            yield (
                f"{lines[bot].bot} finishes ahead of {lines[opponent].bot} in {share:.0%} of their "
                f"games, where the ratings expect {expected:.0%}. "
                f"One number does not explain this pair.{_ABOUT_NASH * (number == len(upsets))}"
            )
        measured = [bot for bot in self._rated if scale.well_measured[bot]]
        last = None if self._fit.anchors else _last_above_an_unmeasured_gap(measured, self._fit)
        if last is not None:
            yield (
                f"The bots below {lines[last].bot} lost every game to those above, so the size of "
                "that gap is unknown, which widens every interval. An anchor avoids that."
            )
        yield from self._about_provisional()
        yield from self._about_sweeps()
        yield from self._about_faulty_bots()
        if len(self._groups) > 1:
            yield (
                f"These are {len(self._groups)} groups that never met. Each is rated apart, "
                "and ratings do not compare between groups."
            )

    def _score_notes(self) -> Iterator[str]:
        yield from self._about_provisional()
        if any(line.faults for line in self._lines):
            yield "In a game with a fault, the bot at fault gets the lowest score at the table."

    def _about_provisional(self) -> Iterator[str]:
        lines = self._lines
        if provisional := [lines[bot].bot for bot in self._rated if lines[bot].provisional]:
            few = f"provisional, with fewer than {count(self._scale.min_games, 'game')}"
            if len(provisional) == len(self._rated):
                yield f"All are {few}."
            else:
                yield f"These are {few}, and so are listed last: {listed(provisional)}."

    def _about_sweeps(self) -> Iterator[str]:
        scale = self._scale
        is_sweep = ~(scale.well_measured | scale.provisional | scale.faulty)
        is_sweep[self._only_sound_bots()] = False
        if sweeps := [self._lines[bot].bot for bot in self._rated if is_sweep[bot]]:
            but = ", apart from any against a bot that mostly faults" if scale.faulty.any() else ""
            yield (
                f"{listed(sweeps)} won or lost every game{but}, so only one end of the interval "
                "is measured."
            )

    def _groups_with_a_mean(self) -> list[list[int]]:
        groups = self._scale.by_group(self._rated)
        return [group for group in groups if self._fit.anchors.keys().isdisjoint(group)]

    def _only_sound_bots(self) -> list[int]:
        """Return the bots that make up a mean alone, because all their rivals mostly fault."""
        counted = map(self._scale.counted, self._groups_with_a_mean())
        return [bots[0] for bots in counted if len(bots) == 1]

    def _about_faulty_bots(self) -> Iterator[str]:
        faulty, lines = self._scale.faulty, self._lines
        groups = [group for group in self._groups_with_a_mean() if not faulty[group].all()]
        if left_out := [lines[bot].bot for group in groups for bot in group if faulty[bot]]:
            yield (
                "A bot that faults in most of its games takes no part in the mean of 1500. "
                f"That applies to {listed(left_out)}."
            )
        for bot in self._only_sound_bots():
            yield (
                f"So {lines[bot].bot} is set to 1500, and each other bot's interval says how far "
                "above or below it that bot may be."
            )

    def _about_anchors(self, anchors: Mapping[str, float]) -> Iterator[str]:
        held = {self._lines[bot].bot: elo for bot, elo in self._fit.anchors.items()}
        if held:
            pins = " and ".join(f"{name} is pinned at {elo:g}" for name, elo in held.items())
            anchor = "the pinned bots" if len(held) > 1 else "that bot"
            yield f"{pins}. Each interval says how far above or below {anchor} a bot may be."
        for name in anchors:
            if name not in held:
                instead = "" if held else ", so the mean is 1500 instead"
                yield f"The anchor {name} is unrated{instead}."

    def about_leaders(
        self, games: int, per_table: int | None = None, can_grow: Array | None = None
    ) -> Iterator[str]:
        """Yield a note on how many more games would separate the two leaders.

        `can_grow` is false for each bot whose further games would only repeat earlier ones.
        """
        clarity = self._clarity.get(self._rated[0]) if self._rated else None
        if clarity is None or clarity < 0:
            return
        first, second = (self._lines[bot].bot for bot in self._rated[:2])
        growth = (Z95 / max(clarity, 1e-6)) ** 2
        if clarity >= Z95:
            yield f"No more games are needed to separate {first} and {second}."
        elif can_grow is not None and not can_grow[self._rated[:2]].all():
            yield f"More games would only repeat, so they would not separate {first} and {second}."
        elif growth > _HOPELESS:
            yield (
                f"{first} and {second} may be equal: it would take over "
                f"{games * (_HOPELESS - 1):,} more games to separate them."
            )
        else:
            more = max(2, _roughly(games * (growth - 1)))
            setting = per_table and f"`games: {_roughly(per_table * growth)}`"
            advice = f" To play them, set {setting} in the config." if setting else ""
            yield (
                f"About {more:,} more games would separate {first} and {second}, if the gap stays "
                f"as it is.{advice}"
            )


def _roughly(number: float) -> int:
    """Round a number up to two significant figures."""
    unit: int = 10 ** max(0, len(str(int(number))) - 2)
    return ceil(number / unit) * unit
