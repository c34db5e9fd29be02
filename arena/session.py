"""Every command and function that plays games does so through a Session."""

import contextlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from arena.config.arguments import NOWHERE
from arena.config.file import NO_CONFIG, ConfigFile
from arena.config.run_folder import default_folder
from arena.config.schema import Setting
from arena.config.settings import setting_for, toolbox_of
from arena.config.yaml_tree import Node
from arena.entries.catalog import Catalog
from arena.entries.field import enter, read_params
from arena.entries.found import FoundBot
from arena.entries.inspection import Inspector, notes_on_files
from arena.entries.roster import read_roster
from arena.entries.sandbox_rule import NoSandboxError, SandboxRule
from arena.entries.targets import choose, split_target
from arena.errors import InputError
from arena.execution.dispatcher import Dispatcher
from arena.execution.executor import Executor, Inline
from arena.execution.logs import private_logger
from arena.execution.pool import Pool
from arena.execution.scheduler import Scheduler
from arena.games import Game
from arena.players.cache import PlayerCache
from arena.players.player import BotSpec, Sandbox
from arena.plugins.bot import Bot
from arena.store.past import Past, past_of
from arena.submissions import shapes, toolbox_guard
from arena.submissions.snapshots import Workspace
from arena.system import this_system
from arena.tournament import runner
from arena.tournament.plan import Plan
from arena.tournament.planning import Arrivals, make_plan

BotReference = type[Bot] | str | os.PathLike[str]
"""A bot is given as a class, a bot's name, a submission, or SUBMISSION:BOT."""


