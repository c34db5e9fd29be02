"""This module limits the size and the number of a ladder's uploads and tries."""

import math
import time
from collections.abc import Sequence

from arena.errors import InputError
from arena.store.uploads import Upload
from arena.text import count

UPLOAD_MEGABYTES, STORED_MEGABYTES = 64, 1024
LARGEST_REQUEST = (UPLOAD_MEGABYTES + 1) << 20
UPLOADS_AN_HOUR = 60
WAITING_FOR_AN_ENTRANT, WAITING_IN_ALL = 3, 500
TRIES_A_MINUTE, DRAFT_KILOBYTES = 10, 256
TOO_LARGE = (
    f"An upload may have up to {UPLOAD_MEGABYTES} MB. Leave out what the bot does not need, such "
    "as a virtual environment, training data or a notebook's outputs."
)


class RefusalError(InputError):
    """A RefusalError is a request that the ladder refuses, with the HTTP status to answer."""

    def __init__(self, status: int, words: str) -> None:
        super().__init__(words)
        self.status = status


def check_size(size: int) -> None:
    if size > UPLOAD_MEGABYTES << 20:
        raise RefusalError(413, TOO_LARGE)
    if not size:
        raise RefusalError(400, "That file is empty. If it is a folder, zip it first.")


def check_waiting(member: int, unchecked: Sequence[Upload]) -> None:
    if sum(upload.member == member for upload in unchecked) >= WAITING_FOR_AN_ENTRANT:
        words = f"An entrant may have only {WAITING_FOR_AN_ENTRANT} uploads waiting for a check."
        raise RefusalError(429, f"{words} Send this one after the next verdict.")
    if len(unchecked) >= WAITING_IN_ALL:
        words = f"{WAITING_IN_ALL} uploads are waiting for their check, which is the limit."
        raise RefusalError(503, f"{words} Try again in a few minutes.")


def check_rate(sent: Sequence[Upload]) -> None:
    now = time.time()
    times = (upload.received for upload in sent if not upload.by_organiser)
    recent = [received for received in times if received > now - 3600]
    if len(recent) >= UPLOADS_AN_HOUR:
        wait = count(math.ceil((min(recent) + 3600 - now) / 60), "minute")
        raise RefusalError(429, f"The limit is {UPLOADS_AN_HOUR} uploads an hour. Wait {wait}.")


def check_storage(size: int) -> None:
    if size > STORED_MEGABYTES << 20:
        words = f"An entrant's uploads may take up {STORED_MEGABYTES:,} MB in all."
        raise RefusalError(413, f"{words} The organiser can still upload for you.")
