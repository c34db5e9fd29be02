"""These are the pages on which a person plays against bots."""

import secrets
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import flask
import msgspec
from flask.typing import ResponseReturnValue

from arena.authoring.browser_game import GameRequest
from arena.authoring.browser_games import BrowserGames, RemoteBrowserGame, TryLaterError
from arena.authoring.lobby import GameChoice, Lobby
from arena.config.schema import Setting
from arena.errors import InputError
from arena.plugins import game_files
from arena.plugins.installed import find_game
from arena.report.rulebooks import Rulebook
from arena.system.child import GoneError
from arena.web.site import Site, wants_json

_GONE = "The game was left, or nobody moved for too long, or the server was stopped."
_COOKIE = "arena-tables"
"""This cookie lists the paths of a visitor's latest tables, so that the lobby can lead back."""
_MOST_REMEMBERED = 6


class Order(NamedTuple):
    """An Order is what a visitor chose in the lobby.

    It is part of the table's path, so "Play again" works when the server has forgotten the table.
    """

    room: str
    seat: str
    """This is an index into the seats, or empty for a random seat."""
    opponents: list[str]

    @classmethod
    def in_form(cls) -> "Order":
        """Read the lobby's form, in which an opponent that is left open is the first one again."""
        form = flask.request.form
        keys = form.getlist("opponent")
        count = form.get("players", len(keys) + 1, int) - 1
        seat = form.get("seat", type=int)
        opponents = [key or keys[0] for key in keys[:count]]
        return cls(str(form.get("room", -1, int)), "" if seat is None else str(seat), opponents)

    @classmethod
    def in_path(cls, text: str) -> "Order":
        parts = text.split("~")
        return cls(parts[0], parts[1], parts[2:]) if len(parts) > 2 else flask.abort(404)

    def for_path(self) -> str:
        return "~".join([self.room, self.seat, *self.opponents])


def _remembered() -> list[str]:
    return flask.request.cookies.get(_COOKIE, "").split("|")[:_MOST_REMEMBERED]


def _never_cached(response: flask.Response) -> flask.Response:
    """Make the Back button load a page anew, since a game may have begun or moved on."""
    response.headers["Cache-Control"] = "no-store"
    return response


class PlayPages:
    def __init__(self, site: Site, games: BrowserGames, lobby: Lobby) -> None:
        self._site, self._games, self._lobby = site, games, lobby
        pages = flask.Blueprint("play", __name__)
        pages.get("")(self.lobby)
        pages.post("")(self.begin)
        pages.get("/<order>/<token>")(self.show)
        pages.post("/<order>/<token>/move")(self.move)
        pages.post("/<order>/<token>/review")(self.review)
        pages.post("/<order>/<token>/leave")(self.leave)
        pages.after_request(_never_cached)
        pages.register_error_handler(TryLaterError, partial(site.refuse, 429))
        pages.register_error_handler(InputError, partial(site.refuse, 409))
        pages.register_error_handler(GoneError, lambda error: site.refuse(404, _GONE))
        site.register_blueprint(pages, url_prefix="/play")

    def _choices(self) -> dict[str, GameChoice]:
        choices = self._lobby.game_choices(self._site.live.snapshot.summary)
        return {str(room): choice for room, choice in enumerate(choices)}

    def _in_progress(self) -> Iterator[tuple[str, GameRequest]]:
        for table in _remembered():
            game = self._games.get(table.rpartition("/")[2])
            if game and not game.is_over:
                yield f"{self._site.links.play()}/{table}", game.request

    def lobby(self) -> str:
        against = flask.request.args.get("against", "")
        choices = sorted(self._choices().items(), key=lambda item: against not in item[1].opponents)
        tables = list(self._in_progress())
        return self._site.render("lobby.html", choices=choices, against=against, tables=tables)

    def _request(self, order: Order) -> GameRequest:
        choice = self._choices().get(order.room) or flask.abort(400, "There is no such game.")
        players = len(order.opponents) + 1
        if not (set(order.opponents) <= set(choice.opponents) and players in choice.game.players):
            flask.abort(400, "Those opponents cannot play here. Choose others on the page Play.")
        return GameRequest(
            choice.name,
            Setting(choice.game.name, players, choice.rules),
            [choice.opponents[key].choice for key in order.opponents],
            int(order.seat) % players if order.seat else secrets.randbelow(players),
            game_files.known(),
        )

    def begin(self) -> ResponseReturnValue:
        order, lobby = Order.in_form(), self._site.links.play()
        table = f"{order.for_path()}/{self._games.open(self._request(order))}"
        place = f"{lobby}/{table}"
        answer = {"location": place} if wants_json() else flask.redirect(place, 303)
        response = flask.make_response(answer)
        going_on = [path.removeprefix(f"{lobby}/") for path, _ in self._in_progress()]
        tables = "|".join([table, *going_on][:_MOST_REMEMBERED])
        response.set_cookie(_COOKIE, tables, path=lobby, httponly=True, samesite="Lax")
        return response

    def _game(self, token: str) -> RemoteBrowserGame:
        return self._games.get(token) or flask.abort(404, _GONE)

    def show(self, order: str, token: str) -> ResponseReturnValue:
        values = {"order": Order.in_path(order), "gone": _GONE}
        if not (remote := self._games.get(token)):
            return self._site.render("closed_table.html", **values), 404
        setting, seat = remote.request.setting, remote.request.seat
        game = find_game(setting.game)
        book = Rulebook(game, setting.players, msgspec.convert(setting.rules, game.Rules), {})
        url = f"{self._site.links.play()}/{order}/{token}"
        start = {"url": url, "game": game.name, "rules": book.rules, "you": seat}
        start = msgspec.to_builtins(start) | {"news": remote.since()}
        return self._site.render("table.html", start=start, book=book, **values)

    def move(self, order: str, token: str) -> ResponseReturnValue:
        """Make the move that was sent, or else let the bots play."""
        game, form = self._game(token), flask.request.form
        seen = form.get("step", -1, int)
        return game.move(form["move"], seen) if "move" in form else game.go_on(seen)

    def review(self, order: str, token: str) -> ResponseReturnValue:
        return self._game(token).review()

    def leave(self, order: str, token: str) -> ResponseReturnValue:
        self._games.remove(token)
        return {"location": self._site.links.play()}
