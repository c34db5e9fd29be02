"""This module calls a Python bot's `move` or `move_many`, with an instance for each game."""

import copy
import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from arena.faults import Fault
from arena.players.player import BreakdownError, Views
from arena.players.profile import ProfileCompleteError
from arena.plugins.bot import form_of
from arena.submissions.blame import explain, explain_answer, explain_return
from arena.submissions.loading import is_interrupt

WorkingOn = Callable[[int], object]
"""This function is told the index of the view whose time is running."""


class Mover:
    """A Mover turns views into choices by a bot's class. This one calls `move` for each view.

    `params` are the keywords for `__init__`, and `root` is where the author's own code lies.
    """

    def __init__(self, bot: Any, params: dict[str, Any], rules: Any, root: Path | None) -> None:
        self._class, self._params, self._rules, self._root = bot, params, rules, root
        self._method = getattr(bot, form_of(bot).method)
        self._by_seed: dict[int, Any] = {}
        """This has what is kept for each game, by the bot's seed in it."""
        self._explained: set[str] = set()

    def start(self) -> None:
        """Do what must come before a batch's first move, and raise whatever the bot raises."""

    def decide(
        self, seeds: Sequence[int], views: Views, working_on: WorkingOn
    ) -> list[int | Fault]:
        """Return for each view the index of the chosen move, or the bot's fault."""
        answers: list[int | Fault] = []
        methods = self._by_seed
        for index, view in enumerate(views):
            working_on(index)
            seed, moves = seeds[index], view.moves
            try:
                if seed not in methods:
                    methods[seed] = self._instance(rng=random.Random(seed)).move
                move = methods[seed](view)
            except BaseException as error:
                answers.append(self._raised(error, view))
                continue
            try:
                answers.append(moves.index(move if isinstance(move, str) else None))
            except Exception:
                answers.append(explain_answer(move, moves, self._method, self._root))
        working_on(0)
        return answers

    def forget(self, seed: int) -> None:
        self._by_seed.pop(seed, None)

    def close(self) -> None:
        self._by_seed.clear()
        self._explained.clear()

    def _instance(self, **attributes: object) -> Any:
        bot = self._class.__new__(self._class)
        vars(bot).update(attributes, rules=self._rules)
        bot.__init__(**(copy.deepcopy(self._params) if self._params else self._params))
        return bot

    def _raised(self, error: BaseException, view: object) -> Fault:
        """Return an error of the bot as its fault. What merely interrupts it is raised again."""
        if is_interrupt(error) or isinstance(error, ProfileCompleteError):
            raise error
        fault = explain(error, self._root, method=self._method, view=view)
        if fault.summary in self._explained:  # Its traceback has been sent already.
            return replace(fault, traceback="")
        self._explained.add(fault.summary)
        return fault


def alone(fault: Fault, views: int) -> list[int | Fault]:
    """Return the fault as the answer of a call for one view. A call for more views breaks down.

    Such a call does not show which view was at fault, and may have left any instance half changed.
    """
    if views > 1:
        raise BreakdownError(fault, of_group=True)
    return [fault]


class GroupMover(Mover):
    """A GroupMover calls `move_many` once for all views."""

    def decide(
        self, seeds: Sequence[int], views: Views, working_on: WorkingOn
    ) -> list[int | Fault]:
        shown, bots = list(views), self._by_seed
        first = shown[0] if len(shown) == 1 else None
        try:
            for seed in seeds:
                if seed not in bots:
                    bots[seed] = self._instance(rng=random.Random(seed))
            returned = self._class.move_many([bots[seed] for seed in seeds], shown.copy())
            is_list = isinstance(returned, Iterable) and not isinstance(returned, str | dict | set)
            moves = list(returned) if is_list else None
        except BaseException as error:
            return alone(self._raised(error, first), len(shown))
        if moves is None or len(moves) != len(shown):
            wanted = "a list with one move for each view"
            fault = explain_return(
                returned if moves is None else moves, wanted, *self._place, name="move_many"
            )
            return alone(fault, len(shown))
        answers: list[int | Fault] = []
        for move, view in zip(moves, shown):
            try:
                answers.append(view.moves.index(move if isinstance(move, str) else None))
            except Exception:
                answers.append(explain_answer(move, view.moves, *self._place, name="move_many"))
        return answers

    @property
    def _place(self) -> tuple[object, Path | None]:
        return self._method, self._root
