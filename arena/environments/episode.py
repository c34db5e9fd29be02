"""One game between learners and opponents."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from arena.environments.opponents import Opponent
from arena.environments.task import Task
from arena.execution.game_in_progress import GameInProgress
from arena.games import IllegalMoveError, State
from arena.games.interface import share_ahead
from arena.games.replay import deal_luck
from arena.games.truncation import resumed


class Outcome(NamedTuple):
    reward: float
    terminated: bool
    truncated: bool


class Episode:
    """`opponents` and `seeds` are by seat. It stands where a learner is due, or at its end."""

    def __init__(
        self, task: Task, deal: bytes, opponents: Mapping[int, Opponent], seeds: Sequence[int]
    ) -> None:
        self.__setstate__((task, deal, opponents, seeds, ()))
        self._let_opponents_move()

    def __getstate__(self) -> tuple[Any, ...]:
        return self._task, self._game.deal, self._opponents, self._seeds, self._game.choices

    def __setstate__(self, own: tuple[Any, ...]) -> None:
        self._task: Task = own[0]
        deal, self._opponents, self._seeds, choices = own[1:]
        self.state = self._task.game.start(self._task.players, self._task.rules)
        self._game = GameInProgress(self.state, deal, range(self._task.players))
        self._game.resume(choices)

    def _let_opponents_move(self) -> None:
        state = self.state
        while opponent := self._opponents.get(state.seat):
            self._game.play(*opponent.choose([self._seeds[state.seat]], [state.view()]))

    def play(self, action: Any) -> None:
        """Make a learner's move and the replies to it. Raise ValueError if it is illegal."""
        actions = self._task.encoding.actions
        if not 0 <= action < len(actions):
            raise ValueError(f"there is no action {action}")
        if (move := actions[int(action)]) not in self.state.moves:
            raise IllegalMoveError(f"{move!r} is not a legal move")
        self._game.play(self.state.moves.index(move))
        self._let_opponents_move()

    @property
    def is_over(self) -> bool:
        return self._game.ending is not None

    def _resumed(self, seat: int) -> State | None:
        """Return the position from which the seat would have played on, but for the cap."""
        if self._game.ending != "cap":
            return None
        return resumed(self.state, seat, deal_luck(self._game.deal))

    def observe(self, seat: int) -> dict[str, Any]:
        """Return what a seat sees: zeros, unless it is to move or its episode is truncated."""
        return self._task.observe(self.state if self.state.seat == seat else self._resumed(seat))

    def outcome(self, seat: int) -> Outcome:
        """Return how the game stands for a seat.

        A truncated episode has no reward, since a learner adds the value of its last observation.
        """
        if not self.is_over:
            return Outcome(0.0, terminated=False, truncated=False)
        if self._resumed(seat) is not None:
            return Outcome(0.0, terminated=False, truncated=True)
        reward = 2 * share_ahead(self._game.ranks(), seat) - 1
        return Outcome(reward, terminated=True, truncated=False)

    def leave(self) -> None:
        for seat, opponent in self._opponents.items():
            opponent.forget_game(self._seeds[seat])
