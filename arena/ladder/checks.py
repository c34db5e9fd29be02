"""This module has uploads checked, the oldest first, and one at a time for each entrant."""

import math
import threading
import time
from collections import Counter
from functools import partial

from arena.errors import ArenaError, MachineError
from arena.ladder.checker import Checker
from arena.ladder.disk_space import check_disk_space
from arena.ladder.state import LadderState
from arena.store.uploads import Upload
from arena.store.verdicts import Flaw, Verdict
from arena.system.child import Child
from arena.system.children import Children

QUICK_SECONDS = 5
"""A check is slow once its checker has sent no note for this long, and another may start beside it.

A check that only lacks processor time is not slow. More checkers would take even more from it.
"""
SLOW_AT_ONCE = 12
CHECKS_FOR_A_PROCESS = 50
TRIES, PAUSE_SECONDS = 3, 4
"""A check that ends in an error is tried this many times, with this pause between the tries."""
_GIVEN_UP = "The server could not check this upload. Send it again, or tell the organiser."


def _is_clean(checker: Child[Checker]) -> bool:
    try:
        return checker.call(Checker.is_clean)
    except ArenaError:  # It has ended since its verdict, which stands.
        return False


class Checks:
    """Checks gives each upload a verdict. It runs `at_once` quick checks, and some slow ones."""

    def __init__(self, state: LadderState, at_once: int) -> None:
        self._state, self._at_once = state, at_once
        self._running: dict[int, float] = {}
        """This maps the number of each member who is being checked to when the check last got on.

        That is never in the past while their checker starts.
        """
        self._checkers = Children[Checker](most_idle=at_once)
        self._tries: Counter[int] = Counter()
        state.troubles.repeat("queue", self._start_checks)

    def _has_room(self) -> bool:
        moments = list(self._running.values())
        quick = sum(time.monotonic() - moment < QUICK_SECONDS for moment in moments)
        return quick < self._at_once and len(moments) < self._at_once + SLOW_AT_ONCE

    def _start_checks(self) -> None:
        self._state.may_have_new_checks.clear()
        busy = set(self._running)  # Read this first, or a check that just ends could be repeated.
        for upload in self._state.uploads.unchecked():
            if upload.member not in busy and self._has_room():
                self._running[upload.member] = math.inf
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
        file, folder = self._state.file.for_play(), self._state.folder
        check_disk_space(folder, upload.size)
        sender = self._state.members.by_number[upload.member].person
        start = partial(Child, partial(Checker, file, folder))
        with self._checkers.lend(start, file.identity) as checker:
            checker.on_note = lambda note: self._gets_on(upload)
            self._gets_on(upload)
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
                return Verdict(False, _GIVEN_UP, _GIVEN_UP, flaws=[Flaw(_GIVEN_UP)])
            # Each check takes two calls.
            if checker.calls >= 2 * CHECKS_FOR_A_PROCESS or not _is_clean(checker):
                checker.close_in_background()
            return verdict

    def _gets_on(self, upload: Upload) -> None:
        self._running[upload.member] = time.monotonic()

    def close(self) -> None:
        self._checkers.close()
