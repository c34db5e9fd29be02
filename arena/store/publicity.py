"""This module removes source code, bots' output and personal details from what is published."""

import builtins
import copy
from itertools import count
from typing import Any

from msgspec.structs import replace

from arena.faults import Fault
from arena.store.games import StoredGame
from arena.store.records import Entrant, Entry, Run, SeatFault, Tournament
from arena.store.tournaments import Censor
from arena.text import shorten

_GENERAL_SUMMARIES = {
    "exception": "raised an error",
    "illegal": "answered with a move that is not legal",
    "timeout": "took too long",
    "crash": "crashed",
    "memory": "used too much memory",
    "protocol": "broke the protocol",
    "start": "could not be loaded",
    "build": "could not be built",
}
_QUOTING = ("protocol", "build")
"""The summary of a fault of these kinds quotes what a bot or its compiler wrote."""
_MEASURED = ("timeout", "crash", "memory")
"""Arena words the summary of a fault of these kinds itself, apart from the name of a file."""


def neutral_name(entrant: int) -> str:
    """Return what the public calls an entrant whose name is hidden, and who has no alias."""
    return f"entrant {entrant + 1}"


def public_fault(fault: Fault, is_personal: bool) -> Fault:
    """Return a fault as the public may see it.

    If `is_personal`, even the name of a file and the message of an error are removed.
    """
    is_harmless = not is_personal or (fault.kind in _MEASURED and not fault.file)
    if is_harmless and fault.kind not in _QUOTING:
        return replace(fault, traceback="", machine="", advice="")
    exception = fault.exception if hasattr(builtins, fault.exception) else ""
    detail = " ".join(filter(None, [exception, f"in line {fault.line}" if fault.line else ""]))
    summary = _GENERAL_SUMMARIES.get(fault.kind, "failed") + (f" ({detail})" if detail else "")
    return Fault(fault.kind, summary, "", fault.line, exception, fault.seconds)


def _names_in(value: Any) -> set[str]:
    """Return the names of bots and tournaments that a part of a config mentions."""
    if isinstance(value, dict):
        return _names_in([value.get("name"), value.get("bot"), value.get("bots")])
    if isinstance(value, list):
        return set().union(*map(_names_in, value))
    return {value} if isinstance(value, str) else set()


def _has_details(entrant: Entrant) -> bool:
    """Return whether a run knows more of an entrant than the name that it shows."""
    return bool(entrant.alias or entrant.id or entrant.team)


