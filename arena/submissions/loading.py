"""This module imports a plugin and asks it for its bots, which runs the plugin's code."""

import importlib.util
import inspect
import sys
from collections.abc import Iterable, Mapping
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

import msgspec

from arena.plugins import game_files, hooks
from arena.plugins.bot import Bot, Method, form_of
from arena.plugins.params import Params
from arena.submissions import candidates, notebooks, requirements
from arena.submissions.blame import explain, portable
from arena.submissions.errors import LoadError
from arena.submissions.load_errors import LoadErrors, is_sound
from arena.submissions.namespace import Namespace, SourceLoader
from arena.submissions.sources import Source
from arena.text import shorten

Classes = Mapping[str, type[Bot]]
"""These are the classes handed over from Python, by fingerprint. Only a fork inherits them."""


class Offer(msgspec.Struct, frozen=True):
    """An Offer is a bot as its plugin describes it."""

    name: str
    game: str
    summary: str = ""
    params: dict[str, str] | None = None
    """This has each param's type, where that is simple. It is None if the bot takes `**kwargs`."""
    required: tuple[str, ...] = ()
    place: str = ""
    method: Method = "move"


class Plugin:
    """A Plugin is an imported source. Its code must run inside `with plugin.namespace`."""

    def __init__(self, source: Source, classes: Classes | None = None) -> None:
        self.source = source
        self._class = (classes or {}).get(source.fingerprint)
        path = source.path
        is_folder = source.kind == "python" and path is not None and path.is_dir()
        self._file = path / source.entry if path and path.is_dir() else path
        self.namespace = Namespace(path if is_folder else None, self._file, path)
        try:
            if source.kind == "python":
                self.namespace.entry = self._empty_module()
            with self.namespace:
                self.bots = self._find_bots()
                self.offers = [self._describe(bot) for bot in self.bots]
        except LoadError:
            raise
        except BaseException as error:
            if is_interrupt(error):
                raise
            fault = explain(error, path, "start")
            if isinstance(error, ModuleNotFoundError):
                fault = requirements.with_advice(fault, error.name or "", source)
            raise LoadError(fault) from None

    def _place(self, bot: type) -> str:
        try:
            line = inspect.findsource(bot)[1] + 1
        except (OSError, TypeError):
            line = 1
        file = portable(str(self._file), self.source.path) if self._file else self.source.name
        return f"{file}:{line}"

    def _empty_module(self) -> ModuleType:
        assert self._file is not None
        # In a folder the entry file is a package, so that `from . import helpers` works too.
        folder = [str(self._file.parent)] if self._file != self.source.path else None
        name = f"submission_{self.source.fingerprint[:12]}"
        loader = SourceLoader(name, str(self._file))
        spec = importlib.util.spec_from_file_location(
            name, self._file, loader=loader, submodule_search_locations=folder
        )
        assert spec is not None
        return importlib.util.module_from_spec(spec)

    def _import(self) -> Any:
        module = self.namespace.entry
        if module is None:
            return resolve_name(self.source.entry_point)
        assert self._file is not None
        sys.modules[module.__name__] = module
        if self._file.suffix.lower() == ".ipynb":
            notebooks.run(self._file, vars(module))
        else:
            SourceLoader(module.__name__, str(self._file)).exec_module(module)
        return module

    def _find_bots(self) -> list[Any]:
        if self.source.kind == "class":
            return _sound([self._class], LoadErrors(self.source, None, {}))
        if self.source.kind == "game":
            return _sound(self._bots_for_game(), LoadErrors(self.source, None, {}))
        module = self._import()
        errors = LoadErrors(self.source, self._file, getattr(module, "__dict__", {}))
        hook = getattr(module, "arena_bots", None)
        if self.source.kind == "python" and _needs_arguments(hook):
            raise errors.of_hook("arena_bots must take no arguments.", self._meant(module))
        answers = hooks.call(module, "arena_bots")
        if answers is None and self.source.kind == "installed":
            return []
        if answers is None:
            given = hook or self._only_bots(module, errors)
            answers = hooks.call(hooks.bots_plugin(given), "arena_bots") or []
        if answers and (isinstance(answers[0], type | str) or not isinstance(answers[0], Iterable)):
            raise errors.of_hook("arena_bots must return a list of classes.", self._meant(module))
        bots = list(dict.fromkeys(bot for answer in answers for bot in answer))
        if not bots:
            cause = "offers no bot, since arena_bots returns none."
            raise errors.of_hook(cause, self._meant(module))
        if any(isinstance(bot, Bot) for bot in bots):
            cause = "arena_bots returns an instance where a class belongs. Leave out the ()."
            raise errors.of_hook(cause, [type(b) if isinstance(b, Bot) else b for b in bots])
        if not all(isinstance(bot, type) for bot in bots):
            cause = "arena_bots must return the classes themselves, without quotes."
            raise errors.of_hook(cause, self._meant(module))
        return _sound(bots, errors)

    def _bots_for_game(self) -> list[Any]:
        """Return a stock bot, or the bots in a game's own file. They need not name their game."""
        name, target = self.source.game, self.source.entry_point
        file = None if target else game_files.file_of(name)
        module = file.module if file else resolve_name(target)
        answers = hooks.call(module, "arena_bots") or [candidates.candidates(module, ())]
        bots = [bot for answer in answers for bot in answer if issubclass(bot, Bot)]
        named = ((bot, bot.name or bot.__name__.lower()) for bot in bots)
        return [
            type(bot.__name__, (bot,), {"game": name, "name": called, "__doc__": bot.__doc__})
            for bot, called in named
        ]

    def _meant(self, module: ModuleType) -> list[type[Bot]]:
        """Return the classes that a hook which does not work was probably meant to return."""
        named = candidates.named_in(vars(module).get("arena_bots"), module)
        found = candidates.candidates(module, self.namespace.siblings())
        return named or candidates.last_for_each_game(found)

    def _only_bots(self, module: ModuleType, errors: LoadErrors) -> list[type[Bot]]:
        """Return the bots of a file without a hook. Raise LoadError unless each game has one."""
        typo = candidates.misspelt_hook(module)
        named = candidates.named_in(vars(module).get(typo), module)
        bots = list(dict.fromkeys(candidates.candidates(module, self.namespace.siblings()) + named))
        if not bots:
            raise errors.of_no_bot()
        if rivals := candidates.rivals_among(bots):
            raise errors.of_rivals(rivals, named or candidates.last_for_each_game(bots), typo)
        return bots

    def _describe(self, bot: Any) -> Offer:
        params = Params(bot)
        named = params.named.values()
        return Offer(
            shorten(bot.name.strip() or self.source.name, 100),
            shorten(bot.game, 100),
            shorten(str(bot.__doc__ or "").strip().partition("\n")[0], 200),
            None if params.takes_any else {p.name: _simple_type(p) for p in named},
            tuple(p.name for p in named if p.default is p.empty),
            "" if self.source.bundled else self._place(bot),
            form_of(bot).method,
        )


def _sound(bots: list[Any], errors: LoadErrors) -> list[Any]:
    for bot in bots:
        if not is_sound(bot):
            raise errors.of_class(bot)
    return bots


def _needs_arguments(hook: object) -> bool:
    return inspect.isfunction(hook) and hook.__code__.co_argcount > len(hook.__defaults__ or ())


def _simple_type(param: inspect.Parameter) -> str:
    name = getattr(param.annotation, "__name__", param.annotation)
    return name if name in ("int", "float", "bool", "str") else ""


def is_interrupt(error: BaseException) -> bool:
    """Return whether this is the user's Ctrl-C, and not a bot's KeyboardInterrupt in a worker."""
    import signal

    listening = callable(signal.getsignal(signal.SIGINT))
    return listening and isinstance(error, KeyboardInterrupt)
