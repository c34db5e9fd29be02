"""This module is the bot's side of the private protocol."""

import contextlib
import os
import pickle
import signal
import sys
from collections.abc import Sequence
from typing import IO

from msgspec.structs import replace

from arena.errors import InputError
from arena.faults import Fault
from arena.games import Game
from arena.players import generators, output
from arena.players.player import BreakdownError
from arena.players.process import wire
from arena.players.process.countdown import Countdown
from arena.players.profile import Sampler
from arena.players.python_player import PythonPlayer
from arena.plugins.bot import set_clock
from arena.plugins.installed import find_game
from arena.submissions import toolbox_guard
from arena.submissions.errors import LoadError
from arena.submissions.loading import Plugin


class Host:
    """A Host answers for one Python bot. It is made before the sandbox closes, and loaded after."""

    def __init__(self, job: wire.Job) -> None:
        self._job = replace(job, spec=replace(job.spec, source=job.source))
        self._game = job.setting and find_game(job.setting.game)
        for file in () if job.setting else job.game_files:
            with contextlib.suppress(InputError):
                find_game(file.name)  # It may read files beside it, which a bot may not.
        self._bot: PythonPlayer | None = None
        self.hello = wire.Hello()
        self.room = output.CAP
        progress = job.progress.mapped()
        self._working_on = progress.report
        self._countdown = Countdown(progress, job.spec.limits.move_seconds)
        set_clock(self._countdown.time_left)

    def load(self) -> None:
        sys.stdout = sys.stderr = output.BotStdout(self._print, lambda: self.room > 0)
        sys.argv[:] = [self._job.spec.source.name]
        hello = self.hello
        try:
            if self._job.setting:
                bot = PythonPlayer(self._job.spec, self._job.setting)
                bot.start()
                bot.namespace.__enter__()
                self._bot, hello.form = bot, bot.form
            else:
                hello.offers = Plugin(self._job.spec.source).offers
        except (LoadError, BreakdownError) as error:
            hello.fault = error.fault
        self._generators = generators.Generators(generators.find() if self._bot else ())

    def serve(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        spec, bot, game = self._job.spec, self._bot, self._game
        self._generators.reseed()
        answers.write(wire.message(self.hello))
        answers.flush()
        sampler = Sampler(spec.source.path) if spec.profiled and spec.source.path else None
        while (data := wire.read_frame(requests)) and bot and game:
            request = self._countdown.request = wire.REQUEST.decode(data)
            views = requests.read(request.length)
            try:
                reply = self._answers(bot, game, request, views, sampler)
            except BreakdownError as error:
                reply = wire.Answers(request.number, b"", failure=error.fault)
            reply.imported = list(bot.imported[: wire.MOST_IMPORTED])
            answers.write(wire.message(reply))
            answers.flush()

    def _answers(
        self,
        bot: PythonPlayer,
        game: Game,
        request: wire.MoveRequest,
        views: bytes,
        sampler: Sampler | None,
    ) -> wire.Answers:
        if sampler:
            # Once the profile is complete, the first legal move is played.
            chosen: Sequence[int | Fault] = [0] * len(request.seeds)
            if not sampler.is_complete:
                with sampler.thinking():
                    chosen = self._choose(bot, game, request, views)
            return wire.Answers(request.number, list(chosen), spots=sampler.spots())
        chosen = self._choose(bot, game, request, views)
        if self._generators.is_check_due():
            self._generators.check()
        try:
            return wire.Answers(request.number, bytes(chosen), self._generators.drawn)  # type: ignore[arg-type]
        except (TypeError, ValueError):  # A fault, or a choice past 255, does not fit in a byte.
            return wire.Answers(request.number, list(chosen), self._generators.drawn)

    def _choose(
        self, bot: PythonPlayer, game: Game, request: wire.MoveRequest, data: bytes
    ) -> Sequence[int | Fault]:
        if request.layout == "rows":
            return bot.array_mover.act_on_packed(data)
        views = (pickle.loads if request.layout == "pickled" else game.unpack)(data)
        return bot.decide(request.seeds, views, self._working_on)

    def _print(self, data: bytes) -> None:
        with contextlib.suppress(OSError):
            os.write(2, data[: max(self.room, 0)])
        self.room -= len(data)


def enter_scratch(job: wire.Job) -> None:
    """Make the scratch folder this process's home."""
    os.chdir(job.start_in)
    os.environ.update(job.home)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.dont_write_bytecode = True
    toolbox_guard.enforce(job.spec.source.toolbox)


def main() -> None:
    """Host one bot for one batch, on a system without fork. The job comes first on stdin."""
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        job = pickle.loads(wire.read_frame(requests))
        enter_scratch(job)
        host = Host(job)
        host.load()
        host.serve(requests, answers)