class Publicity:
    """Publicity decides what is shown of a run.

    If `reader` is the number of an entrant, that entrant's entries and faults are shown in full.
    """

    def __init__(self, run: Run, reader: int | None) -> None:
        self._run, self._reader = run, reader
        self._has_aliases = any(entrant.alias and entrant.on_roster for entrant in run.entrants)
        self._has_personal_details = any(map(_has_details, run.entrants))
        self._listed = _names_in(run.config.get("tournaments"))

    def _entrant(self, entry: Entry) -> Entrant | None:
        return None if entry.entrant is None else self._run.entrants[entry.entrant]

    def _is_name_hidden(self, entry: Entry) -> bool:
        """Return whether an entry has a name that the run's aliases are meant to hide.

        Work that matched nobody may be by someone who was promised an alias.
        """
        entrant = self._entrant(entry)
        if entrant is None:
            return False
        if entrant.alias:
            return not entrant.on_roster
        was_on_roster = "person" in entrant.marks
        return self._has_aliases and (was_on_roster or entry.name not in self._listed)

    def _is_personal(self, entry: Entry) -> bool:
        """Return whether an entry's file names and error messages must be hidden.

        They may name a person. On a ladder they may also quote code to a rival.
        """
        entrant = self._entrant(entry)
        is_private = entrant and (_has_details(entrant) or self._run.has_open_field)
        return bool(is_private) or self._is_name_hidden(entry)

    def _is_readers(self, entry: Entry) -> bool:
        return self._reader is not None and entry.entrant == self._reader

    def _name(self, entry: Entry) -> str:
        entrant = self._entrant(entry)
        if entrant and self._is_name_hidden(entry):
            return entrant.alias or neutral_name(entry.entrant or 0)
        if entrant is None or entrant.on_roster:
            return entry.name
        if entrant.id and entrant.id in entry.name:  # Canvas puts the id into file names.
            bot_name = entry.name.rpartition("/")[2]
            return entrant.name if entrant.id in bot_name else f"{entrant.name}/{bot_name}"
        return entry.name

    def _entry(self, entry: Entry, name: str) -> Entry:
        shown = replace(entry, name=name, earlier_name=entry.seed_name)
        if self._is_readers(entry):
            return shown
        is_personal = self._is_personal(entry)
        if entry.reason and entry.fault:
            fault = public_fault(entry.fault, is_personal)
            start = entry.reason.removesuffix(entry.fault.message) if entry.faults else ""
            shown = replace(shown, fault=fault, reason=start + shorten(fault.message, 600))
        submission = name if is_personal else entry.submission
        return replace(shown, submission=submission, place="", file="")

    def _tournament(self, tournament: Tournament) -> Tournament:
        names: dict[str, str] = {}
        wanted = {entry.name: self._name(entry) for entry in tournament.entries}
        taken = {name for name, public in wanted.items() if name == public}
        for name, public in wanted.items():
            if name != public:
                options = (public if n == 1 else f"{public}-{n}" for n in count(1))
                public = next(option for option in options if option not in taken)
                taken.add(public)
            names[name] = public
        anchors = {names[bot]: elo for bot, elo in tournament.anchors.items()}
        entries = tuple(self._entry(entry, names[entry.name]) for entry in tournament.entries)
        return replace(tournament, entries=entries, anchors=anchors, grading=None)

    def run(self) -> Run:
        """Return the run as it may be published.

        A config may hold any name or path, so it is left out if the run has personal details.
        """
        run = self._run
        tournaments = tuple(map(self._tournament, run.tournaments))
        names = {entry.entrant: entry.name for shown in tournaments for entry in shown.entries}
        entrants = [
            entrant
            if number == self._reader
            else replace(entrant, members=(), note="", is_overridden=False)
            if not (_has_details(entrant) or self._has_aliases)
            else Entrant(entrant.alias or names.get(number, ""))
            for number, entrant in enumerate(run.entrants)
        ]
        config = {} if self._has_personal_details or "overrides" in run.config else run.config
        return replace(run, config=config, tournaments=tournaments, entrants=tuple(entrants))

    def _former_name(self, entry: Entry) -> str:
        """Return the public name of a bot that has left, and may have played under a real name."""
        entrant = self._entrant(entry)
        if entrant is None and entry.submission != "bundled" and self._has_personal_details:
            return "a former entrant"
        if entrant and entrant.on_roster and not self._is_name_hidden(entry):
            return entrant.alias or entrant.name
        return self._name(entry)

    def game(self, game: StoredGame, published: Run) -> StoredGame:
        """Return any stored game as it may be published. `published` is the result of `run`."""
        present_names = {
            (entry.seed_name, entry.entrant): entry.name
            for tournament in published.tournaments
            for entry in tournament.entries
            if tournament.name == game.tournament.name
        }
        shown, faults = copy.copy(game), []
        shown.players = [
            present_names.get((entry.seed_name, entry.entrant)) or self._former_name(entry)
            for entry in game.entries
        ]
        shown.entries = list(map(self._entry, game.entries, shown.players))
        for seat, step, fault in game.record.faults:
            entry = game.entries[seat]
            is_renamed = shown.players[seat] != entry.name
            faults.append(SeatFault(seat, step, self._fault(entry, fault, is_renamed)))
        shown.record = game.record._replace(faults=tuple(faults))
        return shown

    def _fault(self, entry: Entry, fault: Fault, is_renamed: bool = False) -> Fault:
        is_personal = is_renamed or self._is_personal(entry)
        return fault if self._is_readers(entry) else public_fault(fault, is_personal)

    def censor(self, tournament: Tournament) -> Censor:
        return lambda number, fault: self._fault(tournament.entries[number], fault)
