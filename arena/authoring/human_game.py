"""A person's game against bots, wherever it is shown."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from arena.config.schema import Setting
from arena.execution.game_in_progress import GameInProgress
from arena.faults import Fault
from arena.games import CHANCE, State, Step
from arena.players.cache import PlayerCache
from arena.players.player import BotSpec, BreakdownError
from arena.plugins.installed import find_game


class _Seated:
    """A bot at the table, started when it is first asked."""

    def __init__(self, cache: PlayerCache, spec: BotSpec, setting: Setting, seed: int) -> None:
        self.player, self._seed = cache.player(spec, setting), seed
        self.stand_in = random.Random(seed)
        self._started = False

    def choose(self, state: State) -> int | Fault:
        try:
            if not self._started:
                self._started = True
                self.player.start()
            (answer,) = self.player.ask([self._seed], [state])
            self.player.check()
        except BreakdownError as error:
            self.player.close()
            return error.fault
        return answer if isinstance(answer, Fault) else answer % len(state.moves)


class Made(NamedTuple):
    before: State
    step: Step
    fault: Fault | None = None
    """Of the bot that should have made it."""


class HumanGame:
    """The person has `seat`, where the `adviser` gives hints. The bots have the others."""

    def __init__(
        self,
        cache: PlayerCache,
        setting: Setting,
        bots: Sequence[BotSpec],
        adviser: BotSpec | None,
        seat: int,
        seed: int,
    ) -> None:
        self.game, self.seat, rng = find_game(setting.game), seat, random.Random(seed)
        self.rules = msgspec.convert(setting.rules, self.game.Rules)
        self.state = self.game.start(setting.players, self.rules)
        self.in_progress = GameInProgress(
            self.state, rng.randbytes(16), range(setting.players), plays_on=True
        )
        specs = [*bots[:seat], adviser, *bots[seat:]]
        self.names = ["You" if at == seat or not bot else bot.name for at, bot in enumerate(specs)]
        self._seated = {
            at: _Seated(cache, bot, setting, rng.getrandbits(53))
            for at, bot in enumerate(specs)
            if bot
        }
        self._hint: tuple[int, str | None] = -1, None

    @property
    def is_mine(self) -> bool:
        return self.state.seat == self.seat

    def go_on(self) -> Made:
        """Take a step that is not the person's."""
        before, fault = self.state.copy(), None
        if before.seat == CHANCE:
            return Made(before, self.in_progress.step())
        bot = self._seated[before.seat]
        if not self.in_progress.stand_in_is_due:
            answer = bot.choose(self.state)
            if not isinstance(answer, Fault):
                return Made(before, self.in_progress.step(answer))
            self.in_progress.fault(fault := answer)
        return Made(before, self.in_progress.step(bot.stand_in.randrange(len(before.moves))), fault)

    def hint(self) -> str | None:
        if self._hint[0] != self.in_progress.steps and (adviser := self._seated.get(self.seat)):
            answer = adviser.choose(self.state)
            if isinstance(answer, Fault):
                self._seated.pop(self.seat).player.close()
            move = None if isinstance(answer, Fault) else self.state.moves[answer]
            self._hint = self.in_progress.steps, move
        return self._hint[1]

    def play(self, move: str) -> Made:
        self.hint()  # wanted or not, since a bot expects to see each of its views
        return Made(self.state.copy(), self.in_progress.step(self.state.moves.index(move)))

    def close(self) -> None:
        for bot in self._seated.values():
            bot.player.close()
