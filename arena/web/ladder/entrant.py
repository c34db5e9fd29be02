"""These are an entrant's own pages, on which the organiser can act for them."""

from typing import NamedTuple

import flask
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from arena.authoring import wheel
from arena.authoring.starters import python_starter
from arena.classroom import feedback
from arena.games import Game
from arena.ladder import limits
from arena.ladder.limits import RefusalError
from arena.ladder.overview import WITHDRAWN, Overview, state_of
from arena.ladder.progress import Progress
from arena.ladder.state import LadderState
from arena.store.uploads import Upload
from arena.text import decode
from arena.web.ladder.downloads import STARTER_NAME, attachment, brief_for, languages_here
from arena.web.ladder.tries import TryPages
from arena.web.ladder.visits import Visit, Visits, done
from arena.web.markdown import as_html
from arena.web.site import Site, wants_json

UPLOADS_ON_A_PAGE = 30
UPLOAD = "/uploads/<int(max=1000000000):number>"
NO_ROOM = "The server's disk is full, so nothing was changed. Tell the organiser."


class EditedFile(NamedTuple):
    """An EditedFile is what the editor holds at first. The starter has no upload."""

    text: str
    upload: Upload | None


def is_editable(upload: Upload) -> bool:
    return upload.name.lower().endswith(".py") and upload.size <= limits.DRAFT_KILOBYTES << 10


def upload_numbered(state: LadderState, visit: Visit, number: int) -> Upload:
    sent = state.uploads.of(visit.member.number)
    return {upload.number: upload for upload in sent}.get(number) or flask.abort(404)


class EntrantPages:
    def __init__(self, site: Site, state: LadderState, visits: Visits, tries: TryPages) -> None:
        self._site, self._state, self._visits, self._tries = site, state, visits, tries

    def add_to(self, pages: flask.Blueprint) -> None:
        pages.get("")(self.entrant)
        pages.post("")(self.upload)
        pages.get(UPLOAD)(self.verdict)
        pages.get(f"{UPLOAD}/file")(self.download)
        pages.get(f"{UPLOAD}/text")(self.text)
        pages.post(f"{UPLOAD}/go-back")(self.go_back)

    def _overview(self, visit: Visit) -> Overview:
        state, member = self._state, visit.member
        private, sent = self._site.live.snapshot.for_entrants, state.uploads.of(member.number)
        return Overview(private, state.uploads, member, sent, state.members.formerly(member))

    def _text_of(self, upload: Upload) -> str | None:
        return decode(self._state.uploads.content(upload.digest)) if is_editable(upload) else None

    def _edited_file(self, overview: Overview, game: Game, every_game: list[Game]) -> EditedFile:
        """Return the entrant's latest file for this game if it can be edited, or a starter."""
        others = {other.name for other in every_game} - {game.name}
        fitting = (
            upload
            for upload in overview.sent
            if not upload.is_withdrawn
            and (game.name in upload.games or others.isdisjoint(upload.games))
        )
        upload = max(fitting, key=lambda upload: upload.precedence, default=None)
        if upload and (text := self._text_of(upload)) is not None:
            return EditedFile(text, upload)
        return EditedFile(python_starter(STARTER_NAME, game), None)

    def entrant(self, visit: Visit) -> flask.Response:
        state, overview = self._state, self._overview(visit)
        brief = brief_for(state, visit)
        game = brief.game_named(flask.request.args.get("game", "")) or brief.games[0]
        most = None if "all" in flask.request.args else UPLOADS_ON_A_PAGE
        private = overview.private
        bots = list(feedback.bots_of_entrant(private, overview.entrant, self._site.studies.of))
        page = self._site.render(
            "entrant.html",
            visit=visit,
            overview=overview,
            progresses=[Progress(overview, section, bot) for section, bot in overview.bots],
            lines=[overview.listed(upload) for upload in overview.sent[::-1][:most]],
            bots=bots,
            output=feedback.output_of(private, bots),
            closed=state.why_closed(visit.member, visit.by_organiser),
            link=state.members.link(visit.member),
            game=game,
            brief=brief,
            about=state.about,
            markdown=as_html,
            edited=self._edited_file(overview, game, brief.games),
            is_editable=is_editable,
            opponents=self._tries.opponents(visit, game),
            last_try=self._tries.as_html(visit),
            languages=languages_here(),
            wheel=wheel.NAME,
            limits=limits,
        )
        self._visits.sign_in(visit, response := flask.make_response(page))
        return response

    def upload(self, visit: Visit) -> ResponseReturnValue:
        flask.request.max_content_length = limits.LARGEST_REQUEST
        try:
            sent = flask.request.files.getlist("file")
        except RequestEntityTooLarge:
            raise RefusalError(413, limits.TOO_LARGE) from None
        except OSError:
            raise RefusalError(507, NO_ROOM) from None
        if len(sent) != 1 or not sent[0].filename:
            raise RefusalError(400, "Choose one file. To send several, put them in a zip archive.")
        name, data = sent[0].filename, sent[0].read()
        number = self._state.receive(visit.member, name, data, visit.by_organiser)
        return done(visit.base, upload=number)

    def verdict(self, visit: Visit, number: int) -> ResponseReturnValue:
        uploads, upload = self._state.uploads, upload_numbered(self._state, visit, number)
        if not wants_json():
            overview = self._overview(visit)
            line = overview.listed(upload)
            return self._site.render("verdict.html", visit=visit, overview=overview, line=line)
        state = state_of(upload, uploads.of(upload.member))
        if upload.passed is None:
            ahead = sum(other.id < upload.id for other in uploads.unchecked())
            return {"state": state, "admitted": None, "ahead": ahead}
        text = uploads.verdict(upload).text + f"\n{WITHDRAWN}" * upload.is_withdrawn
        return {"state": state, "admitted": upload.may_play, "text": text}

    def download(self, visit: Visit, number: int) -> flask.Response:
        upload = upload_numbered(self._state, visit, number)
        return attachment(upload.name, self._state.uploads.content(upload.digest))

    def text(self, visit: Visit, number: int) -> ResponseReturnValue:
        text = self._text_of(upload_numbered(self._state, visit, number))
        if text is None:
            raise RefusalError(409, "The editor cannot hold that version. Download it instead.")
        return {"text": text}

    def go_back(self, visit: Visit, number: int) -> ResponseReturnValue:
        self._state.go_back_to(upload_numbered(self._state, visit, number), visit.by_organiser)
        return done(visit.base)
