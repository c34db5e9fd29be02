"""This module keeps a ladder's people, and the secret links of entrants and the organiser."""

import hmac
import threading
from pathlib import Path

from arena.entries.identity import marks_after, name_key
from arena.entries.succession import has_lost_people
from arena.entries.teams import lineups_of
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
        """Give each new entrant a link. The link of an entrant who has left stops working.

        A team that somebody has left gets a new link, since that person knows the old one.
        """
        with self._lock:
            before = list(self.by_number.values())
            returning = members_on(roster, before)
            members = {member.number: member._replace(place=None) for member in before}
            for places, entrant in lineups_of(roster):
                place, (person, *teammates) = places[0], (roster[at] for at in places)
                number, token, marks = len(members) + 1, new_token(), entrant.marks
                if member := returning.get(place):
                    earlier = entrant_of(member)
                    number, marks = member.number, marks_after(earlier, entrant)
                    token = token if has_lost_people(entrant, earlier) else member.token
                member = Member(number, token, place, person, marks, (*teammates,))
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
        """Write links.csv, which has each person's link for the organiser to hand out."""
        with self._lock:
            people = [(one, member) for member in self.present for one in member.people]
            rows = [{"name": person.name, "link": self.link(member)} for person, member in people]
            has_namesakes = len({name_key(row["name"]) for row in rows}) < len(rows)
            teams = {member.number: entrant_of(member).team for member in self.present}
            has_teams = any(teams.values())
            for row, (person, member) in zip(rows, people):
                row |= {"id": person.id or ""} if has_namesakes else {}
                row |= {"team": teams[member.number]} if has_teams else {}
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
