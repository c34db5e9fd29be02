"""The pages for playing against bots."""

import secrets
from collections.abc import Callable
from typing import TypeVar

import flask
from flask.typing import ResponseReturnValue

from arena.authoring.browser_game import GameRequest
from arena.authoring.browser_games import BrowserGames, RemoteBrowserGame, TryLaterError
from arena.authoring.lobby import GameChoice, Lobby
from arena.config.schema import Setting
from arena.errors import InputError
from arena.system.child import GoneError
from arena.web.site import Site, wants_json

T = TypeVar("T")


class Play:
    def __init__(self, site: Site, tables: BrowserGames, lobby: Lobby) -> None:
        self._site, self._tables, self._lobby = site, tables, lobby
        site.add_url_rule("/play", view_func=self.lobby)
        site.add_url_rule("/play", view_func=self.sit_down, methods=["POST"])
        site.add_url_rule("/play/<token>", view_func=self.table)
        site.add_url_rule("/play/<token>/<action>", view_func=self.act, methods=["POST"])

    def _rooms(self) -> dict[int, GameChoice]:
        return dict(enumerate(self._lobby.game_choices(self._site.live.snapshot.digest)))

    def lobby(self) -> str:
        against = flask.request.args.get("against", "")
        rooms = sorted(self._rooms().items(), key=lambda room: against not in room[1].opponents)
        return self._site.render("lobby.html", rooms=rooms, against=against)

    def sit_down(self) -> ResponseReturnValue:
        form, rooms = flask.request.form, self._rooms()
        room = rooms.get(form.get("room", -1, int)) or flask.abort(400, "There is no such game.")
        values = list(filter(None, form.getlist("opponent")))
        players = len(values) + 1
        seat = form.get("seat", secrets.randbelow(players), int)
        if not (set(values) <= set(room.opponents) and players in room.game.players):
            flask.abort(400, "Those opponents cannot play here. Load the page again.")
        setting = Setting(room.game.name, players, room.rules)
        wish = GameRequest(
            room.name, setting, [room.opponents[one] for one in values], seat % players
        )
        place = f"{self._site.links.play()}/{self._guarded(lambda: self._tables.open(wish))}"
        return {"location": place} if wants_json() else flask.redirect(place, 303)

    def _guarded(self, action: Callable[[], T]) -> T:
        try:
            return action()
        except TryLaterError as error:
            flask.abort(429, str(error))
        except InputError as error:
            flask.abort(409, str(error))
        except GoneError:
            flask.abort(404, "This game has been broken off.")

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
        actions = {"hint": table.hint, "move": lambda: table.play(move, step)}
        answer = self._guarded(actions.get(action) or flask.abort(404))
        if "review" in answer:
            return answer | {"review": self._site.render("review.html", **answer["review"])}
        return answer
