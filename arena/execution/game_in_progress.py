"""Whatever plays a game takes its steps through a GameInProgress."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from arena.execution import seeds
from arena.faults import Fault
from arena.games import CHANCE, OVER, State, Step, rank, replay
from arena.players.seated_bot import SeatedBot
from arena.store.games import StoredGame
from arena.store.records import Outcome, Record, SeatFault, pack_choices, pack_outcome

Ending = Literal["rules", "cap", "faults"]
"""A game ends by its rules, at the cap on its length, or when too few seats have no fault."""


_new_tuple = tuple.__new__
"""This makes a named tuple in a third of the time of calling its class."""


class NoSuchChoiceError(Exception):
    """A choice was not the index of a legal move. The game is unchanged."""


class GameInProgress:
    """A GameInProgress is one game with its luck, its moves and its faults so far.

    `state` is a new game, `deal` is the seed of its luck, and `bot_seeds` has the seed of each
    seat's bot. A choice is an index into `state.moves`.

    The first `openings` moves are made at random, the same in every rotation of the deal.

    After a seat's fault a stand-in moves for it. Unless `plays_on`, the game stops once fewer
    than two seats have no fault.
    """

    __slots__ = (
        *("_chances", "_luck", "_openings", "_plays_on", "_stand_in"),
        *("bot_seeds", "choices", "deal", "faults", "number", "seating", "state"),
    )
    _stand_in: random.Random

    def __init__(
        self,
        state: State,
        deal: bytes,
        bot_seeds: Sequence[int],
        seating: Sequence[int] = (),
        number: int = 0,
        plays_on: bool = False,
        openings: int = 0,
    ) -> None:
        self.state, self.deal, self.bot_seeds, self.number = state, deal, bot_seeds, number
        self.seating = seating or range(len(bot_seeds))
        self.choices: list[int] = []
        self.faults: tuple[SeatFault, ...] = ()
        self._luck = replay.deal_luck(deal)
        self._plays_on, self._openings = plays_on, openings
        self._chances = 0

    @property
    def steps(self) -> int:
        """Return the number of moves and chance steps so far."""
        return len(self.choices) + self._chances

    @property
    def ending(self) -> Ending | None:
        if self.state.seat == OVER:
            return "cap" if self.state.stopped_at_cap() else "rules"
        has_too_few = len(self.seating) - len(self.faults) < 2 and not self._plays_on
        return "faults" if has_too_few else None

    def step(self, choice: int | None = None) -> Step:
        """Make one move or, without a choice, take the chance step that is due."""
        state = self.state
        if choice is None:
            self._chances += 1
            return _new_tuple(Step, (CHANCE, None, state.chance(self._luck)))
        move = state.moves[choice]
        step = _new_tuple(Step, (state.seat, move, ()))
        state.apply(move)
        self.choices.append(choice)
        return step

    @property
    def is_in_opening(self) -> bool:
        return len(self.choices) < self._openings and self.state.seat != OVER

    def _step_by_itself(self) -> Step:
        """Take the chance step that is due, or else a move of the opening."""
        if self.state.seat == CHANCE:
            return self.step()
        return self.step(seeds.opening_choice(self.deal, len(self.choices), len(self.state.moves)))

    def go_on(self, bots: Mapping[int, SeatedBot]) -> Step | Fault:
        """Take the step that is due, by chance, by a stand-in or by the bot in that seat.

        If the bot fails, no step is taken, and its fault is recorded and returned.
        """
        seat = self.state.seat
        if seat == CHANCE or self.is_in_opening:
            return self._step_by_itself()
        if self.faults and self.stand_in_is_due:
            return self.step(self.stand_in_choice())
        answer = bots[seat].choose(self.state.view())
        if isinstance(answer, int):
            return self.step(answer)
        self.fault(answer)
        return answer

    def advance(self) -> None:
        """Take chance steps and play the opening, until a bot is due or the game is over."""
        while self.state.seat == CHANCE or self.is_in_opening:
            self._step_by_itself()

    def play(self, choice: int) -> int:
        """Make a move, take the chance steps that follow, and return who is due.

        This repeats `step` and `advance` for speed, since every move of a run passes through here.
        """
        state = self.state
        try:
            move = state.moves[choice]
        except (IndexError, TypeError):
            raise NoSuchChoiceError from None
        state.apply(move)
        self.choices.append(choice)
        seat = state.seat
        while seat == CHANCE:
            state.chance(self._luck)
            self._chances += 1
            seat = state.seat
        return seat

    def fault(self, fault: Fault) -> None:
        """Record a fault of the seat that is due, for which a stand-in moves from here on."""
        seat, rotation = self.state.seat, self.number % len(self.seating)
        self.faults += (SeatFault(seat, self.steps, fault),)
        self._stand_in = random.Random(seeds.bot_seed(self.deal, rotation, seat, b"stand-in"))

    @property
    def stand_in_is_due(self) -> bool:
        return self.by_stand_in(self.state.seat, self.steps)

    def by_stand_in(self, seat: int, step: int) -> bool:
        """Return whether a stand-in makes this seat's move after `step` steps."""
        return any(fault.seat == seat and fault.step <= step for fault in self.faults)

    def stand_in_choice(self) -> int:
        return int(self._stand_in.random() * len(self.state.moves))

    def retrace(self, choices: Sequence[int], faults: Sequence[SeatFault]) -> Iterator[State]:
        """Do what `resume` does, and yield the state before each move that a seat made itself."""
        fault_at = {step: fault for _, step, fault in faults}
        self.advance()
        for choice in choices[len(self.choices) :]:
            if self.steps in fault_at:
                self.fault(fault_at.pop(self.steps))
            if self.stand_in_is_due:
                # The stand-in's generator must go on from where it was.
                self.stand_in_choice()
            else:
                yield self.state
            self.play(choice)
        if self.steps in fault_at:
            self.fault(fault_at[self.steps])

    def resume(self, choices: Sequence[int], faults: Sequence[SeatFault] = ()) -> None:
        """Bring a new game to where a recorded one stood."""
        for _ in self.retrace(choices, faults):
            pass

    def ranks(self) -> list[int]:
        """Return each seat's place as the game stands, but with the seats at fault last."""
        ranks = self.state.ranks()
        if not self.faults:
            return ranks
        last = {fault.seat for fault in self.faults}
        return rank([(0, 0) if seat in last else (1, -place) for seat, place in enumerate(ranks)])

    def record(self) -> Record:
        outcome = pack_outcome(Outcome(self.seating, self.ranks(), self.state.scores()))
        choices, capped = pack_choices(self.choices), self.ending == "cap"
        return Record(self.number, self.deal, outcome, choices, self.faults, capped)


def start_again(stored: StoredGame) -> GameInProgress:
    """Return a stored game as it was before its first step, with the seeds that its bots had."""
    record, tournament = stored.record, stored.tournament
    bot_seeds = seeds.bot_seeds(
        record.seed, tournament.players, record.number, by_seat=tournament.is_comparison
    )
    return GameInProgress(
        stored.start(), record.seed, bot_seeds, number=record.number, openings=tournament.openings
    )
