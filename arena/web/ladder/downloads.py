"""These routes give an entrant what they need to work on their own computer."""

import io
import zipfile
from functools import cache
from pathlib import Path

import flask

from arena.authoring import wheel
from arena.authoring.brief import HOME_CONFIG, Brief
from arena.authoring.languages import LANGUAGES, Language
from arena.authoring.starters import notebook_starter, python_starter, starter_files
from arena.entries.entrant_names import names_of
from arena.ladder.state import LadderState
from arena.ladder.uploaded import entrant_of
from arena.submissions.sources import bundled
from arena.web.ladder.visits import Visit
from arena.web.markdown import as_html
from arena.web.site import Site

STARTER_NAME = "my-bot"


@cache
def languages_here() -> dict[str, Language]:
    """Return the languages that this machine can build and run."""
    return {name: one for name, one in LANGUAGES.items() if not one.missing_tools()}


def attachment(name: str, content: str | bytes) -> flask.Response:
    data = content.encode() if isinstance(content, str) else content
    return flask.send_file(io.BytesIO(data), "application/octet-stream", True, name)


def brief_for(state: LadderState, visit: Visit) -> Brief:
    return Brief(state.file, names_of(entrant_of(visit.member)), is_ladder=True)


def _zipped(files: dict[str, str]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(f"{STARTER_NAME}/{name}", text)
    return data.getvalue()


class Downloads:
    def __init__(self, site: Site, state: LadderState) -> None:
        self._site, self._state = site, state

    def add_to(self, pages: flask.Blueprint) -> None:
        pages.get("/starters/<path:game>/<language>")(self.starter)
        pages.get(f"/{HOME_CONFIG}")(self.config)
        pages.get("/game-file/<game>")(self.game_file)
        pages.get("/ENTRANTS.md")(self.instructions)
        pages.get(f"/{wheel.NAME}")(self.wheel)
        pages.get("/manual")(self.manual)

    def starter(self, visit: Visit, game: str, language: str) -> flask.Response:
        played = brief_for(self._state, visit).game_named(game) or flask.abort(404)
        if language == "text":  # This is for the editor.
            return flask.jsonify(text=python_starter(STARTER_NAME, played))
        if language == "notebook":
            return attachment("bot.ipynb", notebook_starter(STARTER_NAME, played))
        if language == "python":
            return attachment("bot.py", python_starter(STARTER_NAME, played))
        if language not in languages_here():
            flask.abort(404, "This server cannot build bots in that language.")
        files = starter_files(STARTER_NAME, played, language)
        return attachment(f"{STARTER_NAME}-{language}.zip", _zipped(files))

    def config(self, visit: Visit) -> flask.Response:
        return attachment(HOME_CONFIG, brief_for(self._state, visit).home_config())

    def game_file(self, visit: Visit, game: str) -> flask.Response:
        file = {one.name: one for one in self._state.file.game_files}.get(game) or flask.abort(404)
        return attachment(Path(file.path).name, file.source)

    def instructions(self, visit: Visit) -> flask.Response:
        state = self._state
        page = brief_for(state, visit).as_page(state.about, state.deadlines.of(visit.member))
        return attachment("ENTRANTS.md", page)

    def wheel(self, visit: Visit) -> flask.Response:
        return attachment(wheel.NAME, wheel.content())

    def manual(self, visit: Visit) -> str:
        text = as_html((bundled("docs") / "bots.md").read_text(encoding="utf-8"), top_level=1)
        return self._site.render("manual.html", visit=visit, text=text)
