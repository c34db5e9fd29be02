"""A ladder's config, links and uploads, and the rules for changing them."""

import contextlib
import hmac
import sys
import threading
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path, PureWindowsPath
from typing import Protocol

from arena.config.deadline import in_words
from arena.config.file import ConfigFile, load_config
from arena.config.settings import tournament_settings
from arena.entries.identity import name_key
from arena.entries.roster import Person, read_roster
from arena.entries.sandbox_rule import SandboxRule
from arena.entries.uploaded import members_on, person_of, stored_person
from arena.errors import ArenaError, InputError, MachineError
from arena.ladder import limits
from arena.ladder.limits import RefusalError
from arena.ladder.room import check_room
from arena.standings.formats import csv
from arena.store import finals
from arena.store.past import past_of
from arena.store.uploads import Member, Upload, Uploads, is_ladder, new_token
from arena.system import atomic, this_system
from arena.system.stamps import stamps_of
from arena.text import file_name, printable_lines

_WAYS_OUT = (
    "Serve it from Linux, from WSL 2 or from a Linux container. To try it on this machine alone, "
    "leave out --host and --url, and put `sandbox: off` into the config."
)
_WAITING = "The ladder waits, and goes on by itself once it is mended."


def tell_organiser(text: str) -> None:
    with contextlib.suppress(OSError):  # stderr may lead to a full disk
        print(printable_lines(text), file=sys.stderr, flush=True)


class Address(Protocol):
    """Where visitors reach the ladder."""

    @property
    def public(self) -> str:
        """The URL with which the links begin."""

    @property
    def is_loopback(self) -> bool:
        """Whether only this machine is meant to reach the ladder."""


def _fit_to_serve(file: ConfigFile, address: Address) -> ConfigFile:
    config, root = file.config, file.root
    if not config.entrants:
        raise root.error(
            "a ladder needs a roster, since each entrant gets a link. Add `entrants: roster.csv`, "
            'a file with the column "name".'
        )
    tournament_settings(file)
    file.plugin_paths()
    if address.is_loopback:
        SandboxRule(file).admit_class()
        return file
    why = "a ladder that other machines can reach needs the whole sandbox."
    for key, value in (("isolation", "none"), ("sandbox", "off")):
        if getattr(config, key) == value:
            raise root.at(key).error(f"{why} Remove `{key}: {value}`.")
    if shortfall := this_system().sandbox_shortfall():
        raise InputError(f"{why.capitalize()} {shortfall} {_WAYS_OUT}")
    return file.with_changes(sandbox="required")


def _own_name(sent: str) -> str:
    """A name too long for a file loses its start, since its ending tells what it is."""
    name = PureWindowsPath(sent).name.encode(errors="replace")[-150:].decode(errors="ignore")
    return file_name(name.lstrip("-"))


def _is(token: str, known: str) -> bool:
    return hmac.compare_digest(token.encode(errors="replace"), known.encode())


def _check_can_be_a_ladder(folder: Path) -> None:
    """Raise InputError if the folder holds a run that serving it as a ladder would spoil."""
    with past_of(folder) as past:
        if past.tournaments and not past.is_ladder:
            holds = "holds an ordinary run, whose dice anyone may have seen"
        elif past.is_ladder and not is_ladder(folder):
            holds = "holds a final, or a ladder's games without its ladder.sqlite"
        elif finals.is_reserved(folder) and not is_ladder(folder):
            holds = "is kept for a final of the ladder around it"
        else:
            return
    pages = this_system().quote(["arena", "serve", str(folder)])
    raise InputError(
        f"{folder}: {holds}, so it cannot become a ladder. Give the ladder another folder with "
        "--out" + (f", or see this run's pages with: {pages}" if past.tournaments else ".")
    )


