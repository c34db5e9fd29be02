"""This module keeps a ladder's people, and the secret links of entrants and the organiser."""

import hmac
import threading
from pathlib import Path

from arena.entries.identity import as_entrant, marks_after, name_key
from arena.ladder.uploaded import entrant_of, in_roster_order, members_on
from arena.standings.formats import csv
from arena.store.people import Person
from arena.store.uploads import Member, Uploads, new_token
from arena.system import atomic


def _is_same_token(token: str, expected: str) -> bool:
    return hmac.compare_digest(token.encode(errors="replace"), expected.encode())


class Membership:
    """A Membership knows everybody who has been on the roster. Each link begins with `url`."""

    def __init__(self, uploads: Uploads, folder: Path, url: str) -> None:
        self._uploads, self._folder, self._url = uploads, folder, url
        self._lock = threading.RLock()
        self.by_number = {member.number: member for member in uploads.members()}
        self._organiser = uploads.note("organiser")
        if not self._organiser:
            self.replace_organiser_link()

    def admit(self, roster: list[Person]) -> None:
        """Give each new person a link. The link of a person who has left stops working."""
        with self._lock:
            before = list(self.by_number.values())
            returning = members_on(roster, before)
            members = {member.number: member._replace(place=None) for member in before}
            for place, person in enumerate(roster):
                entrant = as_entrant(person)
                if member := returning.get(place):
                    marks = marks_after(entrant_of(member), entrant)
                    member = member._replace(place=place, person=person, marks=marks)
                else:
                    member = Member(len(members) + 1, new_token(), place, person, entrant.marks)
                members[member.number] = member
            self._keep(members)

    def _keep(self, members: dict[int, Member]) -> None:
        if members != self.by_number:
            self._uploads.keep_members(list(members.values()))
            self.by_number = members

    @property
    def present(self) -> list[Member]:
        """These are the members who are on the roster, in its order."""
        return in_roster_order(self.by_number.values())

    def link(self, member: Member) -> str:
        return f"{self._url}/entrant/{member.token}"

    @property
    def organiser_link(self) -> str:
        return f"{self._url}/organiser/{self._organiser}"

    def write_links(self) -> None:
        """Write links.csv, which has each entrant's link for the organiser to hand out."""
        with self._lock:
            present = self.present
            rows = [{"name": member.person.name, "link": self.link(member)} for member in present]
            if len({name_key(row["name"]) for row in rows}) < len(
                rows
            ):  # Namesakes need their ids.
                rows = [row | {"id": member.person.id or ""} for row, member in zip(rows, present)]
            with atomic.replacing(self._folder / "links.csv") as draft:
                draft.write_bytes(f"{csv.rows(rows)}\n".encode())

    def member_with(self, token: str) -> Member | None:
        """Return the member whose link has this token. All are compared, in constant time."""
        members = self.by_number.values()
        matches = [member for member in members if _is_same_token(token, member.token)]
        return matches[0] if matches and matches[0].place is not None else None

    def is_organiser(self, token: str) -> bool:
        return _is_same_token(token, self._organiser)

    def replace_link(self, member: Member) -> None:
        with self._lock:
            renewed = self.by_number[member.number]._replace(token=new_token())
            self._keep(self.by_number | {member.number: renewed})
            self.write_links()

    def replace_organiser_link(self) -> None:
        self._uploads.set_note("organiser", token := new_token())
        self._organiser = token
