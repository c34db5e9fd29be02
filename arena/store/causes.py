"""This module groups a bot's faults by their cause, and describes a group by what they share."""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from arena.faults import Fault
from arena.store.ids import GameId

_VARIES = "\N{HORIZONTAL ELLIPSIS}"
_AROUND_NUMBERS = re.compile("([^0-9])")
_VARYING_NUMBER = re.compile(rf"(?:[0-9]+\.)?{_VARIES}(?:\.(?:[0-9]+|{_VARIES}))?")


class Cause(NamedTuple):
    """A Cause counts a bot's faults that have one cause, and holds the first with its game."""

    bot: str
    fault: Fault
    faults: int
    game: GameId
    permanent_id: str
    step: int
    seat: int
    message: str = ""
    """This is true of all the faults. It has an ellipsis in place of a number that differs."""


class FaultsAlike:
    """FaultsAlike gathers the faults of one cause, beginning with the one in `first`."""

    def __init__(self, first: Cause) -> None:
        self._first, self._faults = first, 0
        self._traceback = ""
        self._parts = _AROUND_NUMBERS.split(first.fault.summary)
        self._legal_moves = first.fault.legal_moves
        self._is_mixed = False

    def add(self, fault: Fault) -> None:
        first = self._first.fault
        self._faults += 1
        self._traceback = self._traceback or fault.traceback
        if fault.legal_moves != self._legal_moves:
            self._legal_moves = ""
        if fault.summary == first.summary:
            return
        if fault.cause == first.cause:
            pairs = zip(self._parts, _AROUND_NUMBERS.split(fault.summary))
            self._parts = [part if part == other else _VARIES for part, other in pairs]
        else:
            self._is_mixed = True

    def cause(self, censor: Callable[[Fault], Fault]) -> Cause:
        """Return the group, with only as much of its faults as `censor` leaves."""
        first = replace(self._first.fault, traceback=self._traceback)
        summary = _VARYING_NUMBER.sub(_VARIES, "".join(self._parts))
        shared = replace(first, summary=summary, legal_moves=self._legal_moves)
        if self._is_mixed:
            shared = Fault(first.kind, "failed in many different ways")
        message = censor(shared).message
        return self._first._replace(fault=censor(first), faults=self._faults, message=message)
