"""This module is the worker's side of the private protocol."""

import pickle
from collections.abc import Sequence
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, TypeVar

import msgspec

from arena.faults import LONGEST_ADVICE, Fault
from arena.games import Game
from arena.players.player import BreakdownError, Views, ViewsOfStates
from arena.players.process import wire
from arena.players.process.connection import IsolatedPlayer
from arena.players.process.progress import ClockReading
from arena.plugins.installed import find_game
from arena.submissions.loading import Offer
from arena.text import shorten

if TYPE_CHECKING:
    from arena.players.rows import Rows

T = TypeVar("T")
_STRAY_WRITE = "wrote to the pipe that carries its moves. A bot only returns its move."


def _bounded(fault: Fault, kind: str) -> Fault:
    """Return a host's fault with each field cut to size, since a stranger's code has sent it."""
    return Fault(
        kind,
        shorten(fault.summary, 1100),
        shorten(fault.file, 410),
        min(max(fault.line, 0), 1 << 30),
        shorten(fault.exception, 100),
        traceback=shorten(fault.traceback, 4100),
        legal_moves=shorten(fault.legal_moves, 1000),
        advice=shorten(fault.advice, LONGEST_ADVICE),
    )


def _of_a_move(fault: Fault) -> Fault:
    return _bounded(fault, "exception" if fault.is_fatal else fault.kind)


class HostedPlayer(IsolatedPlayer):
    offers: list[Offer]
    _game: Game
    _pending = 0

    def greet(self) -> None:
        if self.job.setting:
            self._game = find_game(self.job.setting.game)
        hello = self._converse([], wire.HELLO)
        if hello.fault:
            raise BreakdownError(_bounded(hello.fault, "start"))
        self.offers, self.form = hello.offers, hello.form
        self.process.is_template &= not hello.is_unforked

    def due(self) -> int:
        at = 0 if self._account.is_for_group else self.job.progress.read()
        return at if at < self._pending else 0

    def show_time(self, view: int, left: float) -> None:
        self.job.progress.publish(ClockReading(self._account.request, view, left, perf_counter()))

    def request_moves(self, seeds: list[int], views: Views) -> Sequence[int | Fault]:
        if isinstance(views, ViewsOfStates):
            return self._request(seeds, len(views), self._game.pack(views.states), "packed")
        return self._request(seeds, len(views), pickle.dumps(list(views)), "pickled")

    def act(self, rows: "Rows") -> Sequence[int | Fault]:
        if self.form.method != "act":
            raise self._protocol_error(_STRAY_WRITE)
        self._account.begin((), is_for_group=True)
        count = len(rows.noise)
        return self._timed(partial(self._request, [], count, rows.pack(), "rows"), count)

    def _request(
        self, seeds: list[int], count: int, views: bytes, layout: wire.Layout
    ) -> Sequence[int | Fault]:
        self._pending = count
        number, seconds = self._account.request, self._account.seconds
        request = wire.MoveRequest(number, seeds, len(views), layout, seconds, self.hurry_after)
        answers = self._converse(wire.request_parts(request, views), wire.ANSWERS)
        choices, self.draws, self.spots = answers.choices, answers.draws, answers.spots
        self.imported = answers.imported
        if answers.failure and self._account.is_for_group:
            raise BreakdownError(_of_a_move(answers.failure))
        if answers.number != number or len(choices) != count:
            raise self._protocol_error(_STRAY_WRITE)
        if isinstance(choices, bytes):
            return choices
        return [_of_a_move(one) if isinstance(one, Fault) else one for one in choices]

    def _converse(self, request: list[bytes], decoder: msgspec.msgpack.Decoder[T]) -> T:
        received = b""
        for data in self.exchange(*request):
            received += data
            if len(received) >= wire.LENGTH.size:
                (length,) = wire.LENGTH.unpack_from(received)
                if length > wire.LONGEST:
                    raise self._protocol_error(_STRAY_WRITE)
                if len(received) >= wire.LENGTH.size + length:
                    break
        try:
            return decoder.decode(received[wire.LENGTH.size :])
        except (ValueError, RecursionError):
            raise self._protocol_error(_STRAY_WRITE) from None
