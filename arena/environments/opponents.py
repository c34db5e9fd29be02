"""Bots as a learner's opponents. Python bots run in this process, and commands in their own."""

import os
import weakref
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from msgspec.structs import replace

from arena.config import yaml_types
from arena.config.arguments import NOWHERE, mapping_node
from arena.config.schema import BotConfig, Setting
from arena.entries.terms import limits_of
from arena.errors import ArenaError, InputError
from arena.execution.batch import MOST_GAMES_FOR_A_BOT
from arena.faults import Fault
from arena.games import State
from arena.players.loaded_bot import LoadedBot
from arena.players.player import BotSpec, BreakdownError, Player
from arena.plugins.installed import find_game
from arena.session import BotReference, Session
from arena.submissions import commands
from arena.submissions.errors import LoadError

Reference = BotReference | Mapping[str, Any] | tuple[BotReference, Mapping[str, Any]]
"""A bot; one with its params; or a mapping as in a config's `bots`."""


class _Position:
    """As much of a state as a command is asked about."""

    def __init__(self, view: Any) -> None:
        self._view, self.moves = view, view.moves

    def view(self) -> Any:
        return self._view


@dataclass
class _Process:
    slot: int
    player: Player
    begun: int = 0
    open: set[int] = field(default_factory=set)


class _Program:
    """A command is never told that a game is over, so each process gets only so many."""

    def __init__(self, session: Session, spec: BotSpec, setting: Setting) -> None:
        self._cache, self._spec, self._setting = session.players, spec, setting
        self._processes: list[_Process] = []
        self._process_of: dict[int, _Process] = {}

    def _process_for(self, seed: int) -> _Process:
        if seed not in self._process_of:
            if not self._processes or self._processes[-1].begun == MOST_GAMES_FOR_A_BOT:
                taken = {process.slot for process in self._processes}
                slot = min(set(range(len(taken) + 1)) - taken)
                spec = replace(self._spec, name=f"{self._spec.name} {slot}")
                self._processes.append(_Process(slot, self._cache.player(spec, self._setting)))
                self._processes[-1].player.start()
            process = self._process_of[seed] = self._processes[-1]
            process.begun += 1
            process.open.add(seed)
        return self._process_of[seed]

    def decide(self, seeds: Sequence[int], views: Sequence[Any]) -> list[int | Fault]:
        answers: dict[int, int | Fault] = {}
        view_of = dict(zip(seeds, views))
        try:
            for process in {id(p): p for p in map(self._process_for, seeds)}.values():
                own = [seed for seed in process.open if seed in view_of]
                positions = [cast(State, _Position(view_of[seed])) for seed in own]
                answers.update(zip(own, process.player.ask(own, positions)))
        except BreakdownError as error:
            return [error.fault]
        return [answers[seed] for seed in seeds]

    def forget_game(self, seed: int) -> None:
        if process := self._process_of.pop(seed, None):
            process.open.remove(seed)
            if not process.open and process.begun == MOST_GAMES_FOR_A_BOT:
                self._processes.remove(process)
                process.player.close()


def _spec(session: Session, reference: Reference, setting: Setting) -> BotSpec:
    game = find_game(setting.game)
    if callable(reference) and not isinstance(reference, type):
        raise InputError("Only vector_env takes a function as an opponent. Here, give a bot.")
    if isinstance(reference, tuple):
        reference = {"bot": reference[0], "params": reference[1]}
    own = dict(reference) if isinstance(reference, Mapping) else {"bot": reference}
    bot = own.pop("bot", None)
    node = mapping_node(own, "opponents")
    listed = yaml_types.read(node, BotConfig, "an opponent")
    if listed.command:
        folder = Path(listed.dir).resolve() if listed.dir else None
        words = commands.split(listed.command, node)
        found = session.catalog.command(listed.name or "command", game, folder, words)
    elif bot := bot or listed.name:
        found = session.find(game, bot)
    else:
        raise NOWHERE.error('an opponent needs "bot" or "command".')
    spec = session.enter(found, found.name, node.get("params"))
    return replace(spec, limits=limits_of(session.file, listed, node))


class Opponent:
    """A seed stands for its seat in one game.

    It can be pickled: the copy's bot is shown the earlier views of the games in progress.
    """

    def __init__(self, reference: Reference, setting: Setting) -> None:
        self._reference, self._setting = reference, setting
        self._shown: dict[int, list[Any]] = {}
        self._load()

    def _load(self) -> None:
        session = self._session = Session()  # which keeps the bot's files
        self._finalizer = weakref.finalize(self, _close, session, os.getpid())
        self._bot: LoadedBot | _Program
        try:
            spec = _spec(session, self._reference, self._setting)
            session.players.close()
            if spec.source.command:
                self._bot = _Program(session, spec, self._setting)
            else:
                self._bot = LoadedBot(spec, self._setting, session.classes)
        except LoadError as error:
            raise InputError(str(error)) from None
        self._name = spec.name

    def choose(self, seeds: Sequence[int], views: Sequence[Any]) -> list[int]:
        """For each view, the index of its move."""
        if not self._finalizer.alive:  # an environment may be used again after `close`
            self._load()
        for seed, view in zip(seeds, views):
            self._shown.setdefault(seed, []).append(view)
        with self._bot.namespace if isinstance(self._bot, LoadedBot) else nullcontext():
            answers = self._bot.decide(seeds, views)
        for answer in answers:
            if isinstance(answer, Fault):
                raise ArenaError(f"The opponent {self._name} has a fault: {answer.message}")
        return cast(list[int], answers)

    def forget_game(self, seed: int) -> None:
        if self._shown.pop(seed, None):
            self._bot.forget_game(seed)

    def close(self) -> None:
        self._finalizer()

    def __getstate__(self) -> tuple[Reference, Setting, dict[int, list[Any]]]:
        return self._reference, self._setting, self._shown

    def __setstate__(self, state: tuple[Reference, Setting, dict[int, list[Any]]]) -> None:
        self._reference, self._setting, shown = state
        self._shown = {}
        self._load()
        for seed, views in shown.items():
            for view in views:
                self.choose([seed], [view])


def _close(session: Session, owner: int) -> None:
    if os.getpid() == owner:  # and not a fork, which only borrows it
        session.close()
