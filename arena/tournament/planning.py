"""This module checks a config, finds its bots and makes its plan. It writes nothing."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import msgspec
from msgspec.structs import replace

from arena.config.file import ConfigFile
from arena.config.finale import check_finale
from arena.config.schema import Anchor, Setting, TournamentConfig
from arena.config.settings import tournament_settings
from arena.config.yaml_tree import Node
from arena.entries.catalog import Catalog
from arena.entries.field import Field, FieldBuilder, entry_of
from arena.entries.found import FoundBot
from arena.entries.roster import read_roster
from arena.errors import suggestion
from arena.plugins.bot import Bot
from arena.plugins.installed import find_game
from arena.store.past import Past
from arena.store.people import Person
from arena.store.records import (
    GRADING_SUFFIX,
    Grading,
    Playoff,
    Tournament,
)
from arena.text import count
from arena.tournament import knockout_field
from arena.tournament.opponents import GradingBots, OpponentFinder
from arena.tournament.plan import Plan, TournamentPlan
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
    check_finale(file, settings)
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

    has_finale = is_final or not catalog.has_open_field
    tournaments: dict[str, TournamentPlan] = {}
    fields: dict[str, Field] = {}
    listings = [(*one, setting) for one, setting in zip(file.tournaments(), settings)]
    for listed, node, setting in sorted(listings, key=lambda one: bool(one[0].knockout)):
        name = listed.name or setting.game
        builder = FieldBuilder(file, catalog, find_game(setting.game))
        knockout = None
        if options := listed.as_knockout:
            league = file.league_of(listed)
            league_name = league and (league[0].name or setting.game)
            fields[name], knockout = knockout_field.seedable(
                builder, catalog, listed, node, options, league_name, fields.get(league_name or "")
            )
        else:
            fields[name] = builder.build(listed.bots, node.at("bots"))
        planned = _plan_tournament(listed, setting, fields[name], catalog, config.seed, node)
        playoff = Playoff() if listed.playoff and has_finale else None
        tables = 0 if knockout else planned.tournament.tables
        tournament = replace(planned.tournament, tables=tables, knockout=knockout, playoff=playoff)
        tournaments[name] = planned._replace(tournament=tournament)
        if (total := sum(planned.games for planned in tournaments.values())) > MOST_GAMES_IN_RUN:
            raise node.error(
                f"this makes {total:,} games, and the limit is {MOST_GAMES_IN_RUN:,}. Lower games, "
                "sample the tables with max_tables, or keep to some bots' with gauntlet."
            )
    in_order = (tournaments[listed.name or setting.game] for listed, _, setting in listings)
    plans = [one for one in in_order if has_finale or not one.tournament.knockout]
    warnings = catalog.warnings
    if config.grading:
        games = [(find_game(one.setting.game), fields[one.tournament.name]) for one in plans]
        for at, found in enumerate(OpponentFinder(file, catalog, games).find(config.grading)):
            if (tournament := plans[at].tournament).is_graded:
                grading = found.grading(config.grading, tournament, catalog.entrants, is_final)
                plans[at] = _with_grading(plans[at], found, grading)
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
        msgspec.to_builtins(replace(config, seed=None)),
        tuple(plans),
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
        tournament=replace(plan.tournament, grading=grading),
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


def most_games(listed: TournamentConfig, players: int, gives_games: bool, tables: int) -> int:
    """Return the games for each table or, with a precision, their cap."""
    games = listed.games
    if listed.precision and not gives_games:
        most = MOST_GAMES_IN_RUN // 10 // max(1, tables)
        games = max(games, min(GAMES_FOR_PRECISION, most))
    return -(-games // players) * players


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
        if listed.knockout:
            raise node.error(
                f"a knockout needs two bots, but there {'is one' if names else 'are none'}. "
                f"Bundled bots take part only if the knockout's `bots` lists them.{failures}"
            )
        raise node.at("bots").error(
            f"a table of {players} needs {players} bots, but there "
            f"{'is' if len(names) == 1 else 'are'} only {count(len(names), 'bot')}. "
            f"Add bots or lower players.{failures}"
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
        most_games(listed, players, node.get("games") is not None, schedule.tables),
        schedule.tables,
        tuple(entry_of(bot, spec) for bot, spec in field),
        {anchor.bot: anchor.elo for anchor in anchors},
        precision=listed.precision,
        luck=listed.luck,
        has_open_field=has_open_field,
        openings=setting.openings,
        score_decides=setting.score_decides,
    )
    specs = tuple(spec for _, spec in field if spec)
    versions = {bot.version.fingerprint: bot.version for bot, _ in field if bot.version}
    precedences = {
        bot.seed_name: bot.submission.precedence
        for bot in playing
        if bot.submission and bot.is_uploaded
    }
    return TournamentPlan(tournament, specs, schedule, versions, gauntlet, precedences)
