"""This module reads from a cell with a syntax error what it may have been meant to do."""

import re

from arena.submissions.notebooks.effects import Call, Effects
from arena.submissions.notebooks.idioms import file_key
from arena.submissions.notebooks.references import Referent

_START = r"(?m)(?:^|[:;])[ \t>]*+(?:%\w++ )?"
_ASSIGNED = re.compile(_START + r"(?=([\w, ]++)(?::[\w\[\], .]{0,80}+)?[-+*/|]?=(?!=))")
_DEFINED = re.compile(_START + r"(?:def|class|import|from [\w.]++ import) ([\w, ]++)")
_STORED_INTO = re.compile(_START + r"(\w++)[\[.][^=\n(]{0,200}+(?:=|\([^=\n]{0,200}\] ?[-+*/]?=)")
_CALLED = re.compile(r"(?<![\w.])(\w++)(?:[\w.\[\]]{0,80}\.(\w++))?\(")
_BOT = re.compile(r"\bclass (\w++) ?\([\w.]*Bot\b")


def effects_of_broken(text: str) -> Effects:
    text = re.sub(r"#.*", "", text)
    targets = " ".join(_ASSIGNED.findall(text) + _DEFINED.findall(text))
    effects = Effects(binds=set(re.findall(r"\w+", targets)))
    effects.changes = set(map(Referent, _STORED_INTO.findall(text)))
    effects.classes = {name: {"Bot"} for name in _BOT.findall(text)}
    if called := set(_CALLED.findall(text)):
        effects.reads = set(re.findall(r"\w+", text))
        given: dict[int | str, set[Referent]] = {"**": set(map(Referent, effects.reads))}
        for name, method in called:
            receiver = {Referent(name)} if method else None
            effects.calls.append(Call(method or name, receiver, given, is_statement=True))
        effects.saves = not effects.reads.isdisjoint(("dump", "save", "write"))
        effects.file_names = set(map(file_key, re.findall(r"""["']([\w./-]++)""", text)))
    return effects
