"""One bot against another, as `compare` and `analyse` ask for it."""

import contextlib
import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.coach import verdict
from arena.coach.comparison import Comparison, Terms
from arena.coach.kept_comparison import keeping
from arena.config.file import NO_CONFIG, ConfigFile
from arena.config.schema import Setting
from arena.config.yaml_tree import Node
from arena.errors import InputError
from arena.games import Game
from arena.session import BotReference, Session

MOST_GAMES = 100_000
"""The default for a comparison that plays until it knows."""


class Side(NamedTuple):
    bot: BotReference
    params: Node | None = None


class DuelSetup(NamedTuple):
    """A DuelSetup has the game, config and workers with which bots meet outside a run.

    Warnings are given to `say`, and a line on the progress to `status`.
    """

    game: Game
    players: int = 2
    file: ConfigFile = NO_CONFIG
    rules: Node | None = None
    workers: int | None = None
    say: Callable[[Iterable[str]], object] = lambda lines: None
    status: Callable[[str], object] = lambda text: None

    @contextlib.contextmanager
    def opened(self, bots: Sequence[BotReference]) -> Iterator[tuple[Session, Setting]]:
        targets = [os.fspath(bot) for bot in bots if isinstance(bot, str | os.PathLike)]
        with Session(self.file, targets=targets, workers=self.workers) as session:
            setting = session.setting(self.game, self.players, self.rules)
            self.say(session.warnings)
            yield session, setting

    def terms(
        self,
        seed: int | None,
        games: int | None,
        max_games: int | None = None,
        luck: bool | None = False,
        margin: float = 10,
    ) -> Terms:
        """Return the terms that a user's options mean. Raise InputError if they cannot be met.

        Without a seed, one is drawn. With `luck=None`, luck is taken out if the game can do so.
        """
        if luck and not self.game.offers_luck:
            raise InputError(f"{self.game.name} has no estimate of luck. Leave the option out.")
        if games is not None and max_games is not None:
            raise InputError("Give either --games, for a fixed count, or --max-games, not both.")
        most = next(number for number in (games, max_games, MOST_GAMES) if number is not None)
        if most < 1 or margin < 0:
            raise InputError("The games must be at least 1, and the margin at least 0.")
        seed = secrets.randbits(53) if seed is None else int(seed)
        takes_luck_out = self.game.offers_luck and luck is not False
        return Terms(seed, int(most), games is not None, takes_luck_out, margin)


def compare(setup: DuelSetup, new: Side, old: Side, terms: Terms, out: Path | None) -> Comparison:
    """Play a comparison and return it. After Ctrl-C it is unfinished and `was_interrupted`."""
    with setup.opened([new.bot, old.bot]) as (session, setting):
        found = [session.find(setup.game, side.bot) for side in (new, old)]
        sides = (
            session.enter(found[0], "new", new.params),
            session.enter(found[1], "old", old.params),
        )
        comparison = Comparison(setting, sides, terms)
        entrants = session.catalog.entrants
        with keeping(out, comparison, found, entrants) if out else contextlib.nullcontext():
            try:
                session.play([comparison], lambda: setup.status(verdict.so_far(comparison)))
            except KeyboardInterrupt:
                comparison.was_interrupted = True
    return comparison
