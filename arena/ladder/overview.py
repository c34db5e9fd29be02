"""This module works out what a ladder's pages say about the queue and about each entrant."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from arena.config.deadline import in_words
from arena.ladder.state import LadderState
from arena.ladder.uploaded import entrant_of
from arena.report.summary import RunSummary
from arena.standings.history import RatedVersion
from arena.store.uploads import Member, Upload, Uploads, Verdict, in_play
from arena.text import count

WITHDRAWN = "The organiser has withdrawn these files, so they do not play."


def news_of(state: LadderState, summary: RunSummary) -> str:
    """Return a few sentences on the ladder's queue, troubles and deadline, for anybody to read."""
    queued = {
        "check": len(state.uploads.unchecked()),
        "game": sum(section.games_left for section in summary.sections),
    }
    waiting = [count(number, noun) for noun, number in queued.items() if number]
    sentences = [f"Queued: {' and '.join(waiting)}." if waiting else "Nothing is queued."]
    if state.troubles.include_the_machine:
        sentences.append("The server has a problem, and goes on once the organiser has mended it.")
    elif "games" in state.troubles:
        sentences.append("No games can be played at the moment. The organiser's page says why.")
    if closed := state.why_closed():
        sentences.append(closed)
    elif deadline := state.file.deadline:
        sentences.append(f"You can upload until {in_words(deadline)}.")
    return " ".join(sentences)


class ListedUpload(NamedTuple):
    """A ListedUpload is an upload as the pages show it, with its ratings and its verdict."""

    upload: Upload
    state: str
    when: datetime
    appearances: list[RatedVersion]
    verdict: Verdict | None


def state_of(upload: Upload, sent: Sequence[Upload]) -> str:
    """Return the word that the pages show for an upload. `sent` has all its sender's uploads."""
    if not upload.passed:
        return "being checked" if upload.passed is None else "failed"
    if upload.is_withdrawn:
        return "withdrawn"
    return "playing" if upload in in_play(sent).values() else "passed"


class Overview:
    """An Overview joins the uploads that a member has `sent` with their bots in the run."""

    def __init__(
        self, private: RunSummary, uploads: Uploads, member: Member, sent: list[Upload]
    ) -> None:
        self.member, self.sent = member, sent
        self.listing = entrant_of(member)
        """This is the person or the team as the roster has them."""
        people = {(person.name, person.id) for person in member.people}
        self._uploads, self._private = uploads, private
        numbers = (
            number
            for number, entrant in enumerate(private.run.entrants)
            if entrant.on_roster and {(one.name, one.id) for one in entrant.people} == people
        )
        self.entrant = next(numbers, -1)
        self.bots = [
            (section, bot)
            for section, bot in private.bots.values()
            if bot.entry.entrant == self.entrant
        ]
        self.is_overridden = self.entrant >= 0 and private.run.entrants[self.entrant].is_overridden
        to_play = () if self.is_overridden else in_play(sent).values()
        self._versions_to_play = {upload.fingerprint for upload in to_play}

    def listed(self, upload: Upload, with_verdict: bool = True) -> ListedUpload:
        appearances = [
            rated
            for section in self._private.sections
            for rated in section.versions.get(self.entrant, ())
            if upload.passed and rated.version.fingerprint == upload.fingerprint
        ]
        has_verdict = with_verdict and upload.passed is not None
        verdict = self._uploads.verdict(upload) if has_verdict else None
        when = datetime.fromtimestamp(upload.received, UTC)
        state = state_of(upload, () if self.is_overridden else self.sent)
        return ListedUpload(upload, state, when, appearances, verdict)

    def has_too_many_faults(self, upload: Upload) -> bool:
        """Return whether a bot of this upload is withdrawn for its faults."""
        entries = (bot.entry for _, bot in self.bots)
        return any(entry.version == upload.fingerprint and entry.faults for entry in entries)

    @property
    def is_waiting(self) -> bool:
        """This says whether an upload waits for its verdict, or a version for its first rating."""
        tried = {bot.entry.version for _, bot in self.bots if bot.line.games or bot.entry.reason}
        is_unchecked = any(upload.passed is None for upload in self.sent)
        return is_unchecked or not self._versions_to_play <= tried

    @property
    def is_entering(self) -> bool:
        """This says whether a version has passed its check and is not in the run yet."""
        return not self._versions_to_play <= {bot.entry.version for _, bot in self.bots}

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
    def sort_key(self) -> int:
        """This key puts failing entrants first, and then those who have submitted nothing."""
        return 0 if self.is_failing else 2 if self.has_submitted else 1
