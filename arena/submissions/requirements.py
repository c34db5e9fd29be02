"""This module compares what a submission needs with the libraries that are installed.

Arena installs nothing, so a `requirements.txt` only helps to explain what is missing.
"""

import contextlib
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from arena.errors import InputError
from arena.faults import Fault
from arena.submissions import files
from arena.submissions.sources import Source
from arena.system import libraries
from arena.text import read_text, shorten

if TYPE_CHECKING:
    from packaging.requirements import Requirement

_MOST_LINES, _LONGEST_LINE, _MOST_NAMED = 5000, 1000, 8
_MODULES = {
    "attrs": "attr",
    "beautifulsoup4": "bs4",
    "open-spiel": "pyspiel",
    "opencv-python": "cv2",
    "opencv-python-headless": "cv2",
    "pillow": "pil",
    "python-dateutil": "dateutil",
    "python-dotenv": "dotenv",
    "pytorch": "torch",
    "pyyaml": "yaml",
    "scikit-image": "skimage",
    "scikit-learn": "sklearn",
    "scikit-optimize": "skopt",
    "tensorflow-cpu": "tensorflow",
}
"""These libraries are imported under another name, which only an installed one can tell."""
_NOT_THE_REQUIREMENT = re.compile(r"(^|\s)#.*|\s--.*|\\$|^\s*(-e\s.*#egg=|!?pip3? install\s)")
_CONDA_PIN = re.compile(r"^([\w.-]+)=([\w.]+)(=\S*)?$")


def _parse(text: str) -> Iterator["Requirement"]:
    """Yield the requirements that apply to this machine. Other lines are passed over."""
    from packaging.requirements import Requirement

    for line in text.splitlines()[:_MOST_LINES]:
        words = _NOT_THE_REQUIREMENT.sub("", line[:_LONGEST_LINE]).strip()
        with contextlib.suppress(ValueError, KeyError, RecursionError):
            requirement = Requirement(_CONDA_PIN.sub(r"\1==\2", words))
            is_given = requirement.name.lower() in (*sys.stdlib_module_names, "arena", "python")
            if not is_given and (not requirement.marker or requirement.marker.evaluate()):
                yield requirement


def _requirements(source: Source) -> list["Requirement"]:
    """Return what the `requirements.txt` that is nearest to the entry file asks for."""
    if source.kind != "python" or not (source.path and source.path.is_dir()):
        return []
    for folder in Path(source.entry).parents:
        if path := files.file_named(source.path / folder, "requirements.txt"):
            with contextlib.suppress(InputError):
                return list(_parse(read_text(path, megabytes=4)))
    return []


def _module_of(requirement: "Requirement") -> str:
    name = libraries.normalised(requirement.name)
    return _MODULES.get(name, name.replace("-", "_"))


def _lacking(requirements: Sequence["Requirement"]) -> list["Requirement"]:
    # `sklearn` is often written for scikit-learn, so the name of a module will do.
    return [wanted for wanted in requirements if not libraries.providing(wanted.name)]


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(shorten(name, 100) for name in names[:_MOST_NAMED]) + more


def _asks_for(lacking: Sequence["Requirement"]) -> str:
    names = list(dict.fromkeys(wanted.name for wanted in lacking))
    verb = "is" if len(names) == 1 else "are"
    return (
        f"requirements.txt asks for {_listed(names)}, which {verb} not installed where Arena runs."
    )


def with_advice(fault: Fault, missing: str, source: Source) -> Fault:
    """Return the fault of a failed import of the module `missing`, with what to do about it."""
    module = missing.partition(".")[0]
    if module != missing:  # Python has found the package, and only a part of it is missing.
        return fault
    lacking = _lacking(_requirements(source))
    if meant := [wanted for wanted in lacking if _module_of(wanted) == module.lower()]:
        words = f"{_asks_for(meant)} Do without it or ask the organiser to install it."
        lacking = [wanted for wanted in lacking if wanted not in meant]
    else:
        words = (
            "It was not handed in, and is not installed where Arena runs. "
            "If it is a library, do without it or ask the organiser to install it."
        )
    advice = [*([_asks_for(lacking)] if lacking else []), libraries.what_there_is()]
    return replace(fault, summary=f"{fault.summary}. {words}", advice="\n".join(advice))


def notes(source: Source, has_failed_import: bool) -> Iterator[str]:
    """Yield what the author of a bot that loads should know about its libraries."""
    requirements = _requirements(source)
    if lacking := _lacking(requirements):
        yield f"{_asks_for(lacking)} Arena installs nothing. {libraries.what_there_is()}"
    elif has_failed_import:
        yield libraries.what_there_is()
    differing = [
        f"{wanted.name}{wanted.specifier} ({version} is installed)"
        for wanted in requirements
        if libraries.normalised(wanted.name) in libraries.for_bots()
        and (version := libraries.version_of(wanted.name))
        and not wanted.specifier.contains(version, prereleases=True)
    ]
    if differing:
        yield (
            f"requirements.txt asks for {_listed(differing)}. The bot plays with what is "
            "installed, so a model that was saved with another version may not load."
        )
