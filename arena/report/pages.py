"""What all pages share: templates, style and viewer, each page in one file."""

import base64
import contextlib
import hashlib
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from arena.errors import ArenaError
from arena.report import sample
from arena.standings import grids
from arena.text import count, printable_lines

_FILES = Path(__file__).parent / "page"


class Pages:
    def __init__(self) -> None:
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_FILES),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            finalize=lambda value: printable_lines(value) if type(value) is str else value,
        )
        filters = {"chance": grids.chance, "duration": grids.duration, "many": count}
        self._templates.filters |= filters | {"first_places": grids.first_places}
        script = (_FILES / "viewer.js").read_text(encoding="utf-8")
        self._templates.globals |= {
            "style": Markup((_FILES / "style.css").read_text(encoding="utf-8")),
            "script": Markup(script),
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        }

    def render(self, template: str, replays: list[dict[str, Any]], **values: object) -> bytes:
        embedded = {game["permanent"] for game in replays}
        values |= {"embedded": embedded, "replays": Markup(sample.script_json(replays))}
        return self._templates.get_template(template).render(values).encode()


def write_page(path: Path, content: bytes) -> None:
    """Whole or not at all."""
    draft = path.with_suffix(".part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise ArenaError(f"{path}: cannot be written: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
