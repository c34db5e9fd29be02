"""The plan of a final that has begun, made from its own store.

A final keeps the field, the rules and the limits that it began with, whatever becomes of the
config, the roster and the uploads. Only `anchor` and `luck` follow the config, since they change
how the games are rated and not how they are played.
"""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from arena.config.arguments import NOWHERE
from arena.config.file import ConfigFile
from arena.config.schema import Anchor, BotConfig, Config, Limits, TournamentConfig
from arena.config.settings import tournament_settings
from arena.entries.catalog import Catalog
from arena.entries.field import bot_fingerprint
from arena.errors import InputError
from arena.players.player import BotSpec
from arena.plugins.installed import find_game
from arena.store.past import Past
from arena.store.reader import Reader, reading
from arena.store.records import Entry, Run, Seal, Tournament
from arena.submissions import commands
from arena.submissions.errors import LoadError
from arena.submissions.snapshots import Workspace
from arena.submissions.sources import Source
from arena.tournament.plan import Plan, TournamentPlan, schedule_seed
from arena.tournament.schedule import Schedule

PLAY_A_NEW_ONE = "play a new final from the organiser's page"


def plan_of(
    file: ConfigFile, folder: Path, catalog: Catalog, workspace: Workspace, past: Past
) -> Plan:
    """Return the plan that the final in this folder began with, rated as the config says.

    Raise InputError if it is unfinished and one of its bots cannot be had as it was.
    """
    if not past.seals:
        raise InputError(
            f"{folder}: holds the games of a ladder, but not its uploads. "
            "Put the ladder's file ladder.sqlite into this folder."
        )
    with reading(folder) as reader:
        run = reader.run
        is_finished = all(stored.is_finished() for stored in reader.tournaments)
        config = msgspec.convert(run.config, Config)
        isolates = "process" in (config.isolation, file.config.isolation)
        code = None if is_finished else _KeptCode(reader, catalog, workspace, past, isolates)
        tournaments, warnings = [], list[str]()
        for stored, listed in zip(run.tournaments, config.tournaments):
            seal = past.seals[stored.name]
            rated = _rated_as_configured(run, stored, file, warnings)
            tournaments.append(_plan_tournament(rated, listed, seal, code))
    return Plan(
        name=run.name,
        folder=folder,
        seed=int(run.seed),
        config=run.config,
        tournaments=tuple(tournaments),
        failed=(),
        warnings=tuple(warnings),
        entrants=run.entrants,
        past_entrants=run.entrants,
        builds={},
        imports={},
        is_sealed=True,
        is_finished=is_finished,
    )


def _plan_tournament(
    tournament: Tournament, listed: TournamentConfig, seal: Seal, code: "_KeptCode | None"
) -> TournamentPlan:
    """Without `code` the final is finished, and no bot of it will be started."""
    playing = [entry for entry in tournament.entries if entry.kind]
    names = [entry.seed_name for entry in playing]
    seed = schedule_seed(None, tournament.name)
    schedule = Schedule(names, tournament.players, seal.gauntlet, tournament.tables, seed)
    if code is None:
        bots = [BotSpec(entry.name, Source("python", entry.submission, None)) for entry in playing]
        return TournamentPlan(tournament, tuple(bots), schedule, {})

    bots = [code.bot(entry, listed, Limits(**seal.limits[entry.seed_name])) for entry in playing]
    # The withdrawals and the rounds so far are worked out again from the stored games.
    entries = tuple(
        replace(entry, reason=None, fault=None, faults=0) if entry.kind else entry
        for entry in tournament.entries
    )
    at_start = replace(tournament, entries=entries, games=seal.games, tables_left=None, stop=None)
    return TournamentPlan(at_start, tuple(bots), schedule, {}, seal.gauntlet)


def _is_called(name: str, entry: Entry, run: Run) -> bool:
    """Return whether a config may mean this bot by the name."""
    names = [entry.name, entry.submission, f"{entry.submission}/{entry.name}"]
    if entry.entrant is not None:
        entrant = run.entrants[entry.entrant]
        names += [entrant.name, entrant.alias or "", *entrant.marks.values()]
    return name.casefold() in map(str.casefold, names)


