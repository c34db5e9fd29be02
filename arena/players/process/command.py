"""This module speaks the public protocol, lines of JSON, with a program in any language."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from arena.faults import Fault
from arena.players.player import BreakdownError, Views, illegal
from arena.players.process.connection import IsolatedPlayer
from arena.submissions.blame import portable

PROTOCOL = 1
LONGEST_ANSWER = 64 << 10
_DOES_IT_GREET = 'Does it answer the first line with {"ready": true}, and flush its output?'
_INFINITIES = {math.inf: msgspec.Raw(b"1e999"), -math.inf: msgspec.Raw(b"-1e999")}
_encode_lines = msgspec.json.Encoder(enc_hook=str).encode_lines


class CommandPlayer(IsolatedPlayer):
    _next_id = _answered = 0
    _unread = b""

    def greet(self) -> None:
        assert self.job.setting is not None
        setting = self.job.setting
        hello = {"protocol": PROTOCOL, "game": setting.game, "players": setting.players}
        hello["rules"] = setting.rules
        hello["params"] = _finite(self.job.spec.params)
        hello["limits"] = self._limits
        try:
            answer = next(self._answers([hello]))
        except BreakdownError as error:
            if error.fault.kind != "timeout":
                raise
            fault = replace(error.fault, summary=f"{error.fault.summary}. {_DOES_IT_GREET}")
            raise BreakdownError(fault) from None
        if answer.get("ready") is not True:
            words = f'answered the first line with {_shown(answer)}, not {{"ready": true}}'
            raise self._protocol_error(words)
        self.uses_clock = answer.get("uses_clock") is True

    def due(self) -> int:
        return self._answered

    def request_moves(self, seeds: list[int], views: Views) -> list[int | Fault]:
        first, self._answered = self._next_id, 0
        self._next_id += len(views)
        requests = [
            {"id": first + i, "seed": seed, "seconds": self._account.allowed(i), "view": view}
            for i, (seed, view) in enumerate(zip(seeds, views))
        ]
        chosen: list[int | Fault] = []
        try:
            for request, answer in zip(requests, self._answers(requests)):
                self._check_id(answer.get("id"), first)
                chosen.append(_choice(answer, request["view"].moves))
                self._answered = len(chosen)
            if self._unread.strip():
                raise self._twice()
        except BreakdownError as error:
            error.answers = chosen[: error.request]
            raise
        return chosen

    def _check_id(self, given: object, first: int) -> None:
        due = first + self._answered
        if type(given) not in (int, float) or given != due:
            if given == due - 1 >= 0:
                raise self._twice()
            raise self._protocol_error('answered with the wrong "id". Copy it from the request.')

    def _twice(self) -> BreakdownError:
        self._answered = max(0, self._answered - 1)
        return self._protocol_error(
            "answered twice. Write one line per request, and notes to stderr."
        )

    def _answers(self, requests: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        incoming = self.exchange(_encode_lines(requests))
        while True:
            self._unread += next(incoming)
            while (end := self._unread.find(b"\n", 0, LONGEST_ANSWER + 2)) >= 0:
                line, self._unread = self._unread[:end], self._unread[end + 1 :]
                yield self._parse(line)
            if len(self._unread) > LONGEST_ANSWER + 1:
                raise self._protocol_error(f"sent an answer of more than {LONGEST_ANSWER >> 10} KB")

    def _parse(self, line: bytes) -> dict[str, Any]:
        try:
            text = line.decode().lstrip("\ufeff")
            answer = msgspec.json.decode(text)
        except UnicodeDecodeError:
            raise self._protocol_error("sent bytes that are not UTF-8") from None
        except (ValueError, RecursionError):
            answer = None
        if not isinstance(answer, dict):
            raise self._protocol_error(
                f"sent {_shown(text.strip())}, which is not a JSON object. Write notes to stderr."
            )
        return answer

    def close(self) -> None:
        if self.running:
            self._running_bots.resume(self.process.pid)
            self.process.requests.close()
            # The program gets a moment to see the end of its input and to print.
            self.process.exit_code(0.1)
        super().close()


def _choice(answer: dict[str, Any], moves: Sequence[str]) -> int | Fault:
    move = answer.get("move")
    try:
        return moves.index(move.strip() if isinstance(move, str) else None)
    except ValueError:
        words = f"answered {_shown(move)}, which is not legal"
        return illegal(words if "move" in answer else 'sent no "move"', moves)


def _finite(value: Any) -> Any:
    """Return the value with each infinity as 1e999, which JSON allows and most languages read."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_finite, value))
    return _INFINITIES.get(value, value)


def _shown(value: object) -> str:
    try:
        return portable(json.dumps(value), None, 80)
    except RecursionError:
        return "something deeply nested"
