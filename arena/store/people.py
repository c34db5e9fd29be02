"""A person is read from a roster, and a ladder stores them as they were read."""

import msgspec


class Person(msgspec.Struct, frozen=True, omit_defaults=True):
    """A Person is one row of a roster."""

    name: str
    id: str | None
    """Moodle's worksheet has the participant's number here, which holds for one assignment."""
    alias: str | None
    """The alias is empty for an empty cell, and None if the roster has no such column."""
    other_ids: tuple[str, ...] = ()
    """A file may be named after one of these ids, such as a login."""
    late: bool | None = None
    """This is None if the roster does not tell."""
    system: str = ""
    """This is the course system that wrote the roster, such as "canvas". It may be empty."""
    id_number: str = ""
    """Moodle's worksheet may have an id number and an address, which hold for all assignments."""
    email: str = ""
    group: str = ""
    """A course system's roster may name the group that handed in together."""
    team: str = ""
    """People whose rows name the same team are one entrant."""
    row: tuple[tuple[str, str], ...] = ()
    """These headings and cells of the roster let its course system take a grade back."""
