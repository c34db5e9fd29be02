"""This module tells the organiser about a served ladder's errors and warnings."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterable, Iterator

from arena.errors import ArenaError, MachineError
from arena.text import printable_lines

RETRY_SECONDS = 5
_WAITING = "The ladder waits, and goes on by itself once you have mended this."


def _tell_organiser(text: str) -> None:
    with contextlib.suppress(OSError):  # stderr may lead to a full disk
        print(printable_lines(text), file=sys.stderr, flush=True)


class Troubles(dict[str, str]):
    """Troubles maps each failing part of the ladder, such as "games", to its error's message.

    No error is printed once the server is `closing`.
    """

    def __init__(self, closing: threading.Event) -> None:
        self._closing = closing
        self._subjects_of_the_machine: set[str] = set()
        self._printed_warnings: set[str] = set()

    def warn_once(self, warnings: Iterable[str]) -> None:
        """Print the warnings that this server has not printed, for the ladder or for a final."""
        for warning in warnings:
            if warning not in self._printed_warnings:
                self._printed_warnings.add(warning)
                _tell_organiser(warning)

    def repeat(self, subject: str, step: Callable[[], object]) -> None:
        """Start a thread that calls `step` until the server closes, and pauses after an error."""

        def work() -> None:
            while not self._closing.is_set():
                with self.noting(subject):
                    step()
                if subject in self:
                    self._closing.wait(RETRY_SECONDS)

        threading.Thread(target=work, daemon=True).start()

    @property
    def include_the_machine(self) -> bool:
        """This says whether the machine causes any of the errors, as a full disk does."""
        return bool(self._subjects_of_the_machine)

    @contextlib.contextmanager
    def noting(self, subject: str) -> Iterator[None]:
        """Catch an error in the block, print it once, and keep it until the block goes well."""
        try:
            yield
        except (ArenaError, OSError) as error:
            words = str(error)
            if isinstance(error, MachineError):
                # Only the first is printed, since each try may name another temporary folder.
                words, is_told = f"{words} {_WAITING}", self.include_the_machine
                self._subjects_of_the_machine.add(subject)
            else:
                is_told = words in list(self.values())
                self._subjects_of_the_machine.discard(subject)
            if not is_told and not self._closing.is_set():
                _tell_organiser(words)
            self[subject] = words
        else:
            self._subjects_of_the_machine.discard(subject)
            self.pop(subject, None)
