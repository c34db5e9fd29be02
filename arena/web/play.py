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


class Play:
    def __init__(self, site: Site, tables: BrowserGames, lobby: Lobby) -> None:
        self._site, self._tables, self._lobby = site, tables, lobby
        pages = flask.Blueprint("play", __name__)
        pages.get("")(self.lobby)
        pages.post("")(self.sit_down)
        pages.get("/<token>")(self.table)
        pages.post("/<token>/<any(hint, move, leave):action>")(self.act)
        pages.register_error_handler(TryLaterError, partial(site.refuse, 429))
        pages.register_error_handler(InputError, partial(site.refuse, 409))
        pages.register_error_handler(GoneError, lambda error: site.refuse(404, _GONE))
        site.register_blueprint(pages, url_prefix="/play")

    def _rooms(self) -> dict[int, GameChoice]:
        return dict(enumerate(self._lobby.game_choices(self._site.live.snapshot.summary)))

    def lobby(self) -> str:
        against = flask.request.args.get("against", "")
        rooms = sorted(self._rooms().items(), key=lambda room: against not in room[1].opponents)
        return self._site.render("lobby.html", rooms=rooms, against=against)

    def sit_down(self) -> ResponseReturnValue:
        form, rooms = flask.request.form, self._rooms()
        room = rooms.get(form.get("room", -1, int)) or flask.abort(400, "There is no such game.")
        keys = list(filter(None, form.getlist("opponent")))
        players = len(keys) + 1
        seat = form.get("seat", secrets.randbelow(players), int)
        if not (set(keys) <= set(room.opponents) and players in room.game.players):
            flask.abort(400, "Those opponents cannot play here. Load the page again.")
        setting = Setting(room.game.name, players, room.rules)
        wish = GameRequest(
            room.name, setting, [room.opponents[key] for key in keys], seat % players
        )
        place = f"{self._site.links.play()}/{self._tables.open(wish)}"
        return {"location": place} if wants_json() else flask.redirect(place, 303)

    def _table(self, token: str) -> RemoteBrowserGame:
        words = "This game is over, or was left alone for too long."
        return self._tables.get(token) or flask.abort(404, words)

    def table(self, token: str) -> str:
        self._table(token)
        return self._site.render("table.html", token=token)

    def act(self, token: str, action: str) -> ResponseReturnValue:
        table, form = self._table(token), flask.request.form
        if action == "leave":
            self._tables.remove(token)
            return {"location": self._site.links.play()}
        move, step = form.get("move"), form.get("step", type=int)
        answer = table.hint() if action == "hint" else table.play(move, step)
        if "review" in answer:
            return answer | {"review": self._site.render("review.html", **answer["review"])}
        return answer
