"""The bots that one worker keeps ready."""

import logging
import time
from typing import Any, NamedTuple, Self

from msgspec.structs import replace

from arena.config.schema import Limits, Setting
from arena.players.local import LocalPlayer
from arena.players.output import BotLog
from arena.players.player import BotSpec, BreakdownError, Player, Sandbox
from arena.players.process.build import build
from arena.players.process.command import CommandPlayer
from arena.players.process.floor import Floor
from arena.players.process.hosted import HostedPlayer
from arena.players.process.launcher import Launcher, Template
from arena.submissions import commands, files
from arena.submissions.errors import LoadError
from arena.submissions.loading import Classes, Offer
from arena.submissions.sources import Source
from arena.system import this_system

MOST_KEPT = 48
"""Bots kept loaded. Each isolated one is a process and two open files of the worker's."""


class _Kept(NamedTuple):
    spec: BotSpec
    setting: Setting
    bot: Template | LocalPlayer


class PlayerCache:
    """Unless `capture`, bots in this process print where it does. A worker gives the generators
    that it has `inherited`; in any other process, generators are the caller's and are left alone.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        logger: logging.Logger,
        classes: Classes,
        capture: bool = True,
        inherited: list[Any] | None = None,
    ) -> None:
        self._logger, self._classes = logger, classes
        self._system = this_system()
        self._sandbox = sandbox
        self._capture, self._inherited = capture, inherited
        self._floor = Floor(self._system, filtered=sandbox.on and self._system.can_filter)
        self._launcher: Launcher | None = None
        self._logs: dict[tuple[str, str], BotLog] = {}
        self._kept: list[_Kept] = []
        self._seen: dict[Source, tuple[object, float]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        while self._kept:
            self._kept.pop().bot.close()
        if self._launcher:
            self._launcher.close()
            self._launcher = None

    def player(self, spec: BotSpec, setting: Setting) -> Player:
        """The bot, for one batch. It must be closed before it is asked for again."""
        log = self.log(spec.name, spec.source)
        if not spec.isolated:
            # So that a class which is one object is prepared again at its start, not in a move.
            self._kept = [k for k in self._kept if k.spec.isolated or k.setting == setting]
        if spec.source.command:
            self._outside_is_unchanged(spec.source)
        kept = self._keep(spec, setting)
        if isinstance(kept, LocalPlayer):
            return kept
        return (CommandPlayer if spec.source.command else HostedPlayer)(kept, log, self._floor)

    def offers(self, source: Source, limits: Limits, tries: int = 2) -> list[Offer]:
        """Import a source in a process of its own to learn its bots, or raise LoadError."""
        template = self._template(BotSpec(source.name, source, limits=limits), None)
        player = HostedPlayer(template, self.log(source.name, source), self._floor)
        try:
            player.start()
            player.check()
        except BreakdownError as error:
            if error.from_outside and tries > 1:
                return self.offers(source, limits, tries - 1)
            fault = error.fault
            if fault.kind != "start":
                file = source.path.name if source.path else source.name
                fault = replace(fault, summary=f"{file}: on import, it {fault.summary}", file=file)
            if fault.kind != "crash" and (printed := player.last_words()):
                fault = replace(fault, traceback=f"{printed}\n{fault.traceback}")
            raise LoadError(fault) from None
        finally:
            player.close()
            template.close()
        return player.offers

    def build(self, source: Source, limits: Limits, place: str) -> None:
        """Run the source's command as a build of its folder, or raise LoadError."""
        build(self._template(BotSpec(source.name, source, limits=limits), None, True), place)

    def unchanged(self, source: Source) -> bool:
        """Whether the files are still those that were fingerprinted.

        Only an installed package's and those outside a command's folder can change, since all
        others are played from a copy.
        """
        if source.command:
            return self._outside_is_unchanged(source)
        if source.kind != "installed" or source.path is None:
            return True
        stamps, good_until = self._seen.get(source, (None, 0.0))
        started = time.monotonic()
        if started < good_until:
            return True
        try:
            now = [
                (file, (s := file.stat()).st_mtime_ns, s.st_size)
                for file in files.survey(source.path)
            ]
            if now != stamps and source.sealed().fingerprint != source.fingerprint:
                return False
        except (OSError, LoadError):
            return False
        # Thousands of files are looked at less often, so that looking stays a small cost.
        pause = 20 * (time.monotonic() - started) if len(now) > 100 else 0
        self._seen[source] = now, started + pause
        return True

    def _outside_is_unchanged(self, source: Source) -> bool:
        """Since this worker first started the command. Another machine may have other files."""
        paths = commands.outside_files(source.command)
        now = [(path, (s := path.stat()).st_mtime_ns, s.st_size) for path in paths]
        return self._seen.setdefault(source, (now, 0.0))[0] == now

    def _keep(self, spec: BotSpec, setting: Setting) -> Template | LocalPlayer:
        """The bot, now last in line to be dropped."""
        for at, kept in enumerate(self._kept):
            if (kept.spec, kept.setting) == (spec, setting):
                self._kept.append(self._kept.pop(at))
                return kept.bot
        bot: Template | LocalPlayer
        if spec.isolated:
            bot = self._template(spec, setting)
        else:
            log = self.log(spec.name, spec.source) if self._capture else None
            bot = LocalPlayer(spec, setting, self._classes, log, self._floor, self._inherited)
        self._kept.append(_Kept(spec, setting, bot))
        if len(self._kept) > MOST_KEPT:
            self._kept.pop(0).bot.close()
        return bot

    def log(self, name: str, source: Source) -> BotLog:
        key = name, source.fingerprint
        if key not in self._logs:
            self._logs[key] = BotLog(self._logger, *key)
        return self._logs[key]

    def _template(self, spec: BotSpec, setting: Setting | None, builds: bool = False) -> Template:
        launcher = self._launch()
        return launcher.template(launcher.job(spec, setting, builds))

    def _launch(self) -> Launcher:
        if self._launcher is None:
            if self._system.can_fork:
                from arena.players.process.forking import ForkingLauncher

                self._launcher = ForkingLauncher(self._system, self._sandbox)
            else:
                from arena.players.process.spawning import SpawningLauncher

                self._launcher = SpawningLauncher(self._system, self._sandbox)
        return self._launcher
