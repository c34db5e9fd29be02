"""This module has what all routes share: guards, headers, links, rendering and error pages."""

import hashlib
import sys
import traceback
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from urllib.parse import quote, urlsplit

import flask
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound
from werkzeug.http import HTTP_STATUS_CODES

from arena.games import Game
from arena.plugins.installed import all_games
from arena.report import assets, pages
from arena.report.links import Links, in_game
from arena.report.live import LiveRun
from arena.report.studies import KeptStudies
from arena.report.summary import ListedBot
from arena.text import printable_lines
from arena.web.address import Address

_FILES = Path(__file__).parent / "page"
SMALL_BODY = 16 << 10
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; img-src data:; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


@cache
def _assets(games: tuple[Game, ...]) -> dict[str, tuple[str, str]]:
    """Return the style and the script by names that hash their text, so browsers may keep them."""
    script = assets.script(_FILES / "served.js", games)
    return {
        f"{hashlib.sha256(text.encode()).hexdigest()[:12]}.{ending}": (text, kind)
        for text, ending, kind in (
            (assets.style((assets.FILES, _FILES), games), "css", "text/css"),
            (script, "js", "text/javascript"),
        )
    }


class ServedLinks(Links):
    """ServedLinks makes the links of a site whose paths begin with `root`."""

    is_served = True

    def __init__(self, root: str, asset_names: Iterable[str]) -> None:
        self.root, self.home, self.show = root, f"{root}/", f"{root}/show"
        self.style, self.script = (f"{root}/assets/{name}" for name in asset_names)

    def projector(self, section: int) -> str:
        return f"{self.root}/projector/{section}"

    def bot(self, bot: ListedBot) -> str:
        return f"{self.root}/bots/{bot.key}"

    def pairing(self, bot: ListedBot, other: ListedBot) -> str:
        return f"{self.root}/pairings/{bot.key}/{other.key}"

    def game(self, id: str, step: int | None = None, reader: int | None = None) -> str:
        return f"{self.root}/games/{id}#{'&'.join(in_game(step, reader))}".removesuffix("#")

    def rules(self, game: str, section: int | None = None) -> str:
        return f"{self.root}/rules/{quote(game)}" + f"?tournament={section}" * bool(section)

    def play(self, bot: ListedBot | None = None) -> str:
        return f"{self.root}/play" + (f"?against={bot.key}" if bot else "")


def wants_json() -> bool:
    return flask.request.accept_mimetypes.best == "application/json"


class Site(flask.Flask):
    """A Site is the web application of one run. It refuses requests from other websites."""

    def __init__(self, live: LiveRun, address: Address) -> None:
        super().__init__(__name__, static_folder=None)
        self._assets = _assets(tuple(game for game in all_games() if game.board()))
        self.live, self.address = live, address
        self.links = ServedLinks(address.prefix, self._assets)
        self.studies = KeptStudies(live.follower.let_go)
        self.is_link: Callable[[str], bool] | None = None
        """A ladder sets this function, which says whether a part of a path is a secret link."""
        self.frame: Callable[[], object] = lambda: None
        """A ladder sets this function, which returns what the ladder adds to every page."""
        self.url_map.merge_slashes = False
        self.config["MAX_CONTENT_LENGTH"] = SMALL_BODY
        self.before_request(self._guard)
        self.after_request(self._add_headers)
        self.teardown_request(lambda error: live.follower.let_go())
        self.register_error_handler(HTTPException, self._http_error)
        self.add_url_rule("/assets/<name>", view_func=self._asset)
        self.add_url_rule("/news", "news", lambda: self.render("served.html"))

    def render(self, template: str, **values: object) -> str:
        """Return a page. Its template may call `kept` for a part that all visitors share."""
        snapshot = self.live.snapshot
        shared = {
            "links": self.links,
            "summary": snapshot.summary,
            "kept": snapshot.kept,
            "is_live": self.is_link is not None,
            "ladder": self.frame(),
        }
        return pages.templates(_FILES).get_template(template).render(shared | values)

    def _guard(self) -> ResponseReturnValue | None:
        request = flask.request
        host = request.headers.get("Host", "")
        if not self.address.answers_to(host):
            words = (
                "This server does not answer to that host name. Start it with --url to add one.\n"
            )
            return flask.Response(words, 400, mimetype="text/plain")
        if request.method not in ("GET", "HEAD") and not self._comes_from_this_site(host):
            flask.abort(403, "A request that changes something must come from this site.")
        return None

    def _comes_from_this_site(self, host: str) -> bool:
        """Return False if a browser says that another website sent the request.

        A program sends neither header. A browser may send the origin "null" for this site too,
        since they give no referrer.
        """
        site, origin = map(flask.request.headers.get, ("Sec-Fetch-Site", "Origin"))
        if site not in (None, "same-origin"):
            return False
        public = urlsplit(self.address.public)
        ours = f"http://{host}", f"https://{host}", f"{public.scheme}://{public.netloc}"
        return origin is None or origin in ours or (origin == "null" and site is not None)

    def _add_headers(self, response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    def _asset(self, name: str) -> flask.Response:
        text, kind = self._assets.get(name) or flask.abort(404)
        headers = {"Cache-Control": "max-age=31536000, immutable"}
        return flask.Response(text, mimetype=kind, headers=headers)

    def refuse(self, status: int, reason: object) -> flask.Response:
        """Return an error with this status and reason, as JSON or as a page."""
        if wants_json():
            return flask.make_response({"error": str(reason)}, status)
        page = self.render("refusal.html", title=HTTP_STATUS_CODES[status], words=str(reason))
        return flask.make_response(page, status)

    def _http_error(self, error: HTTPException) -> ResponseReturnValue:
        is_stock = error.description == NotFound.description
        words = "There is no such page." if is_stock else error.description
        headers = [pair for pair in error.get_headers() if pair[0] != "Content-Type"]
        return self.refuse(error.code or 500, words), headers

    def log_exception(self, exc_info: object) -> None:
        """Print an error without the request's path, which may hold a secret link."""
        words = f"An error in {flask.request.endpoint}:\n{traceback.format_exc()}"
        print(printable_lines(words), file=sys.stderr)
