"""This module works out each entrant's deadline."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from arena.config.deadline import read_deadline
from arena.config.file import ConfigFile
from arena.entries.entrant_names import EntrantNames
from arena.entries.overrides import entrant_called
from arena.entries.teams import lineups_of
from arena.store.people import Person
from arena.store.uploads import Member


def has_passed(deadline: datetime | None) -> bool:
    return deadline is not None and datetime.now(UTC) >= deadline


class Deadlines(NamedTuple):
    general: datetime | None
    extensions: dict[int | None, datetime]
    """These deadlines are later than the general one. Each is by its member's place."""

    @classmethod
    def read(cls, file: ConfigFile, roster: Sequence[Person]) -> "Deadlines":
        """Raise InputError if an override with a deadline names nobody on the roster."""
        lineups, deadlines = lineups_of(roster), cls(file.deadline, {})
        entrants = [lineup.entrant for lineup in lineups]
        names = EntrantNames(entrants)
        for key, override, node in file.overrides():
            if override.deadline:
                place = lineups[entrant_called(key, node, names, entrants)].places[0]
                extended = read_deadline(override.deadline, node.at("deadline"))
                so_far = deadlines.extensions.get(place, deadlines.general)
                if so_far and extended > so_far:
                    deadlines.extensions[place] = extended
        return deadlines

    def of(self, member: Member | None) -> datetime | None:
        return self.extensions.get(member.place, self.general) if member else self.general

    @property
    def last(self) -> datetime | None:
        return max(self.extensions.values(), default=self.general)
