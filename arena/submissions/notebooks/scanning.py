"""This module reads the Effects of a statement from its syntax tree."""

import ast
from pathlib import PurePosixPath

from arena.submissions.notebooks.branches import BranchVisitor
from arena.submissions.notebooks.effects import LAMBDA, Call, Effects
from arena.submissions.notebooks.idioms import (
    Function,
    caches_of,
    note_file_name,
    note_use_of_file,
    set_on_first_use,
)
from arena.submissions.notebooks.references import (
    Place,
    Referent,
    deeper,
    last_name,
    references_of,
)

_STORING = {"append", "add", "insert", "extend", "update", "setdefault", "appendleft"}


class _Scanner(BranchVisitor):
    """A _Scanner visits code in the order in which it runs, and fills in its Effects."""

    def __init__(self, effects: Effects, caches: set[str]) -> None:
        super().__init__(effects)
        self._caches = caches
        self.declared_global: set[str] = set()
        self._items: set[str] = set()
        """These names were assigned an item of something, which is most likely a number."""

    def _written_to(self, node: ast.expr) -> None:
        """Visit an object that is changed without being looked at."""
        while isinstance(node, ast.Subscript | ast.Attribute):
            if isinstance(node, ast.Subscript):
                self.visit(node.slice)
            else:
                self.effects.attributes.add(node.attr)
            node = node.value
        if not isinstance(node, ast.Name):
            self.visit(node)
        elif node.id not in self._bound:
            self.effects.touches.add(node.id)

    def _store(self, value: set[Referent], holders: set[Referent]) -> None:
        for name, place in holders:
            self.effects.aliases[name] |= deeper(value, -1 - place.depth)

    def _assign(self, target: ast.expr, value: set[Referent]) -> None:
        effects = self.effects
        match target:
            case ast.Name(name):
                self._bind(name)
                effects.aliases[name] |= value
            case ast.Tuple(parts) | ast.List(parts):
                for part in parts:
                    self._assign(part, value | deeper(value, 1))
            case ast.Starred(part):
                self._assign(part, value)
            case ast.Attribute(ast.Name("self"), name):
                effects.changes.add(Referent("self"))
                effects.aliases[f".{name}"] |= value
            case ast.Attribute(holder) | ast.Subscript(holder):
                self._written_to(target)
                changed = references_of(holder)
                is_cache = last_name(holder) in self._caches
                (effects.doubtful if is_cache else effects.changes).update(changed)
                self._store(value, changed)
                if isinstance(target, ast.Attribute):
                    effects.changes.add(Referent(f"{last_name(holder)}.{target.attr}"))
                    effects.aliases[f".{target.attr}"] |= deeper(changed, 1)

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._bind(node.id)
        elif node.id not in self._bound:
            self.effects.reads.add(node.id)

    def visit_Constant(self, node: ast.Constant) -> None:
        note_file_name(node, self.effects)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> None:
        for part in node.values:
            if isinstance(part, ast.Constant):  # Only the ending of such a file's name is known.
                part = ast.Constant(PurePosixPath(f"x{part.value!s}").suffix)
            self.visit(part)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        self.effects.attributes.add(node.attr)
        self.effects.reads.add(f"{last_name(node.value)}.{node.attr}")
        self.visit(node.value)

    def visit_BinOp(self, node: ast.BinOp) -> None:
        left: ast.expr = node
        while isinstance(left, ast.BinOp):  # A long sum is too deep for recursion.
            self.visit(left.right)
            left = left.left
        self.visit(left)

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> None:
        self.declared_global.update(node.names)

    visit_Nonlocal = visit_Global

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign | ast.NamedExpr) -> None:
        if isinstance(node, ast.AnnAssign):
            self.visit(node.annotation)
        if not node.value:
            return
        self.visit(node.value)
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        pairs = [(target, node.value) for target in targets]
        match pairs:
            case [(ast.Tuple(left), ast.Tuple(right))] if len(left) == len(right):
                pairs = list(zip(left, right))
        same = set().union(*map(references_of, targets)) if len(targets) > 1 else set()
        for target, value in pairs:
            self._assign(target, references_of(value) | same)
            if not isinstance(value, ast.Name):
                self._items.add(last_name(target))

    visit_AnnAssign = visit_NamedExpr = visit_Assign

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.visit(node.value)
        self._written_to(node.target)
        name, effects = last_name(node.target), self.effects
        if not (isinstance(node.value, ast.Constant) and name in effects.parameters):
            changes = effects.doubtful if name in self._items else effects.changes
            changes.update(references_of(node.target))
        if isinstance(node.target, ast.Name):
            self.effects.binds.add(node.target.id)
        else:
            self._assign(node.target, set())

    def visit_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if not isinstance(target, ast.Name):
                self._assign(target, set())
            else:
                self._written_to(target)

    def visit_Return(self, node: ast.Return) -> None:
        self.generic_visit(node)
        self.effects.aliases[f"{self.effects.name}()"] |= references_of(node.value)

    def visit_Yield(self, node: ast.Yield | ast.YieldFrom) -> None:
        self.generic_visit(node)
        self.effects.defers = True

    visit_YieldFrom = visit_Yield

    def visit_comprehension(self, node: ast.comprehension) -> None:
        self.visit(node.iter)
        self._assign(node.target, deeper(references_of(node.iter), 1))
        self._branch(*node.ifs)

    def visit_Expr(self, node: ast.Expr) -> None:
        value = node.value.value if isinstance(node.value, ast.Await) else node.value
        if isinstance(value, ast.Call):
            self.visit_Call(value, is_statement=True)
        else:
            self.visit(value)

    def visit_Call(self, node: ast.Call, is_statement: bool = False) -> None:
        effects, name = self.effects, last_name(node.func)
        given: dict[int | str, ast.expr] = dict(enumerate(node.args))
        given |= {word.arg or "**": word.value for word in node.keywords}
        if is_statement and name == "append" and isinstance(node.func, ast.Attribute):
            self._written_to(node.func)
        else:
            self.visit(node.func)
        for argument in given.values():
            self.visit(argument)
        receiver = references_of(node.func.value) if isinstance(node.func, ast.Attribute) else None
        arguments = {key: references_of(argument) for key, argument in given.items()}
        effects.calls.append(Call(name, receiver, arguments, is_statement))
        if receiver and name in _STORING:
            self._store(set().union(*arguments.values()), receiver)
        note_use_of_file(node, effects)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        self.effects.imports.append(node)
        for alias in node.names:
            self._bind(name := alias.asname or alias.name.partition(".")[0])
            self.effects.imported.add(name)

    visit_ImportFrom = visit_Import

    def _heading(self, node: Function) -> None:
        self._branch(node.args, *getattr(node, "decorator_list", ()))
        self._branch(*filter(None, [getattr(node, "returns", None)]))

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._heading(node)
        body = _of_function(node)
        self.effects.definitions.setdefault(LAMBDA, []).append(body)
        self.effects.reads |= body.reads - self._bound

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self._heading(node)
        self._bind(node.name)
        self.effects.definitions.setdefault(node.name, []).append(body := _of_function(node))
        body.attributes.update(map(last_name, node.decorator_list))
        for decorator in node.decorator_list:
            self.effects.calls.append(Call(last_name(decorator), None, {}, False))

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._branch(*node.bases, *node.keywords, *node.decorator_list)
        body, effects = effects_of(*node.body), self.effects
        effects.reads |= (body.reads | body.touches) - self._bound
        effects.attributes |= body.attributes
        effects.file_names |= body.file_names
        effects.loads |= body.loads
        effects.calls += body.calls
        effects.aliases[node.name] |= {
            found for base in node.bases for found in references_of(base)
        }
        constants = {
            last_name(line.targets[0])
            for line in node.body
            if isinstance(line, ast.Assign) and isinstance(line.value, ast.Constant)
        }
        for name in body.binds - body.definitions.keys() - constants:
            effects.aliases[f".{name}"].add(Referent(node.name, Place(1)))
            effects.aliases[node.name] |= deeper(body.aliases[name], -1)
        methods = [method for bodies in body.definitions.values() for method in bodies]
        for method in methods:
            method.takes_self = "staticmethod" not in method.attributes
            method.aliases["cls"].add(Referent(node.name))
        self._bind(node.name)
        effects.definitions.setdefault(node.name, []).extend(methods)
        effects.classes[node.name] = set(map(last_name, node.bases))


