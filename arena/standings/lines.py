"""Standings as data. These types are the JSON that users' programs read."""

from collections.abc import Sequence
from typing import Any

import msgspec

from arena.rating.elo import Estimate
from arena.store.records import Entrant, Entry


class Rating(msgspec.Struct):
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
    change: Rating | None = None
    entrant: str | None = None
    ties: int = 0
    """Those of the `wins` that were shared."""
    capped: int = 0
    """Games that were stopped at the cap on their length."""
    provisional: bool = False
    first_share: float | None = None
    """Of first places, with a shared one as a part."""
    first_low: float | None = None
    first_high: float | None = None
    luck: Rating | None = None
    """With the dice's luck taken out."""
    place: int | None = None
    """The place within its group. Bots with the same `elo` share one, as in 1, 1, 3."""
    repeats: int = 0
    """The games that repeat another move for move. They are not among its `games`."""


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


def rounded(estimate: Estimate) -> tuple[float, float, float]:
    value, low, high = (round(float(number), 2) + 0.0 for number in estimate)
    return value, low, high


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


def flat_rows(standings: Standings) -> list[dict[str, Any]]:
    """A row for each bot of each tournament, without nesting."""
    lines = [line for table in standings.tournaments for line in table.standings]
    nested = {name: any(getattr(line, name) for line in lines) for name in ("change", "luck")}
    rows = []
    for table in standings.tournaments:
        for line in table.standings:
            row = {"tournament": table.name, **msgspec.to_builtins(line)}
            row["ms_per_move"] = table.ms_per_move.get(line.bot)
            for name, is_used in nested.items():
                own = row.pop(name) or {}
                row |= {
                    f"{name}_{part}": own.get(part) for part in Rating.__struct_fields__ if is_used
                }
            rows.append(row)
    return rows
