"""Playing many games in step, so that each bot is asked for many moves at once."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Final

import msgspec

from arena.execution import seeds
from arena.execution.batch import Batch, Effort
from arena.execution.match import Match, NoSuchChoiceError
from arena.faults import Fault
from arena.games import Game, State
from arena.players.player import BreakdownError, Player, illegal
from arena.plugins.installed import find_game
from arena.store.records import Record

STAND_IN: Final = -1


class TooBigError(Exception):
    """A bot outgrew its memory, and with several games in it none can be blamed."""


class _Match(Match):
    """A match of a batch, with the bot and the seed of each seat."""

    __slots__ = ("bots", "index", "queue_for", "seeds")
    queue_for: "list[Callable[[_Match], None]]"
    """By seat, what puts this match in line for whoever moves there."""

    def __init__(self, batch: Batch, index: int, state: State) -> None:
        table, number = batch.slots[index]
        players = len(table.bots)
        deal_index, rotation = divmod(number, players)
        deal = seeds.deal_seed(table.seed, deal_index)
        super().__init__(state, deal, seeds.seating(deal, players, rotation), number)
        self.index = index
        self.bots = [table.bots[member] for member in self.seating]
        if batch.options.seeds_by_seat:
            rotation = 0
        self.seeds = [seeds.bot_seed(deal, rotation, seat) for seat in range(players)]


class Referee:
    """One attempt at some of a batch's games, with a fresh process for each isolated bot.

    When a bot breaks down, the game that it was working on goes on with a fault, and its other
    games are left without a record, to be played again.
    """

    def __init__(
        self, batch: Batch, start: Callable[[int], Player], efforts: dict[int, Effort]
    ) -> None:
        self._batch, self._start, self._efforts = batch, start, efforts
        self._game: Game = find_game(batch.setting.game)
        self._rules = msgspec.convert(batch.setting.rules, self._game.Rules)
        self._queues: dict[int, list[_Match]] = {STAND_IN: []}
        self._players: dict[int, Player] = {}
        self._matches: list[_Match] = []
        self.records: dict[int, Record] = {}
        self.breakdowns = 0

    def new_state(self) -> State:
        return self._game.start(self._batch.setting.players, self._rules)

    def play(self, indices: Sequence[int]) -> None:
        try:
            self._play(indices)
        finally:
            for player in self._players.values():
                player.close()

    def _play(self, indices: Sequence[int]) -> None:
        queues = self._queues
        for index in indices:
            match = _Match(self._batch, index, self.new_state())
            match.queue_for = [queues.setdefault(bot, []).append for bot in match.bots]
            self._matches.append(match)
            match.advance()
            self._pass_on(match)
        lines = list(queues.values())
        owner = {id(line): bot for bot, line in queues.items()}
        at_once = 1 if self._batch.options.time_each_move else len(indices)
        while line := max(lines, key=len):
            bot, matches = owner[id(line)], line[:at_once]
            del line[:at_once]
            try:
                answers = self._ask(bot, matches)
            except BreakdownError as error:
                self._break_down(bot, matches, error)
            else:
                self._apply(matches, answers)
        if len(indices) > 1:
            self._check_memory()

    def _check_memory(self) -> None:
        try:
            for player in self._players.values():
                player.check()
        except BreakdownError:
            raise TooBigError from None

    def _ask(self, bot: int, matches: list[_Match]) -> Sequence[int | Fault]:
        if bot == STAND_IN:
            return [match.stand_in_choice() for match in matches]
        if bot not in self._players:
            self._players[bot] = self._start(bot)
        player, effort = self._players[bot], self._efforts[bot]
        states = [match.state for match in matches]
        bot_seeds = [match.seeds[match.state.seat] for match in matches]
        started = perf_counter()
        try:
            answers = player.ask(bot_seeds, states)
        finally:
            seconds = perf_counter() - started
            effort.moves += len(matches)
            effort.seconds += seconds
            effort.slowest = max(effort.slowest, player.slowest, seconds / len(matches))
        if len(self._matches) == 1:
            player.check()
        return answers

    def _apply(self, matches: list[_Match], answers: Sequence[int | Fault]) -> None:
        """The hot loop: every move of every game passes through here."""
        for match, choice in zip(matches, answers):
            try:
                seat = match.play(choice)  # type: ignore[arg-type]
            except NoSuchChoiceError:
                no_move = illegal("answered with no move", match.state.moves)
                self._fault(match, choice if isinstance(choice, Fault) else no_move)
                continue
            if seat >= 0:
                match.queue_for[seat](match)
            else:
                self.records[match.index] = match.record()

    def _pass_on(self, match: _Match) -> None:
        if match.ending:
            self.records[match.index] = match.record()
        else:
            match.queue_for[match.state.seat](match)

    def _fault(self, match: _Match, fault: Fault) -> None:
        match.fault(fault)
        match.queue_for[match.state.seat] = self._queues[STAND_IN].append
        self._pass_on(match)

    def _break_down(self, bot: int, asked: list[_Match], error: BreakdownError) -> None:
        player = self._players.pop(bot, None)
        if player:
            player.close()
            if error.fault.kind == "memory" and len(self._matches) > 1:
                raise TooBigError
        self.breakdowns += 1
        culprit = asked[error.request]
        for line in self._queues.values():
            line[:] = [match for match in line if bot not in match.bots]
        self._fault(culprit, error.fault)
