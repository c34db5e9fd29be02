"""This module defines what a run stores. Its types are part of the store's format."""

import json
import struct
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, NewType, TypeVar

import msgspec

from arena.faults import Fault
from arena.games.aids import ToolboxLevel
from arena.store.people import Person

T = TypeVar("T")
PackedOutcome = NewType("PackedOutcome", bytes)
PackedChoices = NewType("PackedChoices", bytes)


class SeatFault(NamedTuple):
    """A SeatFault is a fault together with its place in the game."""

    seat: int
    step: int
    """This many steps of the game came before the fault."""
    fault: Fault


class GameSoFar(NamedTuple):
    """A GameSoFar holds the moves and the faults of a game that is to be retraced or continued."""

    choices: tuple[int, ...]
    faults: tuple[SeatFault, ...]
    bank_used: tuple[tuple[int, int, float], ...] = ()
    """Each item has a move's index, its seat, and how much of that seat's bank was then used."""


FAULT_COLUMNS = ", ".join(Fault.__struct_fields__)
ATTEMPT = (
    "(SELECT count(*) FROM replaced_games AS earlier "
    "WHERE (earlier.table_id, earlier.number) = ({games}.table_id, {games}.number))"
)
"""This SQL expression counts how often a game has been set aside to be played again."""
HAS_FAULTS = (
    "EXISTS (SELECT 1 FROM faults "
    "WHERE (faults.table_id, faults.number) = (games.table_id, games.number))"
)
"""This SQL expression tells whether a row of `games` has a fault."""


class Record(NamedTuple):
    """A Record is a played game. Together with the rules, `seed` and `choices` give every step."""

    number: int
    """A table numbers its games: the deal's index times the players, plus the rotation."""
    seed: bytes
    outcome: PackedOutcome
    choices: PackedChoices
    faults: tuple[SeatFault, ...]
    capped: bool = False
    """This is true if a limit on its length ended the game. Records that are read lack it."""

    def member_in(self, seat: int) -> int:
        """Return the index, among the table's bots, of the bot that had this seat."""
        return self.outcome[seat]  # A packed outcome starts with the seating.


class Outcome(NamedTuple):
    """An Outcome tells for each seat who sat there, and their rank and score."""

    seating: Sequence[int]
    """Each number is an index into the table's bots."""
    ranks: Sequence[int]
    scores: Sequence[float]


def _layout(players: int) -> str:
    return f"<{2 * players}B{players}d"


def pack_outcome(outcome: Outcome) -> PackedOutcome:
    """Pack the seating and the ranks as a byte for each seat, and then the scores as doubles."""
    seating, ranks, scores = outcome
    return PackedOutcome(struct.pack(_layout(len(seating)), *seating, *ranks, *scores))


def pack_outcomes(seatings: Any, ranks: Any, scores: Any) -> list[PackedOutcome]:
    """Pack many outcomes as `pack_outcome` does, from arrays with a row for each game."""
    import numpy as np

    parts = seatings.astype("u1"), ranks.astype("u1"), scores.astype("<f8", order="C").view("u1")
    data, size = np.hstack(parts).tobytes(), 10 * seatings.shape[1]
    return [PackedOutcome(data[start : start + size]) for start in range(0, len(data), size)]


def unpack_outcome(data: PackedOutcome) -> Outcome:
    players = len(data) // 10
    fields = struct.unpack(_layout(players), data)
    scores = [int(score) if score.is_integer() else score for score in fields[2 * players :]]
    return Outcome(fields[:players], fields[players : 2 * players], scores)


def pack_choices(choices: list[int]) -> PackedChoices:
    """Pack indices of legal moves as UTF-8 code points, so that each below 128 takes one byte."""
    return PackedChoices("".join(map(chr, choices)).encode(errors="surrogatepass"))


def unpack_choices(data: PackedChoices) -> Sequence[int]:
    return data if data.isascii() else list(map(ord, data.decode(errors="surrogatepass")))


def to_json(record: object) -> str:
    """Return a record as JSON. Infinite params are kept, which msgspec would write as null."""
    return json.dumps(msgspec.to_builtins(record))


def from_json(text: str, kind: type[T]) -> T:
    return msgspec.convert(json.loads(text), kind)


class Entry(msgspec.Struct, frozen=True):
    """An Entry is a bot as a row of the standings. If it has a `reason`, the bot is unrated."""

    name: str
    submission: str
    fingerprint: str | None
    reason: str | None = None
    faults: int = 0
    """This many faults led to the bot's withdrawal."""
    kind: str = ""
    place: str = ""
    """This is the submission's path or the entry point. No output shows it."""
    offer: int = 0
    params: dict[str, Any] = {}
    entrant: int | None = None
    """This is an index into the run's entrants. A bundled bot has no entrant."""
    earlier_name: str = ""
    """If the bot has been renamed, this is the name under which it first played."""
    fault: Fault | None = None
    """This fault kept the bot from loading, or was the first that led to its withdrawal."""
    version: str = ""
    """This is the fingerprint of the submission's files."""
    file: str = ""
    """This is the submission's file that defines the bot."""
    is_lone: bool = False
    """This is true if the bot consists of `file` alone."""
    limits: dict[str, Any] = {}
    """The bot plays under these limits, which have the keys that a config uses."""
    toolbox: ToolboxLevel = "all"

    @property
    def seed_name(self) -> str:
        """The bot's seeds are derived from this name, and its games are stored under it."""
        return self.earlier_name or self.name


