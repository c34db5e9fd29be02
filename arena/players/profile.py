"""This module samples where a Python bot spends its time, in the bot's own process."""

import _thread
import contextlib
import linecache
import signal
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Annotated

import msgspec

SECONDS = 3.0
"""A profile is complete after this many seconds of thinking, even in the middle of a move."""
MOST_SPOTS = 200
_PAUSE = 0.0005

_Text = Annotated[str, msgspec.Meta(max_length=200)]


class Spot(msgspec.Struct, frozen=True):
    """A Spot is a line of a bot's code, with the time spent in it and in the libraries it calls."""

    file: _Text
    line: int
    function: _Text
    source: _Text
    seconds: Annotated[float, msgspec.Meta(ge=0, le=1e6)]


class ProfileCompleteError(BaseException):
    """This interrupts a bot's move once the profile is complete."""


class Sampler:
    """A Sampler notes which line below `root` is running, while `thinking` is entered."""

    def __init__(self, root: Path) -> None:
        self._root, self._prefix = root, str(root)
        self._seconds: defaultdict[tuple[str, int, str], float] = defaultdict(float)
        self._spent, self._is_thinking = 0.0, False
        sys.setswitchinterval(_PAUSE)
        signal.signal(signal.SIGINT, self._stop_thinking)
        threading.Thread(target=self._watch, args=[threading.get_ident()], daemon=True).start()

    @property
    def is_complete(self) -> bool:
        return self._spent >= SECONDS

    def _stop_thinking(self, number: int, frame: FrameType | None) -> None:
        if self._is_thinking:
            self._is_thinking = False
            raise ProfileCompleteError

    def _watch(self, thread: int) -> None:
        before = time.perf_counter()
        while not self.is_complete:
            time.sleep(_PAUSE)
            frame, now = sys._current_frames().get(thread), time.perf_counter()
            while frame and not frame.f_code.co_filename.startswith(self._prefix):
                frame = frame.f_back
            if frame and self._is_thinking:
                code = frame.f_code
                self._seconds[code.co_filename, frame.f_lineno or 0, code.co_name] += now - before
                self._spent += now - before
            before = now
        _thread.interrupt_main()

    @contextlib.contextmanager
    def thinking(self) -> Iterator[None]:
        try:
            self._is_thinking = True
            with contextlib.suppress(ProfileCompleteError):
                yield
        finally:
            self._is_thinking = False

    def _spot(self, file: str, line: int, function: str, seconds: float) -> Spot:
        name = file.removeprefix(self._prefix).lstrip("/\\") or self._root.name
        source = linecache.getline(file, line).strip()
        return Spot(name[-200:], line, function[:200], source[:200], seconds)

    def spots(self) -> list[Spot]:
        slowest_first = sorted(self._seconds.copy().items(), key=lambda item: -item[1])
        return [self._spot(*place, seconds) for place, seconds in slowest_first[:MOST_SPOTS]]
