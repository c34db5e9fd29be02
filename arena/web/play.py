"""The pages for playing against bots."""

import secrets
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

import flask
import msgspec
from flask.typing import ResponseReturnValue

from arena.authoring.table import Opponent, Wish
from arena.authoring.tables import RemoteTable, Tables, TryLaterError
from arena.config.schema import Setting
from arena.errors import InputError
from arena.games import Game
from arena.games.bundled import GAMES
from arena.plugins.installed import find_game
from arena.report.digest import Digest
from arena.submissions.loading import Plugin
from arena.submissions.sources import bundled_sources
from arena.system import this_system
from arena.system.child import GoneError
from arena.web.site import Site, wants_json

T = TypeVar("T")


class Room(NamedTuple):
    """A tournament to play in, or a game that the run has none of."""

    name: str
    game: Game
    players: int
    rules: dict[str, Any]
    opponents: dict[str, Opponent]
    """By the value that the form has for each."""


class Play:
    def __init__(self, site: Site, tables: Tables, is_trusted: bool) -> None:
        self._site, self._tables = site, tables
        self._offers_entrants = is_trusted or not this_system().sandbox_shortfall()
        self._bundled = [offer for source in bundled_sources() for offer in Plugin(source).offers]
        site.add_url_rule("/play", view_func=self.lobby)
        site.add_url_rule("/play", view_func=self.sit_down, methods=["POST"])
        site.add_url_rule("/play/<token>", view_func=self.table)
        site.add_url_rule("/play/<token>/<action>", view_func=self.act, methods=["POST"])

    def _bundled_of(self, game: str) -> dict[str, Opponent]:
        names = sorted(offer.name for offer in self._bundled if offer.game == game)
        return {f"bundled-{name}": Opponent(name) for name in names}

    def _rooms(self, digest: Digest) -> Iterator[Room]:
        for section in (section for section in digest.sections if section.can_replay):
            own = section.stored.tournament
            field = {
                bot.key: Opponent(bot.name, (bot.entry.seed_name, bot.entry.fingerprint))
                for bot in section.bots
                if bot.entry.kind not in ("", "class") and not bot.entry.reason
                if self._offers_entrants or bot.entry.entrant is None
            }
            rest = self._bundled_of(own.game).items()
            field |= {value: one for value, one in rest if one.name not in section.named}
            yield Room(own.name, find_game(own.game), own.players, own.rules, field)
        for game in GAMES:
            if all(own.game != game.name for own in digest.run.tournaments):
                rules = msgspec.to_builtins(game.Rules())
                yield Room(game.name, game(), game.players[0], rules, self._bundled_of(game.name))

    def lobby(self) -> str:
        against = flask.request.args.get("against", "")
        rooms = list(enumerate(self._rooms(self._site.live.edition.digest)))
        rooms.sort(key=lambda room: against not in room[1].opponents)
        return self._site.render("lobby.html", rooms=rooms, against=against)

    def sit_down(self) -> ResponseReturnValue:
        form, rooms = (
            flask.request.form,
            dict(enumerate(self._rooms(self._site.live.edition.digest))),
        )
        room = rooms.get(form.get("room", -1, int)) or flask.abort(400, "There is no such game.")
        values = list(filter(None, form.getlist("opponent")))
        players = len(values) + 1
        seat = form.get("seat", secrets.randbelow(players), int)
        if not (set(values) <= set(room.opponents) and players in room.game.players):
            flask.abort(400, "Those opponents cannot play here. Load the page again.")
        setting = Setting(room.game.name, players, room.rules)
        wish = Wish(room.name, setting, [room.opponents[one] for one in values], seat % players)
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

    def _table(self, token: str) -> RemoteTable:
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
