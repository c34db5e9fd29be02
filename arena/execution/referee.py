"""Playing many games in step, so that each bot is asked for many moves at once."""

import math
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter
from typing import Final

import msgspec

from arena.execution import seeds
from arena.execution.batch import Batch, BatchResult, Effort
from arena.execution.match import Match, NoSuchChoiceError
from arena.faults import Fault
from arena.games import Game, State
from arena.players.player import BreakdownError, Player, illegal
from arena.plugins.installed import find_game
from arena.store.records import Course

STAND_IN: Final = -1
MOST_BREAKDOWNS, PATIENCE = 5, 2.0
"""After so many, or so many seconds, a troubled batch goes back: its bot may be due to go."""
MOST_EXCUSES = 3
"""In one game, for a process that was killed from outside."""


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


class _Process:
    """A bot's player, and the matches that it has been shown."""

    def __init__(self, player: Player, is_fresh: bool) -> None:
        self.player = player
        self.shown: set[_Match] | None = None if is_fresh else set()
        """Kept only once there are matches that began without this player."""


class Referee:
    """Plays a batch's games, with a fresh process for each isolated bot.

    A move once made stands. When a bot breaks down, the game that it was working on goes on with
    a fault. Its other games go on, fewer at a time, with a new process that is first shown the
    bot's earlier views.
    """

    def __init__(self, batch: Batch, start: Callable[[int], Player]) -> None:
        self._batch, self._start = batch, start
        self._game: Game = find_game(batch.setting.game)
        self._rules = msgspec.convert(batch.setting.rules, self._game.Rules)
        self.result = BatchResult(batch.id, efforts={bot: Effort() for bot in batch.bots})
        self._queues: dict[int, list[_Match]] = {bot: [] for bot in (STAND_IN, *batch.bots)}
        self._processes: dict[int, _Process] = {}
        self._parked: list[_Match] = []
        self._at_once = len(batch.slots)
        """How many of the parked matches go on next. At 0, they go back unfinished."""
        self._is_alone = False
        self._has_resumed = bool(batch.begun)
        self._too_big: set[int] = set()
        """Bots that get a new process for each group of games, for their memory's sake."""
        self._excused: dict[_Match, set[int]] = {}
        self._breakdowns, self._began = 0, perf_counter()

    def new_state(self) -> State:
        return self._game.start(self._batch.setting.players, self._rules)

    def play(self) -> BatchResult:
        self._parked = list(map(self._match, range(len(self._batch.slots))))
        try:
            while self._parked and self._at_once:
                self._play_some()
        finally:
            for bot in list(self._processes):
                self._dismiss(bot)
        self.result.begun = {m.index: Course(tuple(m.choices), m.faults) for m in self._parked}
        return self.result

    def _match(self, index: int) -> _Match:
        match = _Match(self._batch, index, self.new_state())
        if index in self._batch.begun:
            match.resume(*self._batch.begun[index])
        match.advance()
        match.queue_for = [self._queues[bot].append for bot in match.bots]
        for fault in match.faults:
            match.queue_for[fault.seat] = self._queues[STAND_IN].append
        return match

    def _play_some(self) -> None:
        at_once = self._at_once
        some, self._parked = self._parked[:at_once], self._parked[at_once:]
        self._is_alone = len(some) == 1
        for match in some:
            self._pass_on(match)
        lines = list(self._queues.values())
        owner = {id(line): bot for bot, line in self._queues.items()}
        in_one_request = 1 if self._batch.options.time_each_move else len(some)
        may_be_cut = self._batch.options.slow_game < math.inf
        for line in _in_turn(lines):
            bot, matches = owner[id(line)], line[:in_one_request]
            del line[:in_one_request]
            try:
                answers = self._answers(bot, matches)
            except BreakdownError as error:
                self._break_down(bot, matches, error)
            else:
                self._apply(matches, answers)
            if may_be_cut and self._is_too_slow(bot):
                self._park_all()
        for bot in self._too_big:
            self._dismiss(bot)
        if self._at_once == at_once:
            self._at_once *= 2

    def _is_too_slow(self, bot: int) -> bool:
        seconds = 0 if bot == STAND_IN else self.result.efforts[bot].seconds
        if seconds < PATIENCE:
            return False
        games = sum(bot in slot.table.bots for slot in self._batch.slots)
        return seconds > games * self._batch.options.slow_game

    def _park_all(self) -> None:
        for line in self._queues.values():
            self._parked += line
            line.clear()
        self._at_once = 0

    def _answers(self, bot: int, matches: list[_Match]) -> Sequence[int | Fault]:
        if bot == STAND_IN:
            return [match.stand_in_choice() for match in matches]
        if bot not in self._processes:
            self._processes[bot] = _Process(self._start(bot), is_fresh=not self._has_resumed)
        if (shown := self._processes[bot].shown) is not None:
            self._catch_up(bot, matches, shown)
        return self._ask(bot, matches, [match.state for match in matches])

    def _catch_up(self, bot: int, matches: list[_Match], shown: set[_Match]) -> None:
        """Show the bot its earlier views of the matches that are new to its process."""
        behind = {m: self._earlier_views(m) for m in matches if m not in shown}
        shown.update(behind)
        while due := {m: state for m in behind if (state := next(behind[m], None)) is not None}:
            try:
                self._ask(bot, list(due), list(due.values()))
            except BreakdownError as error:
                error.request, error.answers = matches.index(list(due)[error.request]), ()
                raise

    def _earlier_views(self, match: _Match) -> Iterator[State]:
        again = Match(self.new_state(), match.deal, match.seating, match.number)
        states = again.retrace(match.choices, match.faults)
        return (state for state in states if state.seat == match.state.seat)

    def _ask(self, bot: int, matches: list[_Match], states: list[State]) -> Sequence[int | Fault]:
        player, effort = self._processes[bot].player, self.result.efforts[bot]
        bot_seeds = [match.seeds[match.state.seat] for match in matches]
        started = perf_counter()
        try:
            answers = player.ask(bot_seeds, states)
        finally:
            seconds = perf_counter() - started
            effort.moves += len(matches)
            effort.seconds += seconds
            effort.charged += player.charged
            effort.slowest = max(effort.slowest, player.slowest, player.charged / len(matches))
        player.check(math.inf if self._is_alone else seconds)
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
                self.result.records[match.index] = match.record()

    def _pass_on(self, match: _Match) -> None:
        if match.ending:
            self.result.records[match.index] = match.record()
        else:
            match.queue_for[match.state.seat](match)

    def _fault(self, match: _Match, fault: Fault) -> None:
        match.fault(fault)
        match.queue_for[match.state.seat] = self._queues[STAND_IN].append
        self._pass_on(match)

    def _dismiss(self, bot: int) -> None:
        if process := self._processes.pop(bot, None):
            self.result.efforts[bot].draws |= process.player.draws
            self.result.efforts[bot].spots += tuple(process.player.spots)
            process.player.close()

    def _is_to_blame(self, bot: int, match: _Match, error: BreakdownError) -> bool:
        if error.fault.kind == "memory" and (process := self._processes.get(bot)):
            shown = self._batch.slots if process.shown is None else process.shown
            if len(shown) > 1:  # several games share that memory
                self._too_big.add(bot)
                return False
        excused = self._excused.setdefault(match, set())
        if error.from_outside and match.steps not in excused and len(excused) < MOST_EXCUSES:
            excused.add(match.steps)  # only a second time there is its own
            return False
        return True

    def _break_down(self, bot: int, asked: list[_Match], error: BreakdownError) -> None:
        culprit = asked[error.request]
        is_to_blame = self._is_to_blame(bot, culprit, error)
        self._dismiss(bot)
        self._has_resumed = True
        self._apply(asked, error.answers)
        others = [match for match in asked[len(error.answers) :] if match is not culprit]
        for line in self._queues.values():
            others += (match for match in line if _has_sound_seat(match, bot))
            line[:] = [match for match in line if not _has_sound_seat(match, bot)]
        self._at_once = self._at_once and max(1, min(self._at_once, len(others) + 1) // 4)
        if is_to_blame:
            self._fault(culprit, error.fault)
            self._breakdowns += 1
            if self._breakdowns >= MOST_BREAKDOWNS or perf_counter() > self._began + PATIENCE:
                self._at_once = 0
        else:
            self._pass_on(culprit)
        self._parked[:0] = sorted(others, key=lambda match: match.index)


def _in_turn(lines: list[list[_Match]]) -> Iterator[list[_Match]]:
    """The longest line, and again until it has shrunk to a third.

    Its bot and its matches are in the processor's cache by then, where a whole field never fits.
    """
    while line := max(lines, key=len):
        little = len(line) // 3
        while len(line) > little:
            yield line


def _has_sound_seat(match: _Match, bot: int) -> bool:
    return bot in match.bots and all(match.bots[fault.seat] != bot for fault in match.faults)
