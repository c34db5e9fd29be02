"""These are the pages behind a ladder's secret links. The organiser can act for any entrant."""

import contextlib
import io
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import flask
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from arena.classroom import feedback
from arena.errors import MachineError
from arena.ladder import limits
from arena.ladder.checks_first import await_checks
from arena.ladder.limits import RefusalError
from arena.ladder.overview import WITHDRAWN, Overview, news_of, state_of
from arena.ladder.state import LadderState
from arena.store.uploads import Member, Upload
from arena.web.address import Address
from arena.web.ladder.final import FinalPages
from arena.web.server import site_of
from arena.web.site import Site, wants_json

UPLOADS_ON_A_PAGE, STUDY_SECONDS = 30, 0.5
_NO_ROOM = "The server's disk is full, so nothing was changed. Tell the organiser."
_UPLOAD = "/uploads/<int(max=1000000000):number>"


class Visit(NamedTuple):
    """A Visit is a request for a member's page, whose path is `base`, or for a page below it."""

    member: Member
    by_organiser: bool
    base: str


def _done(place: str, **answer: object) -> ResponseReturnValue:
    return answer if wants_json() else flask.redirect(place, 303)


def _forbid_caching(response: flask.Response) -> flask.Response:
    response.headers["Cache-Control"] = "no-store"
    return response


