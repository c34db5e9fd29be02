"""The bots that one worker keeps ready."""

import time
from collections.abc import Callable
from typing import Self

from msgspec.structs import replace

from arena.config.schema import Limits, Setting
from arena.players.local import LocalPlayer
from arena.players.output import BotLog
from arena.players.player import BotSpec, BreakdownError, Player, Sandbox
from arena.players.process.command import CommandPlayer
from arena.players.process.hosted import HostedPlayer
from arena.players.process.launcher import Launcher, Template
from arena.submissions.loading import Offer
from arena.submissions.sources import LoadError, Source
from arena.system import this_system

MOST_KEPT = 48
"""Bots kept loaded. Each isolated one is a process and two open files of the worker's."""


class PlayerCache:
    def __init__(self, sandbox: Sandbox, capture: bool = True) -> None:
        self._system = this_system()
        self._sandbox = sandbox
        self._capture = capture
        self._launcher: Launcher | None = None
        self._logs: dict[str, BotLog] = {}
        self._kept: list[tuple[tuple[BotSpec, Setting], Template | LocalPlayer]] = []
        self._seen: dict[Source, tuple[object, float]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        while self._kept:
            self._kept.pop()[1].close()
        if self._launcher:
            self._launcher.close()

    def player(self, spec: BotSpec, setting: Setting) -> Player:
        """The bot, for one batch. It must be closed before it is asked for again."""
        log = self.log(spec.name)
        if not spec.isolated:
            # An installed class is one object, so what it prepared holds for one setting only.
            self._kept = [e for e in self._kept if e[0][0].isolated or e[0][1] == setting]
        kept = self._keep(
            (spec, setting),
            lambda: (
                self._launch().template(spec, setting)
                if spec.isolated
                else LocalPlayer(spec, setting, log if self._capture else None)
            ),
        )
        if isinstance(kept, LocalPlayer):
            return kept
        return (CommandPlayer if spec.source.command else HostedPlayer)(kept, log)

    def offers(self, source: Source, limits: Limits) -> list[Offer]:
        """Import a source in a process of its own to learn its bots, or raise LoadError."""
        template = self._launch().template(BotSpec(source.name, source, limits=limits), None)
        player = HostedPlayer(template, self.log(source.name))
        try:
            player.start()
            player.check()
        except BreakdownError as error:
            fault = error.fault
            if fault.kind != "start":
                file = source.path.name if source.path else source.name
                fault = replace(fault, summary=f"{file}: on import, it {fault.summary}", file=file)
            raise LoadError(fault) from None
        finally:
            player.close()
            template.close()
        return player.offers

    def unchanged(self, source: Source) -> bool:
        """Whether the files are still those that were fingerprinted."""
        if source.kind == "class" or source.bundled:
            return True
        stamps, good_until = self._seen.get(source, (None, 0.0))
        started = time.monotonic()
        if started < good_until:
            return True
        try:
            now = [(file, (s := file.stat()).st_mtime_ns, s.st_size) for file in source.files()]
            if now != stamps and source.sealed().fingerprint != source.fingerprint:
                return False
        except (OSError, LoadError):
            return False
        # Thousands of files are looked at less often, so that looking stays a small cost.
        spent = time.monotonic() - started
        self._seen[source] = now, started + 20 * spent * (len(now) > 100)
        return True

    def _keep(
        self, key: tuple[BotSpec, Setting], make: Callable[[], Template | LocalPlayer]
    ) -> Template | LocalPlayer:
        at = next((i for i, entry in enumerate(self._kept) if entry[0] == key), None)
        self._kept.append((key, make()) if at is None else self._kept.pop(at))
        if len(self._kept) > MOST_KEPT:
            self._kept.pop(0)[1].close()
        return self._kept[-1][1]

    def log(self, name: str) -> BotLog:
        if name not in self._logs:
            self._logs[name] = BotLog(name)
        return self._logs[name]

    def _launch(self) -> Launcher:
        if self._launcher is None:
            if self._system.can_fork:
                from arena.players.process.forking import ForkingLauncher

                self._launcher = ForkingLauncher(self._system, self._sandbox)
            else:
                from arena.players.process.spawning import SpawningLauncher

                self._launcher = SpawningLauncher(self._system, self._sandbox)
        return self._launcher
