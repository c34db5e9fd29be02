"""This module gives neutral names to a person's bots, in one run."""

import hashlib
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from arena.classroom.forgetting.traces import Traces
from arena.entries.found import free_name
from arena.faults import Fault
from arena.store.publicity import neutral_name, public_fault
from arena.store.records import Entrant, Entry, Run


def neutral_fault(fault: Fault) -> Fault:
    """Return what is left of a fault: its kind, its line and a summary that quotes nothing."""
    return public_fault(replace(fault, file="bot"), is_personal=True)


def _sorting_like(old: str, new: str, names: Sequence[str]) -> str:
    """Return `new` with the shortest prefix that gives it the place of `old` among sorted names.

    A table is stored under the order of its seed names, so a team's games depend on that place.
    """
    others = [name for name in names if name != old]
    place = bisect_left(others, old)
    for size in range(len(old) + 1):
        for joint in ("", " ", "~", "\U0010fffd", "\x01"):
            name = f"{old[:size]}{joint}{new}"
            if bisect_left(others, name) == place and name not in others:
                return name
    return f"{others[place - 1]}\x00{new}"


class Renaming:
    """A Renaming turns the entries and the entrants of one run into what is kept of them."""

    def __init__(self, store: Path, run: Run, entries: Sequence[Entry], traces: Traces) -> None:
        self._traces = traces
        self.gone, self.teams = traces.entrants_in(store)
        self.in_teams_text = traces.in_teams_text(store, self.teams)
        self.theirs = [entry for entry in entries if self.is_theirs(entry)]
        self.others = [entry for entry in entries if not self.is_theirs(entry)]
        self.other_bots = {name for e in self.others for name in (e.name, e.seed_name)}
        self.bots = {name for entry in self.theirs for name in (entry.name, entry.seed_name)}
        self._first = min(self.gone, default=len(run.entrants))
        self._taken = self.other_bots | {entrant.alias or "" for entrant in run.entrants}
        self._taken -= {run.entrants[number].alias for number in self.gone}
        self._new: dict[tuple[int | None, str], str] = {}
        """This maps an entrant and one of their seed names to the new seed name."""
        self._name_their_bots(run)
        in_order = sorted({entry.seed_name for entry in entries})
        for number in self.teams:
            names = {entry.seed_name for entry in entries if entry.entrant == number}
            for old in sorted(names | set(run.entrants[number].seed_names.values())):
                if self.in_teams_text.occur_in(old):
                    new = _sorting_like(old, self._free(f"team {number + 1}"), in_order)
                    self._new[number, old] = new
                    in_order = sorted({*in_order, new} - {old})

    def _free(self, wanted: str) -> str:
        self._taken.add(name := free_name(wanted, "", self._taken.__contains__))
        return name

    def _name_their_bots(self, run: Run) -> None:
        present = [e for played in run.tournaments for e in played.entries if self.is_theirs(e)]
        for entry in (*present, *self.theirs):
            if (key := (entry.entrant, entry.seed_name)) not in self._new:
                number = self._first if entry.entrant is None else entry.entrant
                self._new[key] = self._free(neutral_name(number))

    def is_theirs(self, entry: Entry) -> bool:
        """Return whether a bot goes. The earliest stores tell that only by the bot's names."""
        if entry.entrant is None and entry.submission != "bundled":
            texts, spellings = (entry.name, entry.submission), self._traces.in_strangers_text
            return any(self._traces.is_key(text) or spellings.occur_in(text) for text in texts)
        return entry.entrant in self.gone

    def version(self, entrant: int | None, fingerprint: str) -> str:
        """Return a fingerprint that leads to no files, not even to another entrant's equal ones."""
        return fingerprint and hashlib.sha256(f"{entrant} {fingerprint}".encode()).hexdigest()[:32]

    def entry(self, entry: Entry) -> Entry:
        seed_name = self._new.get((entry.entrant, entry.seed_name), entry.seed_name)
        if self.is_theirs(entry):
            return self._neutral(entry, seed_name)
        if entry.entrant not in self.teams:
            return entry
        cleaned = self.in_teams_text.replaced
        name = cleaned(entry.name)
        if name != entry.name and name in self.other_bots:
            name = f"{name} ({neutral_name(entry.entrant or 0)})"
        return replace(
            entry,
            name=name,
            earlier_name="" if seed_name == name else seed_name,
            submission=cleaned(entry.submission),
            place=cleaned(entry.place),
            file=cleaned(entry.file) if entry.is_lone else entry.file,
            reason=entry.reason and cleaned(entry.reason),
            fault=entry.fault and self._teams_fault(entry.fault),
        )

    def _teams_fault(self, fault: Fault) -> Fault:
        fields = ("summary", "file", "traceback", "advice")
        return replace(fault, **{f: self.in_teams_text.replaced(getattr(fault, f)) for f in fields})

    def _neutral(self, entry: Entry, name: str) -> Entry:
        """Return an entry with only those fields that its games and its rating need."""
        fault, reason = entry.fault and neutral_fault(entry.fault), entry.reason
        if reason and entry.fault and fault:
            start = reason.removesuffix(entry.fault.message) if entry.faults else ""
            reason = ("" if start == reason else start) + fault.message
        elif reason:
            reason = "it was withdrawn" if entry.kind else "could not be loaded"
        return Entry(
            name,
            name,
            entry.fingerprint,
            reason,
            entry.faults,
            entry.kind,
            entrant=entry.entrant,
            fault=fault,
            version=self.version(entry.entrant, entry.version),
            limits=entry.limits,
            toolbox=entry.toolbox,
        )

    def entrant(self, number: int, entrant: Entrant) -> Entrant:
        seed_names = {
            game: self._new.get((number, old), old) for game, old in entrant.seed_names.items()
        }
        if number in self.gone:
            names = [new for (owner, _), new in self._new.items() if owner == number]
            held = {game: {name: name for name in names} for game in entrant.names | seed_names}
            return Entrant(neutral_name(number), names=held, is_forgotten=True)
        if number in self.teams:
            team = self._traces.team_without_them(entrant, self.in_teams_text)
            return replace(team, seed_names=seed_names)
        return entrant
