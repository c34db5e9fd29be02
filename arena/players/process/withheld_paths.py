"""This module lists what the sandbox hides in order to enforce the config's `toolbox`."""

import json
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

from arena.games.aids import Toolbox
from arena.submissions.sources import bundled
from arena.submissions.toolbox_guard import paths_of
from arena.system.python import PACKAGE

_OTHER_INSTALLATIONS = ("", "python*/*-packages/", "local/lib/python*/*-packages/")
"""Arena may also be installed in these places below a readable folder."""


def _origins() -> Iterator[Path]:
    """Yield the clone that Arena runs from, and the clone or wheel that it was installed from.

    A clone has the aids again in its history and its builds, and has the code that trains them.
    """
    if not bundled("bots").is_relative_to(PACKAGE):
        yield PACKAGE.parent
    for distribution in metadata.distributions(name="tabletop-arena"):
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        if (url := urlsplit(origin.get("url", ""))).scheme == "file":
            yield Path(unquote(url.path))


def _in_other_installations(toolbox: Toolbox, readable: Iterable[Path]) -> Iterator[Path]:
    patterns = [place + PACKAGE.name for place in _OTHER_INSTALLATIONS]
    for copy in (path for top in readable for pattern in patterns for path in top.glob(pattern)):
        for aid in toolbox.withheld:
            yield copy.joinpath(*aid.module.split(".")[1:])
            for name in aid.bot_sources:
                yield from copy.glob(f"bundled/bots/**/{name}*")


def withheld_paths(toolbox: Toolbox, readable: Iterable[Path]) -> list[Path]:
    """Return the paths that hold the withheld aids, wherever a bot could otherwise read them."""
    if not toolbox.withheld:
        return []
    paths = [path for aid in toolbox.withheld for path in paths_of(aid)]
    # Some installers link each file to a copy in their cache.
    paths += [file for path in paths for file in path.rglob("*") if file.is_symlink()]
    return [*paths, *_origins(), *_in_other_installations(toolbox, filter(Path.is_dir, readable))]
