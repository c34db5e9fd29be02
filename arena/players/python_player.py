"""This module runs a Python bot's code, in whichever process holds the bot."""

import copy
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, cast

import msgspec

from arena.config.schema import Setting
from arena.faults import Fault
from arena.players.movers import GroupMover, Mover, WorkingOn
from arena.players.player import BotSpec, BreakdownError, Player, Views
from arena.plugins.bot import form_of
from arena.plugins.installed import find_game
from arena.plugins.params import Params
from arena.submissions.blame import explain
from arena.submissions.errors import LoadError
from arena.submissions.loading import Classes, Plugin, is_interrupt

if TYPE_CHECKING:
    from arena.players.array_mover import ArrayMover
    from arena.players.rows import Rows


def _keep_freed_arrays() -> None:
    """Have the C library reuse the memory of a call's large arrays, instead of giving it back.

    glibc keeps up to twice the largest block that was freed. Without this, page faults took a
    third of the time of a network on 1,024 rows.
    """
    bytes(8 << 20)


class PythonPlayer(Player):
    """A PythonPlayer runs a Python bot in this process.

    The bot has no limits and is not measured. It prints where this process does, and can use a
    debugger. It stays loaded after `close`, so starting it again costs nothing.
    """

    namespace: AbstractContextManager[None]

    def __init__(self, spec: BotSpec, setting: Setting, classes: Classes | None = None) -> None:
        self._spec, self._setting, self._classes = spec, setting, classes
        self._root = spec.source.path
        self._game = find_game(setting.game)
        self._rules = msgspec.convert(setting.rules, self._game.Rules)
        self._mover: Mover | None = None
        self.bank_used = {}
        self._is_loaded = False
        self._is_shared = spec.source.kind in ("class", "installed")
        """A shared class is one object for all its users, who may prepare it for other settings."""

    def start(self) -> None:
        if not self._is_loaded:
            self._load()
            self._is_loaded = True

    def _load(self) -> None:
        """Import and prepare the bot, or raise BreakdownError."""
        try:
            plugin = Plugin(self._spec.source, self._classes)
            self.namespace, self._class = plugin.namespace, plugin.bots[self._spec.offer]
            self.imported = self.namespace.imported
            with self.namespace:
                self.form, params = form_of(self._class), Params(self._class)
                self._for_prepare = params.for_prepare(self._spec.params)
                self._preparation = self._setting, repr(self._for_prepare)
                self._prepare()
                self._mover = self._new_mover(params.for_init(self._spec.params))
                self._mover.start()
        except LoadError as error:
            raise BreakdownError(error.fault) from None
        except BaseException as error:
            if is_interrupt(error):
                raise
            prepare = self._class.prepare if hasattr(self, "_class") else None
            raise BreakdownError(explain(error, self._root, "start", prepare)) from None

    def _prepare(self) -> None:
        self._class.prepare(self._rules, self._setting.players, **copy.deepcopy(self._for_prepare))
        if self._is_shared:
            self._class._prepared_for = self._preparation

    def _new_mover(self, params: dict[str, object]) -> Mover:
        if self.form.method == "move":
            return Mover(self._class, params, self._rules, self._root)
        _keep_freed_arrays()
        if self.form.method == "move_many":
            return GroupMover(self._class, params, self._rules, self._root)
        from arena.players.array_mover import ArrayMover  # Only an array bot pays for NumPy.

        encode = self._game.full_encoding if self.form.full_observation else self._game.encoding
        if (encoding := encode(self._setting.players, self._rules)) is None:
            words = f"{self._game.name} has no encoding, so an ArrayBot cannot play it. Use Bot."
            raise LoadError(Fault("start", words))
        return ArrayMover(self._class, params, self._rules, self._root, encoding)

    @property
    def mover(self) -> Mover:
        """Return what calls the bot, to a caller that has entered `namespace`."""
        assert self._mover is not None
        if self._is_shared and self._class._prepared_for != self._preparation:
            self._prepare()
        return self._mover

    @property
    def array_mover(self) -> "ArrayMover":
        assert self.form.method == "act"
        return cast("ArrayMover", self.mover)

    def ask(self, seeds: list[int], views: Views) -> Sequence[int | Fault]:
        with self.namespace:
            return self.decide(seeds, views)

    def act(self, rows: "Rows") -> Sequence[int | Fault]:
        with self.namespace:
            return self.array_mover.act(rows)

    def decide(
        self, seeds: Sequence[int], views: Views, working_on: WorkingOn = lambda index: None
    ) -> list[int | Fault]:
        """Do what `ask` does, for a caller that has entered `namespace` itself."""
        return self.mover.decide(seeds, views, working_on)

    def forget(self, seed: int) -> None:
        if self._mover:
            self._mover.forget(seed)

    def check(self, seconds: float = 0) -> None:
        """Do nothing, since limits do not apply to a bot in this process."""

    def close(self) -> None:
        if self._mover:
            self._mover.close()
