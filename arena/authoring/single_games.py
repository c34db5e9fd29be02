"""Single games, one after another, with the bots kept ready in between."""

import contextlib
import os
import secrets
import threading
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from arena.config.arguments import mapping_node
from arena.config.schema import Setting
from arena.entries.found import FoundBot
from arena.entries.targets import split_target
from arena.errors import ArenaError
from arena.execution import seeds
from arena.execution.game_in_progress import GameInProgress
from arena.faults import Fault
from arena.games import CHANCE, Game, State, Step
from arena.players.loaded_bot import LoadedBot
from arena.players.player import BotSpec, BreakdownError
from arena.session import BotReference, Session
from arena.submissions import files, shapes
from arena.submissions.errors import LoadError
from arena.text import printable_lines
from arena.tournament.single_game import SingleGame

Params = Mapping[str, Any]
MOST_KEPT = 64
IDLE_SECONDS = 1.0
"""After so long without a game, bots' processes end and their copies go."""


class _Ready(NamedTuple):
    found: FoundBot
    spec: BotSpec


def _identity(bot: BotReference) -> Hashable:
    """Changes when the bot may have."""
    if not isinstance(bot, str | os.PathLike):
        parts: list[Any] = [repr(getattr(bot, name, None)) for name in ("name", "game")]
        parts += bot, getattr(bot, "prepare", None)
        return tuple(parts) if isinstance(bot, type) else object()
    target = split_target(os.fspath(bot))
    if target is None:
        return os.fspath(bot)
    path = target[0].resolve()
    try:
        needs_folder = path.name.lower() in files.MANIFESTS or shapes.siblings_used(path)
        paths = files.survey(path.parent if path.is_file() and needs_folder else path, lean=True)
        stamps = [(own, (s := own.stat()).st_mtime_ns, s.st_ctime_ns, s.st_size) for own in paths]
    except (LoadError, OSError):
        return object()
    return path, target[1], *stamps


class SingleGames:
    """Holds nothing of any run."""

    def __init__(self) -> None:
        self.session = Session(here=True)
        self._settings: dict[Hashable, tuple[Setting, Any]] = {}
        self._bots: dict[Hashable, _Ready] = {}
        self._loaded: dict[Hashable, LoadedBot] = {}

    @property
    def is_full(self) -> bool:
        return len(self._bots) + len(self._settings) + len(self._loaded) > MOST_KEPT

    @property
    def has_submissions(self) -> bool:
        return any(bot.found.version or bot.spec.isolated for bot in self._bots.values())

    def _ready(self, game: Game, bot: BotReference, params: Params | None) -> _Ready:
        key = game.name, _identity(bot), repr(params) if params else ""
        if key not in self._bots:
            self.session.catalog.forget_archives()
            found = self.session.find(game, bot)
            spec = self.session.enter(found, found.name, mapping_node(params or {}))
            self._bots[key] = _Ready(found, spec)
        return self._bots[key]

    def _setting(self, game: Game, players: int, rules: Params) -> tuple[Hashable, Setting, Any]:
        key = game.name, players, repr(dict(rules))
        if key not in self._settings:
            setting = self.session.setting(game, players, mapping_node(rules))
            self._settings[key] = setting, msgspec.convert(setting.rules, game.Rules)
        return key, *self._settings[key]

    def ask(
        self,
        game: Game,
        bot: BotReference,
        params: Params | None,
        view: Any,
        rules: Params,
        seed: int,
    ) -> Any:
        """A new instance's move."""
        state = game._state_at(view, self._setting(game, game.players[0], rules)[2])
        players = len(state.scores()) if isinstance(state, State) else game.players[0]
        key, setting, _ = self._setting(game, players, rules)
        spec = self._ready(game, bot, params).spec
        try:
            if spec.isolated:
                with contextlib.closing(self.session.players.player(spec, setting)) as player:
                    player.start()
                    (answer,) = player.ask([seed], [state])
            else:
                loaded = self._load(spec, setting, key)
                with loaded.namespace:
                    (answer,) = loaded.decide([seed], [view])
                loaded.forget()
        except (BreakdownError, LoadError) as error:
            answer = error.fault
        if isinstance(answer, Fault):
            words = f"{spec.name} has a fault: {answer.message}\n{answer.traceback}"
            raise ArenaError(printable_lines(words.strip()))
        return state.moves[answer % len(state.moves)]

    def play(
        self,
        game: Game,
        bots: Sequence[tuple[BotReference, Params | None]],
        rules: Params,
        seed: int | None,
    ) -> dict[str, Any]:
        """As it is exported."""
        key, setting, options = self._setting(game, len(bots), rules)
        ready = [self._ready(game, *bot) for bot in bots]
        specs = [
            msgspec.structs.replace(own.spec, name=f"{own.spec.name} {seat}")
            for seat, own in enumerate(ready)
        ]
        single = SingleGame(setting, specs, secrets.randbits(128) if seed is None else seed)
        names = [own.found.name for own in ready]
        if not any(spec.isolated for spec in specs):
            with contextlib.suppress(LoadError):  # the referee knows what to make of that
                loaded = [self._load(spec, setting, key) for spec in specs]
                in_progress = single.begin(game.start(setting.players, options))
                steps = _play_out(in_progress, loaded)
                return single.played(names, in_progress.record()).exported(steps)
        self.session.play([single])
        return single.played(names).exported()

    def _load(self, spec: BotSpec, setting: Setting, setting_key: Hashable) -> LoadedBot:
        key = spec.source, spec.offer, repr(spec.params), setting_key
        if key not in self._loaded:
            self._loaded[key] = LoadedBot(spec, setting, self.session.classes)
        return self._loaded[key]


