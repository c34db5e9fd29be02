"""This module knows which names are sure to be bound at each point of some code."""

import ast

from arena.submissions.notebooks.effects import Effects
from arena.submissions.notebooks.references import last_name


class BranchVisitor(ast.NodeVisitor):
    """A BranchVisitor forgets a binding when it leaves the condition or the loop that made it."""

    def __init__(self, effects: Effects) -> None:
        self.effects = effects
        self._bound = effects.replaces
        self._newly_bound: set[str] = set()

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
