"""This module tells by names, ids and other marks whether two entrants are one person."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from arena.store.people import Person
from arena.store.records import Entrant

_PLAIN_LETTERS = str.maketrans(
    {
        "ø": "o",
        "ł": "l",
        "đ": "d",
        "ð": "d",
        "ħ": "h",
        "\u0131": "i",
        "æ": "ae",
        "œ": "oe",
        "þ": "th",
    }
)
_THOUSANDS = re.compile(r"\d{1,3}(?:[,.' ]\d{3})+")
_MOST_COMPARISONS = 10_000
"""A mark that needs more comparisons than this is too common to tell anything."""


def name_words(name: str) -> list[str]:
    """Return the words of a name, without case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(c for c in letters if not unicodedata.combining(c)).translate(_PLAIN_LETTERS)
    return re.findall(r"[^\W_]+", plain)


def name_key(name: str) -> str:
    """Return a text that is equal for "Ann North" and "NÖRTH, Ann"."""
    return " ".join(sorted(name_words(name)))


def team_key(name: str) -> str:
    """Return a text that is equal for "Team 1" and "team1.", and for 7 and a spreadsheet's 7.0."""
    key = "".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
    number = re.fullmatch(r"(\d+)\.0", key)
    return number[1] if number else key


def id_key(id: str) -> str:
    """Return a text that is the same after a spreadsheet has dropped zeros or grouped digits."""
    if _THOUSANDS.fullmatch(id):
        id = re.sub(r"\D", "", id)
    return id.casefold().removeprefix("'").lstrip("0") or "0"


def as_entrant(person: Person) -> Entrant:
    """Return a person as an entrant, with the marks by which a run recognises them."""
    ids = {
        "id": person.id if person.system != "moodle" else None,
        "canvas": person.id if person.system == "canvas" else None,
        "other ids": "\n".join(person.other_ids),
        "id number": person.id_number,
        "email": person.email,
    }
    marks = {mark: id.casefold() for mark, id in ids.items() if id}
    marks["person"] = name_key(person.name)
    alias = person.alias or None
    return Entrant(person.name, person.id, alias, person.late, True, marks, members=(person,))


def _every_id(entrant: Entrant) -> set[str]:
    marks = entrant.marks
    ids = marks.get("id"), marks.get("canvas"), *marks.get("other ids", "").split("\n")
    return {id_key(id) for id in ids if id}


def are_different(first: Entrant, second: Entrant) -> bool:
    """Return whether their ids show two entrants to be two people.

    The surest kind of id that both have decides. A gradebook lists several ids for a person, so a
    class can go from a list with one of these to the gradebook, or back.
    """
    if "id" in first.marks and "id" in second.marks:
        return not (
            id_key(first.marks["id"]) in _every_id(second)
            or id_key(second.marks["id"]) in _every_id(first)
        )
    for mark in ("id number", "email", "canvas"):
        if mark in first.marks and mark in second.marks:
            return id_key(first.marks[mark]) != id_key(second.marks[mark])
    return False


def marks_after(earlier: Entrant, applicant: Entrant) -> dict[str, str]:
    """Return the marks of an entrant who is seen again. Marks that the applicant lacks are kept."""
    if max(len(earlier.members), len(applicant.members)) > 1:
        return applicant.marks  # A team's earlier marks may be those of any one member.
    marks = earlier.marks | applicant.marks
    is_participant = applicant.on_roster and applicant.id and "id" not in applicant.marks
    if is_participant and marks.get("id") == applicant.id:
        del marks["id"]  # What was taken for an id is Moodle's participant number.
    return marks


def was_on_roster(entrant: Entrant) -> bool:
    """Return whether an entrant is on the roster, or has ever been."""
    return "person" in entrant.marks


_Clue = Callable[[Entrant], Hashable]
"""A _Clue returns a value that is equal for entrants who may be one person, or else None."""


def _mark(name: str) -> _Clue:
    return lambda entrant: entrant.marks.get(name)


