"""The pages behind the secret links. The organiser can do all that an entrant can, for each."""

import io
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, NoReturn

import flask
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from arena.classroom import feedback
from arena.config.deadline import in_words
from arena.errors import MachineError
from arena.ladder import limits
from arena.ladder.limits import RefusalError
from arena.ladder.overview import WITHDRAWN, Overview, state_of
from arena.ladder.state import LadderState
from arena.store.uploads import Member, NoRoomError, Upload
from arena.text import count
from arena.web.ladder.final import FinalPages
from arena.web.site import Site, wants_json

UPLOADS_ON_A_PAGE, STUDY_SECONDS = 30, 0.5
_NO_ROOM = "The server's disk is full, so nothing was changed. Tell the organiser."


class Visit(NamedTuple):
    member: Member
    by_organiser: bool
    base: str
    """The path of the entrant's page."""


def _done(place: str, **answer: object) -> ResponseReturnValue:
    return answer if wants_json() else flask.redirect(place, 303)


class Routes:
    def __init__(self, site: Site, state: LadderState, final: FinalPages) -> None:
        self._site, self._state, self._final = site, state, final
        site.news, site.takes_large_body = self.news, self._has_link
        site.studies.patience = STUDY_SECONDS
        site.final_home = lambda: final.home(state.final)
        upload = "/uploads/<int(max=1000000000):number>"
        self._for_entrants("GET", "", self.entrant)
        self._for_entrants("POST", "", self.upload)
        self._for_entrants("GET", upload, self.verdict)
        self._for_entrants("GET", f"{upload}/file", self.download)
        self._for_entrants("POST", f"{upload}/go-back", self.go_back)
        for action in ("withdraw", "restore"):
            view = partial(self.withdraw, is_withdrawn=action == "withdraw")
            self._add("POST", f"/organiser/<token>/<int:member>{upload}/{action}", view)
        self._add("POST", "/organiser/<token>/<int:member>/link", self.replace_link)
        self._add("GET", "/organiser/<token>", self.organiser)
        self._add("POST", "/organiser/<token>/link", self.replace_organiser_link)
        self._add("POST", "/organiser/<token>/final", self.begin_final)

    def _for_entrants(self, method: str, tail: str, view: Callable[..., object]) -> None:
        for base in ("/entrant/<token>", "/organiser/<token>/<int:member>"):
            self._add(method, base + tail, view)

    def _add(self, method: str, rule: str, view: Callable[..., object]) -> None:
        """Add a route that checks the link. All are added here, so that none can forget that."""

        def guarded(token: str, member: int | None = None, **rest: int) -> flask.Response:
            visit = self._visit(rule.startswith("/organiser/"), token, member)
            try:
                response = flask.make_response(view(*filter(None, [visit]), **rest))
            except RefusalError as error:
                _refuse(error.status, str(error))
            except MachineError:
                _refuse(507, _NO_ROOM)
            response.headers["Cache-Control"] = "no-store"
            return response

        self._site.add_url_rule(rule, f"{method} {rule}", guarded, methods=[method])
        if method == "GET":  # as a chat program or a hand may leave it
            self._site.add_url_rule(f"{rule}/", f"{method} {rule}/", guarded)

    def _visit(self, by_organiser: bool, token: str, number: int | None) -> Visit | None:
        state, root = self._state, self._site.links.root
        if not by_organiser:
            member = state.members.member_with(token) or flask.abort(404)
            return Visit(member, False, f"{root}/entrant/{token}")
        if not state.members.is_organiser(token):
            flask.abort(404)
        if number is None:
            return None
        member = state.members.by_number.get(number) or flask.abort(404)
        return Visit(member, True, f"{root}/organiser/{token}/{number}")

    def _has_link(self, path: str) -> bool:
        members, words = self._state.members, path.split("/")[:20]
        return any(members.member_with(word) or members.is_organiser(word) for word in words)

    def _upload(self, visit: Visit, number: int) -> tuple[Upload, list[Upload]]:
        sent = self._state.uploads.of(visit.member.number)
        return next((one for one in sent if one.number == number), None) or flask.abort(404), sent

    def news(self) -> tuple[str, ...]:
        state, digest = self._state, self._site.live.snapshot.digest
        waiting = [
            count(number, noun)
            for number, noun in (
                (len(state.uploads.unchecked()), "check"),
                (sum(section.games_left for section in digest.sections), "game"),
            )
            if number
        ]
        lines = [f"Queued: {' and '.join(waiting)}." if waiting else "Nothing is queued."]
        if state.troubles.include_the_machine:
            lines.append("The server has trouble of its own, and goes on once that is mended.")
        elif "games" in state.troubles:
            lines.append("No games can be played at the moment. The organiser's page says why.")
        if closed := state.why_closed():
            lines.append(closed)
        elif deadline := state.file.deadline:
            lines.append(f"Versions are taken until {in_words(deadline)}.")
        return (" ".join(lines),)

    def _overview(self, member: Member, sent: list[Upload]) -> Overview:
        private = self._site.live.snapshot.private
        assert private
        return Overview(private, self._state.uploads, member.person, sent)

    def entrant(self, visit: Visit) -> str:
        site, state, snapshot = self._site, self._state, self._site.live.snapshot
        assert snapshot.private
        overview = self._overview(visit.member, state.uploads.of(visit.member.number))
        most = None if "all" in flask.request.args else UPLOADS_ON_A_PAGE
        bots = list(feedback.bots_of_entrant(snapshot.private, overview.entrant, site.studies.of))
        return site.render(
            "entrant.html",
            visit=visit,
            overview=overview,
            lines=[overview.line(one) for one in overview.sent[::-1][:most]],
            bots=bots,
            output=feedback.output_of(snapshot.private, bots),
            closed=state.why_closed(visit.by_organiser),
            news=self.news(),
            link=state.members.link(visit.member),
            limits=limits,
            withdrawn=WITHDRAWN,
        )

    def upload(self, visit: Visit) -> ResponseReturnValue:
        request = flask.request
        request.max_content_length = limits.LARGEST_REQUEST
        try:
            sent = request.files.getlist("file")
        except RequestEntityTooLarge:
            raise RefusalError(413, limits.TOO_LARGE) from None
        except OSError:
            raise NoRoomError from None
        if len(sent) != 1 or not sent[0].filename:
            raise RefusalError(400, "Choose one file. Several go into a zip archive.")
        name, data = sent[0].filename, sent[0].read()
        number = self._state.receive(visit.member, name, data, visit.by_organiser)
        return _done(visit.base, upload=number)

    def verdict(self, visit: Visit, number: int) -> ResponseReturnValue:
        upload, sent = self._upload(visit, number)
        if upload.passed is None:
            ahead = sum(one.id < upload.id for one in self._state.uploads.unchecked())
            return {"state": state_of(upload, sent), "admitted": None, "ahead": ahead}
        text = self._state.uploads.verdict(upload).text
        text += f"\n{WITHDRAWN}" * upload.is_withdrawn
        if not wants_json():
            return self._site.render("verdict.html", visit=visit, upload=upload, text=text)
        return {"state": state_of(upload, sent), "admitted": upload.may_play, "text": text}

    def download(self, visit: Visit, number: int) -> flask.Response:
        upload, _ = self._upload(visit, number)
        content = io.BytesIO(self._state.uploads.content(upload.digest))
        return flask.send_file(content, "application/octet-stream", True, upload.name)

    def go_back(self, visit: Visit, number: int) -> ResponseReturnValue:
        self._state.go_back_to(self._upload(visit, number)[0], visit.by_organiser)
        return _done(visit.base)

    def withdraw(self, visit: Visit, number: int, is_withdrawn: bool) -> ResponseReturnValue:
        upload, _ = self._upload(visit, number)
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
        state = self._state
        sent: dict[int, list[Upload]] = {}
        for upload in state.uploads.every():
            sent.setdefault(upload.member, []).append(upload)
        rows = [
            (one, self._overview(one, sent.get(one.number, []))) for one in state.members.present
        ]
        homes = {number: self._final.home(number) for number in range(1, state.final)}
        return self._site.render(
            "organiser.html",
            base=self._organiser_page(),
            rows=rows,
            state=state,
            news=self.news(),
            earlier_finals={number: home for number, home in homes.items() if home},
        )

    def replace_organiser_link(self) -> ResponseReturnValue:
        self._state.members.replace_organiser_link()
        return _done(self._organiser_page(), location=self._organiser_page())

    def begin_final(self) -> ResponseReturnValue:
        self._state.begin_final(flask.request.args.get("after", type=int))
        return _done(self._organiser_page())


def _refuse(status: int, words: str) -> NoReturn:
    error = HTTPException(words)
    error.code = status
    raise error
