"""These are the pages and actions behind the organiser's link."""

import flask
from flask.typing import ResponseReturnValue

from arena.classroom import grades
from arena.ladder.graded_run import failed_checks, graded_run
from arena.ladder.limits import RefusalError
from arena.ladder.roll import Roll
from arena.ladder.state import LadderState
from arena.standings.formats import csv
from arena.standings.tally import Tallies
from arena.store.reader import reading
from arena.web.ladder.downloads import attachment
from arena.web.ladder.entrant import UPLOAD, upload_numbered
from arena.web.ladder.final import FinalPages
from arena.web.ladder.visits import Visit, Visits, done
from arena.web.site import Site

_EXCEL_MARK = "\ufeff"
"""This tells Excel that a file is in UTF-8."""


class OrganiserPages:
    def __init__(self, site: Site, state: LadderState, visits: Visits, finals: FinalPages) -> None:
        self._site, self._state, self._visits, self._finals = site, state, visits, finals

    def add_to(self, pages: flask.Blueprint) -> None:
        pages.get("")(self.organiser)
        pages.get("/links.csv")(self.links)
        pages.get("/grades.csv")(self.grades)
        pages.post("/link")(self.replace_organiser_link)
        pages.post("/final")(self.begin_final)
        pages.post("/<int:member>/link")(self.replace_link)
        pages.post("/<int:member>/hand-over")(self.hand_over)
        for action in ("withdraw", "restore"):
            values = {"is_withdrawn": action == "withdraw"}
            pages.post(f"/<int:member>{UPLOAD}/{action}", defaults=values)(self.withdraw)

    def organiser(self) -> str:
        state = self._state
        sites = {number: self._finals.site(number) for number in range(1, state.final)}
        return self._site.render(
            "organiser.html",
            base=self._visits.organiser_page,
            roll=Roll(state, self._site.live.snapshot.for_entrants),
            state=state,
            is_local=self._site.address.is_loopback,
            earlier_finals={number: site.links.home for number, site in sites.items() if site},
        )

    def links(self) -> flask.Response:
        return attachment("links.csv", _EXCEL_MARK + self._state.members.links_as_csv())

    def grades(self) -> flask.Response:
        """Return what `arena grades --format csv` prints, under a name that tells its source."""
        graded = graded_run(self._state.folder)
        with reading(graded.folder) as run:
            failed = failed_checks(graded.folder, run.run.entrants)
            rows = grades.by_name(grades.of_run(Tallies(run), (), failed))
        text = _EXCEL_MARK + csv.rows(grades.flat_rows(rows, ())) + "\n"
        return attachment(f"grades-{graded.source}.csv", text)

    def withdraw(self, visit: Visit, number: int, is_withdrawn: bool) -> ResponseReturnValue:
        upload = upload_numbered(self._state, visit, number)
        if not upload.passed:
            raise RefusalError(409, "Only a version that passed can be withdrawn.")
        self._state.uploads.withdraw(upload, is_withdrawn)
        return done(visit.base)

    def hand_over(self, visit: Visit) -> ResponseReturnValue:
        heir = self._state.members.by_number.get(flask.request.form.get("heir", 0, int))
        if heir is None:
            raise RefusalError(400, "Choose who gets the work.")
        self._state.hand_over(visit.member, heir)
        return done(self._visits.organiser_page)

    def replace_link(self, visit: Visit) -> ResponseReturnValue:
        self._state.members.replace_link(visit.member)
        return done(visit.base)

    def replace_organiser_link(self) -> ResponseReturnValue:
        self._state.members.replace_organiser_link()
        return done(self._visits.organiser_page, location=self._visits.organiser_page)

    def begin_final(self) -> ResponseReturnValue:
        self._state.begin_final(flask.request.args.get("after", 0, int))
        return done(self._visits.organiser_page)
