"""This module follows a notebook from top to bottom, and finds what each statement involves."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from arena.submissions.notebooks.changes import changed_by
from arena.submissions.notebooks.effects import LAMBDA, Effects
from arena.submissions.notebooks.program import Program
from arena.submissions.notebooks.references import Place, Referent, followed
from arena.submissions.notebooks.saved_files import SavedFiles
from arena.submissions.notebooks.scanning import effects_of
from arena.submissions.notebooks.values import PLAYING, Names, Value, with_related

_BOT_BASES = {"Bot", "ArrayBot"}
_UNPICKLING = {"pickle", "joblib", "torch", "dill"}


@dataclass
class Dependencies:
    """Dependencies are the values that a statement involves, also through what it calls."""

    reads: set[Value] = field(default_factory=set)
    touches: set[Value] = field(default_factory=set)
    binds: set[Value] = field(default_factory=set)
    changes: set[Value] = field(default_factory=set)
    loops: bool = False


def _is_only_a_mention(node: ast.stmt) -> bool:
    """Return whether a statement names functions without calling any, as `help(train)` does."""
    calls = (inner.func for inner in ast.walk(node) if isinstance(inner, ast.Call))
    is_plain = isinstance(node, ast.Expr | ast.Assign)
    return is_plain and all(getattr(call, "id", "") in ("help", "print") for call in calls)


class DependencyFinder:
    """A DependencyFinder is given the statements of a notebook in their order."""

    def __init__(self, program: Program) -> None:
        self._program, self.names = program, Names(program.path.name)
        self._files = SavedFiles(program.files_handed_in())
        self._modules: dict[str, dict[str, Value]] = {}

    def _file_names(self, code: Iterable[Effects]) -> set[str]:
        found: set[str] = set()
        for effects in code:
            values = self.names.values(effects.reads)
            found.update(effects.file_names, *(value.file_names for value in values))
        self.names.count(len(found))
        return found

    def read_by(self, effects: Effects, methods: set[str]) -> Dependencies:
        """Return what running this code reads. Arena itself calls these methods of its classes."""
        names = self.names
        code, values = names.reach(effects, methods)
        if any(one.loads for one in code):
            if any(one.mentioned & _UNPICKLING for one in code):  # A pickle names what it needs.
                names.count(len(names.bound))
                defined = {
                    name: value
                    for name, value in names.bound.items()
                    if value.bodies or value.is_class
                }
                classes = {n for n, value in defined.items() if value.is_class and not value.is_bot}
                code, values = names.reach(
                    Effects(reads=classes, definitions={LAMBDA: code}), methods
                )
                values.update(defined.values())
            values |= self._files.read_by_loading(self._file_names(code))
        if any(one.saves for one in code):
            values.add(self._files.folders)
        touched = names.values(name for one in code for name in one.touches)
        return Dependencies(values, set(touched), loops=any(one.loops for one in code))

    def follow(self, effects: Effects, node: ast.stmt) -> Dependencies:
        """Take the next statement, and return what it involves."""
        found = self.read_by(effects, {"prepare"})
        code, reached = self.names.reach(effects, set())  # Arena calls `prepare` again anyway.
        if len(code) > 1 and _is_only_a_mention(node):
            code = [effects]
        plays = any(one.mentioned & {"move", "move_many", *PLAYING} for one in code)
        for value in self.names.values(name for one in code for name in one.updates):
            value.is_constant = False
        found.changes = changed_by(code, self.names, plays)
        if len(code) > 1:
            found.changes |= with_related({value for value in reached if value.changes_when_used})
        if saving := [one for one in code if one.saves]:
            found.changes |= self._files.changed_by_saving(self._file_names([effects, *saving]))
        if effects.mentioned & {"makedirs", "mkdir"}:
            found.changes.add(self._files.folders)
        classes = {value for value in reached if value.is_class and not (value.is_bot and plays)}
        bound = {
            name
            for one in code
            for name in one.binds
            if not (plays and one.name and Referent(name) in one.doubtful)
        }
        self._bind({name: self.names.bound.get(name) for name in bound}, code, node, classes, found)
        for statement in effects.imports:
            self._import(statement)
        return found

    def _bind(
        self,
        before: dict[str, Value | None],
        code: list[Effects],
        node: ast.stmt,
        classes: set[Value],
        found: Dependencies,
    ) -> None:
        """Give each name that a statement binds a new value, in place of the one from `before`."""
        effects = code[0]
        called = {call.name for call in effects.calls} if isinstance(node, ast.Assign) else set()
        makers = [one for one in code if one.defers and one.name in called]
        state = Value()  # The inner functions that one call returns have this in common.
        is_setting = isinstance(node, ast.Assign | ast.AnnAssign | ast.ClassDef)
        file_names = self._file_names([effects]) if is_setting else set()
        for name, earlier in before.items():
            value = self._new_value(name, effects, node)
            if earlier and isinstance(node, ast.AugAssign):
                value, earlier.is_constant = earlier, False
            for maker in makers:
                value.bodies.append(maker)
                value.relate(state, Place())
                value.changes_when_used |= bool(maker.changed_by_inner & maker.local)
            value.file_names |= file_names
            value.leads_to |= set() if name in effects.definitions else classes
            found.binds.add(value)
            self.names.bound[name] = value
        self._relate(code, before, found)
        for name, earlier in before.items():
            value = self.names.bound[name]
            if (
                earlier
                and earlier is not value
                and (name not in effects.replaces or earlier.is_imported & value.is_imported)
            ):
                self.names.bound[name] = value.or_else(earlier)

    def _new_value(self, name: str, effects: Effects, node: ast.stmt) -> Value:
        bases = effects.classes.get(name, set()) - {"object", "ABC"}
        inherited = [base for base in self.names.values(bases) if base.is_class]
        if "ArrayBot" in bases:
            self.names.asked.add("act")
        return Value(
            bodies=[*effects.definitions.get(name, effects.definitions.get(LAMBDA, []))],
            is_class=name in effects.classes,
            is_bot=bool(bases & _BOT_BASES) or any(base.is_bot for base in inherited),
            has_library_base=len(bases - _BOT_BASES) > len(inherited),
            is_imported=name in effects.imported,
            is_constant=isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant),
        )

    def _global_aliases(self, effects: Effects, name: str) -> set[Referent]:
        found = list(followed(effects.aliases[name], effects.aliases))
        self.names.count(len(found))
        return {one for one in found if one.name not in effects.local}

    def _share(self, code: Iterable[Effects]) -> None:
        """Record which global objects this code puts into attributes, or returns."""
        for effects in code:
            for name in [n for n in effects.aliases if n.startswith(".") or n.endswith("()")]:
                aliases = self._global_aliases(effects, name)
                self.names.shared[name] |= (
                    aliases
                    if effects.name
                    else {one for one in aliases if one.name in self.names.bound}
                )

    def _relate(
        self, code: list[Effects], before: dict[str, Value | None], found: Dependencies
    ) -> None:
        """Record which objects a statement has given another name, or put into one another."""
        bound, definitions = self.names.bound, code[0].definitions
        self._share([code[0], *(body for bodies in definitions.values() for body in bodies)])
        for effects in code:
            for name in [n for n in effects.aliases if n in bound and n not in effects.local]:
                for other, place in followed(
                    self._global_aliases(effects, name), self.names.shared
                ):
                    earlier = None if effects.is_private(other) else before.get(other)
                    for value in filter(None, (earlier, bound.get(other))):
                        if not (value.is_imported or value is bound[name]):
                            bound[name].relate(value, place)
        for value in found.changes:  # A decorator or an assignment may have stored a function.
            value.bodies += definitions.get(LAMBDA, ())
            value.leads_to.update(self.names.values(definitions))

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        """Make the names of the author's modules known, so that their code is followed too."""
        bound = self.names.bound
        package = node.module or "" if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            name = alias.asname or alias.name
            if module := self._module(f"{package}.{alias.name}".lstrip(".")):
                bound |= {f"{name.rpartition('.')[2]}.{inner}": v for inner, v in module.items()}
            elif (module := self._module(package)) and alias.name == "*":
                bound |= module
            elif original := module.get(alias.name):
                value = bound[name]
                value.relate(original, Place())
                value.bodies, value.is_imported = original.bodies, original.is_imported
                value.is_class, value.is_bot = original.is_class, original.is_bot
            self.names.count(len(module))

    def _module(self, module: str) -> dict[str, Value]:
        """Return the names of one of the author's modules. Its code finds them as `module:name`."""
        if module not in self._modules:
            self._modules[module], bodies = {}, []
            outer, self.names.bound = self.names.bound, {}
            for statement in self._program.module(module):
                self.follow(effects := effects_of(statement.node), statement.node)
                bodies += [body for found in effects.definitions.values() for body in found]
            inner, self.names.bound = self.names.bound, outer
            self._modules[module] = {n: v for n, v in inner.items() if ":" not in n}
            for name, value in inner.items():
                value.is_constant = False
                outer[name if ":" in name else f"{module}:{name}"] = value
            for body in bodies:
                body.move_into(module)
            self._share(bodies)
        return self._modules[module]
