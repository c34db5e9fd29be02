"""A config, checked through and ready to play. Making one writes nothing."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arena.config import yaml_types
from arena.config.file import ConfigFile
from arena.config.schema import Anchor, BotConfig, Setting, TournamentConfig
from arena.config.yaml_tree import Node
from arena.entries.catalog import Catalog, FoundBot
from arena.entries.field import Field, FieldBuilder
from arena.errors import InputError, suggestion
from arena.games import Game
from arena.players.cache import PlayerCache
from arena.players.player import BotSpec, Sandbox
from arena.plugins.installed import find_game
from arena.store.records import Tournament
from arena.submissions.sources import Source
from arena.system import this_system
from arena.text import count
from arena.tournament.schedule import Schedule

MOST_GAMES_IN_RUN = 100_000_000
MOST_BOTS_IN_FIELD = 2000


class TournamentPlan(NamedTuple):
    """One tournament. The schedule numbers bots as `bots` and the entries do."""

    tournament: Tournament
    bots: list[BotSpec]
    schedule: Schedule

    @property
    def setting(self) -> Setting:
        return Setting(self.tournament.game, self.tournament.players, self.tournament.rules)

    @property
    def games(self) -> int:
        return self.tournament.games * self.tournament.tables


class Plan(NamedTuple):
    name: str
    folder: Path
    seed: int | None
    config: dict[str, Any]
    sandbox: Sandbox
    needs_sandbox: bool
    events: list[TournamentPlan]
    failed: list[FoundBot]
    warnings: list[str]


def read_game(name: str, node: Node) -> Game:
    try:
        return find_game(name)
    except InputError as error:
        raise node.error(str(error)) from None


def read_rules(game: Game, node: Node | None) -> dict[str, Any]:
    """Every option, with the defaults filled in."""
    given = node and not node.is_null
    rules = yaml_types.read(node, game.Rules, "rules") if node and given else game.Rules()
    filled: dict[str, Any] = msgspec.to_builtins(rules)
    return filled


def check_players(game: Game, players: int, node: Node) -> None:
    if players not in game.players:
        allowed = f"{game.players[0]} to {game.players[-1]}"
        raise node.error(f"{game.name.title()} is for {allowed} players, not {players}.")


def sandbox_for(file: ConfigFile, hidden: Sequence[Path]) -> tuple[Sandbox, list[str]]:
    """The sandbox that the config asks for, and a warning if the system falls short of it."""
    config, at = file.config, file.root.at("sandbox")
    shortfall = this_system().sandbox_shortfall()
    if config.sandbox == "required" and config.isolation == "none":
        raise at.error("sandbox: required needs isolation: process.")
    if config.sandbox == "required" and shortfall:
        raise at.error(f"the sandbox is required, but cannot be had. {shortfall}")
    on = config.sandbox != "off" and config.isolation == "process"
    return Sandbox(on, tuple(hidden)), [shortfall] if on and shortfall else []


def plugin_paths(file: ConfigFile) -> list[Path]:
    """Those under `plugins`, then those that only a `from` names."""
    config, root = file.config, file.root
    paths = [file.locate(text, root.at("plugins", i)) for i, text in enumerate(config.plugins)]
    for i, tournament in enumerate(config.tournaments):
        for j, bot in enumerate(tournament.bots or ()):
            if isinstance(bot, BotConfig) and bot.from_:
                paths.append(file.locate(bot.from_, root.at("tournaments", i, "bots", j)))
    return paths


def default_folder(name: str) -> Path:
    return Path("results", re.sub(r"[^\w.-]+", "-", name).strip(".-")[:60] or "run")


def make_plan(file: ConfigFile, out: Path | None = None, live: Sequence[Source] = ()) -> Plan:
    config = file.config
    name = config.name or file.path.stem
    folder = out or default_folder(name)
    nodes = [file.root.at("tournaments", i) for i in range(len(config.tournaments))]
    # What needs no bot is checked first, since finding bots runs their code and takes time.
    settings = [_setting(own, node) for own, node in zip(config.tournaments, nodes)]
    _check_names([own.name or s.game for own, s in zip(config.tournaments, settings)], nodes)
    paths = plugin_paths(file)
    private = (file.path.resolve(), folder.resolve())
    sandbox, warnings = sandbox_for(file, [*private, *paths])

    events: list[TournamentPlan] = []
    with PlayerCache(sandbox) as cache:
        catalog = Catalog(cache, config.limits, private)
        for path in paths:
            catalog.add(path)
        for source in live:
            catalog.add_class(source)
        for own, setting, node in zip(config.tournaments, settings, nodes):
            builder = FieldBuilder(file, catalog, find_game(setting.game))
            field = builder.build(own.bots, node.at("bots"))
            events.append(_event(own, setting, field, config.seed or 0, node))
            if (total := sum(event.games for event in events)) > MOST_GAMES_IN_RUN:
                raise node.error(
                    f"this makes {total:,} games, and the limit is {MOST_GAMES_IN_RUN:,}. "
                    "Lower games, sample the tables with max_tables, "
                    "or keep to some bots' with gauntlet."
                )
    folders = [e.source.path for event in events for e in event.bots if e.source.command]
    sandbox = Sandbox(sandbox.on, tuple({*sandbox.hidden, *filter(None, folders)}))
    return Plan(
        name,
        folder,
        config.seed,
        msgspec.to_builtins(msgspec.structs.replace(config, seed=None)),
        sandbox,
        config.sandbox == "required",
        events,
        [bot for bot in catalog.found if bot.problem],
        warnings + catalog.warnings,
    )


def _setting(own: TournamentConfig, node: Node) -> Setting:
    game = read_game(own.game, node.at("game"))
    check_players(game, own.players, node.at("players"))
    return Setting(game.name, own.players, read_rules(game, node.get("rules")))


def _check_names(names: list[str], nodes: list[Node]) -> None:
    seen = set()
    for name, node in zip(names, nodes):
        if name in seen:
            raise node.error(f'a second tournament is named "{name}". Give each its own "name".')
        seen.add(name)


def _event(
    own: TournamentConfig, setting: Setting, field: Field, seed: int, node: Node
) -> TournamentPlan:
    names = [spec.name for spec in field.bots]
    players = setting.players
    if len(names) < players:
        failures = "".join(f" Failed to load: {bot.problem}" for bot in field.failed[:3])
        raise node.at("bots").error(
            f"a table of {players} needs {players} bots, but there are only "
            f"{count(len(names), 'bot')}. Add bots or lower players.{failures}"
        )
    if len(names) > MOST_BOTS_IN_FIELD:
        raise node.at("bots").error(
            f"has {len(names):,} bots, and the limit is {MOST_BOTS_IN_FIELD:,}."
        )

    def member(name: str, at: Node) -> str:
        for bot in field.failed:
            if bot.name == name:
                raise at.error(f'the bot "{name}" failed to load: {bot.problem}')
        alike = [known for known in names if known.casefold() == name.casefold()]
        if name not in names and len(alike) != 1:
            raise at.error(f'no bot of this tournament is named "{name}".{suggestion(name, names)}')
        return name if name in names else alike[0]

    gauntlet = {member(name, node.at("gauntlet", i)) for i, name in enumerate(own.gauntlet)}
    anchor = own.anchor and Anchor(member(own.anchor.bot, node.at("anchor")), own.anchor.elo)
    name = own.name or setting.game
    schedule = Schedule(names, players, gauntlet, own.max_tables, f"{seed} {name}")
    if schedule.tables < schedule.fewest_tables:
        raise node.at("max_tables").error(
            f"max_tables must be at least {schedule.fewest_tables}, or some of the "
            f"{len(names)} bots could not be compared."
        )
    games = -(-own.games // players) * players
    tournament = Tournament(
        name, setting.game, players, setting.rules, games, schedule.tables, field.entries(), anchor
    )
    return TournamentPlan(tournament, field.bots, schedule)
