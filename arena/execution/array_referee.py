"""The games of array bots run on the array engine here, for as long as nothing goes wrong.

Faults have one judge, the plain referee. A game with an illegal action goes over to it with the
moves made so far, and so do all running games when a call fails.
"""

from functools import partial
from itertools import compress, pairwise

import numpy as np

from arena.execution.batch import Batch
from arena.execution.batch_game import seeds_of
from arena.execution.batch_players import Answers, BatchPlayers
from arena.faults import Fault
from arena.games import OVER
from arena.games.arrays import Array, Dice, GameArrays
from arena.players.player import BreakdownError, no_such_move
from arena.players.rows import Rows, noise_of
from arena.store.records import GameSoFar, PackedChoices, Record, pack_outcomes

AT_ONCE = 4096
"""This many games run in step. Others begin as these end, so that steps stay wide to the last."""


class ArrayReferee:
    """An ArrayReferee plays the games of a batch that have these `indices`, none of them begun.

    `engine` has room for exactly these games.
    """

    def __init__(
        self, batch: Batch, indices: list[int], engine: GameArrays, players: BatchPlayers
    ) -> None:
        self._indices, self._engine, self._players = indices, engine, players
        self._slots = [batch.slots[index] for index in indices]
        by_seat = batch.options.seeds_by_seat
        self._deals, bot_seeds, seatings = zip(*(seeds_of(slot, by_seat) for slot in self._slots))
        self._seatings = np.array(seatings, np.intp)
        at_table = np.array([slot.table.bots for slot in self._slots])
        self._ids, bots = np.unique(
            np.take_along_axis(at_table, self._seatings, axis=1), return_inverse=True
        )
        # These three have a cell for each seat of each game. A game's cells lie together.
        self._bots = bots.ravel()
        self._seeds = np.array(bot_seeds, np.uint64).ravel()
        self._steps = np.zeros_like(self._seeds)
        self._begun = 0
        self._moves: list[tuple[Array, Array]] = []
        """Each step has its games here, with the index of each one's move among the legal ones."""
        self.refused: dict[int, Fault] = {}
        """These games stopped at an illegal action. The key is the index in the batch."""

    def play(self) -> tuple[dict[int, Record], dict[int, GameSoFar]]:
        """Return the finished games and the unfinished ones. Any others have not begun."""
        try:
            self._play(self._engine.deal_dice(self._deals))
        except (BreakdownError, _TooSlowError):
            pass
        finally:
            self._players.dismiss_all()
        engine, games = self._engine, self._engine.all[: self._begun]
        outcomes = pack_outcomes(self._seatings[games], engine.ranks(games), engine.scores(games))
        are_over, are_capped = engine.seat[games] == OVER, engine.stopped_at_cap(games)
        records, unfinished = {}, {}
        for index, slot, deal, outcome, choices, is_over, is_capped in zip(
            *(self._indices, self._slots, self._deals, outcomes, self._choices()),
            *(are_over.tolist(), are_capped.tolist()),
        ):
            if is_over:
                records[index] = Record(slot.number, deal, outcome, choices, (), is_capped)
            else:
                unfinished[index] = GameSoFar(tuple(choices), ())
        return records, unfinished

    def _play(self, dice: Dice) -> None:
        engine, running = self._engine, self._engine.all[:0]
        while len(running) or self._begun < len(engine.all):
            new = engine.all[self._begun : self._begun + AT_ONCE - len(running)]
            if len(new) and len(running) <= AT_ONCE * 7 // 8:
                engine.start(new, dice)
                self._begun += len(new)
                running = np.concatenate([running, new])
            else:
                running, actions = self._ask(running)
                choices = engine.choices(running, actions)
                self._moves.append((running.astype(np.uint16), choices))
                engine.step(running, actions, dice)
            running = running.compress(engine.seat.take(running) != OVER)

    def _ask(self, games: Array) -> tuple[Array, Array]:
        """Return those of the games in which the bot chose a legal action, and these actions."""
        engine = self._engine
        cells = games * engine.players + engine.seat.take(games)
        due, steps = self._bots.take(cells), self._steps.take(cells)
        noise = noise_of(self._seeds.take(cells), steps)
        self._steps[cells] = steps + 1
        actions = np.empty(len(games), np.intp)
        faults: dict[int, Fault] = {}
        for member in np.flatnonzero(np.bincount(due)).tolist():
            rows = np.flatnonzero(due == member)
            answers = self._answers(int(self._ids[member]), games.take(rows), noise.take(rows))
            if isinstance(answers, bytes):
                actions[rows] = np.frombuffer(answers, np.uint8)
                continue
            actions[rows] = [-1 if isinstance(a, Fault) else min(a, 255) for a in answers]
            faults |= {row: a for row, a in zip(rows.tolist(), answers) if isinstance(a, Fault)}
        are_legal = engine.are_legal(games, actions)
        for row in np.flatnonzero(~are_legal).tolist():
            moves = list(compress(engine.actions, engine.masks(games[row : row + 1])[0]))
            self.refused[self._indices[games[row]]] = faults.get(row) or no_such_move(moves)
        return games.compress(are_legal), actions.compress(are_legal)

    def _answers(self, bot: int, games: Array, noise: Array) -> Answers:
        if self._players.is_too_slow(bot):
            raise _TooSlowError
        engine, player = self._engine, self._players.of(bot)
        rows = Rows(engine.observe(games, player.form.full_observation), engine.masks(games), noise)
        return self._players.ask(bot, len(games), partial(player.act, rows), is_alone=False)

    def _choices(self) -> list[PackedChoices]:
        """Return the moves of each game that has begun, packed as in a Record."""
        if not self._moves:
            return [PackedChoices(b"")] * self._begun
        games, choices = map(np.concatenate, zip(*self._moves))
        by_game = choices.take(games.argsort(kind="stable")).tobytes()
        ends = np.bincount(games, minlength=self._begun).cumsum().tolist()
        return [PackedChoices(by_game[start:end]) for start, end in pairwise([0, *ends])]


class _TooSlowError(Exception):
    """The batch's options want it back unfinished."""
