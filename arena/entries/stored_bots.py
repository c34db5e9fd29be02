"""This module turns an entry of a stored run back into a bot that can play."""

import contextlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Literal, NamedTuple

import msgspec

from arena.config.arguments import NOWHERE
from arena.config.schema import BotConfig, Config, Limits
from arena.entries.catalog import Catalog
from arena.entries.field import bot_fingerprint
from arena.entries.found import FoundBot
from arena.errors import InputError
from arena.games.aids import Toolbox
from arena.games.bundled import toolbox_at
from arena.players.player import BotSpec
from arena.plugins.installed import find_game
from arena.store.reader import Reader
from arena.store.records import GRADING_SUFFIX, Entry, Tournament
from arena.store.versions import StoredVersion
from arena.submissions import commands
from arena.submissions.errors import LoadError
from arena.submissions.snapshots import Workspace
from arena.submissions.sources import Source


class RestoredBot(NamedTuple):
    spec: BotSpec
    code: Literal["kept", "unchanged", "changed"]
    """The value "kept" means Python files from the store. Other code is judged by its fingerprint.
    """


class StoredBots:
    """StoredBots finds the code of a run's bots, in the store or where the run found it."""

    def __init__(self, run: Reader, catalog: Catalog, workspace: Workspace) -> None:
        self._run, self._catalog, self._workspace = run, catalog, workspace
        self._copies: dict[StoredVersion, Path | None] = {}

    def restore(self, entry: Entry, tournament: Tournament, current: bool = False) -> RestoredBot:
        """Return the entry's bot with the params and the limits that it had in the run.

        With `current`, a Python bot has its present files even if the store has those that played.
        Raise InputError if the code cannot be found or does not load.
        """

        def spec_of(source: Source) -> BotSpec:
            source = source.bound_by(_toolbox(entry, tournament))
            return BotSpec(entry.name, source, entry.offer, entry.params, Limits(**entry.limits))

        if entry.entrant is not None and self._run.run.entrants[entry.entrant].is_forgotten:
            raise InputError(f'The code of "{entry.name}" was removed with `arena forget`.')
        if entry.kind == "python" and not current and (copy := self._copy(entry)):
            path = copy / entry.file if entry.is_lone and copy.is_dir() else copy
            source = Source("python", entry.submission, path, entry.version, entry.file)
            return RestoredBot(spec_of(source), "kept")
        search = self._programs if entry.kind == "command" else self._present_bots
        changed = []
        for bot in search(entry, tournament):
            if not bot.fault and bot_fingerprint(spec_of(bot.source)) == entry.fingerprint:
                return RestoredBot(spec_of(bot.source), "unchanged")
            changed.append(bot)
        if not changed:
            raise InputError(
                f'The store does not have the code of "{entry.name}", and that code is not where '
                "the run found it. If you still have the files, put them back there."
            )
        if changed[0].problem:
            raise InputError(changed[0].problem)
        return RestoredBot(spec_of(changed[0].source), "changed")

    def _copy(self, entry: Entry) -> Path | None:
        """Write out the entry's version, and return its path. Return None if it was not kept."""
        version = self._run.versions.of(entry)
        if version and version not in self._copies:
            self._copies[version] = self._run.versions.restore(version, self._workspace.scratch())
        return self._copies[version] if version else None

    def _marks(self, entry: Entry) -> dict[str, str]:
        return {} if entry.entrant is None else self._run.run.entrants[entry.entrant].marks

    def _present_bots(self, entry: Entry, tournament: Tournament) -> Iterator[FoundBot]:
        """Yield the Python bot that is at present where the run found the entry's."""
        catalog, bots = self._catalog.with_toolbox(_toolbox(entry, tournament)), []
        if entry.kind == "installed":
            bots = [bot for bot in catalog.bots if bot.source.entry_point == entry.place]
        elif entry.kind == "game":
            bots = [
                bot for bot in catalog.of_game(find_game(tournament.game)) if bot.source.bundled
            ]
            bots = [bot for bot in bots if bot.source.entry_point == entry.place]
        elif entry.submission == "bundled":
            name = PureWindowsPath(entry.place).stem  # This reads the paths of every system.
            bots = [bot for bot in catalog.bots if bot.source.bundled and bot.source.name == name]
        elif entry.kind == "python" and Path(entry.place).exists():
            place = Path(entry.place)  # A file that played alone may lie in a collection.
            discovery = catalog.discovery_with([place.parent] if entry.is_lone else [])
            submissions = discovery.under(place).submissions
            for submission in submissions:
                if len(submissions) == 1 or submission.name == self._marks(entry).get("submission"):
                    bots += catalog.inspect(submission)
        if bots:
            yield _counterpart(entry, tournament, bots)

    def _programs(self, entry: Entry, tournament: Tournament) -> Iterator[FoundBot]:
        """Yield the programs that the entry may stand for, beginning with the likeliest.

        A command that names a file by a path relative to its folder means another file in the
        copy, so the folder that was handed in is tried as well.
        """
        catalog = self._catalog.with_toolbox(_toolbox(entry, tournament))
        game = find_game(tournament.game)
        handed_in = [Path(entry.place)] if entry.place and Path(entry.place).is_dir() else []
        listed = self._listed_commands(entry, tournament)
        for folder in (self._copy(entry), *handed_in):
            for command in listed:
                with contextlib.suppress(LoadError):
                    yield catalog.command(entry.name, game, folder, command)
            if folder and not listed:
                bots = catalog.inspect(catalog.discovery.one(folder), Limits(**entry.limits))
                yield _counterpart(entry, tournament, bots)

    def _listed_commands(self, entry: Entry, tournament: Tournament) -> list[tuple[str, ...]]:
        """Return the commands in the run's config that may be the entry's, likeliest first."""
        run = self._run.run
        if not run.config or "program" not in self._marks(entry):
            return []
        tournaments = msgspec.convert(run.config, Config).tournaments
        name = tournament.name.removesuffix(GRADING_SUFFIX)
        tournaments.sort(key=lambda listed: (listed.name or listed.game) != name)
        listed = [item for one in tournaments for item in one.bots or ()]
        items = [item for item in listed if isinstance(item, BotConfig)]
        # A command without a name is called after its folder, which `dir` need not spell out.
        items.sort(key=lambda item: (item.name or Path(item.dir or "").name) != entry.name)
        return [
            commands.split(item.command, NOWHERE)
            for item in items
            if item.command and (item.name or entry.submission) == entry.name
        ]


def _toolbox(entry: Entry, tournament: Tournament) -> Toolbox:
    return toolbox_at(entry.toolbox, find_game(tournament.game))


def _counterpart(entry: Entry, tournament: Tournament, bots: list[FoundBot]) -> FoundBot:
    """Return the one of these bots that is most likely the entry's."""
    of_game = [bot for bot in bots if bot.game in (tournament.game, "")] or bots
    return max(of_game, key=lambda bot: (not bot.fault, bot.source.name == entry.submission))