class Office:
    def __init__(self, file: ConfigFile, folder: Path, address: Address) -> None:
        self.file, self.folder, self._address = _fit_to_serve(file, address), folder, address
        roster = self._read_roster(self.file)
        _check_can_be_a_ladder(folder)
        folder.mkdir(parents=True, exist_ok=True)
        self.uploads, self._lock = Uploads(folder), threading.RLock()
        self.uploads.create()
        self.members = {one.number: one for one in self.uploads.members()}
        self._organiser = self.uploads.note("organiser")
        if not self._organiser:
            self.replace_own_link()
        self._admit(roster)
        self.final = self._latest_final()
        """The number of the latest final that was asked for, or 0."""
        self.finished_final = 0
        """The number of the latest final that this server has seen finished, or 0."""
        self.stirred = threading.Event()
        """Set when there may be something new to check."""
        self.closing = threading.Event()
        self.trouble: dict[str, str] = {}
        """For the organiser alone, by its subject."""
        self._waiting: set[str] = set()
        """The subjects whose trouble is the machine's."""
        self._seen: object = None

    def _latest_final(self) -> int:
        asked = int(self.uploads.note("final") or 0)
        later = [number for number in finals.numbers_with_a_store(self.folder) if number > asked]
        begun = [
            number for number in later if finals.is_final(finals.folder_of(self.folder, number))
        ]
        return max([asked, *begun])

    @property
    def trusts_entrants(self) -> bool:
        """Whether the config lets the entrants' code run without a sandbox."""
        return not SandboxRule(self.file).applies

    @property
    def is_final(self) -> bool:
        return self.final > 0

    @property
    def waits_for_the_machine(self) -> bool:
        return bool(self._waiting)

    @contextlib.contextmanager
    def noting_trouble(self, subject: str) -> Iterator[None]:
        """An error ends the block, is told once, and stands until the block next goes well."""
        try:
            yield
        except (ArenaError, OSError) as error:
            words = str(error)
            if isinstance(error, MachineError):
                # Its words may differ from try to try by the name of a temporary folder.
                words, is_told = f"{words} {_WAITING}", self.waits_for_the_machine
                self._waiting.add(subject)
            else:
                is_told = words in list(self.trouble.values())
                self._waiting.discard(subject)
            if not is_told and not self.closing.is_set():
                tell_organiser(words)
            self.trouble[subject] = words
        else:
            self._waiting.discard(subject)
            self.trouble.pop(subject, None)

    def _read_roster(self, file: ConfigFile) -> list[Person]:
        path = file.roster_path()
        assert path
        return read_roster(path)

    def follow_files(self) -> None:
        """While the config or the roster is broken, the last sound one holds."""
        with self._lock, self.noting_trouble("files"):
            paths = self.file.path, *self.file.present(self.file.config.entrants)
            seen = stamps_of(paths)
            if seen != self._seen or "files" in self.trouble:
                file = _fit_to_serve(load_config(self.file.path), self._address)
                self._admit(self._read_roster(file))
                self.file = file
                self._write_links()
                self._seen = seen

    def _admit(self, roster: list[Person]) -> None:
        known = members_on(roster, list(self.members.values()))
        members = {number: one._replace(place=None) for number, one in self.members.items()}
        for place, person in enumerate(roster):
            number, token = known[place][:2] if place in known else (len(members) + 1, new_token())
            members[number] = Member(number, token, place, stored_person(person, known.get(place)))
        self._keep(members)

    def _keep(self, members: dict[int, Member]) -> None:
        if members != self.members:
            self.uploads.keep_members(list(members.values()))
            self.members = members

    @property
    def present(self) -> list[Member]:
        """In the roster's order."""
        found = [one for one in self.members.values() if one.place is not None]
        return sorted(found, key=lambda one: one.place or 0)

    def link(self, member: Member) -> str:
        return f"{self._address.public}/entrant/{member.token}"

    @property
    def own_link(self) -> str:
        return f"{self._address.public}/organiser/{self._organiser}"

    def _write_links(self) -> None:
        rows = [{"name": person_of(one).name, "link": self.link(one)} for one in self.present]
        if len({name_key(row["name"]) for row in rows}) < len(rows):  # so tell namesakes apart
            rows = [row | {"id": person_of(one).id or ""} for row, one in zip(rows, self.present)]
        with atomic.replacing(self.folder / "links.csv") as draft:
            draft.write_bytes(f"{csv.rows(rows)}\n".encode())

    def member_with(self, token: str) -> Member | None:
        """Every link is compared, in constant time."""
        found = [one for one in self.members.values() if _is(token, one.token)]
        return found[0] if found and found[0].place is not None else None

    def is_organiser(self, token: str) -> bool:
        return _is(token, self._organiser)

    def replace_link(self, member: Member) -> None:
        with self._lock:
            own = self.members[member.number]._replace(token=new_token())
            self._keep(self.members | {own.number: own})
            self._write_links()

    def replace_own_link(self) -> None:
        self.uploads.set_note("organiser", token := new_token())
        self._organiser = token

    @property
    def is_past_deadline(self) -> bool:
        deadline = self.file.deadline
        return deadline is not None and datetime.now(UTC) >= deadline

    def why_closed(self, to_organiser: bool = False) -> str:
        """Empty while versions may change."""
        deadline = self.file.deadline
        if deadline and self.is_past_deadline and (self.is_final or not to_organiser):
            return f"The deadline was {in_words(deadline)}, so no more versions are taken."
        return "The final has begun, so no more versions are taken." if self.is_final else ""

    def _check_open(self, to_organiser: bool) -> None:
        self.follow_files()
        if why := self.why_closed(to_organiser):
            raise RefusalError(403, why)

    def receive(self, member: Member, name: str, data: bytes, by_organiser: bool) -> int:
        """Store an upload, and return its number once it is safe on the disk."""
        with self._lock:
            self._check_open(by_organiser)
            limits.check_size(len(data))
            limits.check_waiting(member.number, self.uploads.unchecked())
            if not by_organiser:
                limits.check_rate(self.uploads.of(member.number))
                limits.check_storage(self.uploads.stored_bytes(member.number) + len(data))
            check_room(self.folder, len(data))
            number = self.uploads.add(member.number, _own_name(name), data, by_organiser)
        self.stirred.set()
        return number

    def go_back_to(self, upload: Upload, by_organiser: bool) -> None:
        with self._lock:
            self._check_open(by_organiser)
            if not upload.may_play:
                raise RefusalError(409, "Only a version that passed and is not withdrawn can play.")
            self.uploads.prefer(upload)

    @property
    def final_is_due(self) -> bool:
        return not self.is_final and (self.is_past_deadline or not self.file.deadline)

    def begin_final(self, after: int | None = None) -> None:
        """Ask for a final. Earlier ones are kept.

        A request that is sent twice must begin one final. So it names the final that it comes
        `after`, or else it counts only if no final is under way.
        """
        with self._lock:
            self.follow_files()
            if not self.is_final and not self.final_is_due:
                raise RefusalError(409, "The final can be played once the deadline has passed.")
            if after is None and self.is_final:
                if not finals.is_finished(finals.folder_of(self.folder, self.final)):
                    return
            elif (after or 0) != self.final:
                return
            if trouble := self.trouble.get("files"):
                words = "A final keeps the config and the roster that it begins with"
                raise RefusalError(409, f"{words}, so mend this first: {trouble}")
            number = max([self.final, *finals.numbers_with_a_store(self.folder)]) + 1
            self.uploads.set_note("final", str(number))
            self.final = number
