"""The final's pages, under /final, from the moment that its run exists."""

import contextlib
import threading
from collections.abc import Iterable
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

from werkzeug.middleware.dispatcher import DispatcherMiddleware

from arena.errors import ArenaError
from arena.submissions.files import is_run
from arena.web.server import site_of
from arena.web.site import Site


class FinalPages:
    def __init__(self, ladder: Site, folder: Path, private: bool) -> None:
        self._folder, self._private, self._fallback = folder, private, ladder.wsgi_app
        self._address = ladder.address._replace(public=f"{ladder.address.public}/final")
        self.home = f"{self._address.prefix}/"
        self._exits, self._lock = contextlib.ExitStack(), threading.Lock()
        self._site: Site | None = None
        both = DispatcherMiddleware(self._fallback, {"/final": self._answer})
        ladder.wsgi_app = both  # type: ignore[method-assign]

    def site(self) -> Site | None:
        with self._lock, contextlib.suppress(ArenaError):  # as long as nothing is scheduled
            if not self._site and is_run(self._folder):
                own = site_of(self._folder, self._address, self._private)
                self._site = self._exits.enter_context(own)
                self._site.news = lambda: ("This is the final, played on new dice.",)
        return self._site

    def _answer(self, environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if site := self.site():
            return site(environ, respond)
        return self._fallback(environ | {"PATH_INFO": "/final"}, respond)

    def close(self) -> None:
        self._exits.close()