class Session:
    """A Session owns the sandbox, the catalog and the executor.

    While it is open, workers stay up and keep their bots loaded from one play to the next.

    `out` is the run's folder. `targets` are the bots that are named on the command line, which must
    not read each other, nor anything in `hide`. Games are played on the Dask `cluster` at an
    address if one is given, in this process if `here` is true, and otherwise by `workers`
    processes.
    """

    def __init__(
        self,
        file: ConfigFile = NO_CONFIG,
        *,
        out: Path | None = None,
        targets: Sequence[str] = (),
        workers: int | None = None,
        cluster: str | None = None,
        here: bool = False,
        hide: Sequence[Path] = (),
    ) -> None:
        self.file, self.folder = file, out or default_folder(file.name)
        self._workers, self._cluster, self._here = workers, cluster, here
        self._system = this_system()
        self.log = private_logger()
        self.classes: dict[str, type[Bot]] = {}
        self._dispatcher: Dispatcher | None = None
        self._unread = file.present_plugins()
        self.warnings: list[str] = []

        self._rosters = file.present(file.config.entrants)
        run_paths = (file.path.resolve(), self.folder.resolve()) if file.path.name else ()
        private = (*run_paths, *self._rosters, *hide)
        self.workspace = Workspace(self._system, private)
        named = [target[0].resolve() for target in map(split_target, targets) if target]
        others = (*self._unread, *file.command_folders())
        self.sandbox = self._sandbox((*private, *others, *named, self.workspace.folder))
        self.players = PlayerCache(self.sandbox, self.log, self.classes)
        self.sandbox_rule = SandboxRule(file)
        self.on_loading: Callable[[str], object] = lambda text: None
        """This is called with a line of progress for each submission that a plan loads."""
        self.on_notes: Callable[[list[str]], object] = lambda lines: None
        """This is called with the notes on the files of each submission that `find` loads."""
        self.new_catalog(Past())

    def new_catalog(
        self, past: Past, retries_failures: bool = False, unchanged_since: Catalog | None = None
    ) -> Catalog:
        """Replace the session's catalog by one that goes on from a run's past, and return it."""
        inspector = Inspector(
            self.players,
            self.workspace,
            self.classes,
            past,
            retries_failures,
            toolbox_of(self.file),
        )
        self.catalog = Catalog(
            self.file, inspector, self.sandbox_rule, self.on_loading, unchanged_since
        )
        return self.catalog

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        dispatcher, self._dispatcher = self._dispatcher, None
        try:
            if dispatcher:
                dispatcher.close()
        finally:
            self.players.close()
            self.workspace.close()

    def _sandbox(self, hidden: tuple[Path, ...]) -> Sandbox:
        """Return the sandbox that the config asks for. Warn if the system falls short of it."""
        config, at = self.file.config, self.file.root.at("sandbox")
        shortfall = self._system.sandbox_shortfall()
        if config.sandbox == "required" and config.isolation == "none":
            raise at.error("sandbox: required needs isolation: process.")
        if config.sandbox == "required" and shortfall:
            raise at.error(f"the sandbox is required, but this system lacks it. {shortfall}")
        on = config.sandbox != "off" and config.isolation == "process"
        if on and shortfall:
            self.warnings.append(shortfall)
        return Sandbox(on, hidden)

    def executor(self, workers: int = 0) -> Executor:
        """Return a new executor, which the caller must close."""
        if self._cluster:
            return self._connect(self._cluster)
        if self._here or (self.classes and not self._system.can_fork):
            return Inline(self.sandbox, self.log, self.classes, capture=not self._here)
        size = workers or self._workers or self._system.cores()
        return Pool(self._system, size, self.sandbox, self.log, self.classes)

    def _connect(self, address: str) -> Executor:
        try:
            from arena.execution.dask.cluster import Cluster
        except ModuleNotFoundError as error:
            raise InputError(
                f"--scheduler needs the dask extra ({error.name} is missing). "
                'In a clone of Arena, run: pip install ".[dask]"'
            ) from None
        return Cluster(address, self.sandbox.on, self.sandbox_rule.needs_sandbox, self.log)

    def _dispatch(self) -> Dispatcher:
        if self._dispatcher is None:
            self._dispatcher = Dispatcher(self.executor(), self.log)
        return self._dispatcher

    def read_roster(self) -> None:
        while self._rosters:
            self.catalog.take_roster(read_roster(self._rosters.pop()))

    def read_plugins(self) -> None:
        """Load the config's submissions. That runs them all, so it waits until it is needed."""
        self.read_roster()
        refusal = None
        for path in self._unread:
            try:
                self.catalog.add(path)
            except NoSandboxError as error:
                refusal = refusal or error
        if refusal:
            raise refusal
        if self.file.override_paths():
            self.catalog.add_overrides()
        self._unread = []

    def _named(self, game: Game, name: str) -> FoundBot:
        """Find a bot by name. If a collection may not be run, the other bots can still be found."""
        toolbox_guard.refuse_bot(game.name, name)
        try:
            self.read_plugins()
        except NoSandboxError:
            if not self.catalog.called(name, self.catalog.of_game(game)):
                raise
        return self.catalog.named(game, name, NOWHERE)

    def setting(
        self,
        game: Game,
        players: int | None,
        changes: Node | None = None,
        openings: int | None = None,
    ) -> Setting:
        return setting_for(self.file, game, players, changes, openings)

    def find(self, game: Game, bot: BotReference) -> FoundBot:
        if not isinstance(bot, str | os.PathLike):
            offered = self.catalog.inspect_class(bot)
            return choose(offered, game, offered[0].source.name, "")
        text = os.fspath(bot)
        target = split_target(text)
        if target is None and shapes.is_work(Path(text)):
            raise InputError(f"{text}: there is no such file.")
        if target is None:
            return self._named(game, text)
        path, name = target
        if path.name == text and path.is_dir() and not shapes.is_conventional(path):
            with contextlib.suppress(NoSandboxError):
                self.read_plugins()  # A folder that happens to have a bot's name must not hide it.
            working = [bot for bot in self.catalog.of_game(game) if not bot.fault]
            if named := self.catalog.called(text, working):
                return named
        found = choose(self.catalog.inspect(self.catalog.discovery.one(path)), game, text, name)
        self.on_notes([f"{found.name}: {note}" for note in notes_on_files(found)])
        return found

    def enter(self, bot: FoundBot, name: str, params: Node | None = None) -> BotSpec:
        """Return the bot ready to play outside a run."""
        config = self.file.config
        isolate = config.isolation == "process" and not bot.source.bundled
        return enter(bot, name, read_params(bot, params, NOWHERE), config.limits, isolate)

    def plan(
        self,
        classes: Sequence[type[Bot]] = (),
        retry_faults: bool = False,
        arrivals: Arrivals | None = None,
    ) -> Plan:
        """Return the plan of the config's run, with the submissions as they are on disk."""
        with past_of(self.folder) as past:
            if self.file.config.entrants or arrivals:
                self.sandbox_rule.admit_class()
            catalog = self.new_catalog(past, retry_faults)
            plan = make_plan(self.file, self.folder, catalog, past, classes, arrivals)
        self._unread, self._rosters = [], []
        self.players.close()  # The workers load the bots for themselves.
        return plan

    def run(
        self, plan: Plan, retry_faults: bool = False, watcher: runner.Watcher | None = None
    ) -> None:
        """Play what the run's folder still lacks."""
        runner.run(plan, self._dispatch(), self.log, retry_faults, watcher or runner.Watcher())

    def play(
        self, schedulers: Sequence[Scheduler], tick: Callable[[], object] = lambda: None
    ) -> None:
        """Play all the games that the schedulers want. `tick` is called often."""
        self._dispatch().play(schedulers, tick)
