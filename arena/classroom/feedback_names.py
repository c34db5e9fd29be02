"""This module names feedback pages so that Canvas's or Moodle's bulk upload takes them.

Both split a file's name at its underscores. Canvas needs the student's id and the number of a file
that they handed in. Moodle needs the participant's number or, in a group assignment, the group's,
which only the download tells. There a participant's number could send the page to another group.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from arena.entries.download_mark import download_prefixes
from arena.store.people import Person
from arena.store.records import Entrant, distinct_names
from arena.text import file_name, file_names

_MOODLE = re.compile(r"(.*)_(\d+)_assignsubmission_file_")


class PageNames(NamedTuple):
    """PageNames are the names under which an entrant's page is written."""

    files: list[str]
    needs_sending: bool
    """This is true if the roster's system has a bulk upload that cannot take this page."""


def _moodle_page(person: str, number: str) -> str:
    """Return a page's name. Moodle skips hidden files, and allows no underscore in the person."""
    label = file_name(person.replace("_", " ")[:40]).replace("_", " ").lstrip(".~ ")
    return f"{label or 'Participant'}_{number}_assignsubmission_file_feedback.html"


def _moodle_folders(entrant: Entrant) -> dict[str, str]:
    """Return the name in each of an entrant's folders in Moodle's download, by its number."""
    found = filter(None, map(_MOODLE.fullmatch, download_prefixes(entrant)))
    return {folder[2]: folder[1] for folder in found}


def _participants(members: Sequence[Person]) -> dict[str, str]:
    return {person.id: person.name for person in members if person.id}


def _goes_by_participant(entrants: Sequence[Entrant]) -> bool:
    """Return whether Moodle takes the worksheet's numbers, as far as the download shows."""
    if any(person.group for entrant in entrants if entrant.on_roster for person in entrant.members):
        return False
    downloaded = [entrant for entrant in entrants if _moodle_folders(entrant)]
    return not downloaded or any(
        _moodle_folders(entrant).keys() & _participants(entrant.members) for entrant in downloaded
    )


def _canvas_pages(entrant: Entrant) -> list[str]:
    """Return a page's names. A long name loses its start, since Canvas reads only the numbers."""
    prefixes = (prefix for prefix in download_prefixes(entrant) if not _MOODLE.fullmatch(prefix))
    return [
        file_name(f"{prefix.encode()[-150:].decode(errors='ignore')}feedback.html")
        for prefix in prefixes
    ]


def page_names(entrants: Sequence[Entrant]) -> list[PageNames]:
    """Return the names of each entrant's page. It is named after them if no upload can take it."""
    by_participant, names = _goes_by_participant(entrants), []
    for entrant, plain in zip(entrants, file_names(distinct_names(entrants))):
        system, files = entrant.members[0].system if entrant.members else "", []
        if system == "canvas":
            files = _canvas_pages(entrant)
        elif system == "moodle":
            takers = _participants(entrant.members) if by_participant else {}
            takers |= _moodle_folders(entrant)
            files = [_moodle_page(person, number) for number, person in takers.items()]
        has_upload = system in ("canvas", "moodle")
        names.append(PageNames(files or [f"{plain}.html"], has_upload and not files))
    return names
