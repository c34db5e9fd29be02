"""These are the pages on which a person plays against bots."""

import secrets
from functools import partial

import flask
from flask.typing import ResponseReturnValue

from arena.authoring.browser_game import GameRequest
from arena.authoring.browser_games import BrowserGames, RemoteBrowserGame, TryLaterError
from arena.authoring.lobby import GameChoice, Lobby
from arena.config.schema import Setting
from arena.errors import InputError
from arena.system.child import GoneError
from arena.web.site import Site, wants_json

_GONE = "This game has been broken off."


class PlayPages:
    def __init__(self, site: Site, games: BrowserGames, lobby: Lobby) -> None:
        self._site, self._games, self._lobby = site, games, lobby
        pages = flask.Blueprint("play", __name__)
        pages.get("")(self.lobby)
        pages.post("")(self.begin)
        pages.get("/<token>")(self.show)
        pages.post("/<token>/<any(hint, move, leave):action>")(self.act)
        pages.register_error_handler(TryLaterError, partial(site.refuse, 429))
        pages.register_error_handler(InputError, partial(site.refuse, 409))
        pages.register_error_handler(GoneError, lambda error: site.refuse(404, _GONE))
        site.register_blueprint(pages, url_prefix="/play")

    def _choices(self) -> dict[int, GameChoice]:
        return dict(enumerate(self._lobby.game_choices(self._site.live.snapshot.summary)))

    def lobby(self) -> str:
        against = flask.request.args.get("against", "")
        choices = sorted(
            self._choices().items(), key=lambda choice: against not in choice[1].opponents
        )
        return self._site.render("lobby.html", choices=choices, against=against)

    def begin(self) -> ResponseReturnValue:
        form, choices = flask.request.form, self._choices()
        choice = choices.get(form.get("room", -1, int)) or flask.abort(
            400, "There is no such game."
        )
        keys = list(filter(None, form.getlist("opponent")))
        players = len(keys) + 1
        seat = form.get("seat", secrets.randbelow(players), int)
        if not (set(keys) <= set(choice.opponents) and players in choice.game.players):
            flask.abort(400, "Those opponents cannot play here. Load the page again.")
        setting = Setting(choice.game.name, players, choice.rules)
        request = GameRequest(
            choice.name, setting, [choice.opponents[key] for key in keys], seat % players
        )
        place = f"{self._site.links.play()}/{self._games.open(request)}"
        return {"location": place} if wants_json() else flask.redirect(place, 303)

    def _game(self, token: str) -> RemoteBrowserGame:
        words = "This game is over, or was left alone for too long."
        return self._games.get(token) or flask.abort(404, words)

    def show(self, token: str) -> str:
        self._game(token)
        return self._site.render("table.html", token=token)

    def act(self, token: str, action: str) -> ResponseReturnValue:
        game, form = self._game(token), flask.request.form
        if action == "leave":
            self._games.remove(token)
            return {"location": self._site.links.play()}
        move, step = form.get("move"), form.get("step", type=int)
        answer = game.hint() if action == "hint" else game.play(move, step)
        if "review" in answer:
            return answer | {"review": self._site.render("review.html", **answer["review"])}
        return answer
