"""This module calls an array bot's `act`, with rows from the array engine or made from views."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from arena.faults import Fault
from arena.games import Encoding
from arena.games.arrays import Array
from arena.players.movers import Mover, WorkingOn, alone
from arena.players.player import BreakdownError, Views
from arena.players.rows import Rows, noise_of
from arena.submissions.blame import explain_action, explain_return


class ArrayMover(Mover):
    """An ArrayMover has one instance for all games. For each game, it counts the bot's moves."""

    def __init__(
        self, bot: Any, params: dict[str, Any], rules: Any, root: Path | None, encoding: Encoding
    ) -> None:
        super().__init__(bot, params, rules, root)
        self._encoding = encoding
        self._action_of = {move: action for action, move in enumerate(encoding.actions)}
        self._bot: Any = None

    def start(self) -> None:
        if self._bot is None:
            self._bot = self._instance()

    def close(self) -> None:
        self._bot = None
        super().close()

    def decide(
        self, seeds: Sequence[int], views: Views, working_on: WorkingOn
    ) -> list[int | Fault]:
        shown = list(views)
        try:
            actions = self.act(self._rows(seeds, shown))
        except BreakdownError as error:
            return alone(error.fault, len(shown))
        moves = self._encoding.actions
        return [
            action if isinstance(action, Fault) else view.moves.index(moves[action])
            for action, view in zip(actions, shown)
        ]

    def _rows(self, seeds: Sequence[int], views: list[Any]) -> Rows:
        steps = [self._by_seed.get(seed, 0) for seed in seeds]
        self._by_seed.update((seed, step + 1) for seed, step in zip(seeds, steps))
        width, action_of = len(self._action_of), self._action_of
        masks = np.zeros((len(views), width), bool)
        masks.put([at * width + action_of[m] for at, v in enumerate(views) for m in v.moves], True)
        return Rows(
            np.array(list(map(self._encoding.observe, views)), np.float32),
            masks,
            noise_of(np.array(seeds, np.uint64), np.array(steps, np.uint64)),
        )

    def act(self, rows: Rows) -> Sequence[int | Fault]:
        """Return for each row its action, or the fault of an illegal one.

        Raise BreakdownError if the call as a whole fails.
        """
        masks = rows.masks.copy()  # The bot may change what it is given.
        try:
            self.start()
            returned = self._bot.act(*rows)
            actions = np.asarray(returned)
        except BaseException as error:
            raise BreakdownError(self._raised(error, self._encoding), of_group=True) from None
        if actions.shape != masks.shape[:1] or actions.dtype.kind not in "iu":
            wanted = "one whole number for each row, as `argmax(axis=1)` gives"
            fault = explain_return(returned, wanted, self._method, self._root)
            raise BreakdownError(fault, of_group=True)
        exists = (actions >= 0) & (actions < masks.shape[1])
        is_legal = exists & masks[np.arange(len(masks)), actions * exists]
        if is_legal.all() and masks.shape[1] <= 256:
            return actions.astype(np.uint8).tobytes()
        return [
            action if is_right else self._illegal(action, mask)
            for action, is_right, mask in zip(actions.tolist(), is_legal, masks)
        ]

    def act_on_packed(self, rows: bytes) -> Sequence[int | Fault]:
        return self.act(Rows.unpack(rows, self._encoding))

    def _illegal(self, action: int, mask: Array) -> Fault:
        moves = self._encoding.actions
        return explain_action(action, moves, list(compress(moves, mask)), self._method, self._root)
