"""What is stored. These types are part of the store's format."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import cache
from struct import Struct
from typing import Any, Literal, NamedTuple, NewType, TypeVar

import msgspec

from arena.faults import Fault

T = TypeVar("T")
PackedOutcome = NewType("PackedOutcome", bytes)
PackedChoices = NewType("PackedChoices", bytes)


class SeatFault(NamedTuple):
    """A fault, and where in its game it was."""

    seat: int
    step: int
    """How many steps came before it."""
    fault: Fault


class GameSoFar(NamedTuple):
    """A game's moves and faults so far, which stand."""

    choices: tuple[int, ...]
    faults: tuple[SeatFault, ...]


FAULT_COLUMNS = ", ".join(Fault.__struct_fields__)
ATTEMPT = (
    "(SELECT count(*) FROM replaced_games AS earlier "
    "WHERE (earlier.table_id, earlier.number) = ({games}.table_id, {games}.number))"
)
"""In SQL, how often a game has been set aside."""


class Record(NamedTuple):
    """A game as played. With the rules, `seed` and `choices` give every step."""

    number: int
    """At its table: the deal's index times the players, plus the rotation."""
    seed: bytes
    outcome: PackedOutcome
    choices: PackedChoices
    faults: tuple[SeatFault, ...]
    capped: bool = False
    """Whether a limit on its length ended it. Only a new record knows."""

    def member_in(self, seat: int) -> int:
        """Which of the table's bots had this seat."""
        return self.outcome[seat]  # a packed outcome starts with the seating


class Outcome(NamedTuple):
    """Each by seat."""

    seating: Sequence[int]
    """Which of the table's bots."""
    ranks: Sequence[int]
    scores: Sequence[float]


@cache
def _layout(players: int) -> Struct:
    return Struct(f"<{2 * players}B{players}d")


def pack_outcome(outcome: Outcome) -> PackedOutcome:
    seating, ranks, scores = outcome
    return PackedOutcome(_layout(len(seating)).pack(*seating, *ranks, *scores))


def unpack_outcome(data: PackedOutcome) -> Outcome:
    players = len(data) // 10
    fields = _layout(players).unpack(data)
    scores = [int(s) if s.is_integer() else s for s in fields[2 * players :]]
    return Outcome(fields[:players], fields[players : 2 * players], scores)


def pack_choices(choices: list[int]) -> PackedChoices:
    """As UTF-8 code points: a byte each, and more only past the 128th legal move."""
    if max(choices, default=0) < 128:
        return PackedChoices(bytes(choices))
    return PackedChoices("".join(map(chr, choices)).encode(errors="surrogatepass"))


def unpack_choices(data: PackedChoices) -> Sequence[int]:
    return data if data.isascii() else list(map(ord, data.decode(errors="surrogatepass")))


def to_json(record: object) -> str:
    """With infinite params, which msgspec would write as null."""
    return json.dumps(msgspec.to_builtins(record))


def from_json(text: str, kind: type[T]) -> T:
    return msgspec.convert(json.loads(text), kind)


class Entry(msgspec.Struct, frozen=True):
    """A row of the standings. With a `reason`, the bot is unrated."""

    name: str
    submission: str
    fingerprint: str | None
    reason: str | None = None
    faults: int = 0
    """Those that led to a withdrawal."""
    kind: str = ""
    place: str = ""
    """The submission's path or the entry point, for `replay --debug`. No output shows it."""
    offer: int = 0
    params: dict[str, Any] = {}
    entrant: int | None = None
    """Among the run's. A bundled bot has none."""
    earlier_name: str = ""
    """The name under which it first played, if it has another now."""
    fault: Fault | None = None
    """What kept it from loading, or the first of those that led to a withdrawal."""
    version: str = ""
    """The fingerprint of its submission's files."""
    file: str = ""
    """Its entry file among those."""
    is_lone: bool = False
    """Whether that file is all of the bot."""
    limits: dict[str, Any] = {}
    """These are the limits under which it plays, under the keys that a config uses."""

    @property
    def seed_name(self) -> str:
        """What its seeds hash, and its games are stored under."""
        return self.earlier_name or self.name


class Entrant(msgspec.Struct, frozen=True, omit_defaults=True):
    """A person or team. A run never forgets one."""

    name: str
    """From the roster, or else the submission's."""
    id: str | None = None
    alias: str | None = None
    late: bool = False
    on_roster: bool = False
    marks: dict[str, str] = {}
    """What they are known again by. See `pair_up`."""
    names: dict[str, dict[str, str]] = {}
    """By game and by what a bot of theirs calls itself, the name that it was given."""
    seed_names: dict[str, str] = {}
    """By game, the name under which they first played. Set once they are on a roster."""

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


class Tournament(msgspec.Struct, frozen=True):
    """A tournament as the latest config has it."""

    name: str
    game: str
    players: int
    rules: dict[str, Any]
    games: int
    """For each table."""
    tables: int
    entries: tuple[Entry, ...]
    anchors: dict[str, float] = {}
    """These bots, by name, have these ratings."""
    revision: int = 0
    """Counts the changes to the rules of a game from a package."""
    probe: str = ""
    """What identifies those rules. See `rules.probe`."""
    tables_left: int | None = None
    """Once a bot is withdrawn, this counts the tables without a withdrawn bot."""
    precision: float | None = None
    stop: Literal["precision", "games"] | None = None
    """With a precision, what ended its rounds. Until then, `games` is that of the latest."""
    luck: bool = False
    """Whether it is also rated with the luck taken out."""
    is_comparison: bool = False
    """Then a seat's bot seed is the same in every rotation."""
    has_open_field: bool = msgspec.field(default=False, name="is_ladder")
    """Whether bots may join while it plays. Then its seeds hash the bots' fingerprints too, and
    only whole deals are shown.
    """

    @property
    def tables_that_count(self) -> int:
        return self.tables if self.tables_left is None else self.tables_left

    @property
    def anchored_entries(self) -> dict[int, float]:
        """Where a name has had several versions, the last entry is today's."""
        number = {entry.name: at for at, entry in enumerate(self.entries)}
        return {number[name]: elo for name, elo in self.anchors.items() if name in number}


class Seal(msgspec.Struct, frozen=True):
    """What a final's tournament began with, beyond its `Tournament`. Bots go by seed names."""

    games: int
    """The games for each table or, with a precision, their cap."""
    gauntlet: tuple[str, ...]
    limits: dict[str, dict[str, Any]]
    """These are each bot's limits, under the keys that a config uses."""


class Run(msgspec.Struct, frozen=True):
    name: str
    seed: str
    version: str
    config: dict[str, Any]
    """Without its seed."""
    tournaments: tuple[Tournament, ...]
    entrants: tuple[Entrant, ...] = ()
    date: str = ""
    """When it was last played, in UTC."""

    @property
    def has_open_field(self) -> bool:
        return any(own.has_open_field for own in self.tournaments)
