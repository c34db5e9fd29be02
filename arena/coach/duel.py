"""This module plays one bot against another outside a run, for `compare`, `analyse` and `tune`."""

import contextlib
import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from arena.coach import verdict
from arena.coach.kept_comparison import keeping
from arena.config.file import load_config
from arena.config.schema import Setting
from arena.config.settings import toolbox_of
from arena.config.yaml_tree import Node
from arena.errors import InputError
from arena.games import Game
from arena.players.toolbox_notes import RefusalWatch
from arena.rating.sequential import Requirement
from arena.session import BotReference, Session
from arena.tournament.comparison import Comparison, ComparisonPlan

MOST_GAMES = 100_000
"""By default, a comparison gives up after this many games without a verdict."""


class Side(NamedTuple):
    """A Side is one of the two bots of a comparison, with its params."""

    bot: BotReference
    params: Node | None = None


class DuelSetup(NamedTuple):
    """A DuelSetup holds the options that `compare`, `analyse` and `tune` have in common.

    Without a `seed`, one is drawn. With `luck=None`, luck is taken out if the game can do so.
    Warnings are given to `say`, and lines about the progress to `status`.
    """

    game: Game
    players: int | None = None
    config: str | os.PathLike[str] | None = None
    rules: Node | None = None
    workers: int | None = None
    seed: int | None = None
    luck: bool | None = False
    openings: int | None = None
    sandbox: str | None = None
    say: Callable[[Iterable[str]], object] = lambda lines: None
    status: Callable[[str], object] = lambda text: None

    @contextlib.contextmanager
    def opened(self, bots: Sequence[BotReference]) -> Iterator[tuple[Session, Setting]]:
        """Yield a session in which these bots cannot read each other, and the setting to play."""
        file = load_config(None if self.config is None else Path(self.config), self.sandbox)
        targets = [os.fspath(bot) for bot in bots if isinstance(bot, str | os.PathLike)]
        with Session(file, targets=targets, workers=self.workers) as session:
            setting = session.setting(self.game, self.players, self.rules, self.openings)
            self.say(session.warnings)
            refusals = RefusalWatch(session.log, toolbox_of(file))
            session.on_notes = self.say
            yield session, setting
            self.say(refusals.finish())

    def plan(
        self,
        games: int | None,
        max_games: int | None = None,
        margin: float | None = None,
        require: Requirement | None = None,
    ) -> ComparisonPlan:
        """Return a plan for a fixed number of `games`, or for at most `max_games`.

        Raise InputError if the options contradict each other or the game.
        """
        if self.luck and not self.game.offers_luck:
            raise InputError(f"{self.game.name} has no estimate of luck. Leave out --luck.")
        if games is not None and max_games is not None:
            raise InputError("Give either --games, for a fixed count, or --max-games, not both.")
        most = next(number for number in (games, max_games, MOST_GAMES) if number is not None)
        if most < 1 or not (margin or 0) >= 0:
            raise InputError("The number of games must be at least 1, and the margin at least 0.")
        if require not in (None, *get_args(Requirement)):
            raise InputError(f'require must be "better" or "not-worse", and not {require!r}.')
        seed = secrets.randbits(53) if self.seed is None else int(self.seed)
        takes_luck_out = self.game.offers_luck and self.luck is not False
        is_fixed = games is not None
        return ComparisonPlan(seed, int(most), is_fixed, takes_luck_out, margin, require=require)


def compare(
    setup: DuelSetup, new: Side, old: Side, plan: ComparisonPlan, out: Path | None
) -> Comparison:
    """Play a comparison and return it. After Ctrl-C it is unfinished and `was_interrupted`."""
    with setup.opened([new.bot, old.bot]) as (session, setting):
        bots = [session.find(setup.game, side.bot) for side in (new, old)]
        specs = session.enter(bots[0], "new", new.params), session.enter(bots[1], "old", old.params)
        comparison = Comparison(setting, specs, plan)
        entrants = session.catalog.entrants
        with keeping(out, comparison, bots, entrants) if out else contextlib.nullcontext():
            try:
                session.play([comparison], lambda: setup.status(verdict.so_far(comparison)))
            except KeyboardInterrupt:
                comparison.was_interrupted = True
    return comparison
