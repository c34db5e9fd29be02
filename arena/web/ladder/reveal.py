"""This module presents a ladder's final, and keeps its results back until the show is over.

The room can read a projector's address bar. So the organiser's link only lets their browser in, and
the show itself is at the public address.
"""

import flask
from flask.typing import ResponseReturnValue

from arena.ladder import finals
from arena.ladder.state import LadderState
from arena.web.ladder.final import FinalPages
from arena.web.ladder.visits import Visits, done
from arena.web.show import show_page
from arena.web.site import Site

_KEPT_BACK = "The final's results are kept for the show, which the organiser presents."


class Reveal:
    def __init__(self, site: Site, state: LadderState, visits: Visits, pages: FinalPages) -> None:
        self._site, self._state, self._visits, self._finals = site, state, visits, pages
        site.view_functions["show"] = self.show
        site.post("/show/<int:number>/reached")(self.reached)
        site.before_request(self._refuse_finals_kept_back)

    def add_to(self, organiser: flask.Blueprint) -> None:
        organiser.get("/show")(self.present)
        organiser.post("/release")(self.release)

    def _refuse_finals_kept_back(self) -> None:
        number = finals.number_in(flask.request.path.split("/")[1])
        if number and number <= self._state.final and self._state.keeps_back(number):
            flask.abort(403, _KEPT_BACK)

    def present(self) -> flask.Response:
        query = "?rehearsal" * ("rehearsal" in flask.request.args)
        response = flask.make_response(flask.redirect(self._site.links.show + query, 303))
        self._visits.let_present(response)
        return response

    def show(self) -> flask.Response:
        number = self._state.final
        final, is_kept_back = self._finals.site(number), self._state.keeps_back(number)
        if final is None:
            flask.abort(404, "The show presents the final, which has not begun.")
        if is_kept_back and not self._visits.is_presenter():
            flask.abort(403, _KEPT_BACK)
        is_rehearsal = "rehearsal" in flask.request.args
        releases = is_kept_back and not is_rehearsal
        reached = f"{self._site.links.show}/{number}/reached" if releases else ""
        response = flask.make_response(
            show_page(self._site, final.live.snapshot, reached, is_rehearsal)
        )
        response.headers["Cache-Control"] = "no-store"
        return response

    def reached(self, number: int) -> ResponseReturnValue:
        if not self._visits.is_presenter():
            flask.abort(403, _KEPT_BACK)
        self._state.release(number)
        return done(self._site.links.home)

    def release(self) -> ResponseReturnValue:
        self._state.release(flask.request.args.get("final", self._state.final, int))
        return done(self._visits.organiser_page)
