"""This module holds the templates, the style and the viewer that all pages share."""

import base64
import contextlib
import hashlib
import pickle
import re
import sys
from collections.abc import Collection
from functools import cache
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from arena.errors import ArenaError
from arena.games.interface import AIMS
from arena.games.wording import game_title
from arena.plugins.installed import all_games
from arena.report import assets, figures
from arena.report.bracket import Bracket
from arena.report.podium import overall_podium
from arena.report.replays import script_json
from arena.standings import grids
from arena.system import atomic, private_files
from arena.text import count, printable, printable_lines

_LEFTWARD = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\U00010800-\U00010fff]"
_LEFTWARD_RUN = re.compile(f"{_LEFTWARD}+(?:[ _-]+{_LEFTWARD}+)*")
_JOINTS = re.compile(r"(?<=[^\W_][_/.])(?=\w)|(?<=[a-z]{3})(?=[A-Z][a-z])")


def _name(text: str) -> Markup:
    """Return a name as HTML that keeps its writing direction and can wrap between its words."""
    parts = _JOINTS.split(printable(text)) if len(text) > 16 else [printable(text)]
    return Markup("<bdi>%s</bdi>") % Markup("<wbr>").join(parts)


def _prose(text: str) -> Markup:
    """Return a sentence as HTML in which right-to-left names do not disturb the other words."""
    return Markup(_LEFTWARD_RUN.sub(r"<bdi>\g<0></bdi>", escape(printable(text))))


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """This keeps compiled templates where Python keeps bytecode, since compiling them is slow."""

    def __init__(self) -> None:
        super().__init__(str(assets.FILES.parent / "__pycache__"), "%s.jinja")
        self._options = Path(__file__).read_text("utf-8")

    def get_source_checksum(self, source: str) -> str:
        """Cover Jinja's version and the options in this file too, which shape the compiled code."""
        return super().get_source_checksum(jinja2.__version__ + self._options + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if not sys.dont_write_bytecode:
            with contextlib.suppress(OSError):
                super().dump_bytecode(bucket)


@cache
def templates(*more: Path) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([assets.FILES, *more]),
        bytecode_cache=_CompiledTemplates(),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable_lines(value) if type(value) is str else value,
    )
    environment.filters |= {
        "aim": AIMS.__getitem__,
        "bracket": Bracket,
        "chance": grids.chance,
        "costs_of_kinds": figures.costs_of_kinds,
        "data": lambda data: Markup(script_json(data)),
        "duration": grids.duration,
        "first_places": grids.first_places,
        "game_title": game_title,
        "many": count,
        "name": _name,
        "ordinal": figures.ordinal,
        "overall_podium": overall_podium,
        "percent": grids.percent,
        "percentage_points": figures.percentage_points,
        "percentages": figures.percentages,
        "places_allowed": grids.places_allowed,
        "prose": _prose,
        "without_luck": grids.without_luck,
        "zip_seats": lambda values: [(value, seat) for seat, value in enumerate(values)],
    }
    return environment


def one_file(template: str, game_names: Collection[str], **values: object) -> bytes:
    """Return a page that needs no other file, with the boards of these games."""
    games = tuple(game for game in all_games() if game.name in game_names)
    script = assets.script(assets.FILES / "one_file.js", games)
    style = assets.style((assets.FILES,), games)
    hashed = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    values |= {"style": Markup(style), "script": Markup(script), "script_hash": hashed}
    return templates().get_template(template).render(values).encode()


def write_page(path: Path, content: bytes, private: bool) -> None:
    """Write a page whole or not at all. Only its owner can read a `private` one."""
    try:
        private_files.make_folder(path.parent)
        with atomic.replacing(path, private) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise ArenaError(f"{path}: cannot be written: {error.strerror}.") from None
