"""This module says by which words a person can be recognised, in each kind of text."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from arena.classroom.forgetting.search import Listed
from arena.classroom.forgetting.spellings import Spellings, with_texts_changed
from arena.entries.identity import id_key, name_key, name_words
from arena.store.people import Person
from arena.store.records import Entrant

_SHORTEST_ID = 4
"""A shorter id is likelier to be a count or a line's number, so it is not sought within text."""


class Traces:
    """Traces holds the words of the people who are to be forgotten, who are `found`.

    The closer a text is to them, the more words count. A stranger's text is searched only for what
    can mean nobody else, while in their team's text a given name is enough.
    """

    def __init__(self, found: Sequence[Listed], everybody: Sequence[Listed]) -> None:
        self.found = found
        self._staying = [one for one in everybody if one not in found]
        self.names = {one.person.name for one in found}
        self.names |= {one.member.name for one in found if one.member}
        self.ids = {id for one in found for id in one.ids}
        self.ids -= {id for one in self._staying for id in one.ids}
        self._aliases = {one.member.alias for one in found if one.member and one.member.alias}
        self._aliases -= {one.member.alias for one in self._staying if one.member}
        self._long_ids = {id for id in self.ids if len(id) >= _SHORTEST_ID}
        self.other_names = {one.person.name for one in self._staying}
        full_names = [name for name in self.names if len(name_words(name)) > 1]
        logins = [id for id in self._long_ids if not (id.isdecimal() or id.isalpha())]
        self.in_strangers_text = Spellings(full_names, logins, self.other_names)

    def entrants_in(self, store: Path) -> tuple[set[int], set[int]]:
        """Return the numbers of the entrants that go, and of the teams that go on without them."""
        numbers = {one.number for one in self.found if one.store == store and one.number >= 0}
        staying = [one for one in self._staying if one.store == store]
        teams = {
            one.number
            for one in staying
            if one.number in numbers or any(map(self.in_strangers_text.occur_in, one.past))
        }
        return numbers - teams, teams

    def in_organisers_text(self, bots: Iterable[str], other_bots: Iterable[str]) -> Spellings:
        """Return the spellings for a config or a log, which also name the person's bots."""
        names = [*self.names, *self._aliases, *bots]
        return Spellings(names, self._long_ids, [*self.other_names, *other_bots])

    def in_teams_text(self, store: Path, teams: set[int]) -> Spellings:
        mates = [one.person.name for one in self._staying if one.store == store]
        mates = [name for name in mates if name_key(name) not in map(name_key, self.names)]
        shared = {
            word
            for one in self._staying
            if one.store == store and one.number in teams
            for word in name_words(one.person.name)
        }
        words = [
            word
            for name in self.names
            for word in name.replace(",", " ").split()
            if len(word.strip(".")) > 1 and shared.isdisjoint(name_words(word))
        ]
        return Spellings([*self.names, *self._aliases, *words], self._long_ids, mates)

    def is_key(self, text: str) -> bool:
        """Return whether a whole text, such as a key of `overrides`, is their id or their name."""
        names = {name_key(name) for name in (*self.names, *self._aliases)}
        names -= set(map(name_key, self.other_names))
        return id_key(text) in map(id_key, self.ids) or name_key(text) in names

    def is_member(self, person: Person) -> bool:
        return any(person == one.member for one in self.found)

    def team_without_them(self, team: Entrant, spellings: Spellings) -> Entrant:
        """Return a team without these members, and without their part of its names and marks."""

        def cleaned(text: str) -> str:
            lines = (line for line in text.split("\n") if not self.is_key(line))
            return spellings.replaced("\n".join(lines))

        members = [member for member in team.members if not self.is_member(member)]
        fields: dict[str, Any] = with_texts_changed(msgspec.to_builtins(team), cleaned)
        fields["marks"] = {
            mark: new for mark, old in team.marks.items() if (new := cleaned(old)) or not old
        }
        fields["name"] = fields["name"] or ", ".join(member.name for member in members)
        fields |= {"id": fields.get("id") or None, "alias": fields.get("alias") or None}
        fields["members"] = [without_mentions(member, spellings) for member in members]
        return msgspec.convert(fields | {"names": {}}, Entrant)


def without_mentions(person: Person, spellings: Spellings) -> Person:
    """Return a member who stays. The name of their team or group may have held another's name."""
    row = tuple(
        (heading, spellings.replaced(cell) if cell in (person.team, person.group) else cell)
        for heading, cell in person.row
    )
    team, group = spellings.replaced(person.team), spellings.replaced(person.group)
    return msgspec.structs.replace(person, team=team, group=group, row=row)
