"""This module plays the games of `arena.play_game` and answers `arena.ask`."""

import contextlib
import os
import threading
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from arena.config.arguments import mapping_node
from arena.config.schema import Setting
from arena.entries.targets import split_target
from arena.errors import ArenaError
from arena.execution.game_in_progress import GameInProgress
from arena.faults import Fault
from arena.games import OVER, Game, Step
from arena.players.cache import key_of
from arena.players.in_process import InProcessPlayer
from arena.players.player import BotSpec, Player
from arena.players.seated_bot import SeatedBot
from arena.session import BotReference, Session
from arena.submissions import files
from arena.submissions.errors import LoadError
from arena.submissions.neighbours import Neighbours
from arena.submissions.notebooks.seeding import new_seed
from arena.submissions.outline import CODE
from arena.system.stamps import stamps_of
from arena.text import printable_lines
from arena.tournament.single_game import SingleGame

Params = Mapping[str, Any]
MOST_KEPT = 64
"""Beyond this many bots, settings and players, the session is closed and all are loaded anew.

Dropping only the oldest would free little, since the session holds their files and classes.
"""
IDLE_SECONDS = 1.0
"""After this long without a game, the bots' processes end and their copied files are deleted."""


def _identity(bot: BotReference) -> Hashable:
    """Return a value that changes whenever the bot's code may have changed."""
    if not isinstance(bot, str | os.PathLike):
        parts: list[Any] = [
            repr(getattr(bot, name, None)) for name in ("name", "game", "full_observation")
        ]
        parts += bot, getattr(bot, "prepare", None)
        return tuple(parts) if isinstance(bot, type) else object()
    target = split_target(os.fspath(bot))
    if target is None:
        return os.fspath(bot)
    path = target[0].resolve()
    try:
        if path.suffix.lower() in CODE and path.is_file():
            paths = [path.parent / name for name in Neighbours(path.parent, [path.name]).names]
        else:
            is_manifest = path.name.lower() in files.MANIFESTS
            paths = files.survey(path.parent if is_manifest else path, lean=True)
        stamps = stamps_of(paths)
    except (LoadError, OSError):
        return object()
    return path, target[1], *stamps


class SingleGames:
    """SingleGames plays the games of `arena.play_game`, and keeps their bots ready in between."""

    def __init__(self) -> None:
        self.session = Session(here=True)
        self._settings: dict[Hashable, tuple[Setting, Any]] = {}
        self._bots: dict[Hashable, BotSpec] = {}
        self.has_submissions = False
        """This says whether a bot has a process or copied files, which must not linger."""
        self._players: dict[Hashable, InProcessPlayer] = {}

    @property
    def is_full(self) -> bool:
        return len(self._bots) + len(self._settings) + len(self._players) > MOST_KEPT

    def _spec(self, game: Game, bot: BotReference, params: Params | None) -> BotSpec:
        key = game, _identity(bot), repr(params) if params else ""
        if key not in self._bots:
            loaded = self.session.find(game, bot)
            self._bots[key] = self.session.enter(loaded, loaded.name, mapping_node(params or {}))
            self.has_submissions |= bool(loaded.version) or self._bots[key].isolated
        return self._bots[key]

    def _setting(
        self, game: Game, players: int, rules: Params, openings: int | None = None
    ) -> tuple[Setting, Any]:
        key = game, players, repr(dict(rules)), openings
        if key not in self._settings:
            setting = self.session.setting(game, players, mapping_node(rules), openings)
            self._settings[key] = setting, msgspec.convert(setting.rules, game.Rules)
        return self._settings[key]

    def _player(self, spec: BotSpec, setting: Setting) -> Player:
        if spec.isolated:
            return self.session.players.player(spec, setting)
        key = key_of(spec, setting)
        if key not in self._players:
            self._players[key] = InProcessPlayer(spec, setting, self.session.classes)
        return self._players[key]

    def ask(
        self,
        game: Game,
        bot: BotReference,
        params: Params | None,
        view: Any,
        rules: Params,
        seed: int,
    ) -> Any:
        """Return the move of a new instance of the bot. Raise ArenaError if it has a fault."""
        setting, _ = self._setting(game, game.players_in(view), rules)
        spec = self._spec(game, bot, params)
        with contextlib.closing(SeatedBot(self._player(spec, setting), seed)) as seated:
            answer = seated.choose(view)
        if isinstance(answer, Fault):
            words = f"{spec.name} has a fault: {answer.explanation}\n{answer.traceback}"
            raise ArenaError(printable_lines(words.strip()))
        return view.moves[answer]

    def play(
        self,
        game: Game,
        bots: Sequence[tuple[BotReference, Params | None]],
        rules: Params,
        seed: int | None,
        openings: int | None,
    ) -> dict[str, Any]:
        """Play one game, and return it as `arena export` would."""
        setting, options = self._setting(game, len(bots), rules, openings)
        specs = [self._spec(game, *bot) for bot in bots]
        names = [spec.name for spec in specs]
        numbered = [replace(spec, name=f"{spec.name} {seat}") for seat, spec in enumerate(specs)]
        single = SingleGame(setting, numbered, new_seed() if seed is None else seed)
        if any(spec.isolated for spec in specs):  # Only the referee supervises bots' processes.
            self.session.play([single])
            return single.played(names).exported()
        # The referee's work for a batch would cost more than this one game does.
        in_progress = single.begin(game.start(setting.players, options))
        steps = _play_out(in_progress, [self._player(spec, setting) for spec in specs])
        return single.played(names, in_progress.record()).exported(steps)


def _play_out(game: GameInProgress, players: Sequence[Player]) -> list[Step]:
    """Play a game to its end with a player for each seat, and return its steps."""
    bots, steps = dict(enumerate(map(SeatedBot, players, game.bot_seeds))), []
    while game.state.seat != OVER and not (game.faults and game.ending):
        if not isinstance(step := game.go_on(bots), Fault):
            steps.append(step)
    for bot in bots.values():
        bot.close()
    return steps


class SingleGamesLender:
    """A SingleGamesLender lends the same SingleGames to call after call, and closes it when idle.

    A caller that comes while it is lent out gets a new one.
    """

    def __init__(self) -> None:
        self._lock, self._owner = threading.Lock(), os.getpid()
        self._games: SingleGames | None = None
        self._timer: threading.Timer | None = None
        self._was_used = False

    @contextlib.contextmanager
    def lend(self) -> Iterator[SingleGames]:
        if os.getpid() != self._owner:  # After a fork, the kept bots belong to the parent.
            self.__init__()  # type: ignore[misc]
        if not self._lock.acquire(blocking=False):
            with (spare := SingleGames()).session:
                yield spare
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
