"""This module lists the games and opponents that a visitor to a run's pages can choose from."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from arena.authoring.browser_game import OpponentChoice
from arena.games import Game
from arena.games.bundled import GAMES
from arena.plugins.installed import find_game
from arena.report.summary import RunSummary
from arena.submissions.loading import Plugin
from arena.submissions.sources import bundled_sources
from arena.system import this_system


class GameChoice(NamedTuple):
    """A GameChoice is a tournament's game, or a bundled game that the run does not have."""

    name: str
    game: Game
    players: int
    rules: dict[str, Any]
    opponents: dict[str, OpponentChoice]
    """These bots can be chosen, each by a key that is safe to publish."""


class Lobby:
    """A Lobby offers entrants' bots only if there is a sandbox, or if their code `is_trusted`."""

    def __init__(self, is_trusted: bool) -> None:
        self._offers_entrants = is_trusted or not this_system().sandbox_shortfall()
        self._bundled = [offer for source in bundled_sources() for offer in Plugin(source).offers]

    def _bundled_of(self, game: str) -> dict[str, OpponentChoice]:
        names = sorted(offer.name for offer in self._bundled if offer.game == game)
        return {f"bundled-{name}": OpponentChoice(name) for name in names}

    def game_choices(self, summary: RunSummary) -> Iterator[GameChoice]:
        for section in (section for section in summary.sections if section.can_replay):
            tournament = section.stored.tournament
            field = {
                bot.key: OpponentChoice(bot.name, (bot.entry.seed_name, bot.entry.fingerprint))
                for bot in section.bots
                if bot.entry.kind not in ("", "class") and not bot.entry.reason
                if self._offers_entrants or bot.entry.entrant is None
            }
            bundled = self._bundled_of(tournament.game).items()
            field |= {key: bot for key, bot in bundled if bot.name not in section.named}
            game = find_game(tournament.game)
            yield GameChoice(tournament.name, game, tournament.players, tournament.rules, field)
        for kind in GAMES:
            if all(tournament.game != kind.name for tournament in summary.run.tournaments):
                rules, field = msgspec.to_builtins(kind.Rules()), self._bundled_of(kind.name)
                yield GameChoice(kind.name, kind(), kind.players[0], rules, field)
