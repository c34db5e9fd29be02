"""This module tells an author why their file offers no bot, and what to paste into it."""

import ast
import copy
import inspect
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from arena.errors import nearest
from arena.faults import Fault
from arena.games import Game
from arena.games.bundled import GAMES
from arena.plugins.bot import Bot, can_move, form_of
from arena.plugins.installed import games_in_use
from arena.submissions import batch_methods, edits
from arena.submissions.blame import portable
from arena.submissions.edits import Definition, Edit, Flaw
from arena.submissions.errors import LoadError
from arena.submissions.sources import Source
from arena.text import shorten

LONGEST_NAME = 100
_MOVE_LIKE = re.compile(r"move|choose|play|decide|act|strategy|bot", re.I)
_MOVE = "def move(self, view):\n    return self.rng.choice(view.moves)"


def _takes_a_view(bot: type) -> bool:
    move = inspect.getattr_static(bot, "move")
    if not inspect.isfunction(move):
        return True
    code = move.__code__
    if code.co_varnames[:1] == ("view",):
        return False
    required = code.co_argcount - len(move.__defaults__ or ())
    return required <= 2 and (code.co_argcount >= 2 or bool(code.co_flags & inspect.CO_VARARGS))


def is_sound(bot: object) -> bool:
    """Return whether this is a class that can be asked for moves."""
    if not (isinstance(bot, type) and issubclass(bot, Bot)):
        return False
    has_game = isinstance(bot.game, str) and bot.game != ""
    return has_game and _has_fit_name(bot) and _can_be_asked(bot)


def _can_be_asked(bot: type) -> bool:
    if form_of(bot).method == "move":
        return can_move(bot) and _takes_a_view(bot)
    return not any(batch_methods.flaws(bot, None))


def _has_a_way_to_move(found: Definition) -> bool:
    is_plain = not found.methods.keys().isdisjoint(("move", "move_many"))
    return is_plain or batch_methods.is_written_for_arrays(found)


def _has_fit_name(bot: type) -> bool:
    name = getattr(bot, "name", "")
    return isinstance(name, str) and len(name) <= LONGEST_NAME


def _likeliest_mover(functions: dict[str, Definition], parameters: range) -> Definition | None:
    """Return the function that was probably meant to be `move`."""
    fitting = {
        name: function
        for name, function in functions.items()
        if len(function.parameters) in parameters and not name.startswith("__")
    }
    name = nearest("move", fitting)
    name = name or next((n for n in reversed(fitting) if _MOVE_LIKE.search(n)), None)
    name = name or next((n for n in reversed(fitting) if "view" in fitting[n].parameters), None)
    return fitting.get(name or "")


