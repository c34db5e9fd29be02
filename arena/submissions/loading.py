"""This module imports a plugin and asks it for its bots, which runs the plugin's code."""

import importlib.util
import inspect
import sys
from collections.abc import Iterable, Mapping
from pkgutil import resolve_name
from typing import Any

import msgspec

from arena.errors import nearest
from arena.faults import Fault
from arena.plugins import hooks
from arena.plugins.bot import Bot
from arena.submissions import notebooks
from arena.submissions.blame import explain, portable
from arena.submissions.errors import LoadError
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


class Plugin:
    """A Plugin is an imported source. Its code must run inside `with plugin.namespace`."""

    def __init__(self, source: Source, classes: Classes | None = None) -> None:
        self.source = source
        self._class = (classes or {}).get(source.fingerprint)
        path = source.path
        is_folder = source.kind == "python" and path is not None and path.is_dir()
        self._file = path / source.entry if path and path.is_dir() else path
        self.namespace = Namespace(path if is_folder else None, self._file)
        try:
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
                advice = self._advice_on_import()
                fault = msgspec.structs.replace(fault, summary=f"{fault.summary}. {advice}")
            raise LoadError(fault) from None

    def _advice_on_import(self) -> str:
        return (
            "It was not handed in, and is not installed where Arena runs. "
            "If it is a library, do without it or ask the organiser to install it."
        )

    def _place(self, about: Any) -> tuple[str, int]:
        try:
            line = inspect.getsourcelines(about)[1] or 1
        except (OSError, TypeError):
            line = 1
        file = portable(str(self._file), self.source.path) if self._file else self.source.name
        return file, line

    def _mistake(self, advice: str, about: Any = None) -> LoadError:
        file, line = self._place(about)
        return LoadError(Fault("start", f"{file}:{line}: {shorten(advice, 400)}", file, line))

    def _import(self) -> object:
        if self.source.kind == "installed":
            return resolve_name(self.source.entry_point)
        assert self._file is not None
        # In a folder the entry file is a package, so that `from . import helpers` works too.
        folder = [str(self._file.parent)] if self._file != self.source.path else None
        name = f"submission_{self.source.fingerprint[:12]}"
        loader = SourceLoader(name, str(self._file))
        spec = importlib.util.spec_from_file_location(
            name, self._file, loader=loader, submodule_search_locations=folder
        )
        assert spec is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        if self._file.suffix.lower() == ".ipynb":
            notebooks.run(self._file, vars(module))
        else:
            loader.exec_module(module)
        return module

    def _find_bots(self) -> list[Any]:
        if self.source.kind == "class":
            return self._classes([self._class], None)
        module = self._import()
        hook = getattr(module, "arena_bots", None)
        answers = hooks.call(module, "arena_bots")
        if answers is None and self.source.kind == "installed":
            return []
        if answers is None and hook is not None:
            raise self._mistake("offers no bot. Put @arena.hookimpl above arena_bots.", hook)
        if answers is None:
            classes = [c for c in vars(module).values() if _is_bot(c) and c is not Bot]
            raise self._mistake(
                "offers no bot, as it has no arena_bots hook. End the file with three lines: "
                "`@arena.hookimpl`, then `def arena_bots():`, and then, indented, "
                f"`return [{classes[-1].__name__ if classes else 'MyBot'}]`.",
                classes[-1] if classes else None,
            )
        if answers and (isinstance(answers[0], type | str) or not isinstance(answers[0], Iterable)):
            raise self._mistake("arena_bots must return a list of classes, as in [MyBot].", hook)
        bots = list(dict.fromkeys(bot for answer in answers for bot in answer))
        if not bots:
            raise self._mistake("offers no bot. End arena_bots with: return [MyBot]", hook)
        return self._classes(bots, hook)

    def _classes(self, bots: list[Any], hook: object) -> list[Any]:
        for bot in bots:
            if isinstance(bot, Bot):
                name = type(bot).__name__
                raise self._mistake(
                    f"an instance is given where a class belongs. Write [{name}], not [{name}()].",
                    hook,
                )
        return bots

    def _describe(self, bot: Any) -> Offer:
        label = getattr(bot, "__name__", type(bot).__name__)
        if not _is_bot(bot):
            raise self._mistake(f"{label} is not a bot. Write: class {label}(arena.Bot):", bot)
        if bot.move is Bot.move:
            methods = [name for name, value in vars(bot).items() if inspect.isfunction(value)]
            near = nearest("move", methods)
            advice = f'Rename "{near}" to move.' if near else "Add: def move(self, view):"
            raise self._mistake(f"{label} has no move method. {advice}", bot)
        if not isinstance(bot.game, str) or not bot.game:
            raise self._mistake(f'{label} names no game. Add game = "..." to the class.', bot)
        if not isinstance(bot.name, str) or len(bot.name) > 100:
            raise self._mistake(f"{label}.name must be text of up to 100 characters.", bot)
        taken = list(_signature(bot.__init__).parameters.values())[1:]
        named = [p for p in taken if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
        takes_any = bot.__init__ is not object.__init__ and any(
            p.kind == p.VAR_KEYWORD for p in taken
        )
        return Offer(
            shorten(bot.name.strip() or self.source.name, 100),
            shorten(bot.game, 100),
            shorten(str(bot.__doc__ or "").strip().partition("\n")[0], 200),
            None if takes_any else {p.name: _simple_type(p) for p in named},
            tuple(p.name for p in named if p.default is p.empty),
            "" if self.source.bundled else "{}:{}".format(*self._place(bot)),
        )


def _is_bot(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Bot)


def _signature(function: Any) -> inspect.Signature:
    if sys.version_info >= (3, 14):  # An annotation is evaluated here, and may fail.
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)


def _simple_type(param: inspect.Parameter) -> str:
    name = getattr(param.annotation, "__name__", param.annotation)
    return name if name in ("int", "float", "bool", "str") else ""


def is_interrupt(error: BaseException) -> bool:
    """Return whether this is the user's Ctrl-C, and not a bot's KeyboardInterrupt in a worker."""
    import signal

    listening = callable(signal.getsignal(signal.SIGINT))
    return listening and isinstance(error, KeyboardInterrupt)
