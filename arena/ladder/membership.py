"""This module keeps a ladder's people, and the secret links of entrants and the organiser."""

import hashlib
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


def session_key(member: Member) -> str:
    """Return what a browser keeps to stay signed in. It ends when the link is replaced."""
    return hashlib.sha256(f"session {member.token}".encode()).hexdigest()


def keeps_link(member: Member, heir: Member) -> bool:
    """Return whether a member's link may lead to their heir. All of a team know its link."""
    return not has_lost_people(entrant_of(heir), entrant_of(member))


class Membership:
    """A Membership knows everybody who has been on the roster. Each link begins with `url`."""

    def __init__(self, uploads: Uploads, folder: Path, url: str) -> None:
        self._uploads, self._folder, self._url = uploads, folder, url
        self._lock = threading.RLock()
        self.by_number = {member.number: member for member in uploads.members()}
        self.heirs = uploads.heirs()
        self.changes = 0
        """This counts the changes to the members, so that what is derived from them can be kept."""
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
            self.by_number, self.changes = members, self.changes + 1

    @property
    def present(self) -> list[Member]:
        """These are the members who are on the roster, in its order."""
        return in_roster_order(self.by_number.values())

    def formerly(self, member: Member) -> list[Member]:
        """Return those who have left the roster, and whose uploads this member has got."""
        earlier = (self.by_number[one] for one, heir in self.heirs.items() if heir == member.number)
        return [one for one in earlier if one.place is None]

    def link(self, member: Member) -> str:
        return f"{self._url}/entrant/{member.token}"

    @property
    def organiser_link(self) -> str:
        return f"{self._url}/organiser/{self._organiser}"

    def links_as_csv(self) -> str:
        """Return each person's link, for the organiser to hand out."""
        people = [(one, member) for member in self.present for one in member.people]
        rows = [{"name": person.name, "link": self.link(member)} for person, member in people]
        has_namesakes = len({name_key(row["name"]) for row in rows}) < len(rows)
        teams = {member.number: entrant_of(member).team for _, member in people}
        has_teams = any(teams.values())
        for row, (person, member) in zip(rows, people):
            row |= {"id": person.id or ""} if has_namesakes else {}
            row |= {"team": teams[member.number]} if has_teams else {}
        return f"{csv.rows(rows)}\n"

    def write_links(self) -> None:
        with self._lock, atomic.replacing(self._folder / "links.csv") as draft:
            draft.write_bytes(self.links_as_csv().encode())

    def _present_for(self, matches: list[Member]) -> Member | None:
        """Return the member whose page a link opens. It may be that of the owner's heir."""
        member = next(iter(matches), None)
        if member and member.place is None and member.number in self.heirs:
            member = self.by_number[self.heirs[member.number]]
        return member if member and member.place is not None else None

    def member_with(self, token: str) -> Member | None:
        """Return the member whose link has this token. All are compared, in constant time."""
        members = self.by_number.values()
        return self._present_for([one for one in members if _is_same_token(token, one.token)])

    def member_in_session(self, key: str) -> Member | None:
        """Return the member who has this `session_key`."""
        members = self.by_number.values()
        return self._present_for([one for one in members if _is_same_token(key, session_key(one))])

    def hand_over(self, member: Member, heir: Member) -> None:
        """Give a member's uploads to another, whose page the old link then opens too."""
        with self._lock:
            if not keeps_link(member, heir):
                self._keep(self.by_number | {member.number: member._replace(token=new_token())})
            self._uploads.hand_over(member.number, heir.number)
            self.heirs = self._uploads.heirs()

    def is_organiser(self, token: str) -> bool:
        return _is_same_token(token, self._organiser)

    @property
    def presenter_key(self) -> str:
        """The browser that presents the show keeps this. It ends with the organiser's link."""
        return hashlib.sha256(f"show {self._organiser}".encode()).hexdigest()

    def is_presenter(self, key: str) -> bool:
        return _is_same_token(key, self.presenter_key)

    def replace_link(self, member: Member) -> None:
        with self._lock:
            owners = self.by_number[member.number], *self.formerly(member)
            renewed = {one.number: one._replace(token=new_token()) for one in owners}
            self._keep(self.by_number | renewed)
            self.write_links()

    def replace_organiser_link(self) -> None:
        self._uploads.set_note("organiser", token := new_token())
        self._organiser = token
