"""What keeps a served ladder from working, for its organiser to see."""

import contextlib
import sys
import threading
from collections.abc import Iterator

from arena.errors import ArenaError, MachineError
from arena.text import printable_lines

_WAITING = "The ladder waits, and goes on by itself once it is mended."


def tell_organiser(text: str) -> None:
    with contextlib.suppress(OSError):  # stderr may lead to a full disk
        print(printable_lines(text), file=sys.stderr, flush=True)


class Troubles(dict[str, str]):
    """Troubles has the message of each present error by its subject, such as "games".

    Nothing is printed once the server is `closing`.
    """

    def __init__(self, closing: threading.Event) -> None:
        self._closing = closing
        self._subjects_of_the_machine: set[str] = set()

    @property
    def include_the_machine(self) -> bool:
        """Whether the machine is to blame for one of them, as when its disk is full."""
        return bool(self._subjects_of_the_machine)

    @contextlib.contextmanager
    def noting(self, subject: str) -> Iterator[None]:
        """Catch an error in the block, print it once, and keep it until the block goes well."""
        try:
            yield
        except (ArenaError, OSError) as error:
            words = str(error)
            if isinstance(error, MachineError):
                # Its words may differ from try to try by the name of a temporary folder.
                words, is_told = f"{words} {_WAITING}", self.include_the_machine
                self._subjects_of_the_machine.add(subject)
            else:
                is_told = words in list(self.values())
                self._subjects_of_the_machine.discard(subject)
            if not is_told and not self._closing.is_set():
                tell_organiser(words)
            self[subject] = words
        else:
            self._subjects_of_the_machine.discard(subject)
            self.pop(subject, None)
