"""These types hold standings as data. They are the JSON that users' programs read."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from arena.rating.elo import Estimate
from arena.rating.places import PlaceRange
from arena.rating.units import ELO, POINTS, Unit
from arena.store.records import Entrant, Entry


class Rating(msgspec.Struct):
    elo: float
    low: float
    high: float


class Nash(msgspec.Struct):
    weight: float
    score: float


class Standing(msgspec.Struct, kw_only=True):
    """A Standing is one bot's rating and results in a tournament."""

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
    """This is the chance that the bot is stronger than the bot on the next line."""
    group: int | None = None
    """Games connect the bots of a group. Ratings can be compared only within one."""
    change: Rating | None = None
    entrant: str | None = None
    ties: int = 0
    """This counts the `wins` that were shared."""
    capped: int = 0
    """This counts the games that were stopped at the cap on their length."""
    provisional: bool = False
    first_share: float | None = None
    """This is the bot's share of first places, in which a shared one counts in part."""
    first_low: float | None = None
    first_high: float | None = None
    luck: Rating | None = None
    """This is the rating with the dice's luck taken out."""
    place: int | None = None
    """This is the place within the group. Bots with the same `elo` share one, as in 1, 1, 3."""
    repeats: int = 0
    """This counts the games that repeat another move for move. They are not among the `games`."""
    best_chance: float | None = None
    """This is the chance that the bot is the strongest of its group."""
    place_low: int | None = None
    place_high: int | None = None
    """The games allow the places from `place_low` to `place_high`, as a 95% range."""
    seed: int | None = None
    """In a knockout, the best seed is 1."""
    score_low: float | None = None
    score_high: float | None = None
    """Where the score decides, these are the ends of the 95% interval of `mean_score`."""
    nash: Nash | None = None

    @property
    def rating(self) -> Estimate | None:
        """This is what the place rests on: the mean score where that decides, or else the Elo."""
        for ends in (
            (self.mean_score, self.score_low, self.score_high),
            (self.elo, self.low, self.high),
        ):
            if None not in ends:
                return Estimate._make(ends)
        return None

    def take_range(self, allowed: PlaceRange) -> None:
        """Set the range of places. A provisional bot or a knockout can move `place` out of it."""
        place = self.place or allowed.low
        self.place_low, self.place_high = min(allowed.low, place), max(allowed.high, place)
        self.best_chance = round(allowed.best_chance, 4)

    @property
    def is_bundled(self) -> bool:
        return self.submission == "bundled" and self.entrant is None


class Seat(msgspec.Struct):
    seat: int
    wins: float
    share: float
    """This is the share of its opponents that the seat finishes ahead of."""
    low: float
    high: float


class FaultGroup(msgspec.Struct):
    bot: str
    kind: str
    message: str
    """This is true of all the faults. It has an ellipsis in place of a number that differs."""
    count: int
    first: str
    """This is the id of the first game with such a fault."""
    first_message: str


class BracketMatch(msgspec.Struct):
    """A BracketMatch is a match of a knockout. A bye has one bot."""

    bots: list[str]
    wins: list[int]
    through: str | None
    games: list[str]
    third_place: bool
    scores: list[float] | None = None
    """Where the score decides, this has each bot's sum."""

    def score_of(self, side: int) -> str:
        """Return what a bracket shows beside a bot's name."""
        return f"{(self.scores or self.wins)[side]:.10g}" if self.games else ""


class TournamentStandings(msgspec.Struct, kw_only=True):
    """TournamentStandings holds the lines and the notes of one tournament."""

    name: str
    game: str | None
    players: int | None = None
    games: int
    standings: list[Standing]
    head_to_head: dict[str, dict[str, float]]
    """This holds, by bot and opponent, the share of their games that the bot finished ahead in."""
    seats: list[Seat] = []
    causes: list[FaultGroup] = []
    ms_per_move: dict[str, float] = {}
    libraries: dict[str, list[str]] = {}
    notes: list[str]
    bracket: list[list[BracketMatch]] | None = None
    """Only a knockout has this list of the rounds that have begun."""
    winner_chance: float | None = None
    """This is the chance that a knockout's winner had to win it, by the league's ratings."""
    playoff: Literal["decided", "undecided", "unfinished"] | None = None
    decided_by: Literal["places", "score"] = "places"

    @property
    def unit(self) -> Unit:
        return POINTS if self.decided_by == "score" else ELO


class OverallLine(msgspec.Struct):
    entrant: str
    place: int
    score: float


class Standings(msgspec.Struct):
    seed: str | None
    version: str
    tournaments: list[TournamentStandings]
    overall: list[OverallLine] = []
    finished: bool = True


def rounded(estimate: Estimate, decimals: int = 2) -> tuple[float, float, float]:
    value, low, high = (round(float(number), decimals) + 0.0 for number in estimate)
    return value, low, high


def unrepeatable(bots: Sequence[str]) -> str:
    return (
        f"The games of {', '.join(bots)} cannot be played again, since they draw from a random "
        "generator other than self.rng. They are rated as fairly as any."
    )


def depends_on_clock(bots: Sequence[str]) -> str:
    return (
        f"The games of {', '.join(bots)} may not repeat from the seed, since their moves can "
        "depend on the clock. They are rated as fairly as any."
    )


def line_of(entry: Entry, entrants: Sequence[Entrant]) -> Standing:
    return Standing(
        bot=entry.name,
        faults=entry.faults,
        submission=entry.submission,
        fingerprint=entry.fingerprint,
        reason=entry.reason,
        entrant=None if entry.entrant is None else entrants[entry.entrant].name,
    )


def flat_rows(standings: Standings) -> list[dict[str, Any]]:
    """Return a row without nested values for each bot of each tournament."""
    lines = [line for table in standings.tournaments for line in table.standings]
    nested = {
        name: any(getattr(line, name) for line in lines) for name in ("change", "luck", "nash")
    }
    rows = []
    for table in standings.tournaments:
        for line in table.standings:
            row = {"tournament": table.name, **msgspec.to_builtins(line)}
            row["ms_per_move"] = table.ms_per_move.get(line.bot)
            for name, is_used in nested.items():
                rating = row.pop(name) or {}
                if is_used:
                    parts = (Nash if name == "nash" else Rating).__struct_fields__
                    row |= {f"{name}_{part}": rating.get(part) for part in parts}
            rows.append(row)
    return rows
