"""This module finds the bots that the config's `grading` sets against the entrants' bots."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from arena.config.file import ConfigFile
from arena.config.schema import GradingConfig
from arena.entries.catalog import Catalog
from arena.entries.field import Field, enter, entry_of, read_params
from arena.entries.found import FoundBot
from arena.errors import suggestion
from arena.games import Game
from arena.players.player import BotSpec
from arena.plugins.installed import find_game
from arena.store.records import Entrant, Grading, MatchResult, Opponent, Tournament

MOST_OPPONENTS = 50


class FoundOpponent(NamedTuple):
    bot: FoundBot
    spec: BotSpec


def _is_handed_in(bot: FoundBot) -> bool:
    return bot.submission is not None and not bot.source.bundled


class GradingBots(NamedTuple):
    """GradingBots are one tournament's bots from `beats`, by name, and its bot for `plays`."""

    opponents: dict[str, FoundOpponent]
    baseline: FoundOpponent | None

    def grading(
        self,
        config: GradingConfig,
        tournament: Tournament,
        entrants: Sequence[Entrant],
        is_final: bool,
    ) -> Grading:
        """Return a grading with unplayed matches for each bot whose entrant gets a grade."""
        awaits_final = tournament.has_open_field and not is_final
        on_roster = {at for at, entrant in enumerate(entrants) if entrant.on_roster}
        graded = () if awaits_final else on_roster or range(len(entrants))
        opponents = tuple(
            Opponent(name, config.beats[name], entry_of(*found))
            for name, found in self.opponents.items()
        )
        results = tuple(
            MatchResult(bot, opponent)
            for bot, entry in enumerate(tournament.entries)
            if entry.kind and entry.entrant in graded
            for opponent in (None, *range(len(opponents)))
        )
        baseline = entry_of(*self.baseline) if self.baseline else None
        return Grading(config.plays, config.late_factor, opponents, baseline, results, awaits_final)


class OpponentFinder:
    """An OpponentFinder looks up names for the tournaments that have these games and fields."""

    def __init__(
        self, file: ConfigFile, catalog: Catalog, fields: Sequence[tuple[Game, Field]]
    ) -> None:
        self._file, self._catalog, self._fields = file, catalog, fields
        self._node = file.root.at("grading", "beats")
        self._bundled = {bot.name.casefold() for bot in catalog.bots if bot.source.bundled}

    def _may_oppose(self, bot: FoundBot, name: str = "") -> bool:
        """Return False for a student's bot, and for any that only borrows a bundled bot's name."""
        if bot.is_uploaded or self._catalog.is_on_roster(bot):
            return False
        if not _is_handed_in(bot) or name.casefold() not in self._bundled:
            return True
        return any(
            bot.name == (item if isinstance(item, str) else item.name or item.bot)
            for listed in self._file.config.tournaments
            if find_game(listed.game).name == bot.game
            for item in listed.bots or ()
        )

    def _ready(self, bot: FoundBot, spec: BotSpec | None = None) -> FoundOpponent:
        """Return a bot with the `spec` that it has in a field, or with the config's limits."""
        if spec is None:
            config, params = self._file.config, read_params(bot, None, self._node)
            spec = enter(bot, bot.name, params, config.limits, config.isolation == "process")
            bot = replace(bot, entrant=None)  # It plays no tournament, so it gets no grades.
        # A bundled bot is trusted, as in `compare`, so no busy machine makes it time out.
        return FoundOpponent(bot, replace(spec, isolated=spec.isolated and not bot.source.bundled))

    def _find(self, name: str, game: Game, field: Field) -> FoundOpponent | None:
        """Look in the field, then in the other fields of the game, and then in the catalog."""
        others = [other for its_game, other in self._fields if its_game.name == game.name]
        unlisted: Field = [(bot, None) for bot in self._catalog.of_game(game)]
        for rows in (field, *others, unlisted):
            allowed = [bot for bot, _ in rows if self._may_oppose(bot, name)]
            if found := self._catalog.called(name, allowed):
                if found.fault:
                    raise self._node.error(f'the bot "{name}" failed to load: {found.problem}')
                return self._ready(found, next(spec for bot, spec in rows if bot is found))
        return None

    def find(self, config: GradingConfig) -> list[GradingBots]:
        """Return for each field the bots that the config names and its game has.

        Raise InputError for a name that no game has, and for two names of one bot.
        """
        names = list(config.beats)
        if len(names) > MOST_OPPONENTS:
            raise self._node.error(
                f"beats has {len(names)} bots, but the limit is {MOST_OPPONENTS}."
            )
        found: list[dict[str, FoundOpponent]] = [{} for _ in self._fields]
        lines = self._node.value if isinstance(self._node.value, dict) else {}
        for name in names:
            at = lines.get(name, self._node)
            for (game, field), of_field in zip(self._fields, found):
                if opponent := self._find(name, game, field):
                    if opponent in of_field.values():
                        raise at.error(
                            f'beats names the bot "{opponent.bot.name}" twice. Keep one.'
                        )
                    of_field[name] = opponent
            if not any(name in of_field for of_field in found):
                raise at.error(self._not_found(name))
        return [
            GradingBots(of_field, self._baseline(game))
            for of_field, (game, _) in zip(found, self._fields)
        ]

    def _not_found(self, name: str) -> str:
        bots = [bot for game, _ in self._fields for bot in self._catalog.of_game(game)]
        if self._catalog.called(name, [bot for bot in bots if self._catalog.is_on_roster(bot)]):
            return (
                f'"{name}" is a bot of someone on the roster, and no grade may hang on that. '
                "Name a bundled bot, or one of your own from `plugins`."
            )
        bots += (bot for _, field in self._fields for bot, _ in field)
        hint = suggestion(name, {bot.name: None for bot in bots if self._may_oppose(bot)})
        return f'beats: no bot for the games of this config is named "{name}".{hint}'

    def _baseline(self, game: Game) -> FoundOpponent | None:
        """Return the strongest of the game's simple bots, if it comes with any."""
        for name in reversed(game.baselines):
            for bot in self._catalog.of_game(game):
                if bot.name == name and not (_is_handed_in(bot) or bot.fault or bot.offer.required):
                    return self._ready(bot)
        return None
