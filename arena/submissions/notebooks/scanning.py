"""This module reads the Effects of a statement from its syntax tree."""

import ast
import re

from arena.submissions.notebooks.effects import LAMBDA, Call, Effects, file_key
from arena.submissions.notebooks.references import (
    Place,
    Reference,
    deeper,
    last_name,
    references_of,
)

_FILE_NAME = re.compile(r"[^\n]{0,200}\.[A-Za-z]\w{0,10}")
_SAVING = re.compile(r"save(?!fig)\w*|dump|to_(csv|json|pickle|parquet)|tofile|write_(text|bytes)")
_LOADING = re.compile(r"open|load\w*|read_\w+|\w*fromtxt|fromfile|connect")
_STORING = {"append", "add", "insert", "extend", "update", "setdefault", "appendleft"}
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def _caches(function: Function) -> set[str]:
    """Return the names that a function looks into with `in`, and reads only in order to return."""
    nodes = list(ast.walk(function))
    returned = {id(node.value) for node in nodes if isinstance(node, ast.Return)}
    tested, given_back, used = set(), set(), set()
    for node in nodes:
        match node:
            case ast.Compare(_, [ast.In() | ast.NotIn()], [table]):
                tested.add(last_name(table))
            case ast.Subscript(table, _, ast.Load()) if id(node) in returned:
                given_back.add(last_name(table))
            case ast.Subscript(table, _, ast.Load()) | ast.Attribute(table):
                used.add(last_name(table))
            case ast.AugAssign(ast.Subscript(table)):
                used.add(last_name(table))
    return (tested & given_back) - used


