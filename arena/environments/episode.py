"""One game between learners and opponents."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.environments.opponents import Opponent
from arena.environments.task import Task
from arena.execution.match import Match
from arena.games import IllegalMoveError
from arena.games.interface import share_ahead


class Episode:
    """`opponents` and `seeds` are by seat. It stands where a learner is due, or at its end."""

    def __init__(
        self, task: Task, deal: bytes, opponents: Mapping[int, Opponent], seeds: Sequence[int]
    ) -> None:
        self.__setstate__((task, deal, opponents, seeds, ()))
        self._let_opponents_move()

    def __getstate__(self) -> tuple[Any, ...]:
        return self._task, self._match.deal, self._opponents, self._seeds, self._match.choices

    def __setstate__(self, own: tuple[Any, ...]) -> None:
        self._task: Task = own[0]
        deal, self._opponents, self._seeds, choices = own[1:]
        self.state = self._task.game.start(self._task.players, self._task.rules)
        self._match = Match(self.state, deal, range(self._task.players))
        self._match.resume(choices)

    def _let_opponents_move(self) -> None:
        state = self.state
        while opponent := self._opponents.get(state.seat):
            self._match.play(*opponent.choose([self._seeds[state.seat]], [state.view()]))

    def play(self, action: Any) -> None:
        """Or raise ValueError."""
        actions = self._task.encoding.actions
        if not 0 <= action < len(actions):
            raise ValueError(f"there is no action {action}")
        if (move := actions[int(action)]) not in self.state.moves:
            raise IllegalMoveError(f"{move!r} is not a legal move")
        self._match.play(self.state.moves.index(move))
        self._let_opponents_move()

    @property
    def is_terminated(self) -> bool:
        return self._match.ending == "rules"

    @property
    def is_truncated(self) -> bool:
        return self._match.ending == "cap"

    def reward(self, seat: int) -> float:
        return 2 * share_ahead(self._match.ranks(), seat) - 1 if self._match.ending else 0.0

    def leave(self) -> None:
        for seat, opponent in self._opponents.items():
            opponent.forget_game(self._seeds[seat])
