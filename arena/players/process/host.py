"""The bot's side of the private protocol."""

import contextlib
import os
import pickle
import signal
import sys
from typing import IO

from arena.faults import Fault
from arena.players import generators, output
from arena.players.loaded_bot import LoadedBot
from arena.players.process import wire
from arena.players.profile import Sampler
from arena.plugins.installed import find_game
from arena.submissions.errors import LoadError
from arena.submissions.loading import Plugin


class Host:
    """Made before the sandbox closes, and loaded after."""

    def __init__(self, job: wire.Job) -> None:
        self._job = job
        self._game = job.setting and find_game(job.setting.game)
        self._bot: LoadedBot | None = None
        self.hello = wire.Hello()
        self.room = output.CAP
        self._working_on = job.progress.writer()

    def load(self) -> None:
        sys.stdout = sys.stderr = output.stream(self._print, lambda: self.room > 0)
        sys.argv[:] = [self._job.spec.source.name]
        hello = self.hello
        try:
            if self._job.setting:
                self._bot = LoadedBot(self._job.spec, self._job.setting)
                self._bot.namespace.__enter__()
            else:
                hello.offers = Plugin(self._job.spec.source).offers
        except LoadError as error:
            hello.fault = error.fault
        self._generators = generators.Generators(generators.find() if self._bot else ())

    def serve(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        own = self._generators
        own.reseed()
        answers.write(wire.message(self.hello))
        answers.flush()
        if self._job.spec.profiled and self._job.spec.source.path:
            self._profile(Sampler(self._job.spec.source.path), requests, answers)
        while (data := wire.read_frame(requests)) and self._bot and self._game:
            request = wire.REQUEST.decode(data)
            views = self._game.unpack(request.views)
            chosen = self._bot.decide(request.seeds, views, self._working_on)
            if own.is_look_due():
                own.look()
            try:
                reply = wire.message(wire.Answers(request.number, bytes(chosen), own.drawn))  # type: ignore[arg-type]
            except (TypeError, ValueError):  # a fault, or a choice past the first 256
                reply = wire.message(wire.Answers(request.number, chosen, own.drawn))
            answers.write(reply)
            answers.flush()

    def _profile(self, sampler: Sampler, requests: IO[bytes], answers: IO[bytes]) -> None:
        """The games count for nothing, so once the profile is complete any move will do."""
        while (data := wire.read_frame(requests)) and self._bot and self._game:
            request = wire.REQUEST.decode(data)
            chosen: list[int | Fault] = [0] * len(request.seeds)
            if not sampler.is_complete:
                with sampler.thinking():
                    chosen = self._bot.decide(request.seeds, self._game.unpack(request.views))
            answers.write(wire.message(wire.Answers(request.number, chosen, spots=sampler.spots())))
            answers.flush()

    def _print(self, data: bytes) -> None:
        with contextlib.suppress(OSError):
            os.write(2, data[: max(self.room, 0)])
        self.room -= len(data)


def move_in(job: wire.Job) -> None:
    """Make the scratch folder this process's home."""
    os.chdir(job.scratch.path)
    os.environ.update(job.home)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.dont_write_bytecode = True


def main() -> None:
    """Host one bot for one batch, on a system without fork. The job comes first on stdin."""
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        job = pickle.loads(wire.read_frame(requests))
        move_in(job)
        host = Host(job)
        host.load()
        host.serve(requests, answers)
