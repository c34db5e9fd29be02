"""A file that is named by itself makes a submission together with the files that it names."""

import contextlib
import itertools
from collections.abc import Collection, Sequence
from pathlib import Path

import yaml

from arena.errors import InputError
from arena.submissions import shapes
from arena.submissions.entry_files import find_entries
from arena.submissions.neighbours import Neighbours
from arena.submissions.outline import outline
from arena.text import read_text, shorten

_MOST_CONFIGS = 50


def _organisers_files(folder: Path) -> set[Path]:
    """Return the configs in a folder, which may hold a seed, and the rosters that they name."""
    paths: set[Path] = set()
    for path in itertools.islice(folder.glob("*.y*ml"), _MOST_CONFIGS):
        with contextlib.suppress(InputError, yaml.YAMLError, ValueError, RecursionError):
            text = read_text(path, megabytes=1) if path.is_file() else ""
            config = yaml.load(text, yaml.BaseLoader) if "tournaments" in text else None
            if isinstance(config, dict) and "tournaments" in config:
                paths.add(path.resolve())
                if isinstance(roster := config.get("entrants"), str):
                    paths.add((folder / roster).resolve())
    return paths


def neighbours_of(file: Path, private: Collection[Path] = ()) -> Neighbours:
    """Return what belongs to a Python file or a notebook, whatever else lies in its folder."""
    neighbours = Neighbours(file.parent, [file.name], private)
    if len(neighbours.found) > 1:
        tops = {file.parent / Path(name).parts[0] for name in neighbours.names}
        others = sorted(filter(shapes.is_plain_submission, tops - neighbours.packages))
        withheld = {*private, *others, *_organisers_files(file.parent)}
        neighbours = Neighbours(file.parent, [file.name], withheld)
        for other in others:
            neighbours.notes[f"The bot does not get {other.name}, which is another submission."] = (
                None
            )
    if neighbours.lists_folder:
        neighbours.notes[
            "The code looks through its whole folder, but the bot gets only the files that it "
            "names. Put the files that it looks for into a subfolder, and name that."
        ] = None
    return neighbours


def submission_name(file: Path) -> str:
    """Return the name of a file together with its neighbours. A bot.py has that of its folder."""
    return shapes.name_of(file.parent if file.name.lower() == "bot.py" else file)


def advice_in_collection(file: Path, private: Collection[Path]) -> str:
    """Return what to do if a file of a collection names its neighbours, or else "".

    The advice repeats only names from the file's own text, so it gives nobody else's away.
    """
    asked = list(Neighbours(file.parent, [file.name], private).found)[1:]
    if not asked:
        return ""
    text = outline(file).text
    listed = shorten(", ".join(name for name in asked if Path(name).stem in text), 100)
    return (
        f"{file.name} names {listed or 'other files'}, but in a collection a lone file cannot see "
        "the files beside it. Hand them in together, as one zip. `arena check` on the file itself "
        "lists them."
    )


def why_another_would_play(folder: Path, names: Sequence[str]) -> str:
    """Return a warning if the first of these files would not be the bot once all are handed in."""
    entries = find_entries(folder, [folder / name for name in names])
    others = [entry.name for entry in entries if entry.name != names[0]]
    if not others:
        return ""
    return (
        f"Once these files are handed in, Arena would look for a bot in {others[0]}. So that "
        f"{names[0]} plays, name it bot.py, and give no other file that name."
    )


def how_to_hand_in(folder: Path, names: Sequence[str], submission: str) -> str:
    """Return the words that list the files to hand in, of which the first is the bot's."""
    if len(names) == 1:
        return f"Hand in {names[0]}. It names no other file in its folder."
    lines = [
        f"Hand in these {len(names)} files together:",
        *(f"  {name}" for name in names[:40]),
        *([f"  and {len(names) - 40} more, which --format json lists"] if names[40:] else []),
        f'Copy them into a new folder named "{submission}", keep any subfolders as they are, and '
        "hand in a zip of that folder. For a ladder, `arena submit` packs them for you.",
        why_another_would_play(folder, names),
    ]
    return "\n".join(filter(None, lines))
