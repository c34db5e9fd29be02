"""The games and the opponents that a visitor to a run's pages can choose from."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from arena.authoring.table import Opponent
from arena.games import Game
from arena.games.bundled import GAMES
from arena.plugins.installed import find_game
from arena.report.summary import RunSummary
from arena.submissions.loading import Plugin
from arena.submissions.sources import bundled_sources
from arena.system import this_system


class Room(NamedTuple):
    """A Room is a tournament to play in, or a bundled game that the run has no tournament of."""

    name: str
    game: Game
    players: int
    rules: dict[str, Any]
    opponents: dict[str, Opponent]
    """The bots that can be chosen, each by a key that is safe to publish."""


class Lobby:
    """A Lobby offers entrants' bots only if there is a sandbox, or if their code `is_trusted`."""

    def __init__(self, is_trusted: bool) -> None:
        self._offers_entrants = is_trusted or not this_system().sandbox_shortfall()
        self._bundled = [offer for source in bundled_sources() for offer in Plugin(source).offers]

    def _bundled_of(self, game: str) -> dict[str, Opponent]:
        names = sorted(offer.name for offer in self._bundled if offer.game == game)
        return {f"bundled-{name}": Opponent(name) for name in names}

    def rooms(self, summary: RunSummary) -> Iterator[Room]:
        for section in (section for section in summary.sections if section.can_replay):
            tournament = section.stored.tournament
            field = {
                bot.key: Opponent(bot.name, (bot.entry.seed_name, bot.entry.fingerprint))
                for bot in section.bots
                if bot.entry.kind not in ("", "class") and not bot.entry.reason
                if self._offers_entrants or bot.entry.entrant is None
            }
            bundled = self._bundled_of(tournament.game).items()
            field |= {key: bot for key, bot in bundled if bot.name not in section.named}
            game = find_game(tournament.game)
            yield Room(tournament.name, game, tournament.players, tournament.rules, field)
        for kind in GAMES:
            if all(tournament.game != kind.name for tournament in summary.run.tournaments):
                rules = msgspec.to_builtins(kind.Rules())
                yield Room(kind.name, kind(), kind.players[0], rules, self._bundled_of(kind.name))
