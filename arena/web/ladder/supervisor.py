"""Keeping a coordinator at work, through its failures and through changes to the config."""

import sys
import threading
import time

from arena.config.schema import Config
from arena.errors import InputError
from arena.text import printable
from arena.web.child import LAST_SECONDS, Child
from arena.web.ladder.coordinator import Coordinator, Terms
from arena.web.ladder.office import Office

STEP_SECONDS, RETRY_SECONDS = 0.3, 5


class Supervisor:
    def __init__(self, office: Office, terms: Terms) -> None:
        self._office, self._terms = office, terms
        self._child: Child | None = None
        self._config: Config | None = None
        self._closing = office.closing

    def _wanted(self) -> Config:
        return self._office.file.with_changes(deadline=None).config

    def open(self) -> None:
        """Once this returns, the run exists."""
        self._end()
        self._child, self._config, file = Child(), self._wanted(), self._office.file
        patience = time.monotonic() + LAST_SECONDS + 1
        while True:  # the coordinator of a server that was killed may still be leaving
            self._child.make(Coordinator, file, self._terms)
            try:
                self._child.call("open")
                return
            except InputError as error:
                if "is busy" not in str(error) or time.monotonic() > patience:
                    raise
            self._child.call("close")
            time.sleep(0.2)

    def start(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def _is_due(self) -> bool:
        """The final waits for the verdicts on all that came in time."""
        office = self._office
        if self._child or not self._terms.is_final:
            return True
        return office.is_final and not office.uploads.unchecked()

    def _step(self) -> None:
        if not self._is_due():
            time.sleep(STEP_SECONDS)
            return
        if not self._child or self._config != self._wanted():
            self.open()
        assert self._child
        for line in self._child.call("play", STEP_SECONDS):
            print(printable(line), file=sys.stderr)

    def _work(self) -> None:
        subject = "final" if self._terms.is_final else "games"
        while not self._closing.is_set():
            with self._office.noting_trouble(subject):
                self._step()
                continue
            self._end()
            self._closing.wait(RETRY_SECONDS)

    def _end(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def close(self) -> None:
        self._end()
