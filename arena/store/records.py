"""What is stored. These types are part of the store's format."""

from collections.abc import Sequence
from functools import cache
from struct import Struct
from typing import Any, NamedTuple, NewType

import msgspec

from arena.config.schema import Anchor
from arena.faults import Fault

PackedOutcome = NewType("PackedOutcome", bytes)
PackedChoices = NewType("PackedChoices", bytes)


class SeatFault(NamedTuple):
    """A fault, and where in its game it was."""

    seat: int
    step: int
    """How many steps came before it."""
    fault: Fault


FAULT_COLUMNS = ", ".join(Fault.__struct_fields__)


class Record(NamedTuple):
    """A game as played. With the rules, `seed` and `choices` give every step."""

    number: int
    """At its table: the deal's index times the players, plus the rotation."""
    seed: bytes
    outcome: PackedOutcome
    choices: PackedChoices
    faults: tuple[SeatFault, ...]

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
    anchor: Anchor | None = None


class Run(msgspec.Struct, frozen=True):
    name: str
    seed: str
    version: str
    config: dict[str, Any]
    """Without its seed."""
    tournaments: tuple[Tournament, ...]
