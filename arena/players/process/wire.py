"""This module defines the private protocol between a worker and the host of a Python bot.

Each message is a length and that many bytes. Only what goes to the bot is ever pickled: whatever
comes back is decoded as typed data.
"""

import math
from pathlib import Path
from struct import Struct
from typing import IO, Annotated, Literal

import msgspec

from arena.config.schema import Setting
from arena.faults import Fault
from arena.players.player import BotSpec, Sandbox
from arena.players.process import jvm
from arena.players.process.progress import ProgressFile
from arena.players.process.scratch import Scratch
from arena.players.profile import MOST_SPOTS, Spot
from arena.plugins.bot import Form
from arena.plugins.game_files import GameFile, known
from arena.submissions.loading import Offer
from arena.submissions.sources import Source
from arena.submissions.working_copy import CopyPlaces

LENGTH = Struct("<I")
LONGEST = 4 << 20
MOST_IMPORTED, LONGEST_MODULE = 200, 255
_Module = Annotated[str, msgspec.Meta(max_length=LONGEST_MODULE)]
EXIT = Struct("<?i")
"""A template's socket reports each exit in this form: whether the template itself has ended,
and not only the process that it forked, and then the exit code.
"""


class Job(msgspec.Struct):
    """A Job is a bot to run. Without a setting it is only imported, to learn what it offers."""

    spec: BotSpec
    setting: Setting | None
    sandbox: Sandbox
    folder: Path
    builds: bool = False
    """This says whether the command is a build, which may write to its folder."""
    working_copy: CopyPlaces | None = None
    game_files: tuple[GameFile, ...] = msgspec.field(default_factory=known)
    """These become known to the bot's host with the job."""

    @property
    def scratch(self) -> Scratch:
        return Scratch(self.folder / "holder")

    @property
    def writable(self) -> list[Path]:
        """Return the folders below which the bot may write. It may change nothing else."""
        source = self.spec.source.path
        if self.working_copy:
            return [self.scratch.path, self.working_copy.holder]
        return [self.scratch.path, source] if self.builds and source else [self.scratch.path]

    @property
    def source(self) -> Source:
        """Return the source as the bot sees it, which is its working copy if it has one."""
        return self.working_copy.source if self.working_copy else self.spec.source

    @property
    def start_in(self) -> Path:
        return (self.working_copy or self.spec.source).start_in or self.scratch.path

    @property
    def home(self) -> dict[str, str]:
        """Return the environment variables that point a bot at its scratch folder and limits."""
        for_java = jvm.environment(self.spec.limits.memory_mb, self.scratch.path)
        return dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), str(self.scratch.path)) | for_java

    @property
    def progress(self) -> ProgressFile:
        return ProgressFile(self.folder / "progress")


class Hello(msgspec.Struct):
    offers: list[Offer] = []
    fault: Fault | None = None
    form: Form = Form()
    is_unforked: bool = False
    """This says whether the template itself plays, and so serves for one batch only."""


Layout = Literal["packed", "pickled", "rows"]
"""A request's views were made by `Game.pack` from states, by `pickle`, or by `Rows.pack`."""


class MoveRequest(msgspec.Struct, array_like=True):
    """A MoveRequest is followed by its views, which are not copied into it since they are large."""

    number: int
    seeds: list[int]
    length: int
    """The views have this many bytes."""
    layout: Layout = "packed"
    seconds: list[float] = []
    """If there is a bank, this has the time for each view."""
    hurry_after: float = math.inf


class Answers(msgspec.Struct, array_like=True):
    number: int
    """This is the number of the request that is answered."""
    choices: bytes | list[Annotated[int, msgspec.Meta(ge=0)] | Fault]
    draws: bool = False
    spots: Annotated[list[Spot], msgspec.Meta(max_length=MOST_SPOTS)] = []
    """If the bot is profiled, this is its profile so far."""
    imported: Annotated[list[_Module], msgspec.Meta(max_length=MOST_IMPORTED)] = []
    """These are the libraries' modules that the bot has imported so far."""
    failure: Fault | None = None
    """If one call for all views has failed, there are no choices, and this is the cause."""


HELLO = msgspec.msgpack.Decoder(Hello)
REQUEST = msgspec.msgpack.Decoder(MoveRequest)
ANSWERS = msgspec.msgpack.Decoder(Answers)
_encode = msgspec.msgpack.Encoder().encode


def frame(data: bytes) -> bytes:
    return LENGTH.pack(len(data)) + data


def message(content: object) -> bytes:
    return frame(_encode(content))


def request_parts(request: MoveRequest, views: bytes) -> list[bytes]:
    """Return what is written for a request. Small views cost less to copy than to write apart."""
    return [message(request), views] if len(views) > 1 << 16 else [message(request) + views]


def read_frame(stream: IO[bytes]) -> bytes:
    """Return the next message, or no bytes at the end of the input."""
    header = stream.read(LENGTH.size)
    return stream.read(*LENGTH.unpack(header)) if len(header) == LENGTH.size else b""