def _of_function(node: Function) -> Effects:
    taken = node.args
    parameters = [*taken.posonlyargs, *taken.args, taken.vararg, *taken.kwonlyargs, taken.kwarg]
    effects = Effects(getattr(node, "name", LAMBDA), [one.arg for one in parameters if one])
    effects.packed = {one.arg for one in (taken.vararg, taken.kwarg) if one}
    scanner = _Scanner(effects, caches_of(node))
    for statement in node.body if isinstance(node.body, list) else [ast.Expr(node.body)]:
        scanner.visit(statement)
    defaults = [*zip(reversed(taken.args), reversed(taken.defaults))]
    for parameter, default in [*defaults, *zip(taken.kwonlyargs, taken.kw_defaults)]:
        effects.aliases[parameter.arg] |= references_of(default)
        effects.file_names |= effects_of(*filter(None, [default])).file_names
    for inner in (body for bodies in effects.definitions.values() for body in bodies):
        effects.take_in(inner)
    effects.local = (effects.binds - scanner.declared_global) | set(effects.parameters)
    effects.defers |= bool(effects.definitions.keys() - {LAMBDA})
    effects.binds &= scanner.declared_global
    effects.updates |= effects.binds & effects.touches
    effects.doubtful |= set(map(Referent, effects.binds & set_on_first_use(node)))
    effects.binds -= effects.updates
    effects.reads -= effects.local
    effects.touches -= effects.local
    return effects


def effects_of(*nodes: ast.AST) -> Effects:
    """Return the effects of code at the top level."""
    scanner = _Scanner(Effects(), set())
    for node in nodes:
        scanner.visit(node)
    return scanner.effects
