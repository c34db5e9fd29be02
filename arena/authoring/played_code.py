"""The code of a bot that has played."""

from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from arena.config.arguments import NOWHERE
from arena.config.schema import BotConfig, Config, Limits, Setting
from arena.entries.field import bot_fingerprint
from arena.entries.found import FoundBot
from arena.errors import InputError
from arena.players.player import BotSpec, BreakdownError, Player
from arena.players.python_player import PythonPlayer
from arena.plugins.installed import find_game
from arena.session import Session
from arena.store.reader import Reader
from arena.store.records import Entry, Tournament
from arena.submissions import commands
from arena.submissions.errors import LoadError
from arena.submissions.sources import Source, bundled_sources, installed_sources


class PlayedCode:
    """PlayedCode finds the code with which a bot played in a run.

    With `current`, or if the run did not keep that code, it finds the bot's present files.
    """

    def __init__(
        self, run: Reader, session: Session, current: bool, say: Callable[[list[str]], object]
    ) -> None:
        self._run, self._session, self._current, self._say = run, session, current, say

    def confined(self, entry: Entry, tournament: Tournament) -> BotSpec:
        """Return the bot for a process of its own, under the limits that it had in the run."""
        config = msgspec.convert(self._run.run.config or {"tournaments": []}, Config)
        listings = [b for t in config.tournaments for b in t.bots or () if isinstance(b, BotConfig)]
        listed = next((bot for bot in listings if bot.name == entry.name), BotConfig())
        if entry.kind == "command":
            source = self._program(entry, tournament.game, listed)
            spec = BotSpec(entry.name, source, 0, entry.params)
        else:
            spec = self._python_bot(entry, tournament.game)
        return replace(
            spec, limits=Limits(**entry.limits) if entry.limits else listed.limits or config.limits
        )

    def started_here(self, entry: Entry, tournament: Tournament) -> Player:
        """Return the bot, started in this process. Raise InputError if that cannot be done."""
        if entry.kind == "command":
            raise InputError(
                f'"{entry.name}" is a program of its own, so it cannot run in this process.'
            )
        setting = Setting(tournament.game, tournament.players, tournament.rules)
        try:
            player = PythonPlayer(self._python_bot(entry, tournament.game), setting)
            player.start()
        except (LoadError, BreakdownError) as error:
            raise InputError(str(error)) from None
        return player

    def _program(self, entry: Entry, game: str, listed: BotConfig) -> Source:
        kept, catalog = self._kept(entry), self._session.catalog
        if listed.command:
            words = commands.split(listed.command, NOWHERE)
            return catalog.command(
                entry.name, find_game(game), kept.path if kept else None, words
            ).source
        if not (kept and kept.path):
            raise InputError(f'The run does not have the files of "{entry.name}".')
        return _counterpart(catalog.inspect(catalog.discovery.one(kept.path)), game, entry).source

    def _python_bot(self, entry: Entry, game: str) -> BotSpec:
        kept = None if self._current else self._kept(entry)
        spec = BotSpec(entry.name, kept or self._present(entry, game), entry.offer, entry.params)
        if not kept and bot_fingerprint(spec) != entry.fingerprint:
            self._say([f"{entry.name} has changed since this game."])
        elif kept:
            note = f"Asking {entry.name} as it played. --current asks its files as they are now."
            self._say([note])
        return spec

    def _kept(self, entry: Entry) -> Source | None:
        version = self._run.versions.of(entry)
        if version is None or not version.name:
            return None
        root = self._session.workspace.scratch() / Path(version.name).name
        if not self._run.snapshots.restore(version.fingerprint, root):
            return None
        path = root / entry.file if entry.is_lone and root.is_dir() else root
        return Source("python", entry.submission, path, version.fingerprint, entry.file)

    def _present(self, entry: Entry, game: str) -> Source:
        for source in (*installed_sources(), *bundled_sources()):
            is_bundled = entry.submission == "bundled" and source.name == Path(entry.place).stem
            if is_bundled or (entry.kind == "installed" and source.entry_point == entry.place):
                return source.sealed()
        if entry.kind == "python" and Path(entry.place).exists():
            catalog = self._session.catalog
            found = catalog.discovery.under(Path(entry.place), as_named=True).submissions
            entrant = self._run.run.entrants[entry.entrant or 0] if len(found) > 1 else None
            for one in found:
                if not entrant or one.name == entrant.marks.get("submission"):
                    return _counterpart(catalog.inspect(one), game, entry).source
        raise InputError(f'The code of "{entry.name}" is no longer where the run found it.')


def _counterpart(bots: list[FoundBot], game: str, entry: Entry) -> FoundBot:
    of_game = [bot for bot in bots if bot.game in (game, "")] or bots
    bot = max(of_game, key=lambda bot: (not bot.fault, bot.source.name == entry.submission))
    if bot.problem:
        raise InputError(bot.problem)
    return bot
