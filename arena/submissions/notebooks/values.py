"""A Value is what a name stands for from one binding to the next, or the content of a file.

Since each binding makes a new one, a trial may use the same names as the training before it.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from arena.submissions.errors import LoadError
from arena.submissions.notebooks.effects import LAMBDA, Effects
from arena.submissions.notebooks.references import Place, Referent

MOST_STEPS = 2_000_000
PLAYING = {"play_game", "ask"}
"""These run a class in this process. In `compare` and the like, nothing that it learns is kept."""


@dataclass(eq=False)
class Value:
    """A Value is what the notebook's text shows about one object."""

    related: set[tuple["Value", Place]] = field(default_factory=set)
    """This object may be each of these, lie in it or contain it."""
    same_or_inside: set[tuple["Value", Place]] = field(default_factory=set)
    """These are the `related` that it does not merely contain."""
    bodies: list[Effects] = field(default_factory=list)
    """This is the code of a function, or of a class's methods."""
    leads_to: set["Value"] = field(default_factory=set)
    """Using this object may run the code of these, such as its class."""
    file_names: set[str] = field(default_factory=set)
    is_class: bool = False
    is_bot: bool = False
    has_library_base: bool = False
    is_imported: bool = False
    is_constant: bool = False
    changes_when_used: bool = False
    """This is true for an inner function that may change what it was made with."""

    def relate(self, other: "Value", place: Place) -> None:
        self.related.add((other, place))
        if not place.wrappers:
            self.same_or_inside.add((other, place))
        if other.bodies or other.leads_to:
            self.leads_to.add(other)

    def or_else(self, earlier: "Value") -> "Value":
        """Return the value of a name that is bound to this one only on some condition."""
        either = replace(self, related=set(), same_or_inside=set(), leads_to=set())
        either.file_names = self.file_names | earlier.file_names
        either.relate(self, Place())
        either.relate(earlier, Place())
        return either


def with_related(values: set[Value]) -> set[Value]:
    return values | {other for value in values for other, _ in value.same_or_inside}


class Names:
    """Names holds the Value of each global name at one point of a notebook."""

    def __init__(self, notebook: str) -> None:
        self._notebook, self._steps = notebook, 0
        self.bound: dict[str, Value] = {}
        self.shared: dict[str, set[Referent]] = defaultdict(set)
        """This has the global objects that an attribute or a function's result may be."""
        self.asked = {"move", "move_many"}
        """Arena asks a bot through these methods. `act` joins them once there is an array bot."""

    def count(self, steps: int) -> None:
        """Raise LoadError once following the notebook has taken too many steps."""
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise LoadError(
                f"{self._notebook}: has too many statements that call too many functions. "
                "Hand in the bot as a .py file"
            )

    def values(self, names: Iterable[str]) -> list[Value]:
        return [self.bound[name] for name in names if name in self.bound]

    def reach(self, start: Effects, methods: set[str]) -> tuple[list[Effects], set[Value]]:
        """Return the code that may run, and the values that it reads.

        A method may run if its class is reached, and it is in `methods` or that code names it.
        """
        code, values, named = [start], set[Value](), set(methods)
        seen, unnamed = {start}, defaultdict[str, list[Effects]](list)
        for effects in code:
            mentioned = effects.mentioned
            if mentioned & PLAYING or "move" in mentioned:
                mentioned |= self.asked if mentioned & PLAYING else {"move_many"}
            if "getattr" in mentioned:
                mentioned |= unnamed.keys()
            named |= mentioned
            found = [body for name in mentioned for body in unnamed.pop(name, ())]
            found += effects.definitions.get(LAMBDA, ())
            reads_all = not effects.reads.isdisjoint(("globals", "eval", "exec"))
            waiting = self.values(self.bound if reads_all else effects.reads)
            for value in waiting:
                if value not in values:
                    values.add(value)
                    waiting += value.leads_to
                    runs_all = not value.is_class or value.has_library_base or "getattr" in named
                    for body in value.bodies:
                        runs = runs_all or body.name in named or body.name.startswith("__")
                        (found if runs else unnamed[body.name]).append(body)
                    self.count(len(value.bodies))
            self.count(len(waiting) + len(mentioned))
            code += (body for body in dict.fromkeys(found) if body not in seen)
            seen.update(found)
        return code, values
