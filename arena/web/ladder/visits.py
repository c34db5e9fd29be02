"""This module tells whose request it is: by the secret link, or else by the browser's session.

The session's cookie lets public pages lead back to an entrant's own, without holding the link.
"""

import hashlib
from typing import NamedTuple

import flask
from flask.typing import ResponseReturnValue

from arena.ladder.membership import Membership, session_key
from arena.store.uploads import Member
from arena.web.site import Site, wants_json

REFRESH_HEADER = "Arena-Refresh"
"""An open page sends this with its own requests, which must not sign anybody in again."""
_WRONG_LINK = (
    "This link does not work. Check that you have all of it. It may also have been replaced, "
    "so ask the organiser for your link."
)
_SIGNED_OUT = "You are not signed in. Open the link that the organiser gave you."


class Visit(NamedTuple):
    """A Visit is a request for a member's page, whose path is `base`, or for a page below it."""

    member: Member
    by_organiser: bool
    base: str


def done(place: str, **answer: object) -> ResponseReturnValue:
    """Answer a form: with JSON for a script or a program, or else by leading to a page."""
    return answer if wants_json() else flask.redirect(place, 303)


class Visits:
    def __init__(self, site: Site, members: Membership) -> None:
        self._members, self._root, self._public = members, site.links.root, site.address.public
        # A browser sends a cookie to every port of a host, and each may have a ladder.
        self._cookie = f"arena-{hashlib.sha256(self._public.encode()).hexdigest()[:8]}"
        site.add_url_rule("/me", view_func=self.own_page)
        site.add_url_rule("/sign-out", view_func=self.sign_out, methods=["POST"])

    @property
    def organiser_page(self) -> str:
        return self._root + self._members.organiser_link.removeprefix(self._public)

    def check_link(self) -> None:
        """Answer 404 unless the link is valid. On a member's pages, give the route a `visit`."""
        members, arguments = self._members, flask.request.view_args or {}
        token, number = arguments.pop("token"), arguments.pop("member", None)
        flask.g.is_secret = True
        if "secret.organiser" not in flask.request.blueprints:
            member = members.member_with(token) or flask.abort(404, _WRONG_LINK)
            arguments["visit"] = Visit(member, False, f"{self._root}/entrant/{token}")
        elif not members.is_organiser(token):
            flask.abort(404, _WRONG_LINK)
        elif number is not None:
            member = members.by_number.get(number) or flask.abort(404)
            arguments["visit"] = Visit(member, True, f"{self.organiser_page}/{number}")
        flask.g.visit = arguments.get("visit")

    def reader(self) -> Member | None:
        """Return the member whose page this is or, on a public page, who is signed in."""
        if flask.g.get("is_secret"):
            return flask.g.visit.member if flask.g.get("visit") else None
        key = flask.request.cookies.get(self._cookie)
        return self._members.member_in_session(key) if key else None

    def _set_cookie(self, response: flask.Response, name: str, value: str) -> None:
        path, is_secure = f"{self._root}/", self._public.startswith("https:")
        response.set_cookie(name, value, path=path, secure=is_secure, httponly=True, samesite="Lax")

    def sign_in(self, visit: Visit, response: flask.Response) -> None:
        if not (visit.by_organiser or REFRESH_HEADER in flask.request.headers):
            self._set_cookie(response, self._cookie, session_key(visit.member))

    def let_present(self, response: flask.Response) -> None:
        """Let this browser open the show, and nothing else of the organiser's."""
        self._set_cookie(response, f"{self._cookie}-show", self._members.presenter_key)

    def is_presenter(self) -> bool:
        return self._members.is_presenter(flask.request.cookies.get(f"{self._cookie}-show", ""))

    def own_page(self) -> ResponseReturnValue:
        member = self.reader() or flask.abort(404, _SIGNED_OUT)
        response = flask.redirect(f"{self._root}/entrant/{member.token}", 303)
        response.headers["Cache-Control"] = "no-store"
        response.set_data("")
        return response

    def sign_out(self) -> ResponseReturnValue:
        response = flask.make_response(done(f"{self._root}/"))
        response.delete_cookie(self._cookie, path=f"{self._root}/")
        return response