class Entrant(msgspec.Struct, frozen=True, omit_defaults=True):
    """An Entrant is a person or a team. A run keeps every entrant that it has ever had."""

    name: str
    """The name comes from the roster, or else from the submission."""
    id: str | None = None
    alias: str | None = None
    late: bool | None = False
    """This is None if neither the download nor the roster tells."""
    on_roster: bool = False
    marks: dict[str, str] = {}
    """A later run recognises the entrant by these values, such as the path of their files."""
    names: dict[str, dict[str, str]] = {}
    """This maps a game, and the name that a bot gives itself, to the name that the run gave it."""
    seed_names: dict[str, str] = {}
    """For an entrant on a roster, this maps a game to the name under which they first played it."""
    members: tuple[Person, ...] = ()
    """These are the entrant's people on the roster. A team has several."""
    team: str = ""
    """This is the team's name, which is empty for a person who is in none."""
    note: str = ""
    """This tells the organiser what is unsettled about the entrant's work, and how to settle it."""
    is_overridden: bool = False
    """This is true if the config's `overrides` name the entrant's submission."""
    is_forgotten: bool = False
    """`arena forget` has left only this entrant's games, under a neutral name."""

    @property
    def people(self) -> tuple[Person, ...]:
        """These are the members or, if no roster names any, the entrant as one person."""
        return self.members or (Person(self.name, self.id, self.alias),)

    @property
    def name_and_id(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name


def distinct_names(entrants: Sequence[Entrant]) -> list[str]:
    """Return each entrant's name, with their id if another entrant has the same name."""
    uses = Counter(entrant.name.casefold() for entrant in entrants)
    return [
        entrant.name_and_id if uses[entrant.name.casefold()] > 1 else entrant.name
        for entrant in entrants
    ]


GRADING_SUFFIX = " (grading)"
"""A tournament's grading matches are stored under its name with this ending."""


class Opponent(msgspec.Struct, frozen=True):
    """An Opponent is a bot that the config's `beats` calls `name`, with what beating it earns."""

    name: str
    points: float
    entry: Entry


class MatchResult(msgspec.Struct, frozen=True, omit_defaults=True):
    """A MatchResult tells how one grading match stands."""

    bot: int
    """This is an index into the tournament's entries."""
    opponent: int | None
    """This is an index into the grading's opponents, or None in the match for `plays`."""
    verdict: Literal["better", "worse", "same", "undecided"] | None = None
    """This is None until the match is over."""
    games: int = 0
    faults: int = 0
    opponent_faults: int = 0
    was_stopped: bool = False
    """This is true if the bot had so many fatal faults that a tournament would withdraw it."""
    repeats: bool = False
    """This is true if every deal repeated the first."""
    ahead: float | None = None
    """The bot finished ahead of this share of its opponents, where a tie counts half."""
    lead: float | None = None
    """In a game for points, the bot scored this much more than its table's mean, instead."""


class Grading(msgspec.Struct, frozen=True):
    """A Grading says what earns points in one tournament, and how its grading matches stand."""

    plays: float
    late_factor: float
    opponents: tuple[Opponent, ...]
    baseline: Entry | None
    """This is the opponent in the match for `plays`. Without one, a bot meets copies of itself."""
    results: tuple[MatchResult, ...]
    awaits_final: bool = False
    """This is true on a ladder, which plays no grading matches."""

    @property
    def is_finished(self) -> bool:
        return all(result.verdict for result in self.results)


GAMES_IN_A_ROUND = 2_000_000
"""Each round of a knockout has this many game numbers to itself, and so dice of its own."""


class Match(msgspec.Struct, frozen=True, omit_defaults=True):
    """A Match holds the games that decide who goes through. A match of one bot is a bye."""

    bots: tuple[int, ...]
    """These are indices into the tournament's entries, in the order of the bracket."""
    wins: tuple[int, ...]
    through: int | None = None
    """This is one of `bots`, or None while the match is undecided."""
    label: str = ""
    """This is the label of the match's table, in the tournament's `spans` and its games' ids."""
    is_for_third: bool = False
    scores: tuple[float, ...] = ()
    """Where the score decides, this has each bot's sum."""


class Knockout(msgspec.Struct, frozen=True):
    """A Knockout says how a tournament's bracket is seeded, and how far it has come."""

    league: str | None
    top: int | None
    third_place: bool
    order: tuple[int, ...]
    """Entries are seeded in this order, after those that the league has rated. Like all bots here,
    they are given by their indices.
    """
    seeds: tuple[int, ...] | None = None
    """This has the best seed first. It is None until the league is over."""
    rounds: tuple[tuple[Match, ...], ...] = ()
    """These rounds have begun. The match for third place follows the final, in its round."""
    is_finished: bool = False


class Playoff(msgspec.Struct, frozen=True):
    """A Playoff says how far a round robin has gone on among those who could still be first."""

    contenders: tuple[int, ...] = ()
    further_games: int = 0
    verdict: Literal["decided", "undecided"] | None = None


class GameFileMark(msgspec.Struct, frozen=True):
    """A GameFileMark says where a game's file was, and which content it had."""

    path: str
    digest: str


class Tournament(msgspec.Struct, frozen=True):
    """A Tournament describes a tournament as the run's latest config has it."""

    name: str
    game: str
    players: int
    rules: dict[str, Any]
    games: int
    """Each table plays this many games."""
    tables: int
    entries: tuple[Entry, ...]
    anchors: dict[str, float] = {}
    """This maps the names of the anchors to their fixed ratings."""
    revision: int = 0
    """This counts the changes to the rules of a game that comes from a package."""
    probe: str = ""
    """This hash, from `rules.probe`, identifies the rules of a game that comes from a package."""
    tables_left: int | None = None
    """This counts the tables without a withdrawn bot. It is None while no bot is withdrawn."""
    precision: float | None = None
    stop: Literal["precision", "games"] | None = None
    """This says what ended the rounds of a tournament with a precision. While it is None, `games`
    is that of the latest round.
    """
    luck: bool = False
    """If this is true, the tournament is also rated with the luck taken out."""
    is_comparison: bool = False
    """In a comparison, a seat's bot seed is the same in every rotation of a deal."""
    has_open_field: bool = False
    """If this is true, bots may join while the tournament is played. Its seeds then depend on the
    bots' fingerprints too, and only complete deals are shown.
    """
    grading: Grading | None = None
    knockout: Knockout | None = None
    """A knockout has no `tables` beforehand, and its `games` are those of a match."""
    playoff: Playoff | None = None
    spans: dict[str, tuple[int, int]] = {}
    """At the tables with these labels, the games in these ranges count, and not the first `games`.
    """
    openings: int = 0
    """This many moves at the start of each game were made at random, and by no bot."""
    score_decides: bool = False
    game_file: GameFileMark | None = None

    def numbers_at(self, label: str) -> range:
        """Return the numbers of the games that count at a table."""
        return range(*self.spans.get(label, (0, self.games)))

    @property
    def is_graded(self) -> bool:
        """A knockout with a league gives no grades, since it is not open to everybody."""
        return not (self.knockout and self.knockout.league)

    @property
    def awaits_a_round(self) -> bool:
        """This is true while a further round of games may follow those that are planned."""
        return bool(
            (self.precision and not self.stop)
            or (self.playoff and not self.playoff.verdict)
            or (self.knockout and not self.knockout.is_finished)
        )

    @property
    def planned_games(self) -> int:
        """This many games are planned so far, without those of withdrawn bots."""
        if self.knockout:
            return sum(stop - start for start, stop in self.spans.values())
        further = self.playoff.further_games if self.playoff else 0
        return self.games * self.tables_that_count + further

    @property
    def tables_that_count(self) -> int:
        return self.tables if self.tables_left is None else self.tables_left

    @property
    def anchored_entries(self) -> dict[int, float]:
        """This maps the anchors' indices among the entries to their ratings.

        If several versions have had an anchor's name, the last of them is the present one.
        """
        number = {entry.name: at for at, entry in enumerate(self.entries)}
        return {number[name]: elo for name, elo in self.anchors.items() if name in number}


class Seal(msgspec.Struct, frozen=True):
    """A Seal holds what a final's tournament began with, where its `Tournament` does not."""

    games: int
    """Each table plays this many games or, with a precision, at most this many."""
    gauntlet: tuple[str, ...]
    """These are the seed names of the gauntlet's bots."""


class Run(msgspec.Struct, frozen=True):
    name: str
    seed: str
    version: str
    config: dict[str, Any]
    """The config is kept without its seed."""
    tournaments: tuple[Tournament, ...]
    entrants: tuple[Entrant, ...] = ()
    date: str = ""
    """The run was last played at this time, in UTC."""

    @property
    def has_open_field(self) -> bool:
        return any(tournament.has_open_field for tournament in self.tournaments)

    def competitors(self) -> list[int]:
        """Return the entrants who compete. With a roster, the organiser's own bots do not."""
        on_roster = [at for at, entrant in enumerate(self.entrants) if entrant.on_roster]
        entries = (entry for tournament in self.tournaments for entry in tournament.entries)
        return on_roster or sorted({e.entrant for e in entries if e.entrant is not None})
