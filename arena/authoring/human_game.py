"""A person's game against bots, wherever it is shown."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from arena.config.schema import Setting
from arena.execution.game_in_progress import GameInProgress
from arena.faults import Fault
from arena.games import State, Step
from arena.players.cache import PlayerCache
from arena.players.player import BotSpec
from arena.players.seated_bot import SeatedBot
from arena.plugins.installed import find_game


class Made(NamedTuple):
    """Made is a step that was taken, with the state before it."""

    before: State
    step: Step
    fault: Fault | None = None
    """The fault of the bot that was due, if a stand-in took this step for that reason."""


class HumanGame:
    """A HumanGame has a person in `seat`, where the `adviser` gives hints, and bots elsewhere."""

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
        specs = [*bots[:seat], adviser, *bots[seat:]]
        self.names = ["You" if at == seat or not bot else bot.name for at, bot in enumerate(specs)]
        deal, bot_seeds = rng.randbytes(16), [rng.getrandbits(53) if bot else 0 for bot in specs]
        self.in_progress = GameInProgress(self.state, deal, bot_seeds, plays_on=True)
        self._seated = {
            at: SeatedBot(cache.player(bot, setting), bot_seeds[at])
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
        while isinstance(step := self.in_progress.go_on(self._seated), Fault):
            fault = step
        return Made(before, step, fault)

    def hint(self) -> str | None:
        if self._hint[0] != self.in_progress.steps and (adviser := self._seated.get(self.seat)):
            answer = adviser.choose(self.state.view())
            if isinstance(answer, Fault):
                self._seated.pop(self.seat).close()
            move = None if isinstance(answer, Fault) else self.state.moves[answer]
            self._hint = self.in_progress.steps, move
        return self._hint[1]

    def play(self, move: str) -> Made:
        self.hint()  # wanted or not, since a bot expects to see each of its views
        return Made(self.state.copy(), self.in_progress.step(self.state.moves.index(move)))

    def close(self) -> None:
        for bot in self._seated.values():
            bot.close()
