"""This module finds an author's statements, and words the edits that advice asks for.

Code in advice has the indentation of the lines that it replaces, and a blank line on each side,
so that it can be pasted as it is.
"""

import ast
import io
import linecache
import warnings
from collections.abc import Iterator, Mapping
from functools import lru_cache

LONGEST_SOURCE = 100_000
"""A longer file is not parsed, because the time would count toward the bot's move."""
Function = ast.FunctionDef | ast.AsyncFunctionDef
Node = ast.expr | ast.stmt


def replacement(first: int, last: int, code: str) -> str:
    """Return the request to put this code in the place of a range of lines."""
    lines = f"line {first}" if first == last else f"lines {first} to {last}"
    return f"Replace {lines} with:\n\n{code}\n"


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


class Listing:
    """A Listing is an author's file. It has no nodes if it is too long or cannot be parsed."""

    def __init__(self, source: str) -> None:
        self.lines = [line.rstrip("\n") for line in io.StringIO(source)]
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(source if len(source) <= LONGEST_SOURCE else "")
        except (SyntaxError, ValueError, RecursionError):
            tree = ast.parse("")
        nodes = list(ast.walk(tree))
        self.statements = [node for node in nodes if isinstance(node, ast.stmt)]
        self._blocks: list[list[ast.stmt]] = [
            block
            for node in nodes
            for field in ("body", "orelse", "finalbody")
            if isinstance(block := getattr(node, field, None), list)
        ]
        self.functions = [node for node in nodes if isinstance(node, Function)]
        self.constants = [node for node in nodes if isinstance(node, ast.Constant)]

    def statement_at(self, line: int) -> ast.stmt | None:
        """Return the innermost statement that covers this line."""
        covering = [node for node in self.statements if node.lineno <= line <= _end(node)]
        return covering[-1] if covering else None

    def nodes_at(self, line: int) -> Iterator[ast.expr]:
        """Yield the expressions of the statement at this line, without those of its blocks."""
        waiting: list[ast.AST] = list(filter(None, [self.statement_at(line)]))
        for node in waiting:
            waiting += [
                part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.stmt)
            ]
            if isinstance(node, ast.expr):
                yield node

    def nodes_from(self, line: int, most: int) -> Iterator[ast.expr]:
        """Yield the expressions from this line's statement to the end of its block.

        Only those that begin within `most` lines count.
        """
        statement = self.statement_at(line)
        block = next((block for block in self._blocks if statement in block), [])
        for later in block[block.index(statement) :] if statement and block else ():
            for node in ast.walk(later):
                if isinstance(node, ast.expr) and node.lineno < line + most:
                    yield node

    def function_at(self, line: int) -> Function | None:
        """Return the function that begins at this line, which may be that of a decorator."""
        for function in self.functions:
            if line in [node.lineno for node in (function, *function.decorator_list)]:
                return function
        return None

    def text(self, node: Node) -> str:
        """Return a node as its author typed it."""
        start, end = self._span(node, node.lineno)
        return self._encoded(node.lineno, _end(node))[start:end].decode()

    def starts_line(self, node: Node) -> bool:
        return node.col_offset == len(indentation(self.lines[node.lineno - 1]))

    def rewritten(self, first: int, last: int, changes: Mapping[Node, str]) -> str:
        """Return a range of lines, with new text for some nodes that do not overlap."""
        code = self._encoded(first, last)
        for node in sorted(changes, key=lambda node: (-node.lineno, -node.col_offset)):
            start, end = self._span(node, first)
            code = code[:start] + changes[node].encode() + code[end:]
        return code.decode()

    def edit(self, changes: Mapping[Node, str], before: str = "") -> str:
        """Return the request to change nodes of one statement, and to put a line `before` it.

        Return "" if there is no change, or if no line can stand before that statement.
        """
        if not changes:
            return ""
        first, last = min(node.lineno for node in changes), max(map(_end, changes))
        if not before:
            return replacement(first, last, self.rewritten(first, last, changes))
        statement = self.statement_at(first)
        if not statement or not self.starts_line(statement):
            return ""
        first, start = statement.lineno, self.lines[statement.lineno - 1]
        if start.lstrip().startswith("elif"):
            return ""
        code = f"{indentation(start)}{before}\n{self.rewritten(first, last, changes)}"
        return replacement(first, last, code)

    def _encoded(self, first: int, last: int) -> bytes:
        return "\n".join(self.lines[first - 1 : last]).encode()

    def _span(self, node: Node, first: int) -> tuple[int, int]:
        """Return where a node starts and ends, in bytes from the start of the line `first`."""

        def offset(line: int) -> int:
            return sum(len(text.encode()) + 1 for text in self.lines[first - 1 : line - 1])

        return offset(node.lineno) + node.col_offset, offset(_end(node)) + (
            node.end_col_offset or 0
        )


def _end(node: Node) -> int:
    return node.end_lineno or node.lineno


_parsed = lru_cache(maxsize=16)(Listing)


def listing_of(file: str) -> Listing:
    """Return the listing of a file. It is empty for a notebook's file, which holds JSON."""
    return _parsed("" if file.lower().endswith(".ipynb") else "".join(linecache.getlines(file)))
