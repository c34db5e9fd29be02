"""This module plays a person's game against bots, for both the terminal and the browser."""

import random
import secrets
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena.config.schema import Setting
from arena.execution.game_in_progress import GameInProgress
from arena.faults import Fault
from arena.games import State, Step
from arena.players.player import BotSpec
from arena.players.seated_bot import SeatedBot
from arena.plugins.installed import find_game
from arena.session import Session


class TakenStep(NamedTuple):
    """A TakenStep is a step that was taken, with the state before it."""

    before: State
    step: Step
    fault: Fault | None = None
    """This is the fault of the bot that was due, if a stand-in took the step for that reason."""


class HumanGame:
    """A HumanGame has a person in `seat` and bots in the other seats. The champion gives hints.

    `person` is the person's name, and bots with the same name are numbered. With `isolated`, even
    bundled bots get a process.
    """

    def __init__(
        self,
        session: Session,
        setting: Setting,
        bots: Sequence[BotSpec],
        seat: int,
        person: str,
        seed: int | None = None,
        isolated: bool = False,
    ) -> None:
        self.game, self.seat, self._openings = find_game(setting.game), seat, setting.openings
        self.rules = msgspec.convert(setting.rules, self.game.Rules)
        self.state = self.game.start(setting.players, self.rules)
        names = [bot.name for bot in bots]
        names = [
            f"{name} {n}" if [person, *names].count(name) > 1 else name
            for n, name in enumerate(names, 1)
        ]
        self.names = [*names[:seat], person, *names[seat:]]
        best = session.catalog.champion_of(self.game)
        self.adviser = best and best.name
        specs: list[BotSpec | None] = [replace(bot, name=name) for bot, name in zip(bots, names)]
        specs.insert(seat, session.enter(best, "the adviser") if best else None)
        specs = [replace(bot, isolated=True) if bot and isolated else bot for bot in specs]
        rng = random.Random(secrets.randbits(128) if seed is None else seed)
        deal, bot_seeds = rng.randbytes(16), [rng.getrandbits(53) if bot else 0 for bot in specs]
        self.in_progress = GameInProgress(
            self.state, deal, bot_seeds, plays_on=True, openings=setting.openings
        )
        self._seated = {
            at: SeatedBot(session.players.player(bot, setting), bot_seeds[at])
            for at, bot in enumerate(specs)
            if bot
        }
        self._hint: tuple[int, str | None] = -1, None

    @property
    def is_mine(self) -> bool:
        return self.state.seat == self.seat and not self.in_progress.is_in_opening

    def go_on(self) -> TakenStep:
        """Take a step that is not the person's."""
        before, fault = self.state.copy(), None
        while isinstance(step := self.in_progress.go_on(self._seated), Fault):
            fault = step
        return TakenStep(before, step, fault)

    def narrate(self, taken: TakenStep) -> tuple[int | None, str, bool]:
        """Return the latest step's seat and caption, and whether a stand-in took the step."""
        seat, caption = self.game.narrate(taken.before, taken.step, self.seat)
        is_opening = taken.step.seat >= 0 and len(self.in_progress.choices) <= self._openings
        caption += " (at random)" * is_opening
        return seat, caption, any(fault.seat == seat for fault in self.in_progress.faults)

    def hint(self) -> str | None:
        """Return the champion's move for the person, or None if there is no working champion."""
        if self._hint[0] != self.in_progress.steps and (adviser := self._seated.get(self.seat)):
            answer = adviser.choose(self.state.view())
            if isinstance(answer, Fault):
                self._seated.pop(self.seat).close()
            move = None if isinstance(answer, Fault) else self.state.moves[answer]
            self._hint = self.in_progress.steps, move
        return self._hint[1]

    def play(self, move: str) -> TakenStep:
        self.hint()  # The champion expects to see each of its views, even if no hint is wanted.
        return TakenStep(self.state.copy(), self.in_progress.step(self.state.moves.index(move)))

    def close(self) -> None:
        for bot in self._seated.values():
            bot.close()
