"""This module tells a ladder's other work when to give way to the checks of uploads."""

import threading
import time

from arena.store.uploads import Uploads

URGENT_SECONDS = 10
"""Other work gives way to an upload's check for this long, so a slow check does not stop it."""
MOST_WAIT_SECONDS = 20


def urgent_checks(uploads: Uploads) -> int:
    """Return how many new uploads wait for their verdict."""
    now = time.time()
    return sum(now - upload.received < URGENT_SECONDS for upload in uploads.unchecked())


def await_checks(uploads: Uploads, closing: threading.Event) -> None:
    """Wait until no check is urgent, but not for ever if uploads keep coming."""
    end = time.monotonic() + MOST_WAIT_SECONDS
    while time.monotonic() < end and urgent_checks(uploads) and not closing.wait(0.5):
        pass
