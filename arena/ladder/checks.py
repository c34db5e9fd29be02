"""Getting each upload checked: the oldest first, and one of an entrant's at a time."""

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
"""A check that takes longer makes room for another."""
SLOW_AT_ONCE = 12
CHECKS_FOR_A_PROCESS = 10
TRIES, PAUSE_SECONDS = 3, 4
"""How often an upload may break its check, and the wait before each further try."""
_GIVEN_UP = "The server could not check this upload. Send it again, or tell the organiser."


class Checks:
    def __init__(self, state: LadderState, at_once: int) -> None:
        self._state, self._at_once = state, at_once
        self._running: dict[int, float] = {}
        """When each running check began, by the number of its member."""
        self._checkers = Children[Checker](most_idle=at_once)
        self._tries: Counter[int] = Counter()
        self._closing = state.closing
        threading.Thread(target=self._hand_out, daemon=True).start()

    def _has_room(self) -> bool:
        starts = list(self._running.values())
        quick = sum(time.monotonic() - start < QUICK_SECONDS for start in starts)
        return quick < self._at_once and len(starts) < self._at_once + SLOW_AT_ONCE

    def _hand_out(self) -> None:
        state = self._state
        while not self._closing.is_set():
            state.stirred.clear()
            with state.troubles.noting("queue"):
                busy = set(self._running)  # first, or one that ends now could be checked twice
                for upload in state.uploads.unchecked():
                    if upload.member not in busy and self._has_room():
                        self._running[upload.member] = time.monotonic()
                        threading.Thread(target=self._see_to, args=[upload], daemon=True).start()
                    busy.add(upload.member)
            state.stirred.wait(1)

    def _see_to(self, upload: Upload) -> None:
        """An upload stays in the queue until its verdict is on the disk."""
        try:
            with self._state.troubles.noting(f"check {upload.id}"):
                self._state.uploads.judge(upload, self._check(upload))
                return
            self._closing.wait(PAUSE_SECONDS)
        finally:
            del self._running[upload.member]
            self._state.stirred.set()

    def _check(self, upload: Upload) -> Verdict:
        """Return the verdict. Raise ArenaError to have it tried again."""
        file, folder = self._state.file, self._state.folder
        check_disk_space(folder, upload.size)
        started, sender = time.monotonic(), self._state.members.by_number[upload.member].person
        start = partial(Child, partial(Checker, file, folder))
        with self._checkers.lend(start, file.config) as checker:
            try:
                verdict = checker.call(Checker.check, upload, sender)
            except ArenaError as error:
                check_disk_space(folder)  # before the process ends and frees what it has unpacked
                if isinstance(error, MachineError) or self._closing.is_set():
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
