"""This module has uploads checked, the oldest first, and one at a time for each entrant."""

import threading
import time
from collections import Counter
from functools import partial

from arena.errors import ArenaError, MachineError
from arena.ladder.checker import Checker
from arena.ladder.disk_space import check_disk_space
from arena.ladder.state import LadderState
from arena.store.uploads import Upload, Verdict
from arena.system.child import Child
from arena.system.children import Children

QUICK_SECONDS = 5
"""A check that takes longer than this is slow, and another may start beside it."""
SLOW_AT_ONCE = 12
CHECKS_FOR_A_PROCESS = 10
TRIES, PAUSE_SECONDS = 3, 4
"""A check that ends in an error is tried this many times, with this pause between the tries."""
_GIVEN_UP = "The server could not check this upload. Send it again, or tell the organiser."


class Checks:
    """Checks gives each upload a verdict. It runs `at_once` quick checks, and some slow ones."""

    def __init__(self, state: LadderState, at_once: int) -> None:
        self._state, self._at_once = state, at_once
        self._running: dict[int, float] = {}
        """This maps the number of each member who is being checked to when the check began."""
        self._checkers = Children[Checker](most_idle=at_once)
        self._tries: Counter[int] = Counter()
        state.troubles.repeat("queue", self._start_checks)

    def _has_room(self) -> bool:
        starts = list(self._running.values())
        quick = sum(time.monotonic() - start < QUICK_SECONDS for start in starts)
        return quick < self._at_once and len(starts) < self._at_once + SLOW_AT_ONCE

    def _start_checks(self) -> None:
        self._state.may_have_new_checks.clear()
        busy = set(self._running)  # Read this first, or a check that just ends could be repeated.
        for upload in self._state.uploads.unchecked():
            if upload.member not in busy and self._has_room():
                self._running[upload.member] = time.monotonic()
                threading.Thread(target=self._judge, args=[upload], daemon=True).start()
            busy.add(upload.member)
        self._state.may_have_new_checks.wait(1)

    def _judge(self, upload: Upload) -> None:
        """Check an upload and store its verdict. After an error, it stays in the queue."""
        try:
            with self._state.troubles.noting(f"check {upload.id}"):
                self._state.uploads.judge(upload, self._check(upload))
                return
            self._state.closing.wait(PAUSE_SECONDS)
        finally:
            del self._running[upload.member]
            self._state.may_have_new_checks.set()

    def _check(self, upload: Upload) -> Verdict:
        """Return the verdict. Raise ArenaError if the check should be tried again."""
        file, folder = self._state.file, self._state.folder
        check_disk_space(folder, upload.size)
        started, sender = time.monotonic(), self._state.members.by_number[upload.member].person
        start = partial(Child, partial(Checker, file, folder))
        with self._checkers.lend(start, file.config) as checker:
            try:
                verdict = checker.call(Checker.check, upload, sender)
            except ArenaError as error:
                check_disk_space(folder)  # The disk may be full only until the checker exits.
                if isinstance(error, MachineError) or self._state.closing.is_set():
                    raise
                self._tries[upload.id] += 1
                if self._tries[upload.id] < TRIES:
                    raise
                checker.close()
                return Verdict(False, _GIVEN_UP, _GIVEN_UP)
            # After a failure or a slow check, a game may still be running there.
            is_clean = verdict.passed and time.monotonic() - started < 3 * QUICK_SECONDS
            if not is_clean or checker.calls > CHECKS_FOR_A_PROCESS:
                checker.close_in_background()
            return verdict

    def close(self) -> None:
        self._checkers.close()
