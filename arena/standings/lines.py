"""Standings as data. These types are the JSON that users' programs read."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np

from arena.config.schema import Anchor
from arena.rating.deals import Array, Deals
from arena.rating.elo import Estimate, Fit
from arena.standings.scoresheet import Scoresheet
from arena.store.records import Entrant, Entry
from arena.version import __version__

MOST_HEAD_TO_HEAD = 200


class Change(msgspec.Struct):
    elo: float
    low: float
    high: float


class Line(msgspec.Struct, kw_only=True):
    bot: str
    elo: float | None = None
    low: float | None = None
    high: float | None = None
    games: int = 0
    wins: int = 0
    faults: int = 0
    submission: str | None = None
    fingerprint: str | None = None
    reason: str | None = None
    mean_score: float | None = None
    above_next: float | None = None
    """The chance that it is stronger than the bot on the next line."""
    group: int | None = None
    """Ratings compare only within a group."""
    change: Change | None = None
    entrant: str | None = None


class Seat(msgspec.Struct):
    seat: int
    wins: float
    share: float
    """Of the opponents, the share that this seat finishes ahead of."""
    low: float
    high: float


class FaultGroup(msgspec.Struct):
    bot: str
    kind: str
    message: str
    count: int
    first: str
    """The id of a game."""


class TournamentStandings(msgspec.Struct, kw_only=True):
    """One tournament's standings."""

    name: str
    game: str | None
    players: int | None = None
    games: int
    standings: list[Line]
    head_to_head: dict[str, dict[str, float]]
    """By bot and opponent, the share of games finished ahead."""
    seats: list[Seat] = []
    causes: list[FaultGroup] = []
    ms_per_move: dict[str, float] = {}
    notes: list[str]


class Standings(msgspec.Struct):
    seed: str | None
    version: str
    tournaments: list[TournamentStandings]


def rounded(estimate: Estimate, shift: float = 0.0) -> tuple[float, float, float]:
    value, low, high = (round(float(number + shift), 2) + 0.0 for number in estimate)
    return value, low, high


def _last_above_a_gulf(ranked: list[int], fit: Fit) -> int | None:
    """The bot, if any, below which nobody ever took a point from it or from one above it."""
    order = np.ix_(ranked, ranked)
    # At i: summed over the bots below place i and their opponents up to it.
    taken, met = (
        np.diagonal(np.tril(counts[order], -1)[::-1].cumsum(0)[::-1].cumsum(1), -1)
        for counts in (fit.points, fit.met)
    )
    gulfs = np.flatnonzero((taken == 0) & (met >= 10))
    return ranked[gulfs[0]] if len(gulfs) and len(ranked) > 2 else None


def rate(lines: Sequence[Line], fit: Fit, anchor: Anchor | None = None) -> TournamentStandings:
    """Fill in the lines, which are numbered as in the fit, and rank them."""
    rated = [bot for bot, line in enumerate(lines) if line.games]
    pinned = next((bot for bot in rated if anchor and lines[bot].bot == anchor.bot), None)
    for bot in rated:
        line = lines[bot]
        if anchor and pinned is not None and fit.group[bot] == fit.group[pinned]:
            line.elo, line.low, line.high = rounded(fit.lead(bot, pinned), anchor.elo)
        else:
            line.elo, line.low, line.high = rounded(fit.rating(bot))
    sizes = np.bincount(fit.group)
    rated.sort(
        key=lambda b: (-sizes[fit.group[b]], fit.group[b], -(lines[b].elo or 0), lines[b].bot)
    )
    groups: dict[int, int] = {}
    for bot in rated:
        lines[bot].group = groups.setdefault(fit.group[bot], len(groups) + 1)
    for bot, below in pairwise(rated):
        if fit.group[bot] == fit.group[below]:
            lines[bot].above_next = round(fit.chance_stronger(bot, below), 4)
    unrated = sorted((line for line in lines if not line.games), key=lambda line: line.bot)
    for line in unrated:
        line.reason = line.reason or "has no complete deal against a rated bot yet"

    notes = [
        f"{lines[u.bot].bot} finishes ahead of {lines[u.opponent].bot} in {u.share:.0%} of their "
        f"games, where the ratings expect {u.expected:.0%}. One number does not explain this pair."
        for u in fit.upsets()[:5]
    ]
    if pinned is None and (last := _last_above_a_gulf(rated, fit)) is not None:
        notes.append(
            f"The bots below {lines[last].bot} lost every game to those above, so the size of that "
            "gap is unknown, which widens every interval. An anchor avoids that."
        )
    if len(groups) > 1:
        notes.append(
            f"These are {len(groups)} groups that never met. Each is rated apart, "
            "and ratings do not compare between groups."
        )
    if anchor and pinned is not None:
        notes.append(
            f"{anchor.bot} is pinned at {anchor.elo:g}; intervals are of the distance to it."
        )
    elif anchor:
        notes.append(f"The anchor {anchor.bot} is unrated, so the mean is 1500 instead.")
    top = rated[:MOST_HEAD_TO_HEAD]
    return TournamentStandings(
        name="",
        game=None,
        games=0,
        standings=[lines[bot] for bot in rated] + unrated,
        head_to_head={
            lines[a].bot: {
                lines[b].bot: round(float(fit.points[a, b] / fit.met[a, b]), 4)
                for b in top
                if fit.met[a, b]
            }
            for a in top
        },
        notes=notes,
    )


def unrepeatable(bots: Sequence[str]) -> str:
    return (
        f"The games of {', '.join(bots)} cannot be played again, since they draw from a random "
        "generator other than self.rng. They are rated as fairly as any."
    )


def line_of(entry: Entry, entrants: Sequence[Entrant]) -> Line:
    return Line(
        bot=entry.name,
        faults=entry.faults,
        submission=entry.submission,
        fingerprint=entry.fingerprint,
        reason=entry.reason,
        entrant=None if entry.entrant is None else entrants[entry.entrant].name,
    )


def of_scoresheet(sheet: Scoresheet, name: str) -> Standings:
    """Each game is a deal of its own."""
    lines = {player: Line(bot=player) for player in sheet.names}
    number = {player: i for i, player in enumerate(sheet.names)}
    by_size: dict[int, list[dict[str, float]]] = {}
    for game in sheet.games:
        by_size.setdefault(len(game), []).append(game)
        best = min(game.values())
        for player, rank in game.items():
            lines[player].games += 1
            lines[player].wins += rank == best
    deals = []
    for size, games in by_size.items():
        step = 1 + 200_000 // size**2
        for start in range(0, len(games), step):
            some = games[start : start + step]
            bots: Array = np.array([[number[player] for player in game] for game in some])
            deals.append(Deals.from_ranks(bots, np.array([[[*game.values()]] for game in some])))
    table = rate(list(lines.values()), Fit(deals, len(lines)))
    table.name, table.games = name, len(sheet.games)
    table.notes += sheet.notes
    return Standings(None, __version__, [table])


def flat_rows(standings: Standings) -> list[dict[str, Any]]:
    """A row for each bot of each tournament, without nesting."""
    changed = any(line.change for table in standings.tournaments for line in table.standings)
    rows = []
    for table in standings.tournaments:
        for line in table.standings:
            row = {"tournament": table.name, **msgspec.to_builtins(line)}
            change = row.pop("change") or {}
            row["ms_per_move"] = table.ms_per_move.get(line.bot)
            if changed:
                row |= {f"change_{part}": change.get(part) for part in ("elo", "low", "high")}
            rows.append(row)
    return rows
