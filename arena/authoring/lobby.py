"""This module lists the games and opponents that a visitor to a run's pages can choose from."""

from collections.abc import Iterator
from math import inf
from typing import Any, NamedTuple, get_args

import msgspec

from arena.authoring.brief import summary_of
from arena.authoring.browser_game import OpponentChoice
from arena.games import Game
from arena.games.bundled import GAMES
from arena.games.interface import Strength
from arena.plugins.installed import find_game
from arena.report.summary import ListedBot, RunSummary, Section
from arena.submissions.loading import Plugin
from arena.submissions.sources import SEARCHER, bundled_sources, sources_for
from arena.system import this_system

_STRENGTHS = (*get_args(Strength), None)
_STOCK_STRENGTHS: dict[str, Strength] = {"random": "easy", SEARCHER: "hard"}


class Opponent(NamedTuple):
    """An Opponent is a bot as the lobby lists it, with what is known of its strength."""

    choice: OpponentChoice
    is_bundled: bool
    strength: Strength | None = None
    rating: float | None = None
    figure: str = ""
    """This is the rating in words, such as "1620 Elo"."""

    @property
    def name(self) -> str:
        return self.choice.name

    def order(self) -> tuple[bool, int, float]:
        """Return a key that puts bundled bots first, and then the weaker before the stronger."""
        rating = inf if self.rating is None else self.rating
        return not self.is_bundled, _STRENGTHS.index(self.strength), rating


class GameChoice(NamedTuple):
    """A GameChoice is a tournament's game, or a bundled game that the run does not have."""

    name: str
    game: Game
    players: int
    rules: dict[str, Any]
    opponents: dict[str, Opponent]
    """These bots can be chosen, each by a key that is safe to publish."""
    section: int | None = None
    """This is the number of the tournament, from 1."""

    def summary(self) -> str:
        return summary_of(self.game)

    def suggested(self) -> str | None:
        """Return the key of a bot that the game calls easy, or else of the weakest known one."""
        easy = (key for key, bot in self.opponents.items() if bot.strength == "easy")
        known = (key for key, bot in self.opponents.items() if bot.strength or bot.figure)
        return next(easy, None) or next(known, None)


def _in_order(opponents: dict[str, Opponent]) -> dict[str, Opponent]:
    return dict(sorted(opponents.items(), key=lambda item: (item[1].order(), item[1].name)))


def _strength(game: Game, name: str) -> Strength | None:
    return (game.strengths or _STOCK_STRENGTHS).get(name)


def _rated(game: Game, bot: ListedBot) -> Opponent:
    entry = bot.entry
    is_bundled = entry.submission == "bundled"
    strength = _strength(game, bot.name) if is_bundled and not entry.params else None
    choice = OpponentChoice(bot.name, (entry.seed_name, entry.fingerprint))
    rating = bot.line.rating
    return Opponent(choice, is_bundled, strength, *((rating.value, bot.figure) if rating else ()))


class Lobby:
    """A Lobby offers entrants' bots only if there is a sandbox, or if their code `is_trusted`."""

    def __init__(self, is_trusted: bool) -> None:
        self._offers_entrants = is_trusted or not this_system().sandbox_shortfall()
        self._bundled = [offer for source in bundled_sources() for offer in Plugin(source).offers]

    def _bundled_of(self, game: Game) -> dict[str, Opponent]:
        stock = [offer for source in sources_for(game) for offer in Plugin(source).offers]
        return {
            f"bundled-{name}": Opponent(OpponentChoice(name), True, _strength(game, name))
            for name in (offer.name for offer in self._bundled + stock if offer.game == game.name)
        }

    def bundled(self, game: Game) -> list[Opponent]:
        """Return a game's bundled bots, the weakest first."""
        return list(_in_order(self._bundled_of(game)).values())

    def _field_of(self, game: Game, section: Section) -> dict[str, Opponent]:
        field = {
            bot.key: _rated(game, bot)
            for bot in section.bots
            if bot.entry.kind not in ("", "class") and not bot.entry.reason
            if self._offers_entrants or bot.entry.entrant is None
        }
        bundled = self._bundled_of(game).items()
        return field | {key: bot for key, bot in bundled if bot.name not in section.named}

    def game_choices(self, summary: RunSummary) -> Iterator[GameChoice]:
        for number, section in enumerate(summary.sections, 1):
            if section.can_replay and section.stored.tournament.is_graded:
                played = section.stored.tournament
                game = find_game(played.game)
                field = _in_order(self._field_of(game, section))
                yield GameChoice(played.name, game, played.players, played.rules, field, number)
        for game in (kind() for kind in GAMES):
            if all(tournament.game != game.name for tournament in summary.run.tournaments):
                rules, field = msgspec.to_builtins(game.Rules()), _in_order(self._bundled_of(game))
                yield GameChoice(game.name, game, game.players[0], rules, field)
