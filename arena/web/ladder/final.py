"""This module serves each final's pages under the name of its folder, once its run exists."""

import contextlib
import threading
from collections.abc import Callable, Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from werkzeug.middleware.dispatcher import DispatcherMiddleware

from arena.errors import ArenaError
from arena.ladder import finals
from arena.ladder.state import LadderState
from arena.web.server import site_of
from arena.web.site import Site


class FinalPages:
    """FinalPages passes requests for a final from the ladder's site to that final's site."""

    def __init__(
        self, ladder: Site, state: LadderState, private: bool, prepare: Callable[[Site], object]
    ) -> None:
        """`prepare` is called with each final's site, before that answers a request."""
        self._state, self._private, self._prepare = state, private, prepare
        self._address, self._ladder = ladder.address, ladder.wsgi_app
        self._exits, self._lock = contextlib.ExitStack(), threading.Lock()
        self._sites: dict[int, Site] = {}
        ladder.wsgi_app = self._answer  # type: ignore[method-assign, assignment]

    def site(self, number: int) -> Site | None:
        """Return the site of this final, or None if it has not begun."""
        if not 0 < number <= self._state.final:
            return None
        folder = finals.folder_of(self._state.folder, number)
        with self._lock, contextlib.suppress(ArenaError, OSError):  # The next request tries again.
            if number not in self._sites and finals.is_final(folder):
                address = self._address._replace(public=f"{self._address.public}/{folder.name}")
                opening = site_of(folder, address, self._private, self._state.trusts_entrants)
                self._prepare(site := self._exits.enter_context(opening))
                self._sites[number] = site
        return self._sites.get(number)

    def _answer(self, environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        name = environ.get("PATH_INFO", "").removeprefix("/").partition("/")[0]
        number = finals.number_in(name) or 0
        site = None if self._state.keeps_back(number) else self.site(number)
        if site is None:
            return self._ladder(environ, respond)
        return DispatcherMiddleware(self._ladder, {f"/{name}": site})(environ, respond)

    def close(self) -> None:
        self._exits.close()
