"""This module keeps the bots of one worker loaded between batches."""

import logging
import time
from collections.abc import Collection, Hashable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from arena.config.schema import Limits, Setting
from arena.players.local import LocalPlayer
from arena.players.machine import MachineCheck, copied_files
from arena.players.output import BotLog
from arena.players.player import BotSpec, BreakdownError, Player, Sandbox
from arena.players.process.build import LEAST_MEMORY_MB, build
from arena.players.process.command import CommandPlayer
from arena.players.process.connection import IsolatedPlayer
from arena.players.process.hosted import HostedPlayer
from arena.players.process.launcher import Launcher
from arena.players.process.running_bots import RunningBots
from arena.players.process.wire import Job
from arena.plugins.game_files import file_of
from arena.submissions import commands, files, notebooks
from arena.submissions.errors import LoadError
from arena.submissions.loading import Classes, Offer
from arena.submissions.sources import Source
from arena.system import disks, this_system
from arena.system.stamps import stamps_of

MOST_MEMORY = 2 << 30
"""One worker's loaded bots may take this many bytes, or fewer on a small machine."""
MOST_DESCRIPTORS = 1024
_DESCRIPTORS_FOR_A_BOT, _OTHER_DESCRIPTORS = 4, 64
_MOST_WITHOUT_FORK = 16
_Isolated = TypeVar("_Isolated", bound=IsolatedPlayer)


def key_of(spec: BotSpec, setting: Setting) -> Hashable:
    """Return a key that is equal for two bots only if one loaded bot can play for both."""
    how = spec.limits, spec.isolated, spec.profiled
    return (
        spec.name,
        spec.source,
        spec.offer,
        *how,
        repr((spec.params, setting)),
        file_of(setting.game),
    )


