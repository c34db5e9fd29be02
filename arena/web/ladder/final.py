"""This module serves each final's pages under the name of its folder, once its run exists."""

import contextlib
import threading
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from werkzeug.middleware.dispatcher import DispatcherMiddleware

from arena.errors import ArenaError
from arena.ladder import finals
from arena.ladder.state import LadderState
from arena.web.server import site_of
from arena.web.site import Site


class FinalPages:
    """FinalPages passes requests for a final from the ladder's site to that final's site."""

    def __init__(self, ladder: Site, state: LadderState, private: bool) -> None:
        self._state, self._private = state, private
        self._address, self._ladder = ladder.address, ladder.wsgi_app
        self._exits, self._lock = contextlib.ExitStack(), threading.Lock()
        self._sites: dict[int, Site] = {}
        ladder.wsgi_app = self._answer  # type: ignore[method-assign, assignment]

    def home(self, number: int) -> str | None:
        """Return the path of this final's standings, or None if it has not begun."""
        site = self._site(number)
        return site.links.home if site else None

    def _news(self, number: int) -> str:
        if number < self._state.final:
            return "This is an earlier final. The organiser has begun a new one since."
        return "This is the final, played on new dice."

    def _site(self, number: int) -> Site | None:
        if not 0 < number <= self._state.final:
            return None
        folder = finals.folder_of(self._state.folder, number)
        with self._lock, contextlib.suppress(ArenaError, OSError):  # The next request tries again.
            if number not in self._sites and finals.is_final(folder):
                address = self._address._replace(public=f"{self._address.public}/{folder.name}")
                opening = site_of(folder, address, self._private, self._state.trusts_entrants)
                site = self._exits.enter_context(opening)
                site.news = lambda: self._news(number)
                site.final_home = lambda: self._later_home(number)
                self._sites[number] = site
        return self._sites.get(number)

    def _later_home(self, number: int) -> str | None:
        return self.home(self._state.final) if number < self._state.final else None

    def _answer(self, environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        name = environ.get("PATH_INFO", "").removeprefix("/").partition("/")[0]
        site = self._site(finals.number_in(name) or 0)
        if site is None:
            return self._ladder(environ, respond)
        return DispatcherMiddleware(self._ladder, {f"/{name}": site})(environ, respond)

    def close(self) -> None:
        self._exits.close()
