"""This module runs a Python bot's code, in whichever process holds the bot."""

import copy
import random
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import msgspec

from arena.config.schema import Setting
from arena.faults import Fault
from arena.players.player import BotSpec, BreakdownError, Player, Views
from arena.plugins.installed import find_game
from arena.submissions.blame import explain, explain_answer
from arena.submissions.errors import LoadError
from arena.submissions.loading import Classes, Plugin, is_interrupt


class PythonPlayer(Player):
    """A PythonPlayer runs a Python bot in this process, with an instance for each game.

    The bot has no limits and is not measured. It prints where this process does, and can use a
    debugger. It stays loaded after `close`, so starting it again costs nothing.
    """

    namespace: AbstractContextManager[None]

    def __init__(self, spec: BotSpec, setting: Setting, classes: Classes | None = None) -> None:
        self._spec, self._setting, self._classes = spec, setting, classes
        self._params, self._root = spec.params, spec.source.path
        self._rules = msgspec.convert(setting.rules, find_game(setting.game).Rules)
        self._movers: dict[int, Callable[[Any], object]] = {}
        self._explained: set[str] = set()
        self.bank_used = {}
        self._is_loaded = False
        self._is_shared = spec.source.kind in ("class", "installed")
        """A shared class is one object for all its users, who may prepare it for other settings."""

    def start(self) -> None:
        if not self._is_loaded:
            self._load()
            self._is_loaded = True

    def _load(self) -> None:
        """Import and prepare the bot, or raise BreakdownError."""
        try:
            plugin = Plugin(self._spec.source, self._classes)
            self.namespace, self._class = plugin.namespace, plugin.bots[self._spec.offer]
            self.imported = self.namespace.imported
            with self.namespace:
                self._prepare()
        except LoadError as error:
            raise BreakdownError(error.fault) from None
        except BaseException as error:
            if is_interrupt(error):
                raise
            prepare = self._class.prepare if hasattr(self, "_class") else None
            raise BreakdownError(explain(error, self._root, "start", prepare)) from None

    def _prepare(self) -> None:
        self._class.prepare(self._rules, self._setting.players)
        if self._is_shared:
            self._class._prepared_for = self._setting

    def _new_bot(self, seed: int) -> Any:
        bot = self._class.__new__(self._class)
        vars(bot).update(rng=random.Random(seed), rules=self._rules)
        bot.__init__(**(copy.deepcopy(self._params) if self._params else self._params))
        return bot

    def ask(self, seeds: list[int], views: Views) -> list[int | Fault]:
        with self.namespace:
            return self.decide(seeds, views)

    def decide(
        self,
        seeds: Sequence[int],
        views: Views,
        working_on: Callable[[int], object] = lambda index: None,
    ) -> list[int | Fault]:
        """Do what `ask` does, for a caller that has entered `namespace` itself.

        `working_on` is told each view's index before the bot sees that view.
        """
        if self._is_shared and self._class._prepared_for != self._setting:
            self._prepare()
        answers: list[int | Fault] = []
        movers = self._movers
        for index, view in enumerate(views):
            working_on(index)
            seed, moves = seeds[index], view.moves
            try:
                if seed not in movers:
                    movers[seed] = self._new_bot(seed).move
                move = movers[seed](view)
            except BaseException as error:
                if is_interrupt(error):
                    raise
                answers.append(self._raised(error, view))
                continue
            try:
                answers.append(moves.index(move if isinstance(move, str) else None))
            except Exception:
                answers.append(explain_answer(move, moves, self._class.move, self._root))
        working_on(0)
        return answers

    def forget(self, seed: int) -> None:
        self._movers.pop(seed, None)

    def check(self, seconds: float = 0) -> None:
        """Do nothing, since limits do not apply to a bot in this process."""

    def close(self) -> None:
        self._movers.clear()
        self._explained.clear()

    def _raised(self, error: BaseException, view: object) -> Fault:
        fault = explain(error, self._root, method=self._class.move, view=view)
        if fault.summary in self._explained:  # Its traceback has been sent already.
            return msgspec.structs.replace(fault, traceback="")
        self._explained.add(fault.summary)
        return fault
