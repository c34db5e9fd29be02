"""These routes let an entrant try a draft, and watch its games."""

from typing import NamedTuple

import flask
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import RequestEntityTooLarge

from arena.authoring.brief import Brief
from arena.authoring.lobby import Lobby
from arena.games import Game
from arena.games.interface import share_ahead
from arena.games.state import counted_scores
from arena.ladder import limits
from arena.ladder.limits import RefusalError
from arena.ladder.state import LadderState
from arena.ladder.trier import DRAFT_NAME, TryRequest
from arena.ladder.tries import Tries
from arena.plugins.installed import is_from_openspiel
from arena.report.replays import Replays
from arena.store.games import StoredGame
from arena.store.uploads import Upload, in_play
from arena.submissions.sources import SEARCHER
from arena.web.ladder.visits import Visit
from arena.web.site import Site

_LARGEST_REQUEST = (limits.DRAFT_KILOBYTES + 4) << 10
_TOO_LONG = f"A try takes up to {limits.DRAFT_KILOBYTES} KB of code. Submit a longer bot instead."
_GONE = "Only the games of your latest try are kept. Try your bot again."


class TryOpponent(NamedTuple):
    label: str
    bot: str | Upload
    is_suggested: bool = False


class TriedGame(NamedTuple):
    """A TriedGame is one game of a try, in which the draft had this `seat`."""

    number: int
    game: StoredGame
    seat: int

    @property
    def share(self) -> float:
        return share_ahead(self.game.ranks, self.seat)

    @property
    def score(self) -> float:
        return counted_scores(self.game.ranks, self.game.scores)[self.seat]

    @property
    def has_fault(self) -> bool:
        return any(fault.seat == self.seat for fault in self.game.record.faults)


def _author(visit: Visit) -> tuple[int, bool]:
    """Return whose tries these are. The organiser's leave the entrant's own alone."""
    return visit.member.number, visit.by_organiser


class TryPages:
    def __init__(self, site: Site, state: LadderState, tries: Tries) -> None:
        self._site, self._state, self._tries = site, state, tries
        self._lobby = Lobby(is_trusted=False)

    def add_to(self, pages: flask.Blueprint) -> None:
        pages.post("/try")(self.begin)
        pages.get("/try")(self.latest)
        pages.get("/try/<int:number>/<int:index>")(self.replay)

    def opponents(self, visit: Visit, game: Game) -> dict[str, TryOpponent]:
        """Return what an entrant may try a draft against, by the value that the form sends."""
        slow = (*game.slow_bots, SEARCHER) if is_from_openspiel(game) else game.slow_bots
        bundled = [bot for bot in self._lobby.bundled(game) if bot.name not in slow]
        easy = next((bot for bot in bundled if bot.strength == "easy"), None)
        choices = {
            f"bundled-{bot.name}": TryOpponent(
                f"{bot.name} ({bot.strength})" if bot.strength else bot.name, bot.name, bot is easy
            )
            for bot in bundled
        }
        member = visit.member.number
        if upload := in_play(self._state.uploads.of(member)).get((member, game.name)):
            choices["own"] = TryOpponent(f"your version {upload.number}", upload)
        return choices

    def begin(self, visit: Visit) -> ResponseReturnValue:
        request, brief = flask.request, Brief(self._state.file)
        request.max_content_length = _LARGEST_REQUEST
        try:
            form, file = request.form, request.files.get("file")
        except RequestEntityTooLarge:
            raise RefusalError(413, _TOO_LONG) from None
        game = brief.game_named(form.get("game", ""))
        opponent = game and self.opponents(visit, game).get(form.get("opponent", ""))
        if not (game and opponent):
            raise RefusalError(400, "That opponent cannot play here. Choose another.")
        if not (code := file.read() if file else b"").strip():
            raise RefusalError(400, "The editor is empty. Write a bot, or load the starter.")
        settings = dict(enumerate(brief.settings_of(game)))
        setting = settings.get(form.get("setting", 0, int), settings[0])
        self._tries.begin(
            _author(visit), TryRequest(visit.member.person, code, setting, opponent.bot)
        )
        return self.latest(visit)

    def _games(self, visit: Visit, number: int) -> list[TriedGame]:
        attempt = self._tries.latest(_author(visit))
        if not (attempt and attempt.number == number and attempt.result):
            return []
        games = map(attempt.request.game_of, attempt.result.records)
        return [
            TriedGame(at, game, game.players.index(DRAFT_NAME)) for at, game in enumerate(games, 1)
        ]

    def as_html(self, visit: Visit) -> Markup:
        """Return the part of the page that shows the latest try."""
        if not (attempt := self._tries.latest(_author(visit))):
            return Markup()
        result, ahead = attempt.result, self._tries.ahead_of(attempt)
        games = self._games(visit, attempt.number) if result else []
        values = {"attempt": attempt, "result": result, "ahead": ahead, "games": games}
        return Markup(self._site.render("try.html", visit=visit, **values))

    def latest(self, visit: Visit) -> ResponseReturnValue:
        attempt = self._tries.latest(_author(visit)) or flask.abort(404, _GONE)
        return {"done": attempt.result is not None, "html": self.as_html(visit)}

    def replay(self, visit: Visit, number: int, index: int) -> str:
        tried = {one.number: one for one in self._games(visit, number)}.get(index)
        replays, game = Replays(), (tried or flask.abort(404, _GONE)).game
        game.permanent_id = f"Game {index} of your try"
        replays.add(game, flask.request.args.get("around", type=int))
        back = f"{visit.base}?game={game.tournament.game}#write"
        return self._site.render("game.html", game=game, replays=replays, back=back)
