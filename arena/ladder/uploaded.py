"""This module presents a ladder's members as entrants, and its uploads as bots."""

import dataclasses
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from arena.entries.catalog import Catalog
from arena.entries.found import FoundBot
from arena.entries.succession import predecessors
from arena.entries.teams import lineups_of
from arena.store.people import Person
from arena.store.records import Entrant
from arena.store.uploads import Member, Upload, Uploads, in_play
from arena.submissions import files
from arena.submissions.discovery import Discovery, Submission
from arena.submissions.errors import LoadError
from arena.submissions.snapshots import Version, Workspace, version_at


def entrant_of(member: Member) -> Entrant:
    """Return a member as an entrant, with the marks of all the rosters that they have been on."""
    entrant = lineups_of(member.people)[0].entrant
    return replace(entrant, on_roster=member.place is not None, marks=entrant.marks | member.marks)


def members_on(roster: Sequence[Person], members: Sequence[Member]) -> dict[int, Member]:
    """Return the members who are on a roster, by the place of their first person.

    They are recognised as in a run.
    """
    lineups = lineups_of(roster)
    pairs = predecessors([lineup.entrant for lineup in lineups], list(map(entrant_of, members)))
    return {lineups[at].places[0]: members[was] for at, was in pairs.items()}


def entrant_numbers(members: Iterable[Member], entrants: Sequence[Entrant]) -> dict[int, int]:
    """Return the number that each member has among a run's entrants, by the member's number."""
    listed = list(members)
    pairs = predecessors(list(map(entrant_of, listed)), entrants)
    return {listed[at].number: entrant for at, entrant in pairs.items()}


def in_roster_order(members: Iterable[Member]) -> list[Member]:
    """Return those of the members who are on the roster, in its order."""
    on_roster = (member for member in members if member.place is not None)
    return sorted(on_roster, key=lambda member: member.place or 0)


def unpacked(name: str, content: bytes, workspace: Workspace, sender: int) -> Submission:
    """Return a file as one submission of the sender, whatever its name or content suggests."""
    path = workspace.scratch() / "upload" / name
    path.parent.mkdir()
    path.write_bytes(content)
    submission = Discovery(workspace.scratch, ()).one(path)
    return dataclasses.replace(submission, owner=None, parts=(), sender=sender)


class UploadedBots:
    """UploadedBots holds the uploads that play. Each is unpacked once for as long as it plays."""

    def __init__(self, uploads: Uploads, workspace: Workspace) -> None:
        self.uploads, self._workspace = uploads, workspace
        self._works: dict[tuple[int, int], list[FoundBot]] = {}
        """The key is an upload's id and precedence, so that going back to an upload loads it anew.
        """
        self.seconds_a_game: dict[tuple[str, str], float] = {}
        """This has the seconds that a game took in the check, by version and game."""
        self._numbers: dict[int | None, dict[str, int]] = {}
        """This has the numbers of the uploads, by the sender's place and by fingerprint."""

    def add(self, catalog: Catalog, roster: Sequence[Person]) -> None:
        """Add the uploads that play to the catalog, which has this roster."""
        members = members_on(roster, self.uploads.members())
        places = {member.number: place for place, member in members.items()}
        works: dict[tuple[int, int], list[FoundBot]] = {}
        every, self._numbers = self.uploads.every(), {}
        for upload in sorted(every, key=lambda upload: upload.precedence):
            numbers = self._numbers.setdefault(places.get(upload.member), {})
            numbers |= {upload.fingerprint: upload.number} if upload.passed else {}
        for (member, game), upload in in_play(every).items():
            if member not in places:
                continue
            key, sender = (upload.id, upload.precedence), places[member]
            work = works.get(key) or self._works.get(key)
            # It passed its check, so a failure to load it may have been temporary.
            if work is None or (key not in works and any(bot.fault for bot in work)):
                work = self.inspect(catalog, upload, sender, is_new=work is None)
            works[key] = work
            assert work[0].submission
            sent = dataclasses.replace(
                work[0].submission, sender=sender, precedence=upload.precedence
            )
            of_game = (bot for bot in work if bot.game in (game, ""))
            catalog.add_work([replace(bot, game=game, submission=sent) for bot in of_game])
        self._works = works

    def upload_numbers(self, catalog: Catalog) -> dict[tuple[int, str], int]:
        """Return each version's upload number, by its entrant and fingerprint.

        A version that was uploaded several times gets the number of the upload with precedence.
        """
        return {
            (bot.entrant, fingerprint): number
            for bot in catalog.uploaded
            if bot.submission and bot.entrant is not None
            for fingerprint, number in self._numbers[bot.submission.sender].items()
        }

    @property
    def bots(self) -> list[FoundBot]:
        """These are the bots of the uploads that were added last."""
        return [bot for work in self._works.values() for bot in work]

    def inspect(
        self, catalog: Catalog, upload: Upload, sender: int, is_new: bool
    ) -> list[FoundBot]:
        """Return the upload's bots. If it `is_new`, an import that failed before is tried again."""
        verdict = self.uploads.verdict(upload)
        builds = {source: built for source in verdict.builds if (built := self._build(source))}
        for game, seconds in verdict.seconds_a_game.items():
            self.seconds_a_game[verdict.fingerprint, game] = seconds
        # A worker gives up on a copy that keeps failing to start, so another try needs a new one.
        self._workspace.forget(upload.fingerprint)
        content = self.uploads.content(upload.digest)
        submission = unpacked(upload.name, content, self._workspace, sender)
        return catalog.inspect_checked(submission, verdict.imports, builds, is_new)

    def _build(self, fingerprint: str) -> Version | None:
        folder = self._workspace.scratch() / "built"
        try:
            is_kept = self.uploads.restore_build(fingerprint, folder)
            return version_at(folder, files.survey(folder)) if is_kept else None
        except LoadError:
            return None  # The source is then built again.