def _bots_called(name: str, tournament: Tournament, run: Run) -> list[Entry]:
    playing = [entry for entry in tournament.entries if entry.kind]
    exact = [entry for entry in playing if entry.name == name]
    return exact or [entry for entry in playing if _is_called(name, entry, run)]


def _rated_as_configured(
    run: Run, stored: Tournament, file: ConfigFile, warnings: list[str]
) -> Tournament:
    """Return the tournament with the config's `anchor` and `luck`, if the config still has it."""
    for (listed, _), setting in zip(file.tournaments(), tournament_settings(file)):
        if (listed.name or setting.game, setting.game) != (stored.name, stored.game):
            continue
        anchors = {}
        for anchor in [listed.anchor] if isinstance(listed.anchor, Anchor) else listed.anchor or ():
            bots = _bots_called(anchor.bot, stored, run)
            if len(bots) != 1:
                warnings.append(
                    f'{stored.name}: the anchor "{anchor.bot}" does not name one bot of the '
                    "final, so the final keeps the scale that it has."
                )
                return replace(stored, luck=listed.luck)
            anchors[bots[0].name] = anchor.elo
        return replace(stored, anchors=anchors, luck=listed.luck)
    return stored


class _KeptCode:
    """Makes the bots of an unfinished final ready to play, from the files that it kept."""

    def __init__(
        self, reader: Reader, catalog: Catalog, workspace: Workspace, past: Past, isolates: bool
    ) -> None:
        self._reader, self._catalog, self._workspace = reader, catalog, workspace
        self._isolates = isolates
        self._copies: dict[tuple[str, str], Path | None] = {}

    def bot(self, entry: Entry, listed: TournamentConfig, limits: Limits) -> BotSpec:
        """Return the bot as it began. Raise InputError if that code is nowhere to be found."""

        def as_bot(source: Source) -> BotSpec:
            isolated = source.kind == "command" or (self._isolates and not source.bundled)
            return BotSpec(entry.name, source, entry.offer, entry.params, limits, isolated)

        copy = self._copy(entry)
        if copy and entry.kind == "python":
            path = copy / entry.file if entry.is_lone and copy.is_dir() else copy
            return as_bot(Source("python", entry.submission, path, entry.version, entry.file))
        if entry.kind == "command":
            sources = self._programs(entry, listed, limits, copy)
        else:
            sources = (bot.source for bot in self._catalog.bots if not bot.fault)
        for bot in map(as_bot, sources):
            if bot_fingerprint(bot) == entry.fingerprint:
                return bot
        raise InputError(
            f'{self._reader.folder}: this final cannot go on, because code that "{entry.name}" '
            "needs from outside the run has changed or gone since the final began. "
            f"Put that code back as it was, or {PLAY_A_NEW_ONE}."
        )

    def _copy(self, entry: Entry) -> Path | None:
        """Write out the bot's files, and return where. Bundled and installed bots have none."""
        version = self._reader.versions.of(entry)
        if version is None or not version.name:
            return None
        key = version.fingerprint, version.name
        if key not in self._copies:
            root = self._workspace.scratch() / Path(version.name).name
            is_kept = self._reader.snapshots.restore(version.fingerprint, root)
            self._copies[key] = root if is_kept else None
        return self._copies[key]

    def _programs(
        self, entry: Entry, listed: TournamentConfig, limits: Limits, copy: Path | None
    ) -> Iterator[Source]:
        """Yield what the entry's program may be.

        A command that names a file by a path relative to its folder means another file in the
        copy, so the folder that was handed in is tried as well.
        """
        catalog, game = self._catalog, find_game(listed.game)
        handed_in = [Path(entry.place)] if entry.place and Path(entry.place).is_dir() else []
        configured = [
            item.command
            for item in listed.bots or ()
            if isinstance(item, BotConfig) and item.command
            if (item.name or entry.submission) == entry.name
        ]
        for folder in (copy, *handed_in):
            for command in configured:
                with contextlib.suppress(LoadError):
                    words = commands.split(command, NOWHERE)
                    yield catalog.command(entry.name, game, folder, words).source
            if folder:
                found = catalog.inspect(catalog.discovery.one(folder), limits)
                yield from (bot.source for bot in found if not bot.fault)
