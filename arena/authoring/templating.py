"""This module fills in the templates of starters, configs and the entrants' brief."""

import json
from functools import partial
from pathlib import Path

import jinja2

from arena.games.wording import game_title, listed

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
)
_TEMPLATES.filters |= {
    "quoted": partial(json.dumps, ensure_ascii=False),
    "listed": listed,
    "game_title": game_title,
}


def fill(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values)


def templates_in(folder: str) -> list[str]:
    """Return the names of the files that a folder has templates for."""
    paths = _TEMPLATES.list_templates(filter_func=lambda path: path.startswith(f"{folder}/"))
    return [Path(path).stem for path in paths]
