"""Playing many games in step, so that each bot is asked for many moves at once."""

import random
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Final

import msgspec

from arena.execution import seeds
from arena.execution.batch import Batch, Effort
from arena.faults import Fault
from arena.games import CHANCE, Game, State, rank, replay
from arena.players.player import BreakdownError, Player, illegal
from arena.plugins.installed import find_game
from arena.store.records import Outcome, Record, SeatFault, pack_choices, pack_outcome

STAND_IN: Final = -1


class TooBigError(Exception):
    """A bot outgrew its memory, and with several games in it none can be blamed."""


class _Match:
    """One game in progress."""

    __slots__ = (
        *("bots", "choices", "deal", "faults", "index", "luck", "number"),
        *("queue_for", "seating", "seeds", "stand_in", "state"),
    )
    state: State
    queue_for: "list[Callable[[_Match], None]]"
    stand_in: random.Random

    def __init__(self, batch: Batch, index: int) -> None:
        table, self.number = batch.slots[index]
        players = len(table.bots)
        deal_index, rotation = divmod(self.number, players)
        self.index = index
        self.deal = deal = seeds.deal_seed(table.seed, deal_index)
        self.luck = replay.deal_luck(deal)
        self.seating = seeds.seating(deal, players, rotation)
        self.bots = [table.bots[member] for member in self.seating]
        rotation *= not batch.options.seeds_by_seat
        self.seeds = [seeds.bot_seed(deal, rotation, seat) for seat in range(players)]
        self.choices: list[int] = []
        self.faults: tuple[SeatFault, ...] = ()

    def record(self) -> Record:
        ranks = self.state.ranks()
        if self.faults:
            last = {fault.seat for fault in self.faults}
            ranks = rank([(0, 0) if s in last else (1, -place) for s, place in enumerate(ranks)])
        outcome = pack_outcome(Outcome(self.seating, ranks, self.state.scores()))
        return Record(self.number, self.deal, outcome, pack_choices(self.choices), self.faults)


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
            match = _Match(self._batch, index)
            match.state = state = self.new_state()
            match.queue_for = [queues.setdefault(bot, []).append for bot in match.bots]
            self._matches.append(match)
            while state.seat == CHANCE:
                state.chance(match.luck)
            self._pass_on(match)
        lines, at_once = list(queues.values()), 1 if self._batch.options.time_each_move else None
        owner = {id(line): bot for bot, line in queues.items()}
        while line := max(lines, key=len):
            bot, matches = owner[id(line)], line[:at_once]
            del line[: len(matches)]
            try:
                answers = self._ask(bot, matches)
            except BreakdownError as error:
                self._break_down(bot, matches, error)
            else:
                self._apply(matches, answers)
        try:
            for player in self._players.values() if len(indices) > 1 else ():
                player.check()
        except BreakdownError:
            raise TooBigError from None

    def _ask(self, bot: int, matches: list[_Match]) -> Sequence[int | Fault]:
        if bot == STAND_IN:
            return [int(m.stand_in.random() * len(m.state.moves)) for m in matches]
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
            effort.slowest = max(effort.slowest, seconds / len(matches))
        if len(self._matches) == 1:
            player.check()
        return answers

    def _apply(self, matches: list[_Match], answers: Sequence[int | Fault]) -> None:
        """The hot loop: every move of every game passes through here."""
        for match, choice in zip(matches, answers):
            state = match.state
            try:
                move = state.moves[choice]  # type: ignore[index]
            except (TypeError, IndexError):
                no_move = illegal("answered with no move", state.moves)
                self._fault(match, choice if isinstance(choice, Fault) else no_move)
                continue
            match.choices.append(choice)  # type: ignore[arg-type]
            state.apply(move)
            seat = state.seat
            while seat == CHANCE:
                state.chance(match.luck)
                seat = state.seat
            if seat >= 0:
                match.queue_for[seat](match)
            else:
                self._finish(match)

    def _pass_on(self, match: _Match) -> None:
        if match.state.seat >= 0 and len(match.bots) - len(match.faults) > 1:
            match.queue_for[match.state.seat](match)
        else:
            self._finish(match)

    def _finish(self, match: _Match) -> None:
        self.records[match.index] = match.record()

    def _fault(self, match: _Match, failure: Fault) -> None:
        seat = match.state.seat
        step = sum(1 for _ in replay.steps(self.new_state(), match.deal, match.choices))
        match.faults += (SeatFault(seat, step, failure),)
        rotation = match.number % len(match.bots)
        match.stand_in = random.Random(seeds.bot_seed(match.deal, rotation, seat, b"stand-in"))
        match.queue_for[seat] = self._queues[STAND_IN].append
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
