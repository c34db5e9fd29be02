"""The worker's side of the private protocol."""

from collections.abc import Sequence
from typing import TypeVar

import msgspec

from arena.games import Game, State
from arena.players.player import BreakdownError, Failure
from arena.players.process import wire
from arena.players.process.connection import IsolatedPlayer
from arena.plugins.installed import find_game
from arena.submissions.loading import Offer
from arena.text import shorten

T = TypeVar("T")


def _bounded(failure: Failure) -> Failure:
    """The host runs a stranger's code, so not even the form of its complaints is trusted."""
    kind = failure.kind if failure.kind in ("exception", "illegal") else "start"
    return Failure(kind, shorten(failure.message, 1100), shorten(failure.detail, 4100))


class HostedPlayer(IsolatedPlayer):
    offers: list[Offer]
    _game: Game
    _asked = _pending = 0

    def greet(self) -> None:
        if self.job.setting:
            self._game = find_game(self.job.setting.game)
        hello = self._converse(b"", wire.HELLO)
        if hello.failure:
            failure = _bounded(hello.failure)
            raise BreakdownError("start", failure.message, detail=failure.detail)
        self.offers = hello.offers

    def due(self) -> int:
        with self.job.progress.open("rb", buffering=0) as file:
            at = max(file.read(1), default=0)
        return at if at < self._pending else 0

    def ask(self, seeds: list[int], states: list[State]) -> Sequence[int | Failure]:
        self._asked += 1
        self._pending = len(states)
        request = wire.message((self._asked, seeds, self._game.pack(states)))
        number, answers = self._converse(request, wire.ANSWERS)
        if number != self._asked or len(answers) != len(states):
            raise self._junk()
        if isinstance(answers, bytes):
            return answers
        return [_bounded(a) if isinstance(a, Failure) else a for a in answers]

    def _converse(self, request: bytes, decoder: msgspec.msgpack.Decoder[T]) -> T:
        received = b""
        for data in self.exchange(request):
            received += data
            if len(received) >= wire.LENGTH.size:
                (length,) = wire.LENGTH.unpack_from(received)
                if length > wire.LONGEST:
                    raise self._junk()
                if len(received) >= wire.LENGTH.size + length:
                    break
        try:
            return decoder.decode(received[wire.LENGTH.size :])
        except (ValueError, RecursionError):
            raise self._junk() from None

    def _junk(self) -> BreakdownError:
        message = "wrote to the pipe that carries its moves. A bot only returns its move."
        return BreakdownError("protocol", message, self.due())

    def close(self) -> None:
        super().close()
        with self.job.progress.open("r+b", buffering=0) as file:
            file.write(b"\0")