def _row(entrant: Entrant) -> Hashable:
    return (entrant.name, entrant.id) if was_on_roster(entrant) else None


def _name_and_id(entrant: Entrant) -> Hashable:
    return (name_key(entrant.name), id_key(entrant.id)) if entrant.id else None


def _name_and_id_on_roster(entrant: Entrant) -> Hashable:
    return _name_and_id(entrant) if was_on_roster(entrant) else None


def _files_of_unknown_author(entrant: Entrant) -> Hashable:
    """Return the fingerprint of work whose author is unknown, and None for any other.

    Equal files show that such a submission was renamed. Two people may hand in the same files.
    """
    return None if entrant.id or was_on_roster(entrant) else entrant.marks.get("fingerprint")


_PERSONAL_CLUES = (
    *map(_mark, ("id", "id number", "email")),
    *(_row, _name_and_id_on_roster, _mark("person"), _mark("canvas"), _name_and_id),
)
_CLUES_FROM_WORK = (*map(_mark, ("program", "place", "submission")), _files_of_unknown_author)


def _differ_or_are_namesakes(first: Entrant, second: Entrant) -> bool:
    """Return whether two entrants must not be paired by their work.

    Work is named after its author, so it cannot tell namesakes apart.
    """
    are_namesakes = was_on_roster(first) and first.marks["person"] == second.marks.get("person")
    return are_namesakes or are_different(first, second)


def pair_up(now: Sequence[Entrant], then: Sequence[Entrant]) -> dict[int, int]:
    """Return the earlier number of each entrant who is in both lists, by their present number.

    The clues are tried from the surest on. A clue pairs two entrants only if their ids do not
    differ, and it fits nobody else who is still unpaired.
    """
    pairs: dict[int, int] = {}
    for clue in (*_PERSONAL_CLUES, *_CLUES_FROM_WORK):
        rules_out = are_different if clue in _PERSONAL_CLUES else _differ_or_are_namesakes
        new, old = _grouped(now, clue, set(pairs)), _grouped(then, clue, set(pairs.values()))
        for value in new.keys() & old.keys():
            if len(new[value]) * len(old[value]) > _MOST_COMPARISONS:
                continue
            fitting = {}
            for at in new[value]:
                candidates = [was for was in old[value] if not rules_out(now[at], then[was])]
                fitting[at] = [was for was in candidates if then[was].on_roster] or candidates
            claims = Counter(was for candidates in fitting.values() for was in candidates)
            for at, candidates in fitting.items():
                if len(candidates) == 1 and claims[candidates[0]] == 1:
                    pairs[at] = candidates[0]
    return pairs


def _grouped(
    entrants: Sequence[Entrant], clue: _Clue, paired: set[int]
) -> dict[Hashable, list[int]]:
    groups = defaultdict(list)
    for at, entrant in enumerate(entrants):
        if at not in paired and (value := clue(entrant)) is not None:
            groups[value].append(at)
    return groups


def namesake_notes(entrants: Sequence[Entrant], present: set[int]) -> Iterator[str]:
    """Yield a note for each name that goes with several ids, one of which takes part."""
    by_name: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for number, entrant in enumerate(entrants):
        id = entrant.id or entrant.marks.get("id")
        if id and (was_on_roster(entrant) or id.isdecimal()):  # A quiz's file has no true id.
            name = entrant.marks.get("person") or name_key(entrant.name)
            if id not in by_name[name] or number in present:
                by_name[name][id] = number
    for numbers in by_name.values():
        here = [number for number in numbers.values() if number in present]
        if len(numbers) > 1 and here:
            ids = [id + " (who has left)" * (at not in present) for id, at in numbers.items()]
            listed = ", ".join(ids[:10]) + ", ..." * (len(ids) > 10)
            note = (
                f'{len(ids)} entrants share the name "{entrants[here[0]].name}", with the ids '
                f"{listed}. They count as different people, and none has another's link, code, "
                "history or grade."
            )
            if len(here) < len(ids):
                note += " If an id was changed by mistake, put the earlier one back."
            yield note