class _Scanner(ast.NodeVisitor):
    """A _Scanner visits code in the order in which it runs, and fills in its Effects."""

    def __init__(self, effects: Effects, caches: set[str]) -> None:
        self.effects, self._caches = effects, caches
        self.declared_global: set[str] = set()
        self._bound = effects.replaces
        self._newly_bound: set[str] = set()
        self._items: set[str] = set()
        """These names were assigned an item of something, which is most likely a number."""

    def _branch(self, *nodes: ast.AST) -> set[str]:
        """Visit code that may not run, and return the names that it has newly bound."""
        before, self._newly_bound = self._newly_bound, set()
        for node in nodes:
            self.visit(node)
        bound, self._newly_bound = self._newly_bound, before
        self._bound -= bound
        return bound

    def _bind(self, *names: str) -> None:
        self.effects.binds.update(names)
        self._newly_bound |= set(names) - self._bound
        self._bound.update(names)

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

    def _store(self, value: set[Reference], holders: set[Reference]) -> None:
        for name, place in holders:
            self.effects.aliases[name] |= deeper(value, -1 - place.depth)

    def _assign(self, target: ast.expr, value: set[Reference]) -> None:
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
                effects.changes.add(Reference("self"))
                effects.aliases[f".{name}"] |= value
            case ast.Attribute(holder) | ast.Subscript(holder):
                self._written_to(target)
                changed = references_of(holder)
                is_cache = last_name(holder) in self._caches
                (effects.caches if is_cache else effects.changes).update(changed)
                self._store(value, changed)
                if isinstance(target, ast.Attribute):
                    effects.changes.add(Reference(f"{last_name(holder)}.{target.attr}"))
                    effects.aliases[f".{target.attr}"] |= deeper(changed, 1)

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._bind(node.id)
        elif node.id not in self._bound:
            self.effects.reads.add(node.id)

    def visit_Constant(self, node: ast.Constant) -> None:
        if isinstance(node.value, str) and _FILE_NAME.fullmatch(node.value):
            self.effects.file_names.add(file_key(node.value))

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

    def visit_Global(self, node: ast.Global) -> None:
        self.declared_global.update(node.names)

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign | ast.NamedExpr) -> None:
        if isinstance(node, ast.AnnAssign):
            self.visit(node.annotation)
        if node.value:
            self.visit(node.value)
            value = references_of(node.value)
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self._assign(target, value)
                if not isinstance(node.value, ast.Name):
                    self._items.add(last_name(target))

    visit_AnnAssign = visit_NamedExpr = visit_Assign

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.visit(node.value)
        self._written_to(node.target)
        may_be_array = not isinstance(node.value, ast.Constant) or not self.effects.name
        if may_be_array and last_name(node.target) not in self._items:
            self.effects.changes |= references_of(node.target)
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

    def visit_If(self, node: ast.If) -> None:
        branches, rest = [], list[ast.stmt]([node])
        while len(rest) == 1 and isinstance(rest[0], ast.If):  # There may be hundreds of `elif`.
            branches.append(self._branch(rest[0].test, *rest[0].body))
            rest = rest[0].orelse
        self._bind(*self._branch(*rest).intersection(*branches))

    def visit_While(self, node: ast.While) -> None:
        self.effects.loops = True
        self._branch(node.test, *node.body, *node.orelse)

    def visit_Try(self, node: ast.Try) -> None:
        bound = self._branch(*node.body, *node.orelse)
        self._bind(*bound.intersection(*map(self._branch, node.handlers)))
        self._branch(*node.finalbody)

    def visit_match_case(self, node: ast.match_case) -> None:
        self._branch(*ast.iter_child_nodes(node))

    def visit_comprehension(self, node: ast.comprehension) -> None:
        self.visit(node.iter)
        self._assign(node.target, deeper(references_of(node.iter), 1))
        self._branch(*node.ifs)

    def visit_For(self, node: ast.For | ast.AsyncFor) -> None:
        self.effects.loops = True
        self._branch(ast.comprehension(node.target, node.iter, [], 0), *node.body, *node.orelse)

    visit_AsyncFor = visit_For

    def visit_ListComp(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
    ) -> None:
        items = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        targets = (name for loop in node.generators for name in ast.walk(loop.target))
        temporary = set(map(last_name, targets)) - self.effects.binds
        self.effects.loops = True
        self._branch(*node.generators, *items)
        self.effects.binds -= temporary

    visit_SetComp = visit_GeneratorExp = visit_DictComp = visit_ListComp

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
        texts = [str(text.value) for text in given.values() if isinstance(text, ast.Constant)]
        opens_to_write = name == "open" and any(re.fullmatch("[wax][bt+]*", t) for t in texts)
        if opens_to_write or _SAVING.fullmatch(name):
            effects.saves = True
        elif _LOADING.fullmatch(name):
            effects.loads = True
        else:
            return
        if isinstance(first := given.get(0), ast.Constant) and not (name == "open" and receiver):
            effects.file_names.add(file_key(str(first.value)))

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
        self.effects.definitions.setdefault(node.name, []).append(_of_function(node))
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
            effects.aliases[f".{name}"].add(Reference(node.name, Place(1)))
            effects.aliases[node.name] |= deeper(body.aliases[name], -1)
        methods = [method for bodies in body.definitions.values() for method in bodies]
        for method in methods:
            method.aliases["cls"].add(Reference(node.name))
        self._bind(node.name)
        effects.definitions.setdefault(node.name, []).extend(methods)
        effects.classes[node.name] = set(map(last_name, node.bases))


def _of_function(node: Function) -> Effects:
    taken = node.args
    parameters = [*taken.posonlyargs, *taken.args, taken.vararg, *taken.kwonlyargs, taken.kwarg]
    effects = Effects(getattr(node, "name", LAMBDA), [one.arg for one in parameters if one])
    scanner = _Scanner(effects, _caches(node))
    for statement in node.body if isinstance(node.body, list) else [ast.Expr(node.body)]:
        scanner.visit(statement)
    defaults = [*zip(reversed(taken.args), reversed(taken.defaults))]
    for parameter, default in [*defaults, *zip(taken.kwonlyargs, taken.kw_defaults)]:
        effects.aliases[parameter.arg] |= references_of(default)
        effects.file_names |= effects_of(*filter(None, [default])).file_names
    for inner in (body for bodies in effects.definitions.values() for body in bodies):
        effects.take_in(inner)
    effects.local = (effects.binds - scanner.declared_global) | set(effects.parameters)
    effects.binds &= scanner.declared_global
    effects.reads -= effects.local
    effects.touches -= effects.local
    return effects


def effects_of(*nodes: ast.AST) -> Effects:
    """Return the effects of code at the top level."""
    scanner = _Scanner(Effects(), set())
    for node in nodes:
        scanner.visit(node)
    return scanner.effects