def _play_out(game: GameInProgress, bots: Sequence[LoadedBot]) -> list[Step]:
    """Without the referee, whose work for a batch would cost more than one game."""
    state, step, steps = game.state, game.step, []
    bot_seeds = [[seeds.bot_seed(game.deal, 0, seat)] for seat in range(len(bots))]
    try:
        while (seat := state.seat) >= CHANCE and not (game.faults and game.ending):
            if seat == CHANCE:
                steps.append(step())
            elif game.faults and game.stand_in_is_due:
                steps.append(step(game.stand_in_choice()))
            else:
                decide, own = bots[seat].decide, bot_seeds[seat]
                with bots[seat].namespace:  # once for all its moves in a row
                    while state.seat == seat:
                        (answer,) = decide(own, (state.view(),))
                        if not isinstance(answer, int):
                            game.fault(answer)
                            break
                        steps.append(step(answer))
                        while state.seat == CHANCE:
                            steps.append(step())
    finally:
        for bot in bots:
            bot.forget()
    return steps


class SingleGamesLender:
    """Lends one `SingleGames` from call to call. A second caller at a time gets a new one."""

    def __init__(self) -> None:
        self._lock, self._owner = threading.Lock(), os.getpid()
        self._games: SingleGames | None = None
        self._timer: threading.Timer | None = None
        self._was_used = False

    @contextlib.contextmanager
    def lend(self) -> Iterator[SingleGames]:
        if os.getpid() != self._owner:  # in a fork, what is kept belongs to the parent
            self.__init__()  # type: ignore[misc]
        if not self._lock.acquire(blocking=False):
            with (own := SingleGames()).session:
                yield own
            return
        try:
            self._games = self._games or SingleGames()
            yield self._games
            self._was_used = True
            if self._games.is_full:
                self._close()
            elif self._timer is None and self._games.has_submissions:
                self._watch()
        except BaseException:
            self._close()
            raise
        finally:
            self._lock.release()

    def _watch(self) -> None:
        self._was_used = False
        self._timer = threading.Timer(IDLE_SECONDS, self._close_if_idle)
        self._timer.daemon = True
        self._timer.start()

    def _close_if_idle(self) -> None:
        with self._lock:
            self._timer = None
            if self._was_used:
                self._watch()
            else:
                self._close()

    def _close(self) -> None:
        games, self._games = self._games, None
        if games:
            games.session.close()