class LoadErrors:
    """LoadErrors makes the errors of a source whose entry file has these global `names`."""

    def __init__(self, source: Source, file: Path | None, names: dict[str, Any]) -> None:
        self._source, self._path, self._names = source, file, names
        self._file = portable(str(file), source.path) if file else source.name
        self._import = "" if inspect.ismodule(names.get("arena")) else "import arena\n\n\n"

    @cached_property
    def _definitions(self) -> dict[str, Definition]:
        return edits.definitions(self._path, self._source.path) if self._path else {}

    def _definition_of(self, bot: Any) -> Definition | None:
        """Return a class's definition, which may be in another of the submission's files."""
        root, name = self._source.path, getattr(bot, "__name__", "")
        try:
            path = Path(inspect.getfile(bot))
        except (OSError, TypeError):
            return self._definitions.get(name)
        is_elsewhere = root and path != self._path and path.is_relative_to(root)
        return (edits.definitions(path, root) if is_elsewhere else self._definitions).get(name)

    def _error(self, cause: str, at: Definition | None, mending: Sequence[Edit]) -> LoadError:
        file, line = (at.file, at.node.lineno) if at else (self._file, 1)
        summary = f"{file}:{line}: {shorten(cause, 400)}"
        advice = edits.as_advice(mending) if self._path else ""
        return LoadError(Fault("start", summary, file, line, advice=advice))

    @cached_property
    def _games(self) -> list[str]:
        """These are the names of the games, first the one whose words the code uses most."""
        lines = (line for found in self._definitions.values() for line in found.lines)
        words = set(re.findall(r"\w+", "\n".join(dict.fromkeys(lines)).lower()))

        def evidence(game: type[Game]) -> tuple[bool, int]:
            return game.name in words, len(words.intersection(dir(game.View)))

        games = [*(type(game) for game in games_in_use()), *GAMES]
        return [game.name for game in sorted(games, key=evidence, reverse=True)]

    def _game_line(self) -> str:
        first, *others = (f'"{name}"' for name in self._games)
        return f"game = {first}  # or {' or '.join(others)}"

    def _hook(self, classes: Sequence[str], before: str = "") -> Edit:
        """Return the edit that makes the hook return these classes, after the code `before`."""
        code = f"@arena.hookimpl\ndef arena_bots():\n    return [{', '.join(classes)}]"
        hook = None if before else self._definitions.get("arena_bots")
        code = self._import + before + code
        return hook.replaced_by(code) if hook else edits.at_the_end(self._file, code)

    def of_hook(self, cause: str, classes: Sequence[type]) -> LoadError:
        """Return the error for a hook that does not return a list of these classes."""
        # A notebook does not run a class that its hook fails to mention.
        written = [name for name, found in self._definitions.items() if _has_a_way_to_move(found)]
        names = [bot.__name__ for bot in classes] or written[-1:]
        if not names:
            return self.of_no_bot()
        return self._error(cause, self._definitions.get("arena_bots"), [self._hook(names)])

    def of_rivals(self, rivals: Sequence[type], chosen: Sequence[type], typo: str) -> LoadError:
        """Return the error for several classes for one game. The advice offers those `chosen`."""
        names = shorten(", ".join(bot.__name__ for bot in rivals), 200)
        cause = f"several classes could be the bot: {names}. "
        cause += f"The hook is named arena_bots, not {typo}." if typo else "Name yours in a hook."
        hook = self._hook([bot.__name__ for bot in chosen])
        hook = hook._replace(code=f"{hook.code}  # Name the class that is to play.")
        return self._error(cause, self._definition_of(rivals[-1]), [hook])

    def of_no_bot(self) -> LoadError:
        """Return the error for a file without a subclass of Bot."""
        for name, found in reversed(self._definitions.items()):
            is_meant = _has_a_way_to_move(found) or name.lower().endswith("bot")
            if is_meant and isinstance(self._names.get(name), type):
                is_only_class = not _likeliest_mover(self._definitions, range(1, 2))
                if is_only_class or "view" in found.methods.get("move", found).parameters:
                    return self.of_class(self._names[name])
        function = _likeliest_mover(self._definitions, range(1, 3))
        if function:
            name = function.node.name
            cause = f"offers no bot, since {name} is a plain function, and a bot is a class."
            arguments = "self, view" if function.parameters[0] == "self" else "view"
            answer = f"{name}({arguments})"
        else:
            cause = "offers no bot, since it defines no subclass of arena.Bot."
            answer = "self.rng.choice(view.moves)"
        code = (
            f"class MyBot(arena.Bot):\n    {self._game_line()}\n\n"
            f"    def move(self, view):\n        return {answer}"
        )
        if "arena_bots" in self._names:
            return self._error(cause, function, [self._hook(["MyBot"], f"{code}\n\n\n")])
        return self._error(cause, function, [edits.at_the_end(self._file, self._import + code)])

    def of_class(self, bot: object) -> LoadError:
        """Return the error for something that is offered as a bot, and is not sound."""
        if not isinstance(bot, type):
            label = getattr(bot, "__name__", type(bot).__name__)
            cause = f"{label} is not a bot. A bot is a subclass of arena.Bot."
            if isinstance(bot, Bot):
                cause = f"an instance is given where a class belongs. Write {label}, not {label}()."
            return self._error(cause, None, [])
        found = self._definition_of(bot)
        flaws = list(self._flaws(bot, found))
        cause = f"{bot.__name__} " + " It ".join(sentence for sentence, _ in flaws)
        return self._error(cause, found, [edit for _, mending in flaws for edit in mending])

    def _flaws(self, bot: type, found: Definition | None) -> Iterator[Flaw]:
        wants_rows = found and not can_move(bot) and batch_methods.is_written_for_arrays(found)
        if found and wants_rows:
            cause = "has an act method, but does not inherit from arena.ArrayBot."
            yield cause, found.with_base("ArrayBot")
        elif not issubclass(bot, Bot):
            cause = "is not a bot, since it does not inherit from arena.Bot."
            yield cause, found.with_base("Bot") if found else []
        game = getattr(bot, "game", "")
        if not (isinstance(game, str) and game):
            cause = "names no game. The class itself must set `game` to a game's name in quotes."
            yield cause, [self._setting(found, "game", self._game_line())] if found else []
        if not _has_fit_name(bot):
            cause = f"must have a name that is text of up to {LONGEST_NAME} characters."
            line = f'name = "{bot.__name__[:LONGEST_NAME]}"'
            yield cause, [self._setting(found, "name", line)] if found else []
        if form_of(bot).method != "move":
            yield from batch_methods.flaws(bot, found)
        elif not can_move(bot):
            if not wants_rows:
                yield self._missing_move(bot, found)
        elif not _takes_a_view(bot):
            move = found and found.methods.get("move")
            cause = "must have a move method that takes self and view, and needs nothing more."
            yield cause, [_as_move(move)] if move else []

    def _setting(self, found: Definition, key: str, code: str) -> Edit:
        for statement in reversed(found.node.body):
            if re.match(rf"{key}\b[^=\n]*=", ast.unparse(statement)):
                return found.with_statement(statement, code)
        return found.below_header(code)

    def _missing_move(self, bot: type, found: Definition | None) -> Flaw:
        if found and (flaw := batch_methods.misnamed_move_many(found)):
            return flaw
        if found and (method := _likeliest_mover(found.methods, range(1, 3))):
            name = method.node.name
            if nearest("move", [name]) and f".{name}(" not in ast.unparse(found.node):
                return f'has no move method. Rename "{name}" to move.', [_as_move(method)]
            if len(method.parameters) == 2:
                code = f"def move(self, view):\n    return self.{name}(view)"
                return "has no move method.", [found.below_header(code)]
        function = self._definitions.get("move")
        if found and function and found.file == function.file:
            arguments = "self, view" if len(function.parameters) == 2 else "view"
            code = f"def move(self, view):\n    return move({arguments})"
            cause = "has no move method, since `def move` is not indented under the class."
            return cause, [found.below_header(code)]
        return "has no move method.", [found.below_header(_MOVE)] if found else []


def _as_move(method: Definition) -> Edit:
    """Return the edit that gives a method the name and the parameters of `move`."""
    assert isinstance(method.node, ast.FunctionDef)
    arguments = copy.deepcopy(method.node.args)
    others = [name for name in method.parameters if name != "self"]
    view = "view" if "view" in others or not others else others[0]
    optional = arguments.args[len(arguments.args) - len(arguments.defaults) :]
    arguments.posonlyargs, arguments.args = [], [ast.arg("self"), ast.arg(view), *optional]
    return method.with_header(f"def move({ast.unparse(arguments)}):")
