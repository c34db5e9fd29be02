"""Running a Python bot's code. The same class serves in a worker and in a bot's own process."""

import copy
import random
import reprlib
from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from arena.config.schema import Setting
from arena.faults import Fault
from arena.players.player import BotSpec, illegal
from arena.plugins.installed import find_game
from arena.submissions.blame import explain, portable
from arena.submissions.errors import LoadError
from arena.submissions.loading import Classes, Plugin, is_interrupt

_BRIEF = reprlib.Repr()
_BRIEF.maxother = 4000  # an address that was cut in two could not be recognised and removed


class LoadedBot:
    """An imported and prepared bot, with an instance for each game in progress."""

    def __init__(self, spec: BotSpec, setting: Setting, classes: Classes | None = None) -> None:
        self._params = spec.params
        self._root = spec.source.path
        self._rules = msgspec.convert(setting.rules, find_game(setting.game).Rules)
        self._movers: dict[int, Callable[[Any], object]] = {}
        self._explained: set[str] = set()
        plugin = Plugin(spec.source, classes)
        self.namespace = plugin.namespace
        self._setting = setting
        self._is_shared = spec.source.kind in ("class", "installed")
        """Such a class is one object, whoever else has loaded it."""
        try:
            self._class = plugin.bots[spec.offer]
            with self.namespace:
                self._prepare()
        except BaseException as error:
            if is_interrupt(error):
                raise
            raise LoadError(explain(error, self._root, "start")) from None

    def _prepare(self) -> None:
        self._class.prepare(self._rules, self._setting.players)
        if self._is_shared:
            self._class._prepared_for = self._setting

    def new_bot(self, seed: int) -> Any:
        bot = self._class.__new__(self._class)
        vars(bot).update(rng=random.Random(seed), rules=self._rules)
        bot.__init__(**(copy.deepcopy(self._params) if self._params else self._params))
        return bot

    def decide(
        self,
        seeds: Sequence[int],
        views: Sequence[Any],
        working_on: Callable[[int], object] = lambda index: None,
    ) -> list[int | Fault]:
        """Answer each view in turn. `working_on` is told each one's index first."""
        if self._is_shared and self._class._prepared_for != self._setting:
            self._prepare()
        answers: list[int | Fault] = []
        movers = self._movers
        for index, view in enumerate(views):
            working_on(index)
            seed, moves = seeds[index], view.moves
            try:
                if seed not in movers:
                    movers[seed] = self.new_bot(seed).move
                move = movers[seed](view)
            except BaseException as error:
                if is_interrupt(error):
                    raise
                answers.append(self._raised(error))
                continue
            try:
                answers.append(moves.index(move if isinstance(move, str) else None))
            except Exception:
                answers.append(self._not_a_move(move, moves))
        working_on(0)
        return answers

    def forget_game(self, seed: int) -> None:
        self._movers.pop(seed, None)

    def forget(self) -> None:
        self._movers.clear()
        self._explained.clear()

    def _raised(self, error: BaseException) -> Fault:
        fault = explain(error, self._root)
        if fault.summary in self._explained:  # its traceback need not travel again
            return msgspec.structs.replace(fault, traceback="")
        self._explained.add(fault.summary)
        return fault

    def _not_a_move(self, answer: object, moves: Sequence[str]) -> Fault:
        code = getattr(self._class.move, "__code__", None)
        file, line = (code.co_filename, code.co_firstlineno) if code else ("", 0)
        if answer is None:
            words = "move returned None. Is a `return` missing?"
        else:
            try:
                shown = _BRIEF.repr(answer) if type(answer).__module__ == "builtins" else ""
                shown = _BRIEF.repr(str(answer)) if isinstance(answer, str) else shown
            except Exception:
                shown = ""
            words = f"move returned {shown or f'a {type(answer).__name__}'}, which is not legal"
        summary = portable(f"{file}:{line}: {words}" if file else words, self._root)
        return illegal(summary, moves, portable(file, self._root), line)