class PlayerCache:
    """A PlayerCache gives out players, and keeps their bots loaded for the next time.

    With `capture`, what bots in this process print goes to the log. A worker passes the random
    generators that it has `inherited` from its parent. Without that list, all generators are taken
    to be the caller's, and are left alone.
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
        self.sandbox = sandbox
        self._capture, self._inherited = capture, inherited
        self._running_bots = RunningBots(
            self._system, filtered=sandbox.on and self._system.can_filter
        )
        self._launcher: Launcher | None = None
        self._logs: dict[tuple[str, str], BotLog] = {}
        self._players: dict[Hashable, Player] = {}
        """This has each loaded bot's latest player, the least recently used first."""
        self._seen: dict[Source, tuple[object, float]] = {}
        self._copies: dict[Source, list[Path]] = {}

    def close(self) -> None:
        for key in list(self._players):
            self._unload(key)
        if self._launcher:
            self._launcher.close()
            self._launcher = None

    def player(self, spec: BotSpec, setting: Setting) -> Player:
        """Return a player of the bot. Close it before asking for the same bot again."""
        if spec.source.command:
            self._outside_is_unchanged(spec.source)
        key = key_of(spec, setting)
        player = self._players.pop(key, None)
        if isinstance(player, IsolatedPlayer):
            memory = player.memory
            player = self._isolated(type(player), player.job)
            player.memory = memory
        elif spec.isolated:
            kind = CommandPlayer if spec.source.command else HostedPlayer
            player = self._isolated(kind, self._launch().job(spec, setting))
        elif player is None:
            log = self.log(spec.name, spec.source) if self._capture else None
            surroundings = self._running_bots, self._machine_check(spec), self._inherited
            player = LocalPlayer(spec, setting, self._classes, log, *surroundings)
        self._players[key] = player
        return player

    def _isolated(self, kind: type[_Isolated], job: Job) -> _Isolated:
        log = self.log(job.spec.name, job.spec.source)
        return kind(self._launch(), job, log, self._running_bots, self._machine_check(job.spec))

    def _unload(self, key: Hashable) -> None:
        player = self._players.pop(key)
        if isinstance(player, IsolatedPlayer):
            self._launch().discard(player.job)
        else:
            player.close()

    @property
    def most_at_once(self) -> int:
        """Return how many bots can run at once within the limit on open files."""
        if not self._system.can_fork:
            return _MOST_WITHOUT_FORK
        descriptors = min(MOST_DESCRIPTORS, self._system.most_open_files())
        return max(8, (descriptors - _OTHER_DESCRIPTORS) // _DESCRIPTORS_FOR_A_BOT)

    @cached_property
    def _budget(self) -> int:
        return min(MOST_MEMORY, self._system.memory() // 2 // self._system.cores())

    def room(self) -> int:
        """Return how many bots can be loaded at once, judging by those that are."""
        sizes = [player.memory for player in self._players.values()]
        return max(1, min(self.most_at_once, self._budget * len(sizes) // (sum(sizes) + 1)))

    def make_room_for(self, specs: Collection[BotSpec], setting: Setting) -> None:
        """Unload the bots that were used longest ago, until these fit as well.

        A bot whose version has been removed, as on a ladder, goes at once with its working copy.
        """
        wanted = {key_of(spec, setting) for spec in specs}
        for key, player in list(self._players.items()):
            path = player.job.spec.source.path if isinstance(player, IsolatedPlayer) else None
            if key not in wanted and path and not path.exists():
                self._unload(key)
        surplus = len(wanted | self._players.keys()) - self.room()
        for key in [key for key in self._players if key not in wanted][: max(0, surplus)]:
            self._unload(key)

    def offers(self, source: Source, limits: Limits, tries: int = 2) -> list[Offer]:
        """Import a source in a process of its own to learn its bots, or raise LoadError."""
        spec = BotSpec(source.name, source, limits=limits)
        player = self._isolated(HostedPlayer, self._launch().job(spec, None))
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
            if fault.kind == "timeout":
                advice = notebooks.advice_on_time(source.entry_file)
                fault = replace(fault, summary=fault.summary + advice)
            if fault.kind != "crash" and (printed := player.last_output()):
                fault = replace(fault, traceback=f"{printed}\n{fault.traceback}")
            raise LoadError(fault) from None
        finally:
            player.close()
            self._launch().discard(player.job)
        return player.offers

    def build(self, source: Source, limits: Limits, place: str) -> None:
        """Run the source's command as a build of its folder, or raise LoadError."""
        limits = replace(limits, memory_mb=max(limits.memory_mb, LEAST_MEMORY_MB))
        spec = BotSpec(source.name, source, limits=limits)
        launcher = self._launch()
        # A build may delete its own files, so only their folder has to remain.
        machine = MachineCheck(spec, launcher.folder, copied_files(source)[:1])
        build(launcher, launcher.job(spec, None, builds=True), place, machine)

    def require_room(self) -> None:
        """Raise MachineError if isolated bots have nowhere to write."""
        disks.require_room(self._launch().folder)

    def _machine_check(self, spec: BotSpec) -> MachineCheck:
        if spec.source not in self._copies:
            self._copies[spec.source] = copied_files(spec.source)
        copies = self._copies[spec.source]
        folder = self._launcher.folder if self._launcher else disks.temporary_folder()
        # Outside the sandbox, a bot may have deleted a file of its own.
        return MachineCheck(spec, folder, copies if self.sandbox.on else copies[:1])

    def unchanged(self, source: Source) -> bool:
        """Return whether a source's files are still those that were fingerprinted.

        Only the files of an installed package, and those that a command names outside its folder,
        can change. All others are played from a copy.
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
            now = stamps_of(files.survey(source.path))
            if now != stamps and source.sealed().fingerprint != source.fingerprint:
                return False
        except (OSError, LoadError):
            return False
        # Thousands of files are looked at less often, so that looking stays a small cost.
        pause = 20 * (time.monotonic() - started) if len(now) > 100 else 0
        self._seen[source] = now, started + pause
        return True

    def _outside_is_unchanged(self, source: Source) -> bool:
        """Return whether the files that a command names outside its folder are unchanged.

        They are compared with what this worker first saw, since other machines may have other
        files.
        """
        paths = commands.outside_files(source.command)
        now = [stamp.written for stamp in stamps_of(paths)]
        return self._seen.setdefault(source, (now, 0.0))[0] == now

    def log(self, name: str, source: Source) -> BotLog:
        key = name, source.fingerprint
        if key not in self._logs:
            self._logs[key] = BotLog(self._logger, *key)
        return self._logs[key]

    def _launch(self) -> Launcher:
        if self._launcher is None:
            if self._system.can_fork:
                from arena.players.process.forking import ForkingLauncher

                self._launcher = ForkingLauncher(self._system, self.sandbox)
            else:
                from arena.players.process.spawning import SpawningLauncher

                self._launcher = SpawningLauncher(self._system, self.sandbox)
        return self._launcher
