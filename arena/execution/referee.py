"""The referee plays many games in step, so that each bot is asked for many moves at once."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import perf_counter
from typing import Final

import msgspec

from arena.errors import InputError
from arena.execution.batch import Batch, BatchResult
from arena.execution.batch_game import BatchGame
from arena.execution.batch_players import PATIENCE, BatchPlayers
from arena.execution.game_in_progress import GameInProgress, NoSuchChoiceError
from arena.faults import Fault
from arena.games import Game, State
from arena.games.trial_games import MOST_MOVES, NEVER_ENDS
from arena.players.player import BreakdownError, Player, ViewsOfStates, no_such_move
from arena.plugins.game_files import file_of
from arena.plugins.installed import find_game
from arena.store.records import GameSoFar

STAND_IN: Final = -1
MOST_BREAKDOWNS = 5
"""A batch in which bots break down goes back unfinished after this many breakdowns, or after
PATIENCE seconds, because the scheduler may want to withdraw those bots.
"""
IN_STEP = 256
"""Each bot has about this many games running, and others begin as these end. More would strain the
processor's cache, and fewer would need more requests. A bot that answers many views in one call
gains more than that from wide requests, so all the games of its batch run at once.
"""
MOST_EXCUSES = 3
"""In one game, a process may be killed from outside this often without its bot being blamed."""


class Referee:
    """A Referee plays a batch's games, with a fresh process for each isolated bot.

    A move once made stands. When a bot breaks down, the game that it was working on goes on with a
    fault. Its other games go on, fewer at a time, with a new process that is first shown the bot's
    earlier views. If it broke down in one call for several games, all of them go on like that.
    """

    def __init__(self, batch: Batch, start: Callable[[int], Player]) -> None:
        self._batch, self._players = batch, BatchPlayers(batch, start)
        self._kind: Game = find_game(batch.setting.game)
        self._file = file_of(batch.setting.game)
        self._rules = msgspec.convert(batch.setting.rules, self._kind.Rules)
        self.result = BatchResult(batch.id, efforts=self._players.efforts)
        self._queues: dict[int, list[BatchGame]] = {bot: [] for bot in (STAND_IN, *batch.bots)}
        self._shown: dict[int, set[BatchGame]] = {}
        """A player that was started after some games had begun has here the games it was shown."""
        self._waiting: list[BatchGame] = []
        """These games are unfinished, and wait outside the queues."""
        self._at_once = len(batch.slots)
        """This many of the waiting games go on next. At 0, they all go back unfinished."""
        self._is_alone = False
        self._in_step = IN_STEP * max(1, len(batch.bots) // batch.setting.players)
        self._has_resumed = False
        self._too_big: set[int] = set()
        """These bots get a new process for each group of games, to stay within their memory."""
        self._excused: dict[BatchGame, set[int]] = {}
        self._breakdowns, self._began = 0, perf_counter()

    def new_state(self) -> State:
        return self._kind.start(self._batch.setting.players, self._rules)

    def play(self) -> BatchResult:
        begun, refused = self._batch.begun, dict[int, Fault]()
        if on_arrays := self._for_array_engine():
            unfinished, refused = self._play_on_arrays(on_arrays)
            begun = begun | unfinished
        self._has_resumed = bool(begun)
        left_out = set(on_arrays).difference(begun)
        self._waiting = [
            self._begin(index, begun.get(index), refused.get(index))
            for index in range(len(self._batch.slots))
            if index not in left_out
        ]
        try:
            while self._waiting and self._at_once:
                self._play_some()
        finally:
            self._players.dismiss_all()
        self.result.begun = {
            game.index: GameSoFar(tuple(game.choices), game.faults, game.bank_used)
            for game in self._waiting
        }
        return self.result

    def _for_array_engine(self) -> list[int]:
        """Return the indices of the new games whose tables have only array bots."""
        batch = self._batch
        bots = {bot for bot in batch.array_bots if not batch.bots[bot].profiled}
        if not bots or batch.options.time_each_move or batch.setting.openings:
            return []
        engine = self._kind.arrays(0, batch.setting.players, self._rules)
        return [
            index
            for index, slot in enumerate(batch.slots if engine and engine.follows_deals else ())
            if bots.issuperset(slot.table.bots) and index not in batch.begun
        ]

    def _play_on_arrays(self, indices: list[int]) -> tuple[dict[int, GameSoFar], dict[int, Fault]]:
        """Record these games. Return those that must go on here, and the faults that they have."""
        from arena.execution.array_referee import ArrayReferee  # Plain games need no NumPy.

        engine = self._kind.arrays(len(indices), self._batch.setting.players, self._rules)
        assert engine is not None
        referee = ArrayReferee(self._batch, indices, engine, self._players)
        self.result.records, unfinished = referee.play()
        if any(map(self._players.is_too_slow, self._batch.bots)):
            self._at_once = 0
        return unfinished, referee.refused

    def _begin(self, index: int, so_far: GameSoFar | None, refused: Fault | None) -> BatchGame:
        game = BatchGame(self._batch, index, self.new_state())
        if so_far:
            choices, faults, game.bank_used = so_far
            game.resume(choices, faults)
        game.advance()
        if refused:
            game.fault(refused)
        game.queue_for = [self._queues[bot].append for bot in game.bots]
        for fault in game.faults:
            game.queue_for[fault.seat] = self._queues[STAND_IN].append
        return game

    def _play_some(self) -> None:
        at_once = self._at_once
        most = min(at_once, len(self._waiting))
        self._is_alone = most == 1
        to_let_in = most - self._let_in(most)
        queues = list(self._queues.values())
        bot_of = {id(queue): bot for bot, queue in self._queues.items()}
        timed = 0 if self._batch.options.time_each_move else None
        may_be_cut = self._batch.options.may_cut
        for queue in _in_turn(queues):
            bot = bot_of[id(queue)]
            games = queue[: 1 if bot == timed else most]
            del queue[: len(games)]
            try:
                answers = self._answers(bot, games)
            except BreakdownError as error:
                self._break_down(bot, games, error)
            else:
                self._apply(games, answers)
            if self._file and len(games[0].choices) > MOST_MOVES:
                raise InputError(f"{self._file.path}: the game {NEVER_ENDS}.")
            if may_be_cut and bot != STAND_IN and self._players.is_too_slow(bot):
                self._stop_all()
            if to_let_in and self._at_once == at_once:
                to_let_in -= self._let_in(to_let_in)
        for bot in self._too_big:
            self._dismiss(bot)
        if self._at_once == at_once:
            self._at_once *= 2

    def _let_in(self, most: int) -> int:
        """Queue up to so many of the waiting games, as far as there is room. Return how many."""
        room = self._in_step - sum(map(len, self._queues.values()))
        games = self._waiting[: max(0, min(most, room))]
        del self._waiting[: len(games)]
        for game in games:
            self._pass_on(game)
        return len(games)

    def _stop_all(self) -> None:
        for queue in self._queues.values():
            self._waiting += queue
            queue.clear()
        self._at_once = 0

    def _answers(self, bot: int, games: list[BatchGame]) -> Sequence[int | Fault]:
        if bot == STAND_IN:
            return [game.stand_in_choice() for game in games]
        if bot not in self._players:
            if self._players.of(bot).form.method != "move":
                self._in_step = len(self._batch.slots)
            if self._has_resumed:
                self._shown[bot] = set()
        if bot in self._shown:
            self._catch_up(bot, games, self._shown[bot])
        return self._ask(bot, games, games)

    def _catch_up(self, bot: int, games: list[BatchGame], shown: set[BatchGame]) -> None:
        """Show the bot its earlier views of the games that are new to its process."""
        behind = {game: self._earlier_views(game) for game in games if game not in shown}
        shown.update(behind)
        while due := {
            game: then for game in behind if (then := next(behind[game], None)) is not None
        }:
            try:
                self._ask(bot, list(due), list(due.values()))
            except BreakdownError as error:
                error.request, error.answers = games.index(list(due)[error.request]), ()
                raise

    def _earlier_views(self, game: BatchGame) -> Iterator[GameInProgress]:
        """Yield the game as it stood at each earlier move of the seat that is due."""
        again = GameInProgress(
            self.new_state(),
            game.deal,
            game.bot_seeds,
            number=game.number,
            openings=self._batch.setting.openings,
        )
        states = again.retrace(game.choices, game.faults)
        return (again for state in states if state.seat == game.state.seat)

    def _ask(
        self, bot: int, games: list[BatchGame], as_of: Sequence[GameInProgress]
    ) -> Sequence[int | Fault]:
        """Ask for moves in the games themselves, or in copies `as_of` an earlier move.

        An earlier move has the bank that it had then, and takes nothing from the game's bank.
        """
        player = self._players.of(bot)
        bot_seeds = [game.bot_seeds[game.state.seat] for game in games]
        has_bank = self._batch.bots[bot].limits.bank_seconds > 0
        for seed, game, then in zip(bot_seeds, games, as_of) if has_bank else ():
            player.bank_used[seed] = game.bank_used_before(len(then.choices))
        request = partial(player.ask, bot_seeds, ViewsOfStates([then.state for then in as_of]))
        try:
            return self._players.ask(bot, len(games), request, self._is_alone)
        finally:
            for seed, game in zip(bot_seeds, games) if has_bank and as_of is games else ():
                game.note_bank_used(player.bank_used[seed])

    def _apply(self, games: list[BatchGame], answers: Sequence[int | Fault]) -> None:
        """Make the moves. This must be fast, because every move of every game passes through it."""
        for game, choice in zip(games, answers):
            try:
                seat = game.play(choice)  # type: ignore[arg-type]
            except NoSuchChoiceError:
                no_move = no_such_move(game.state.moves)
                self._fault(game, choice if isinstance(choice, Fault) else no_move)
                continue
            if seat >= 0:
                game.queue_for[seat](game)
            else:
                self.result.records[game.index] = game.record()

    def _pass_on(self, game: BatchGame) -> None:
        if game.ending:
            self.result.records[game.index] = game.record()
        else:
            game.queue_for[game.state.seat](game)

    def _fault(self, game: BatchGame, fault: Fault) -> None:
        game.fault(fault)
        game.queue_for[game.state.seat] = self._queues[STAND_IN].append
        self._pass_on(game)

    def _dismiss(self, bot: int) -> None:
        self._shown.pop(bot, None)
        self._players.dismiss(bot)

    def _is_to_blame(self, bot: int, game: BatchGame, error: BreakdownError) -> bool:
        # A process that holds several games may have run out of memory only for that reason.
        shares_memory = bot in self._players and len(self._shown.get(bot, self._batch.slots)) > 1
        if error.fault.kind == "memory" and shares_memory:
            self._too_big.add(bot)
            return False
        if error.of_group:
            return False
        excused = self._excused.setdefault(game, set())
        if error.from_outside and game.steps not in excused and len(excused) < MOST_EXCUSES:
            # The bot is blamed only if it is killed again at the same step.
            excused.add(game.steps)
            return False
        return True

    def _break_down(self, bot: int, asked: list[BatchGame], error: BreakdownError) -> None:
        culprit = asked[error.request]
        is_to_blame = self._is_to_blame(bot, culprit, error)
        self._dismiss(bot)
        self._has_resumed = True
        self._apply(asked, error.answers)
        others = [game for game in asked[len(error.answers) :] if game is not culprit]
        for queue in self._queues.values():
            others += (game for game in queue if _still_plays(game, bot))
            queue[:] = [game for game in queue if not _still_plays(game, bot)]
        self._at_once = self._at_once and max(1, min(self._at_once, len(others) + 1) // 4)
        if is_to_blame:
            self._fault(culprit, error.fault)
            self._breakdowns += 1
        else:
            self._pass_on(culprit)
        is_late = perf_counter() > self._began + PATIENCE
        if self._breakdowns >= MOST_BREAKDOWNS or (is_late and (is_to_blame or error.of_group)):
            self._at_once = 0
        self._waiting[:0] = sorted(others, key=lambda game: game.index)


def _in_turn(queues: list[list[BatchGame]]) -> Iterator[list[BatchGame]]:
    """Yield the longest queue until it has shrunk to a third, and then choose anew.

    Staying with one bot keeps it and its games in the processor's cache, which is too small for all
    the bots.
    """
    while queue := max(queues, key=len):
        little = len(queue) // 3
        while len(queue) > little:
            yield queue


def _still_plays(game: BatchGame, bot: int) -> bool:
    return bot in game.bots and all(game.bots[fault.seat] != bot for fault in game.faults)