class Routes:
    def __init__(self, site: Site, state: LadderState, finals: FinalPages) -> None:
        self._site, self._state, self._finals = site, state, finals

    def blueprint(self) -> flask.Blueprint:
        """Return all the routes, below one blueprint that checks the link for each of them."""
        entrant = flask.Blueprint("entrant", __name__)
        entrant.get("")(self.entrant)
        entrant.post("")(self.upload)
        entrant.get(_UPLOAD)(self.verdict)
        entrant.get(f"{_UPLOAD}/file")(self.download)
        entrant.post(f"{_UPLOAD}/go-back")(self.go_back)

        organiser = flask.Blueprint("organiser", __name__)
        organiser.get("")(self.organiser)
        organiser.post("/link")(self.replace_organiser_link)
        organiser.post("/final")(self.begin_final)
        organiser.post("/<int:member>/link")(self.replace_link)
        for action in ("withdraw", "restore"):
            values = {"is_withdrawn": action == "withdraw"}
            organiser.post(f"/<int:member>{_UPLOAD}/{action}", defaults=values)(self.withdraw)
        organiser.register_blueprint(entrant, url_prefix="/<int:member>")

        secret = flask.Blueprint("secret", __name__)
        secret.register_blueprint(entrant, url_prefix="/entrant/<token>")
        secret.register_blueprint(organiser, url_prefix="/organiser/<token>")
        secret.before_request(self._check_link)
        secret.after_request(_forbid_caching)
        refuse = self._site.refuse
        secret.register_error_handler(RefusalError, lambda error: refuse(error.status, error))
        secret.register_error_handler(MachineError, lambda error: refuse(507, _NO_ROOM))
        return secret

    def _check_link(self) -> None:
        """Answer 404 unless the link is valid. On a member's pages, give the route a `visit`."""
        members, arguments = self._state.members, flask.request.view_args or {}
        token, number = arguments.pop("token"), arguments.pop("member", None)
        if "secret.organiser" not in flask.request.blueprints:
            member = members.member_with(token) or flask.abort(404)
            arguments["visit"] = Visit(member, False, f"{self._site.links.root}/entrant/{token}")
        elif not members.is_organiser(token):
            flask.abort(404)
        elif number is not None:
            member = members.by_number.get(number) or flask.abort(404)
            arguments["visit"] = Visit(member, True, f"{self._organiser_page()}/{number}")

    def _upload(self, visit: Visit, number: int) -> Upload:
        sent = self._state.uploads.of(visit.member.number)
        return {upload.number: upload for upload in sent}.get(number) or flask.abort(404)

    def entrant(self, visit: Visit) -> str:
        state, private = self._state, self._site.live.snapshot.for_entrants
        sent = state.uploads.of(visit.member.number)
        overview = Overview(private, state.uploads, visit.member, sent)
        most = None if "all" in flask.request.args else UPLOADS_ON_A_PAGE
        bots = list(feedback.bots_of_entrant(private, overview.entrant, self._site.studies.of))
        return self._site.render(
            "entrant.html",
            visit=visit,
            overview=overview,
            lines=[overview.listed(upload) for upload in sent[::-1][:most]],
            bots=bots,
            output=feedback.output_of(private, bots),
            closed=state.why_closed(visit.by_organiser),
            news=self._site.news(),
            link=state.members.link(visit.member),
            limits=limits,
            withdrawn=WITHDRAWN,
        )

    def upload(self, visit: Visit) -> ResponseReturnValue:
        flask.request.max_content_length = limits.LARGEST_REQUEST
        try:
            sent = flask.request.files.getlist("file")
        except RequestEntityTooLarge:
            raise RefusalError(413, limits.TOO_LARGE) from None
        except OSError:
            raise RefusalError(507, _NO_ROOM) from None
        if len(sent) != 1 or not sent[0].filename:
            raise RefusalError(400, "Choose one file. To send several, put them in a zip archive.")
        name, data = sent[0].filename, sent[0].read()
        number = self._state.receive(visit.member, name, data, visit.by_organiser)
        return _done(visit.base, upload=number)

    def verdict(self, visit: Visit, number: int) -> ResponseReturnValue:
        uploads, upload = self._state.uploads, self._upload(visit, number)
        state = state_of(upload, uploads.of(upload.member))
        if upload.passed is None:
            ahead = sum(other.id < upload.id for other in uploads.unchecked())
            return {"state": state, "admitted": None, "ahead": ahead}
        text = uploads.verdict(upload).text + f"\n{WITHDRAWN}" * upload.is_withdrawn
        if wants_json():
            return {"state": state, "admitted": upload.may_play, "text": text}
        return self._site.render("verdict.html", visit=visit, upload=upload, text=text)

    def download(self, visit: Visit, number: int) -> flask.Response:
        upload = self._upload(visit, number)
        content = io.BytesIO(self._state.uploads.content(upload.digest))
        return flask.send_file(content, "application/octet-stream", True, upload.name)

    def go_back(self, visit: Visit, number: int) -> ResponseReturnValue:
        self._state.go_back_to(self._upload(visit, number), visit.by_organiser)
        return _done(visit.base)

    def withdraw(self, visit: Visit, number: int, is_withdrawn: bool) -> ResponseReturnValue:
        upload = self._upload(visit, number)
        if not upload.passed:
            raise RefusalError(409, "Only a version that passed can be withdrawn.")
        self._state.uploads.withdraw(upload, is_withdrawn)
        return _done(visit.base)

    def replace_link(self, visit: Visit) -> ResponseReturnValue:
        self._state.members.replace_link(visit.member)
        return _done(visit.base)

    def _organiser_page(self) -> str:
        link = self._state.members.organiser_link
        return self._site.links.root + link.removeprefix(self._site.address.public)

    def organiser(self) -> str:
        state, private = self._state, self._site.live.snapshot.for_entrants
        sent: dict[int, list[Upload]] = {}
        for upload in state.uploads.every():
            sent.setdefault(upload.member, []).append(upload)
        overviews = [
            Overview(private, state.uploads, member, sent.get(member.number, []))
            for member in state.members.present
        ]
        homes = {number: self._finals.home(number) for number in range(1, state.final)}
        return self._site.render(
            "organiser.html",
            base=self._organiser_page(),
            overviews=overviews,
            state=state,
            news=self._site.news(),
            earlier_finals={number: home for number, home in homes.items() if home},
        )

    def replace_organiser_link(self) -> ResponseReturnValue:
        self._state.members.replace_organiser_link()
        return _done(self._organiser_page(), location=self._organiser_page())

    def begin_final(self) -> ResponseReturnValue:
        self._state.begin_final(flask.request.args.get("after", 0, int))
        return _done(self._organiser_page())


@contextlib.contextmanager
def ladder_site_of(state: LadderState, address: Address, private: bool = False) -> Iterator[Site]:
    """Yield the site of a running ladder: its run's pages, its secret pages and its finals."""
    members = state.members
    with (
        site_of(state.folder, address, private, state.trusts_entrants, has_entrants=True) as site,
        contextlib.closing(FinalPages(site, state, private)) as finals,
    ):
        site.news = lambda: news_of(state, site.live.snapshot.summary)
        site.final_home = lambda: finals.home(state.final)
        site.is_link = lambda word: bool(members.member_with(word) or members.is_organiser(word))
        site.studies.patience = STUDY_SECONDS
        site.studies.await_turn = partial(await_checks, state.uploads, state.closing)
        site.url_map.strict_slashes = False  # A chat program may add a slash to a link.
        site.register_blueprint(Routes(site, state, finals).blueprint())
        yield site
