"""An episode is one game between learners and their opponents."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from arena.environments.opponents import OpponentBot
from arena.environments.task import Task
from arena.execution.game_in_progress import GameInProgress
from arena.games import IllegalMoveError, State
from arena.games.interface import share_ahead
from arena.games.replay import deal_luck
from arena.games.truncation import resumed


class EpisodeResult(NamedTuple):
    reward: float
    terminated: bool
    truncated: bool


class Episode:
    """An Episode is a game that waits for a learner's move, unless it is over.

    `opponents` and their `seeds` are given by seat.
    """

    def __init__(
        self, task: Task, deal: bytes, opponents: Mapping[int, OpponentBot], seeds: Sequence[int]
    ) -> None:
        self.__setstate__((task, deal, opponents, seeds, ()))
        self._let_opponents_move()

    def __getstate__(self) -> tuple[Any, ...]:
        game = self._game
        return self._task, game.deal, self._opponents, game.bot_seeds, game.choices

    def __setstate__(self, pickled: tuple[Any, ...]) -> None:
        self._task: Task = pickled[0]
        deal, self._opponents, bot_seeds, choices = pickled[1:]
        self.state = self._task.game.start(self._task.players, self._task.rules)
        self._game = GameInProgress(self.state, deal, bot_seeds)
        self._game.resume(choices)

    def _let_opponents_move(self) -> None:
        state = self.state
        while opponent := self._opponents.get(state.seat):
            self._game.play(*opponent.choose([self._game.bot_seeds[state.seat]], [state.view()]))

    def play(self, action: Any) -> None:
        """Make a learner's move and the replies to it. Raise IllegalMoveError if it is illegal."""
        actions = self._task.encoding.actions
        if not 0 <= action < len(actions):
            raise IllegalMoveError(f"there is no action {action}")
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

    def result(self, seat: int) -> EpisodeResult:
        """Return how the game stands for a seat.

        A truncated episode has no reward, since a learner adds the value of its last observation.
        """
        if not self.is_over:
            return EpisodeResult(0.0, terminated=False, truncated=False)
        if self._resumed(seat) is not None:
            return EpisodeResult(0.0, terminated=False, truncated=True)
        reward = 2 * share_ahead(self._game.ranks(), seat) - 1
        if self._task.setting.score_decides:
            reward = float(self.state.scores()[seat])
        return EpisodeResult(reward, terminated=True, truncated=False)

    def leave(self) -> None:
        for seat, opponent in self._opponents.items():
            opponent.forget(self._game.bot_seeds[seat])
