"""This module plans a final that has begun, from the final's store.

A final keeps the field, the rules and the limits that it began with, whatever becomes of the
config, the roster and the uploads. Only `anchor`, `luck` and the numbers in `grading` follow the
config, since they change how the games are rated and not how they are played.
"""

import contextlib
from pathlib import Path

import msgspec
from msgspec.structs import replace

from arena.config.file import ConfigFile
from arena.config.schema import Anchor, Config, GradingConfig
from arena.config.settings import tournament_settings
from arena.entries.catalog import Catalog
from arena.entries.entrant_names import names_of
from arena.entries.stored_bots import StoredBots
from arena.errors import InputError
from arena.players.player import BotSpec
from arena.store.past import Past
from arena.store.reader import reading
from arena.store.records import Entry, Playoff, Run, Seal, Tournament
from arena.submissions.snapshots import Workspace
from arena.submissions.sources import Source
from arena.tournament.plan import Plan, TournamentPlan
from arena.tournament.planning import schedule_seed
from arena.tournament.schedule import Schedule

PLAY_A_NEW_ONE = "play a new final from the organiser's page"


def plan_of(
    file: ConfigFile, folder: Path, catalog: Catalog, workspace: Workspace, past: Past
) -> Plan:
    """Return the plan that the final in this folder began with, rated as the config says.

    Raise InputError if it is unfinished and the code of one of its bots has changed or is gone.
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
        stored_bots = StoredBots(reader, catalog, workspace)

        def bot_as_it_began(entry: Entry, tournament: Tournament) -> BotSpec:
            if entry.entrant is not None and run.entrants[entry.entrant].is_forgotten:
                raise InputError(
                    f'{folder}: this final cannot go on, because the code of "{entry.name}" was '
                    f"removed with `arena forget`. You can {PLAY_A_NEW_ONE}."
                )
            with contextlib.suppress(InputError):
                bot, code = stored_bots.restore(entry, tournament)
                if code != "changed":
                    isolated = entry.kind == "command" or (isolates and not bot.source.bundled)
                    return replace(bot, isolated=isolated)
            raise InputError(
                f'{folder}: this final cannot go on, because code that "{entry.name}" '
                "needs from outside the run has changed or gone since the final began. "
                f"Put that code back as it was, or {PLAY_A_NEW_ONE}."
            )

        bot_of = _bot_without_code if is_finished else bot_as_it_began
        tournaments, warnings = [], list[str]()
        for stored in run.tournaments:
            rated, seal = _rated_as_configured(run, stored, file, warnings), past.seals[stored.name]
            rated = _graded_as_configured(run, rated, file)
            if not is_finished:
                rated = _at_start(rated, seal)
            playing = [entry for entry in rated.entries if entry.kind]
            bots = tuple(bot_of(entry, rated) for entry in playing)
            names, seed = [entry.seed_name for entry in playing], schedule_seed(None, rated.name)
            schedule = Schedule(names, rated.players, seal.gauntlet, rated.tables, seed)
            planned = TournamentPlan(rated, bots, schedule, {}, seal.gauntlet)
            if grading := rated.grading:
                planned = planned._replace(
                    opponents=tuple(bot_of(other.entry, rated) for other in grading.opponents),
                    baseline=bot_of(grading.baseline, rated) if grading.baseline else None,
                )
            tournaments.append(planned)
        if file.config.grading and not _has_the_same_opponents(run, file.config.grading):
            warnings.append(
                "The final began without the bots that `grading` names, or with others, so its "
                f"points stay as they are. To grade as the config says, {PLAY_A_NEW_ONE}."
            )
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


def _bot_without_code(entry: Entry, tournament: Tournament) -> BotSpec:
    """Return a bot for the plan of a finished final, which starts none of its bots."""
    return BotSpec(entry.name, Source("python", entry.submission, None))


def _at_start(tournament: Tournament, seal: Seal) -> Tournament:
    """Return the tournament as it began. The run derives withdrawals and rounds from its games."""
    entries = tuple(
        replace(entry, reason=None, fault=None, faults=0) if entry.kind else entry
        for entry in tournament.entries
    )
    knockout, playoff = tournament.knockout, tournament.playoff and Playoff()
    return replace(
        tournament,
        entries=entries,
        games=seal.games,
        tables_left=None,
        stop=None,
        knockout=knockout and replace(knockout, seeds=None, rounds=(), is_finished=False),
        playoff=playoff,
        spans={},
    )


def _has_the_same_opponents(run: Run, wanted: GradingConfig) -> bool:
    gradings = [stored.grading for stored in run.tournaments if stored.grading]
    names = {opponent.name for grading in gradings for opponent in grading.opponents}
    return bool(gradings) and names == wanted.beats.keys()


def _graded_as_configured(run: Run, stored: Tournament, file: ConfigFile) -> Tournament:
    """Return the tournament with the config's points, if they are for the matches that it has."""
    began, wanted = stored.grading, file.config.grading
    if not (began and wanted and _has_the_same_opponents(run, wanted)):
        return stored
    opponents = tuple(replace(other, points=wanted.beats[other.name]) for other in began.opponents)
    grading = replace(
        began, plays=wanted.plays, late_factor=wanted.late_factor, opponents=opponents
    )
    return replace(stored, grading=grading)


def _is_called(name: str, entry: Entry, run: Run) -> bool:
    """Return whether a config may mean this bot by the name."""
    names = [entry.name, entry.submission, f"{entry.submission}/{entry.name}"]
    if entry.entrant is not None:
        entrant = run.entrants[entry.entrant]
        names += [*names_of(entrant), *entrant.marks.values()]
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
                    "final, so the final keeps the scale that it has. To change the scale, "
                    "name a bot from the final's standings."
                )
                return replace(stored, luck=listed.luck)
            anchors[bots[0].name] = anchor.elo
        return replace(stored, anchors=anchors, luck=listed.luck)
    return stored
