"""How an entrant stands: their uploads, together with what the run knows of those."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from arena.report.summary import ListedBot, RunSummary, Section
from arena.standings.history import RatedVersion
from arena.store.people import Person
from arena.store.uploads import Upload, Uploads, Verdict, in_play

WITHDRAWN = "The organiser has withdrawn these files, so they do not play."


class Line(NamedTuple):
    upload: Upload
    state: str
    """One of: being checked, failed, withdrawn, playing, passed."""
    when: datetime
    appearances: list[RatedVersion]
    verdict: Verdict | None


def state_of(upload: Upload, sent: Sequence[Upload]) -> str:
    if not upload.passed:
        return "being checked" if upload.passed is None else "failed"
    if upload.is_withdrawn:
        return "withdrawn"
    return "playing" if upload in in_play(sent).values() else "passed"


class Overview:
    def __init__(
        self, private: RunSummary, uploads: Uploads, person: Person, sent: list[Upload]
    ) -> None:
        self.person, self.sent, self._uploads, self._private = person, sent, uploads, private
        found = (
            number
            for number, one in enumerate(private.run.entrants)
            if one.on_roster and (one.name, one.id) == (person.name, person.id)
        )
        self.entrant = next(found, -1)
        self.bots: list[tuple[Section, ListedBot]] = [
            (section, bot)
            for section, bot in private.bots.values()
            if bot.entry.entrant == self.entrant
        ]

    def line(self, upload: Upload, with_verdict: bool = True) -> Line:
        appearances = [
            one
            for section in self._private.sections
            for one in section.versions.get(self.entrant, ())
            if upload.passed and one.version.fingerprint == upload.fingerprint
        ]
        has_verdict = with_verdict and upload.passed is not None
        return Line(
            upload,
            state_of(upload, self.sent),
            datetime.fromtimestamp(upload.received, UTC),
            appearances,
            self._uploads.verdict(upload) if has_verdict else None,
        )

    def has_too_many_faults(self, upload: Upload) -> bool:
        """Return whether a bot of this upload is withdrawn for its faults."""
        entries = (bot.entry for _, bot in self.bots)
        return any(entry.version == upload.fingerprint and entry.faults for entry in entries)

    @property
    def is_waiting(self) -> bool:
        """Whether an upload lacks its verdict, or a version that is to play its first rating."""
        known = {b.entry.version for _, b in self.bots if b.line.games or b.entry.reason}
        wanted = {one.fingerprint for one in in_play(self.sent).values()}
        return any(one.passed is None for one in self.sent) or not wanted <= known

    @property
    def is_entering(self) -> bool:
        """Whether the run has yet to take in a version that is to play."""
        known = {bot.entry.version for _, bot in self.bots}
        return not {one.fingerprint for one in in_play(self.sent).values()} <= known

    @property
    def is_failing(self) -> bool:
        is_faulty = any(bot.line.faults or bot.entry.reason for _, bot in self.bots)
        return is_faulty or (bool(self.sent) and self.sent[-1].passed == 0)

    @property
    def has_submitted(self) -> bool:
        return bool(self.sent or self.bots)

    @property
    def is_playing(self) -> bool:
        return any(not bot.entry.reason for _, bot in self.bots)

    @property
    def urgency(self) -> int:
        """The entrant with the lowest urgency needs the organiser most."""
        return 0 if self.is_failing else 2 if self.has_submitted else 1
