"""This module holds a served ladder's config, uploads and finals, and the rules for changes."""

import threading
from pathlib import Path, PureWindowsPath

from arena.config.deadline import in_words
from arena.config.file import ConfigFile, load_config
from arena.entries.roster import read_roster
from arena.entries.sandbox_rule import SandboxRule
from arena.ladder import finals, limits
from arena.ladder.deadlines import Deadlines, has_passed
from arena.ladder.disk_space import check_disk_space
from arena.ladder.limits import RefusalError
from arena.ladder.membership import Membership
from arena.ladder.preconditions import check_can_be_a_ladder, fit_to_serve
from arena.ladder.troubles import Troubles
from arena.store.people import Person
from arena.store.uploads import Member, Upload, Uploads, new_token
from arena.system.stamps import stamps_of
from arena.text import file_name


def _safe_name(sent: str) -> str:
    """Return a file name for an upload. A long name is cut at the front, to keep its ending."""
    name = PureWindowsPath(sent).name.encode(errors="replace")[-150:].decode(errors="ignore")
    return file_name(name.lstrip("-"))


def _roster_in(file: ConfigFile) -> list[Person]:
    path = file.roster_path()
    assert path
    return read_roster(path)


class LadderState:
    """A LadderState is what the threads of a ladder's server share.

    Visitors reach the server at `url`, and only from this machine if it `is_loopback`.
    """

    def __init__(self, file: ConfigFile, folder: Path, url: str, is_loopback: bool) -> None:
        self.file, self.folder = fit_to_serve(file, is_loopback), folder
        self._is_loopback = is_loopback
        roster = _roster_in(self.file)
        self.deadlines, self.about = Deadlines.read(self.file, roster), self.file.read_about()
        check_can_be_a_ladder(folder)
        folder.mkdir(parents=True, exist_ok=True)
        self.uploads, self._lock = Uploads(folder), threading.RLock()
        self.uploads.create()
        self.members = Membership(self.uploads, folder, url)
        self.members.admit(roster)
        if not self.uploads.note("name"):
            self.uploads.set_note("name", new_token())
        self.unique_name = self.uploads.note("name")
        """This tells the ladder from any other that is served at the same address."""
        self.final = self._latest_final()
        """This is the number of the latest final that was asked for, or 0."""
        self.finished_final = 0
        """This is the number of the latest final that this server has seen finished, or 0."""
        self._released_final = int(self.uploads.note("released") or 0)
        self.may_have_new_checks = threading.Event()
        self.closing = threading.Event()
        self.troubles = Troubles(self.closing)
        self._stamps: object = None
        self._about_path: list[Path] = []

    def _latest_final(self) -> int:
        asked = int(self.uploads.note("final") or 0)
        stored = finals.with_a_store(self.folder).items()
        begun = (number for number, folder in stored if number > asked and finals.is_final(folder))
        return max([asked, *begun])

    @property
    def trusts_entrants(self) -> bool:
        """This says whether the config lets the entrants' code run without a sandbox."""
        return not SandboxRule(self.file).applies

    @property
    def is_final(self) -> bool:
        return self.final > 0

    def keeps_back(self, final: int) -> bool:
        """Return whether only the organiser may know the results of the final with this number."""
        return self.file.config.reveal == "show" and final > self._released_final

    def release(self, final: int) -> None:
        """Make the results of this final and of the earlier ones public, for good."""
        with self._lock:
            if self._released_final < final <= self.final:
                self.uploads.set_note("released", str(final))
                self._released_final = final

    def follow_files(self) -> None:
        """Take in a changed config or roster. While one has an error, keep what was read last."""
        with self._lock, self.troubles.noting("files"):
            paths = self.file.path, *self.file.present(self.file.config.entrants), *self._about_path
            stamps = stamps_of([*paths, *(Path(game.path) for game in self.file.game_files)])
            if stamps != self._stamps or "files" in self.troubles:
                file = fit_to_serve(load_config(self.file.path), self._is_loopback)
                roster = _roster_in(file)
                deadlines, about = Deadlines.read(file, roster), file.read_about()
                self.members.admit(roster)
                self.file, self.deadlines, self.about = file, deadlines, about
                self._about_path = [file.about_path] if file.about_path else []
                self.members.write_links()
                self._stamps = stamps

    def why_closed(self, member: Member | None = None, to_organiser: bool = False) -> str:
        """Return why no more versions are accepted, or an empty string while they are."""
        deadline = self.deadlines.of(member)
        if deadline and has_passed(deadline) and (self.is_final or not to_organiser):
            return f"The deadline was {in_words(deadline)}, so no more versions are accepted."
        return "The final has begun, so no more versions are accepted." if self.is_final else ""

    def _check_open(self, member: int, to_organiser: bool) -> None:
        self.follow_files()
        if why := self.why_closed(self.members.by_number[member], to_organiser):
            raise RefusalError(403, why)

    def receive(self, member: Member, name: str, data: bytes, by_organiser: bool) -> int:
        """Store an upload, and return its number once it is safe on the disk."""
        with self._lock:
            self._check_open(member.number, by_organiser)
            limits.check_size(len(data))
            limits.check_waiting(member.number, self.uploads.unchecked())
            if not by_organiser:
                limits.check_rate(self.uploads.of(member.number))
                limits.check_storage(self.uploads.stored_bytes(member.number) + len(data))
            check_disk_space(self.folder, len(data))
            number = self.uploads.add(member.number, _safe_name(name), data, by_organiser)
        self.may_have_new_checks.set()
        return number

    def go_back_to(self, upload: Upload, by_organiser: bool) -> None:
        with self._lock:
            self._check_open(upload.member, by_organiser)
            if not upload.may_play:
                raise RefusalError(409, "Only a version that passed and is not withdrawn can play.")
            self.uploads.prefer(upload)

    def hand_over(self, member: Member, heir: Member) -> None:
        """Give the uploads of a member who has left the roster to one who has none."""
        with self._lock:
            if member.place is not None or not self.uploads.of(member.number):
                raise RefusalError(409, "Only the work of somebody who has left can be handed on.")
            if heir.place is None or self.uploads.of(heir.number):
                raise RefusalError(409, "Choose somebody on the roster who has uploaded nothing.")
            self.members.hand_over(member, heir)

    @property
    def final_is_due(self) -> bool:
        last = self.deadlines.last
        return not self.is_final and (last is None or has_passed(last))

    def begin_final(self, after: int = 0) -> None:
        """Ask for a final. Earlier ones are kept.

        A request that is sent twice must begin only one final. So it is ignored unless `after` is
        the number of the latest final, or 0 if there is none.
        """
        with self._lock:
            self.follow_files()
            if not self.is_final and not self.final_is_due:
                words = "The final can be played once the deadline has passed, with any extensions."
                raise RefusalError(409, words)
            if after != self.final:
                return
            if trouble := self.troubles.get("files"):
                words = "A final keeps the config and the roster that it begins with"
                raise RefusalError(409, f"{words}, so mend this first: {trouble}")
            number = max([self.final, *finals.with_a_store(self.folder)]) + 1
            self.uploads.set_note("final", str(number))
            self.final = number
