"""A plan is a config that is checked and ready to play. Making one writes nothing."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec

from arena.config.file import ConfigFile
from arena.config.schema import Anchor, Setting, TournamentConfig
from arena.config.settings import tournament_settings
from arena.config.yaml_tree import Node
from arena.entries.catalog import Catalog
from arena.entries.field import Field, FieldBuilder, entry_of
from arena.entries.found import FoundBot
from arena.entries.roster import read_roster
from arena.errors import suggestion
from arena.games import Game
from arena.players.player import BotSpec
from arena.plugins.bot import Bot
from arena.plugins.installed import find_game
from arena.store.past import Past
from arena.store.people import Person
from arena.store.records import (
    GRADING_SUFFIX,
    Entrant,
    Grading,
    Seal,
    Tournament,
)
from arena.submissions.snapshots import Version
from arena.text import count
from arena.tournament.grading_match import MOST_GAMES
from arena.tournament.opponents import GradingBots, OpponentFinder
from arena.tournament.schedule import Schedule

MOST_GAMES_IN_RUN = 100_000_000
MOST_BOTS_IN_FIELD = 2000
GAMES_FOR_PRECISION = 100_000
"""This is the default of `games` in a tournament with a precision, where that is only a cap."""


class Arrivals(Protocol):
    """Arrivals are the bots that have joined an open field, besides those that its config lists.

    An open field is one that bots may join, or be replaced in, while its games are played and
    watched. It may have too few bots for a table, and its config may name bots that are yet to
    come. Each set of versions gets different dice, since the replays of earlier ones show theirs.
    """

    def add(self, catalog: Catalog, roster: Sequence[Person]) -> None:
        """Add the bots to the catalog, which has this roster."""

    def upload_numbers(self, catalog: Catalog) -> dict[tuple[int, str], int]:
        """Return the number of each version that has arrived, by its entrant and fingerprint."""


class TournamentPlan(NamedTuple):
    """A TournamentPlan is one tournament. Its schedule numbers the bots in the order of `bots`."""

    tournament: Tournament
    bots: tuple[BotSpec, ...]
    schedule: Schedule
    versions: dict[str, Version]
    """These are the versions of its entries, by fingerprint."""
    gauntlet: tuple[str, ...] = ()
    """These are the seed names of the gauntlet's bots."""
    precedences: Mapping[str, int] = {}
    """This has the precedence of each uploaded bot, by its seed name."""
    opponents: tuple[BotSpec, ...] = ()
    """These are the bots of the `opponents` in the tournament's grading."""
    baseline: BotSpec | None = None
    """This is the bot of the `baseline` in the tournament's grading."""

    @property
    def seed_names(self) -> list[str]:
        """These are the seed names of `bots`, in their order."""
        return [entry.seed_name for entry in self.tournament.entries[: len(self.bots)]]

    @property
    def seal(self) -> Seal:
        return Seal(self.tournament.games, self.gauntlet)

    @property
    def setting(self) -> Setting:
        return Setting(self.tournament.game, self.tournament.players, self.tournament.rules)

    @property
    def games(self) -> int:
        return self.tournament.games * self.tournament.tables

    @property
    def most_games_by_name(self) -> dict[str, int]:
        """This has the most games of the tournament and of its grading matches, if it has any."""
        name, grading, players = self.tournament.name, self.tournament.grading, self.setting.players
        games = {name: self.games}
        if grading and grading.results:
            games[name + GRADING_SUFFIX] = len(grading.results) * (MOST_GAMES // players * players)
        return games


class Plan(NamedTuple):
    name: str
    folder: Path
    seed: int | None
    config: dict[str, Any]
    tournaments: tuple[TournamentPlan, ...]
    failed: tuple[FoundBot, ...]
    warnings: tuple[str, ...]
    entrants: tuple[Entrant, ...]
    past_entrants: tuple[Entrant, ...]
    """These are the entrants that the run had when this plan was made."""
    builds: dict[str, Version]
    """These are the folders that were built, by the fingerprints of their sources."""
    imports: dict[str, str]
    is_sealed: bool = False
    """A sealed run keeps the field and the settings that it began with, and retries no game."""
    is_finished: bool = False
    """A finished run is sealed and has all its games. Its tournaments are as they are stored."""
    upload_numbers: Mapping[tuple[int, str], int] = {}
    """This has the number of each uploaded version, by its entrant and fingerprint."""

    @property
    def games(self) -> int:
        return sum(sum(planned.most_games_by_name.values()) for planned in self.tournaments)


def make_plan(
    file: ConfigFile,
    folder: Path,
    catalog: Catalog,
    past: Past,
    classes: Sequence[type[Bot]] = (),
    uploaded: Arrivals | None = None,
    roster: Sequence[Person] | None = None,
    is_final: bool = False,
) -> Plan:
    """Return the plan of a config's run. Raise InputError if the config cannot be played.

    With `uploaded`, the fields are open. A `roster` takes the place of the config's. A final is
    sealed, and is the only run with open fields that plays grading matches.
    """
    config = file.config
    # What needs no bot is checked first, since finding bots runs their code and takes time.
    settings = tournament_settings(file)
    _check_names(file, settings)
    paths = file.plugin_paths()
    if roster is None:
        roster = read_roster(path) if (path := file.roster_path()) else ()
    catalog.take_roster(roster)
    for path in paths:
        catalog.add(path)
    catalog.add_overrides()
    for bot in classes:
        catalog.add_work(catalog.inspect_class(bot))
    if uploaded:
        uploaded.add(catalog, roster)
        catalog.has_open_field = True

    tournaments: list[TournamentPlan] = []
    fields: list[tuple[Game, Field]] = []
    for (listed, node), setting in zip(file.tournaments(), settings):
        game = find_game(setting.game)
        field = FieldBuilder(file, catalog, game).build(listed.bots, node.at("bots"))
        fields.append((game, field))
        tournaments.append(_plan_tournament(listed, setting, field, catalog, config.seed, node))
        if (total := sum(planned.games for planned in tournaments)) > MOST_GAMES_IN_RUN:
            raise node.error(
                f"this makes {total:,} games, and the limit is {MOST_GAMES_IN_RUN:,}. Lower games, "
                "sample the tables with max_tables, or keep to some bots' with gauntlet."
            )
    warnings = catalog.warnings
    if config.grading:
        for at, found in enumerate(OpponentFinder(file, catalog, fields).find(config.grading)):
            tournament = tournaments[at].tournament
            grading = found.grading(config.grading, tournament, catalog.entrants, is_final)
            tournaments[at] = _with_grading(tournaments[at], found, grading)
            warnings += (
                f'{tournament.name}: this game has no bot named "{name}", so `grading` '
                "leaves it out here."
                for name in config.grading.beats
                if name not in found.opponents
            )
    return Plan(
        file.name,
        folder,
        config.seed,
        msgspec.to_builtins(msgspec.structs.replace(config, seed=None)),
        tuple(tournaments),
        tuple({(bot.source.name, bot.problem): bot for bot in catalog.bots if bot.fault}.values()),
        tuple(warnings),
        catalog.entrants,
        past.entrants,
        catalog.builds,
        catalog.imports,
        is_sealed=is_final,
        upload_numbers=uploaded.upload_numbers(catalog) if uploaded else {},
    )


def _with_grading(plan: TournamentPlan, found: GradingBots, grading: Grading) -> TournamentPlan:
    bots = [opponent.bot for opponent in found.opponents.values()]
    return plan._replace(
        tournament=msgspec.structs.replace(plan.tournament, grading=grading),
        versions=plan.versions
        | {bot.version.fingerprint: bot.version for bot in bots if bot.version},
        opponents=tuple(opponent.spec for opponent in found.opponents.values()),
        baseline=found.baseline.spec if found.baseline else None,
    )


def _check_names(file: ConfigFile, settings: list[Setting]) -> None:
    seen = set()
    for (listed, node), setting in zip(file.tournaments(), settings):
        name = listed.name or setting.game
        if name in seen:
            raise node.error(f'a second tournament is named "{name}". Give each its own "name".')
        if name.endswith(GRADING_SUFFIX):
            raise node.at("name").error(
                f'a name that ends in "{GRADING_SUFFIX.strip()}" is kept for grading matches. '
                "Choose another."
            )
        seen.add(name)


def schedule_seed(seed: int | None, tournament: str) -> str:
    """Return what a sample of tables depends on, given the seed in the config."""
    return f"{seed or 0} {tournament}"


def most_games(listed: TournamentConfig, gives_games: bool, tables: int) -> int:
    """Return the games for each table or, with a precision, their cap."""
    games = listed.games
    if listed.precision and not gives_games:
        most = MOST_GAMES_IN_RUN // 10 // max(1, tables)
        games = max(games, min(GAMES_FOR_PRECISION, most))
    return -(-games // listed.players) * listed.players


def _plan_tournament(
    listed: TournamentConfig,
    setting: Setting,
    field: Field,
    catalog: Catalog,
    seed: int | None,
    node: Node,
) -> TournamentPlan:
    playing = [bot for bot, spec in field if spec]
    failed = [bot for bot, spec in field if not spec]
    names = [bot.seed_name for bot in playing]
    players, has_open_field = setting.players, catalog.has_open_field
    if len(names) < players and not has_open_field:
        failures = "".join(f" {bot.failure}" for bot in failed[:3])
        raise node.at("bots").error(
            f"a table of {players} needs {players} bots, but there are only "
            f"{count(len(names), 'bot')}. Add bots or lower players.{failures}"
        )
    if len(names) > MOST_BOTS_IN_FIELD:
        raise node.at("bots").error(
            f"has {len(names):,} bots, and the limit is {MOST_BOTS_IN_FIELD:,}."
        )

    def member(name: str, at: Node) -> FoundBot:
        if bot := catalog.called(name, playing):
            return bot
        if bot := catalog.called(name, failed):
            raise at.error(f'the bot "{name}" failed to load: {bot.problem}')
        hint = suggestion(name, (bot.name for bot in playing))
        raise at.error(f'no bot of this tournament is named "{name}".{hint}')

    def must_exist(name: str) -> bool:
        """Return False for the name of a bot that a ladder may yet be sent."""
        return bool(catalog.called(name, playing)) or not catalog.may_upload(name)

    required = [(i, name) for i, name in enumerate(listed.gauntlet) if must_exist(name)]
    runners = {member(name, node.at("gauntlet", i)).seed_name for i, name in required}
    gauntlet = tuple(sorted(runners))
    anchors: list[Anchor] = []
    given_anchors = [listed.anchor] if isinstance(listed.anchor, Anchor) else listed.anchor or ()
    for i, anchor in enumerate(given_anchors):
        at = node.at("anchor", i)
        if not must_exist(anchor.bot):
            continue
        anchors.append(Anchor(member(anchor.bot, at).name, anchor.elo))
        if anchors[-1].bot in (earlier.bot for earlier in anchors[:-1]):
            raise at.error(f'"{anchor.bot}" is an anchor twice. Keep one.')
    name = listed.name or setting.game
    sample = schedule_seed(seed, name)
    schedule = Schedule(names, players, gauntlet, listed.max_tables, sample)
    if has_open_field and 0 < schedule.tables < schedule.fewest_tables:  # Uploads enlarge it.
        schedule = Schedule(names, players, gauntlet, schedule.fewest_tables, sample)
    if schedule.tables < schedule.fewest_tables and not has_open_field:
        raise node.at("max_tables").error(
            f"max_tables must be at least {schedule.fewest_tables}, or some of the "
            f"{len(names)} bots could not be compared."
        )
    tournament = Tournament(
        name,
        setting.game,
        players,
        setting.rules,
        most_games(listed, node.get("games") is not None, schedule.tables),
        schedule.tables,
        tuple(entry_of(bot, spec) for bot, spec in field),
        {anchor.bot: anchor.elo for anchor in anchors},
        precision=listed.precision,
        luck=listed.luck,
        has_open_field=has_open_field,
    )
    specs = tuple(spec for _, spec in field if spec)
    versions = {bot.version.fingerprint: bot.version for bot, _ in field if bot.version}
    precedences = {
        bot.seed_name: bot.submission.precedence
        for bot in playing
        if bot.submission and bot.is_uploaded
    }
    return TournamentPlan(tournament, specs, schedule, versions, gauntlet, precedences)
