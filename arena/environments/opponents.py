"""A learner's opponents are bots. Python bots run in this process, and commands in their own."""

import os
import weakref
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import numpy as np
from msgspec.structs import replace

from arena.config import yaml_types
from arena.config.arguments import NOWHERE, mapping_node
from arena.config.schema import BotConfig, Setting
from arena.entries.terms import limits_of
from arena.errors import ArenaError, InputError
from arena.execution.batch import MOST_GAMES_FOR_A_PROGRAM
from arena.faults import Fault
from arena.games.arrays import Array
from arena.players.in_process import InProcessPlayer
from arena.players.player import BotSpec, BreakdownError, Player, Views
from arena.players.rows import Rows
from arena.plugins.bot import Form
from arena.plugins.installed import find_game
from arena.session import BotReference, Session
from arena.submissions import commands
from arena.submissions.errors import LoadError

Reference = BotReference | Mapping[str, Any] | tuple[BotReference, Mapping[str, Any]]
"""An opponent is given as a bot, as (bot, params), or as a mapping as in a config's `bots`."""


@dataclass(eq=False)
class _CommandProcess:
    slot: int
    player: Player
    begun: int = 0
    open: set[int] = field(default_factory=set)


class _Program:
    """A _Program spreads a command's games over processes, and is asked like one Player.

    A command is never told that a game is over, so each process gets only so many games.
    """

    form = Form()

    def __init__(self, session: Session, spec: BotSpec, setting: Setting) -> None:
        self._cache, self._spec, self._setting = session.players, spec, setting
        self._processes: list[_CommandProcess] = []
        self._process_of: dict[int, _CommandProcess] = {}

    def _process_for(self, seed: int) -> _CommandProcess:
        if seed not in self._process_of:
            if not self._processes or self._processes[-1].begun == MOST_GAMES_FOR_A_PROGRAM:
                taken = {process.slot for process in self._processes}
                slot = min(set(range(len(taken) + 1)) - taken)
                spec = replace(self._spec, name=f"{self._spec.name} {slot}")
                player = self._cache.player(spec, self._setting)
                self._processes.append(_CommandProcess(slot, player))
                player.start()
            process = self._process_of[seed] = self._processes[-1]
            process.begun += 1
            process.open.add(seed)
        return self._process_of[seed]

    def ask(self, seeds: list[int], views: Views) -> list[int | Fault]:
        requests: defaultdict[_CommandProcess, dict[int, Any]] = defaultdict(dict)
        for seed, view in zip(seeds, views):
            requests[self._process_for(seed)][seed] = view
        answers: dict[int, int | Fault] = {}
        for process, view_of in requests.items():
            answers.update(zip(view_of, process.player.ask(list(view_of), view_of.values())))
        return [answers[seed] for seed in seeds]

    def forget(self, seed: int) -> None:
        if process := self._process_of.pop(seed, None):
            process.open.remove(seed)
            process.player.forget(seed)
            if not process.open and process.begun == MOST_GAMES_FOR_A_PROGRAM:
                self._processes.remove(process)
                process.player.close()


def _spec(session: Session, reference: Reference, setting: Setting) -> BotSpec:
    game = find_game(setting.game)
    if callable(reference) and not isinstance(reference, type):
        raise InputError("Only vector_env takes a function as an opponent. Here, give a bot.")
    if isinstance(reference, tuple):
        reference = {"bot": reference[0], "params": reference[1]}
    given = dict(reference) if isinstance(reference, Mapping) else {"bot": reference}
    bot = given.pop("bot", None)
    node = mapping_node(given, "opponents")
    listed = yaml_types.read(node, BotConfig, "an opponent")
    if listed.command:
        folder = Path(listed.dir).resolve() if listed.dir else None
        words = commands.split(listed.command, node)
        loaded = session.catalog.command(listed.name or "command", game, folder, words)
    elif bot := bot or listed.name:
        loaded = session.find(game, bot)
    else:
        raise NOWHERE.error('an opponent needs "bot" or "command".')
    spec = session.enter(loaded, loaded.name, node.get("params"))
    return replace(spec, limits=limits_of(session.file, listed, node))


class OpponentBot:
    """An OpponentBot plays in any number of games at once. Each game is known by the bot's seed.

    It can be pickled: the copy's bot is shown the earlier views of the games in progress.
    """

    def __init__(self, reference: Reference, setting: Setting) -> None:
        self._reference, self._setting = reference, setting
        self._shown: defaultdict[int, list[Any]] = defaultdict(list)
        self._load()

    def _load(self) -> None:
        session = Session()  # It keeps the bot's files until the finalizer closes it.
        self._finalizer = weakref.finalize(self, _close, session, os.getpid())
        self._player: Player | _Program
        try:
            spec = _spec(session, self._reference, self._setting)
            session.players.close()
            if spec.source.command:
                self._player = _Program(session, spec, self._setting)
            else:
                self._player = InProcessPlayer(spec, self._setting, session.classes)
                self._player.start()
        except (LoadError, BreakdownError) as error:
            raise InputError(str(error)) from None
        self._name, self.form = spec.name, self._player.form

    def choose(self, seeds: list[int], views: Sequence[Any]) -> list[int]:
        """Return for each view the index of the bot's move. Raise ArenaError at a fault."""
        shown = self._shown
        for seed, view in zip(seeds, views):
            shown[seed].append(view)
        return cast(list[int], self._answers(lambda: self._player.ask(seeds, views)))

    def act(self, rows: Rows) -> Array:
        """Return an array bot's action for each row. Raise ArenaError at a fault."""
        answers = self._answers(lambda: cast(Player, self._player).act(rows))
        is_packed = isinstance(answers, bytes)
        return np.array(memoryview(answers) if is_packed else answers, np.intp)

    def _answers(self, request: Callable[[], Sequence[int | Fault]]) -> Any:
        if not self._finalizer.alive:  # An environment may be used again after `close`.
            self._load()
        try:
            answers = request()
        except BreakdownError as error:
            answers = [error.fault]
        if not isinstance(answers, bytes) and Fault in map(type, answers):
            fault = next(answer for answer in answers if isinstance(answer, Fault))
            raise ArenaError(f"The opponent {self._name} has a fault: {fault.message}")
        return answers

    def forget(self, seed: int) -> None:
        if self._shown.pop(seed, None):
            self._player.forget(seed)

    def close(self) -> None:
        self._finalizer()

    def __getstate__(self) -> tuple[Reference, Setting, dict[int, list[Any]]]:
        return self._reference, self._setting, self._shown

    def __setstate__(self, state: tuple[Reference, Setting, dict[int, list[Any]]]) -> None:
        self._reference, self._setting, shown = state
        self._shown = defaultdict(list)
        self._load()
        for seed, views in shown.items():
            for view in views:
                self.choose([seed], [view])


def _close(session: Session, owner: int) -> None:
    if os.getpid() == owner:  # A forked process must leave its parent's session open.
        session.close()
