"""An object in a process of its own, so that the server's neither unpacks nor plays."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import threading
import traceback
from typing import IO, Any

from arena.errors import ArenaError, MachineError
from arena.system import disks, python, this_system

LAST_SECONDS = 8
"""The seconds that a child gets to tidy up before it is killed."""


class GoneError(ArenaError):
    pass


class Child:
    """For one thread at a time, but any may close it. Only Arena's own code is at either end."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            python.command(__name__),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=python.ONE_THREAD | dict(os.environ) | {"PYTHONHASHSEED": "0"},
            start_new_session=True,
        )

    def make(self, kind: type, *arguments: object) -> None:
        """The object that `call` is about."""
        self._ask(kind, arguments)

    def call(self, method: str, *arguments: object) -> Any:
        return self._ask(method, arguments)

    def _ask(self, *request: object) -> Any:
        to, back = self._process.stdin, self._process.stdout
        assert to is not None
        assert back is not None
        try:
            to.write(pickle.dumps(request))
            to.flush()
            answer = pickle.load(back)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise GoneError("One of the server's processes has ended.") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        try:
            self._process.wait(LAST_SECONDS + 2)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


def _listen(source: IO[bytes], requests: "queue.SimpleQueue[Any]") -> None:
    """The pipe closes when the server ends, however it does."""
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(source))
    os.kill(os.getpid(), signal.SIGINT)  # which on Windows ends this process at once
    requests.put(None)
    threading.Event().wait(LAST_SECONDS)
    this_system().kill_descendants(os.getpid())
    os._exit(1)


def main() -> None:
    source, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    own = None
    try:
        threading.Thread(target=_listen, args=(source, requests), daemon=True).start()
        while request := requests.get():
            what, arguments = request
            try:
                if isinstance(what, type):
                    own, answer = what(*arguments), None
                else:
                    answer = getattr(own, what)(*arguments)
            except ArenaError as error:
                answer = error
            except OSError as error:
                kind = MachineError if disks.is_the_machines(error) else ArenaError
                answer = kind(f"{error.filename or 'arena'}: {error.strerror or error}.")
            except Exception:
                answer = ArenaError(traceback.format_exc())
            answers.write(pickle.dumps(answer))
            answers.flush()
    except (KeyboardInterrupt, BrokenPipeError):
        pass
    finally:
        with contextlib.suppress(KeyboardInterrupt):
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        with contextlib.suppress(ArenaError, OSError):
            getattr(own, "close", tuple)()
    os._exit(0)  # the listening thread holds a lock that an orderly exit would wait for
