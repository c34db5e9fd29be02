"""This module works out what a ladder's pages say about the queue and about each entrant."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from arena.games.wording import listed
from arena.ladder.state import LadderState
from arena.ladder.uploaded import entrant_of
from arena.report.summary import RunSummary
from arena.standings.history import RatedVersion
from arena.store.uploads import Member, Upload, Uploads, in_play
from arena.store.verdicts import Verdict
from arena.text import count

WITHDRAWN = "The organiser has withdrawn these files, so they do not play."


def news_of(state: LadderState, summary: RunSummary) -> str:
    """Return a few sentences on the ladder's queue and troubles, for anybody to read."""
    queued = {
        "check": len(state.uploads.unchecked()),
        "game": sum(section.games_left for section in summary.sections),
    }
    waiting = [count(number, noun) for noun, number in queued.items() if number]
    sentences = [f"Queued: {' and '.join(waiting)}."] if waiting else []
    if state.troubles.include_the_machine:
        sentences.append("The server has a problem, and goes on once the organiser has mended it.")
    elif "games" in state.troubles:
        sentences.append("No games can be played at the moment. The organiser's page says why.")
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


def _entrant_in(private: RunSummary, member: Member) -> int:
    """Return a member's number among the run's entrants, or -1 if the run lacks them so far."""
    people, on_roster = {(one.name, one.id) for one in member.people}, member.place is not None
    numbers = (
        number
        for number, entrant in enumerate(private.run.entrants)
        if entrant.on_roster == on_roster
        if {(one.name, one.id) for one in entrant.people} == people
    )
    return next(numbers, -1)


def _versions(uploads: Sequence[Upload]) -> str:
    return listed([f"version {number}" for number in sorted({one.number for one in uploads})])


class Overview:
    """An Overview joins the uploads that a member has `sent` with their bots in the run.

    `formerly` has the members whose uploads the organiser has handed over to this one.
    """

    def __init__(
        self,
        private: RunSummary,
        uploads: Uploads,
        member: Member,
        sent: list[Upload],
        formerly: Sequence[Member] = (),
    ) -> None:
        self.member, self.sent = member, sent
        self.listing = entrant_of(member)
        """This is the person or the team as the roster has them."""
        self._uploads, self.private = uploads, private
        self.entrant = _entrant_in(private, member)
        self._every_entrant = [*(_entrant_in(private, one) for one in formerly), self.entrant]
        self.bots = [
            (section, bot)
            for section, bot in private.bots.values()
            if bot.entry.entrant == self.entrant
        ]
        self.is_overridden = self.entrant >= 0 and private.run.entrants[self.entrant].is_overridden
        self.playing = [] if self.is_overridden else list(in_play(sent).values())
        """These uploads play, each in at least one game."""
        self._versions_to_play = {upload.fingerprint for upload in self.playing}
        kept = (upload for upload in sent if not upload.is_withdrawn)
        self.latest = max(kept, key=lambda upload: upload.precedence, default=None)
        """This is the upload that the entrant has sent or gone back to last."""

    def appearances(self, upload: Upload) -> list[RatedVersion]:
        """Return an upload's results, one for each tournament in which it has played."""
        by_tournament = {
            section.number: rated
            for section in self.private.sections
            for entrant in self._every_entrant
            for rated in section.versions.get(entrant, ())
            if upload.passed and rated.version.fingerprint == upload.fingerprint
        }
        return list(by_tournament.values())

    def listed(self, upload: Upload, with_verdict: bool = True) -> ListedUpload:
        has_verdict = with_verdict and upload.passed is not None
        verdict = self._uploads.verdict(upload) if has_verdict else None
        when = datetime.fromtimestamp(upload.received, UTC)
        state = state_of(upload, () if self.is_overridden else self.sent)
        return ListedUpload(upload, state, when, self.appearances(upload), verdict)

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
    def has_faults(self) -> bool:
        return any(bot.line.faults or bot.entry.reason for _, bot in self.bots)

    @property
    def has_failed_last(self) -> bool:
        return self.latest is not None and self.latest.passed == 0

    @property
    def games(self) -> set[str]:
        """The entrant has a bot for these games."""
        uploaded = {game for upload in self.playing for game in upload.games}
        return uploaded | {
            section.stored.tournament.game
            for section, bot in self.bots
            if bot.entry.kind and all(bot.entry.version != one.fingerprint for one in self.sent)
        }

    def _effect(self, sent: list[Upload]) -> str:
        """Say what would change if the entrant's uploads were these."""
        before, after = ({u.number: u for u in in_play(one).values()} for one in (self.sent, sent))
        stopping = [upload for number, upload in before.items() if number not in after]
        starting = [upload for number, upload in after.items() if number not in before]
        if stopping and starting:
            words = f"{_versions(starting)} will play in place of {_versions(stopping)}."
        elif stopping:
            words = f"{_versions(stopping)} will stop playing, and no other takes its place."
        elif starting:
            words = f"{_versions(starting)} will play."
        else:
            words = "what plays now stays as it is."
        return words.capitalize()

    def effect_of_going_back(self, upload: Upload) -> str:
        most = max(one.precedence for one in self.sent)
        return self._effect([*self.sent, upload._replace(precedence=most + 1)])

    def effect_of_withdrawing(self, upload: Upload, is_withdrawn: bool) -> str:
        return self._effect(
            [
                one._replace(is_withdrawn=is_withdrawn)
                if one.fingerprint == upload.fingerprint
                else one
                for one in self.sent
            ]
        )
