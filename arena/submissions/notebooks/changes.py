"""This module finds the objects that some code changes, also through aliases and arguments."""

import re
from collections import defaultdict

from arena.submissions.notebooks.effects import Call, Effects
from arena.submissions.notebooks.references import Place, Referent, deeper, followed
from arena.submissions.notebooks.values import Names, Value

_CHANGING_METHOD = re.compile(
    r"(partial_)?fit\w*|train\w*|learn|step|tell|optimize|pop\w*|setdefault|update|append|add"
    r"|extend|insert|remove|discard|clear|load\w*|execute\w*|[a-z]\w*_"
)
_LOOKING_METHOD = re.compile(
    r"get|items|keys|values|head|tail|describe|info|summary|plot|hist|show|most_common|count|index"
    r"|copy|sum|mean|std|(arg)?(min|max)|round|tolist|predict\w*|score|value_counts|to_\w+|save\w*"
)
_CHANGING_FUNCTION = re.compile(
    r"shuffle|heap(p\w+|ify|replace)|insort\w*|copyto|put|putmask|place|at|fill_diagonal"
    r"|(set|del)(attr|item)|next|[a-z]\w*_"
)
_ANY_FUNCTION = "*"


def _changed_by_library(call: Call, names: Names, has_targets: bool) -> set[Referent]:
    """Return what a call changes if it runs a library's code, to judge by its name and its use."""
    changed = set(call.arguments.get("out", ()))
    if _CHANGING_FUNCTION.fullmatch(call.name):
        changed |= call.arguments.get(0, set())
    receiver = call.receiver or set()
    roots = names.values(name for name, _ in receiver)
    is_of_module = any(root.is_imported for root in roots)
    # A method of the notebook can have the same name as one of a dict or a model.
    if is_of_module or (has_targets and any(root.leads_to or root.is_class for root in roots)):
        return changed
    if call.name == "step":  # An optimiser changes the model that it was given.
        return changed | receiver | deeper(receiver, 2)
    is_for_effect = call.is_statement and not (has_targets or _LOOKING_METHOD.fullmatch(call.name))
    return changed | receiver if is_for_effect or _CHANGING_METHOD.fullmatch(call.name) else changed


def _changed_by_target(call: Call, target: Effects, changes: set[Referent]) -> set[Referent]:
    """Return the receiver and the arguments of a call, as far as its target changes them."""
    changed: set[Referent] = set()
    takes_self = target.takes_self or target.parameters[:1] == ["self"]
    for name, place in changes:
        if name in target.packed and place.depth:
            changed |= deeper(set().union(*call.arguments.values()), place.depth - 1)
        elif name in target.parameters:
            position = target.parameters.index(name) - takes_self
            given = call.receiver if position < 0 else call.arguments.get(position)
            given = given or call.arguments.get(name) or call.arguments.get("**", set())
            changed |= deeper(given, place.depth)
    return changed


def _names_called(call: Call, caller: Effects, names: Names) -> set[str]:
    """Return the names under which the code that a call runs was defined."""
    if call.receiver is not None or call.name in caller.definitions:
        return {call.name}
    if (
        call.name in caller.local
        or call.name in caller.binds
        or any(value.leads_to and not value.bodies for value in names.values([call.name]))
    ):
        return {_ANY_FUNCTION}
    values = names.values([call.name])
    return {call.name} | {
        "__init__" if value.is_class else body.name for value in values for body in value.bodies
    }


def _changed_globals(code: list[Effects], names: Names, plays: bool) -> set[Referent]:
    changes = {effects: set[Referent]() for effects in code}
    by_name = defaultdict[str, list[Effects]](list, {_ANY_FUNCTION: code[1:]})
    callers = defaultdict[str, list[Effects]](list)
    calls = {one: [(call, _names_called(call, one, names)) for call in one.calls] for one in code}
    for effects in code:
        by_name[effects.name].append(effects)
        for name in {name for _, called in calls[effects] for name in called}:
            callers[name].append(effects)
    waiting = dict.fromkeys(code)
    while waiting:
        effects, _ = waiting.popitem()
        direct = effects.changes | (set() if plays else effects.doubtful)
        for call, called in calls[effects]:
            targets = [target for name in called for target in by_name[name]]
            names.count(1 + len(targets))
            direct |= _changed_by_library(call, names, bool(targets))
            if call.receiver is None and _ANY_FUNCTION in called:  # The callee may hold the data.
                callee = {Referent(call.name)}
                call = call._replace(
                    receiver=callee, arguments={"**": deeper(callee, 1), **call.arguments}
                )
            for target in targets:
                direct |= _changed_by_target(call, target, changes[target])
        found = {one for one in followed(direct, effects.aliases) if not one.place.wrappers}
        found |= {Referent("self", at.deeper(1)) for name, at in found if name.startswith(".")}
        names.count(len(found))
        if not found <= changes[effects]:
            changes[effects] |= found
            waiting |= dict.fromkeys(callers[effects.name] + callers[_ANY_FUNCTION])
    return {one for effects in code for one in changes[effects] if not effects.is_private(one.name)}


def changed_by(code: list[Effects], names: Names, plays: bool) -> set[Value]:
    """Return the values that a statement changes, given all the code that it may run."""
    references = followed(_changed_globals(code, names, plays), names.shared)
    waiting = [(names.bound[name], place) for name, place in references if name in names.bound]
    seen: set[tuple[Value, Place]] = set()
    for value, place in waiting:
        if not place.wrappers and (value, place) not in seen:
            seen.add((value, place))
            if place.depth:
                waiting += ((other, at.then(place)) for other, at in value.related)
            else:
                waiting += value.same_or_inside
    names.count(len(waiting))
    return {value for value, _ in seen if not value.is_constant}
