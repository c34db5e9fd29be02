"""This module matches the files that a notebook saves with those that it loads."""

from collections import defaultdict
from collections.abc import Iterable

from arena.submissions.notebooks.idioms import file_key
from arena.submissions.notebooks.values import Value


def _ending(name: str) -> str:
    return f".{name.rpartition('.')[2]}" if "." in name else ""


class SavedFiles:
    """SavedFiles has a Value for each file. Of a name that is computed, only the ending is known.

    Saving a file that was handed in changes nothing, because its author has trained at home.
    """

    def __init__(self, handed_in: Iterable[str]) -> None:
        self._handed_in = set(map(file_key, handed_in))
        self._handed_in |= set(map(_ending, self._handed_in)) - {""}
        self._by_name: dict[str, Value] = defaultdict(Value)
        self._by_ending: dict[str, Value] = defaultdict(Value)
        self.folders = Value()

    def read_by_loading(self, names: set[str]) -> set[Value]:
        names = names or {""}
        found = {self._by_ending[name] for name in names if name == _ending(name)}
        unknown = {_ending(name) for name in names - self._handed_in}
        return found | {self._by_name[name] for name in names | unknown}

    def changed_by_saving(self, names: set[str]) -> set[Value]:
        names = (names or {""}) - self._handed_in
        return {self._by_name[n] for n in names} | {self._by_ending[_ending(n)] for n in names}
