"""Getting each upload checked: the oldest first, and one of an entrant's at a time."""

import threading
import time
from collections import Counter
from typing import NamedTuple

from arena.config.file import ConfigFile
from arena.errors import ArenaError, MachineError
from arena.ladder.checker import Checker
from arena.ladder.disk_space import check_disk_space
from arena.ladder.state import LadderState
from arena.ladder.uploaded import person_of
from arena.store.uploads import Upload, Verdict
from arena.system.child import Child

QUICK_SECONDS = 5
"""A check that takes longer makes room for another."""
SLOW_AT_ONCE = 12
CHECKS_FOR_A_PROCESS = 10
TRIES, PAUSE_SECONDS = 3, 4
"""How often an upload may break its check, and the wait before each further try."""
_GIVEN_UP = "The server could not check this upload. Send it again, or tell the organiser."


class _Process(NamedTuple):
    child: Child
    file: ConfigFile
    checks: int


class Checks:
    def __init__(self, state: LadderState, at_once: int) -> None:
        self._state, self._at_once = state, at_once
        self._running: dict[int, float] = {}
        """By member, since when."""
        self._idle: list[_Process] = []
        self._children: set[Child] = set()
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
        check_disk_space(self._state.folder, upload.size)
        started, process = time.monotonic(), self._process()
        sender = person_of(self._state.members.by_number[upload.member])
        try:
            verdict: Verdict = process.child.call("check", upload, sender)
        except ArenaError as error:
            try:  # before the process ends and frees what it has unpacked
                check_disk_space(self._state.folder)
            finally:
                self._end(process.child)
            if isinstance(error, MachineError) or self._closing.is_set():
                raise
            self._tries[upload.id] += 1
            if self._tries[upload.id] < TRIES:
                raise
            return Verdict(False, _GIVEN_UP, _GIVEN_UP)
        # After a failure or a slow check, a game may still be running there.
        is_clean = verdict.passed and time.monotonic() - started < 3 * QUICK_SECONDS
        if is_clean and process.checks + 1 < CHECKS_FOR_A_PROCESS:
            self._idle.append(process._replace(checks=process.checks + 1))
        else:
            threading.Thread(target=self._end, args=[process.child], daemon=True).start()
        return verdict

    def _process(self) -> _Process:
        file = self._state.file
        while True:
            try:
                process = self._idle.pop()
            except IndexError:
                return self._start(file)
            if process.file.config == file.config and len(self._idle) < self._at_once:
                return process
            self._end(process.child)

    def _start(self, file: ConfigFile) -> _Process:
        self._children.add(child := Child())
        try:
            child.make(Checker, file, self._state.folder)
        except ArenaError:
            self._end(child)
            raise
        return _Process(child, file, 0)

    def _end(self, child: Child) -> None:
        child.close()
        self._children.discard(child)

    def close(self) -> None:
        for child in list(self._children):
            child.close()
