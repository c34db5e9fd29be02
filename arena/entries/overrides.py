"""This module applies a config's `overrides`, and words the lines that an organiser may add."""

import contextlib
import json
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.config.file import ConfigFile
from arena.config.yaml_tree import Node
from arena.entries.entrant_names import EntrantNames
from arena.errors import suggestion
from arena.store.records import Entrant
from arena.submissions import courses
from arena.submissions.discovery import Discovered, Discovery, Submission

HOW_TO_SETTLE = 'under "overrides:" in the config:'


class Ruling(NamedTuple):
    """A Ruling is an override whose submission has been found."""

    key: str
    node: Node
    work: int | None = None
    """This is the index of the submission among a catalog's works."""
    late: bool | None = None


def config_line(key: str, reference: str) -> str:
    """Return the line of `overrides` that gives a submission to an entrant."""
    key, reference = (json.dumps(text, ensure_ascii=False) for text in (key, reference))
    return f"{key}: {{submission: {reference}}}"


def _name_and_id(submission: Submission) -> str:
    return f"{submission.name}_{submission.owner.id}" if submission.owner else submission.root.name


def references_to(submissions: Sequence[Submission], path: Path, file: ConfigFile) -> list[str]:
    """Return what `submission` must say to name each of the submissions under a path."""

    def relative(target: Path) -> str:
        with contextlib.suppress(ValueError):  # Windows has no relative path to another drive.
            target = Path(os.path.relpath(target, file.path.parent.resolve()))
        return target.as_posix()

    uses = Counter(submission.name for submission in submissions)
    return [
        f"{relative(path)}:{one.name if uses[one.name] == 1 else _name_and_id(one)}"
        if one.is_packed or (one.owner and one.origin != path)
        else relative(one.origin)
        for one in submissions
    ]


def split_reference(text: str, file: ConfigFile, node: Node) -> tuple[Path, str]:
    """Return the path in PATH or PATH:NAME, and the name. Raise InputError if there is no path."""
    for end in (len(text), *(at for at, letter in enumerate(text) if letter == ":" and at)):
        if paths := file.present(text[:end]):
            return paths[0], text[end + 1 :].strip()
    return file.locate(text[:2] + text[2:].partition(":")[0], node), ""


def submission_at(
    path: Path, known: Mapping[Path, Discovered], discovery: Discovery, node: Node
) -> Submission:
    """Return the submission that a path is, which may be one of those that are `known`."""
    for content in known.values():
        for submission in content.submissions:
            if submission.origin == path and not submission.is_packed:
                return submission
    inside = discovery.under(path).submissions
    if len(inside) > 1 and (path in known or any(one.owner for one in inside)):
        raise node.error(
            f'"{path.name}" holds several submissions. Put a colon and the name of one after it, '
            f'as in "{path.name}:{inside[0].name}".'
        )
    return inside[0] if len(inside) == 1 else discovery.one(path)


def submission_named(name: str, submissions: Sequence[Submission], node: Node) -> Submission:
    """Return the submission of a download that has this name, this id, or a file of this name."""
    owner = courses.parse(name.partition("/")[0])
    for matches in (
        [one for one in submissions if one.name == name],
        [one for one in submissions if name in (_name_and_id(one), one.root.name)],
        [one for one in submissions if one.owner and name == one.owner.id],
        [one for one in submissions if one.owner and owner and owner.author == one.owner.author],
        [one for one in submissions if one.name.casefold() == name.casefold()],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            options = " or ".join(map(_name_and_id, matches[:10]))
            raise node.error(f'several submissions are named "{name}". Write {options}.')
    hint = suggestion(name, (one.name for one in submissions))
    raise node.error(f'the download holds no submission named "{name}".{hint}')


def entrant_called(key: str, node: Node, names: EntrantNames, entrants: Sequence[Entrant]) -> int:
    """Return the entrant whom a key of `overrides` means. Raise InputError if that is unclear."""
    matches = sorted(names.called(key))
    if len(matches) == 1:
        return matches[0]
    if matches:
        options = " or ".join(
            f'"{names.key_for(at)}" for {entrants[at].name}' for at in matches[:9]
        )
        raise node.error(f'"{key}" fits several entrants. Write {options}.')
    if key == "ID":
        raise node.error('replace "ID" with the id or the name of the work\'s author.')
    hint = suggestion(key, names.every)
    raise node.error(f'nobody on the roster has the id or the name "{key}".{hint}')


def rulings_by_entrant(
    rulings: Sequence[Ruling], entrants: Sequence[Entrant], names: EntrantNames
) -> Mapping[int, Ruling]:
    """Return each entrant's ruling. Raise InputError if a key is unclear, or two disagree."""
    merged: dict[int, Ruling] = {}
    for ruling in rulings:
        at = entrant_called(ruling.key, ruling.node, names, entrants)
        first = merged.get(at, ruling)
        works, lates = {first.work, ruling.work} - {None}, {first.late, ruling.late} - {None}
        if len(works) > 1 or len(lates) > 1:
            raise ruling.node.error(
                f'"{ruling.key}" and "{first.key}" on line {first.node.line} both stand for '
                f"{entrants[at].name}, and their overrides differ. Keep one."
            )
        merged[at] = first._replace(work=next(iter(works), None), late=next(iter(lates), None))
    return merged
