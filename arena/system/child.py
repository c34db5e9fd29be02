"""This module keeps an object in a process of its own, and calls its methods from outside.

Every process that runs Arena's own code is such a child: a worker, a ladder's checker or
coordinator, and a person's game. The parent sends a method with its arguments. The child sends any
number of `_Note`s and then an `Answer` or an ArenaError. An empty message, or the end of the
connection, stops the child. Messages are pickled, so strangers' code is never at either end: it
runs below `players/process`.
"""

import contextlib
import gc
import multiprocessing
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Collection
from multiprocessing.connection import wait
from multiprocessing.util import register_after_fork
from typing import Any, Generic, NamedTuple, TypeVar, TypeVarTuple

from arena.errors import ArenaError, MachineError
from arena.system import disks, python, this_system

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
    from os import set_handle_inheritable as set_inheritable
else:
    from multiprocessing.connection import Connection
    from os import set_inheritable

T = TypeVar("T")
R = TypeVar("R")
Args = TypeVarTuple("Args")

GRACE_SECONDS = 8
"""A child gets this many seconds to tidy up. Then it kills its descendants and exits."""
KILL_SECONDS = GRACE_SECONDS + 2
"""A parent kills a child that has not ended this many seconds after it was told to stop."""


class GoneError(ArenaError):
    """A child ended before it answered."""


class _Note(NamedTuple):
    value: object


class Answer(NamedTuple):
    value: Any


class Child(Generic[T]):
    """A Child holds the object that `make` returns, in a new interpreter.

    The object is made for the first call, and its `close` method runs when the child stops. One
    thread at a time may call it, and any thread may close it.
    """

    def __init__(self, make: Callable[[], T]) -> None:
        self.on_note: Callable[[Any], object] = lambda note: None
        """This function is given each value that the child passes to `send_note`."""
        self._reading, self._writing = threading.Lock(), threading.Lock()
        self._connection, theirs = multiprocessing.Pipe()
        # If a fork kept a copy, the child would not see the connection end with its parent.
        register_after_fork(self._connection, Connection.close)
        self.is_stopping = False
        self.calls = 0
        """The child has been sent this many calls, including that of `wait_until_made`."""
        self._start(make, theirs)

    def _start(self, make: Callable[[], T], theirs: Connection) -> None:
        handle = theirs.fileno()
        options: dict[str, Any]
        if sys.platform == "win32":
            set_inheritable(handle, True)
            handles = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]})
            options = {"startupinfo": handles}
        else:
            options = {"pass_fds": [handle], "start_new_session": True}
        environment = python.ONE_THREAD | dict(os.environ) | {"PYTHONHASHSEED": "0"}
        with theirs:
            self._process: Any = subprocess.Popen(
                python.command(__name__, handle), env=environment, **options
            )
        self._write(pickle.dumps(make))

    def _ends_within(self, seconds: float | None) -> bool:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self._process.returncode is not None

    def _write(self, data: bytes) -> None:
        with self._writing, contextlib.suppress(OSError):  # `receive` notices a dead child.
            self._connection.send_bytes(data)

    def send(self, method: Callable[[T, *Args], object], *arguments: *Args) -> None:
        """Have a method of the object called, without waiting. Calls are answered in order."""
        self.calls += 1
        self._write(pickle.dumps((method, arguments)))

    def receive(self) -> Answer | None:
        """Wait for one message, and return it if it is the answer to the oldest open call.

        Raise the ArenaError that the call ended with, or GoneError if the child has ended.
        """
        try:
            with self._reading:
                while not self._connection.poll(1):
                    # A process that the child has forked may keep the connection open.
                    if self._ends_within(0) and not self._connection.poll():
                        raise EOFError
                message: _Note | Answer | ArenaError = self._connection.recv()
        except (OSError, EOFError):
            raise GoneError("One of Arena's processes has ended.") from None
        if isinstance(message, ArenaError):
            raise message
        if isinstance(message, _Note):
            self.on_note(message.value)
            return None
        return message

    def call(self, method: Callable[[T, *Args], R], *arguments: *Args) -> R:
        """Return what a method of the object returns. Raise what `receive` raises."""
        self.send(method, *arguments)
        while (answer := self.receive()) is None:
            pass
        value: R = answer.value
        return value

    def wait_until_made(self) -> None:
        """Have the object made, and raise the ArenaError that prevents it."""
        self.call(id)

    def ask_to_stop(self) -> None:
        """Tell the child to tidy up and exit. A call in progress is interrupted by SIGTERM."""
        self.is_stopping = True
        self._write(b"")

    def close(self) -> None:
        """Stop the child, and kill it if it does not end in time."""
        self.ask_to_stop()
        self._ends_within(KILL_SECONDS)
        self.kill()

    def kill(self) -> None:
        """End the child at once, if it is still running, and close the connection."""
        self.is_stopping = True
        self._process.kill()
        self._ends_within(None)
        with self._reading, self._writing:
            self._connection.close()

    def close_in_background(self) -> None:
        self.is_stopping = True
        threading.Thread(target=self.close, daemon=True).start()

    @property
    def is_closed(self) -> bool:
        return self._connection.closed


class ForkedChild(Child[T]):
    """A ForkedChild is a copy of this process, so it starts at once and `make` is not pickled.

    It holds all that this process has held, and it is killed when the thread that started it ends.
    """

    def _start(self, make: Callable[[], T], theirs: Connection) -> None:
        def serve() -> None:
            this_system().die_with_parent()
            _serve(theirs, make)

        context: Any = multiprocessing.get_context("fork")
        self._process = context.Process(target=serve)
        with theirs:
            self._process.start()

    def _ends_within(self, seconds: float | None) -> bool:
        self._process.join(seconds)
        return not self._process.is_alive()


def ready_children(children: Collection[Child[T]], timeout: float) -> list[Child[T]]:
    """Return the children that have sent a message or have ended. Wait up to `timeout` for one."""
    if ready := wait([child._connection for child in children], timeout):
        return [child for child in children if child._connection in ready]
    return [child for child in children if child._ends_within(0)]


class _Parent:
    """A _Parent is the connection to the parent, as a child sees it."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._writing = connection, threading.Lock()
        self.calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.finished_calls = 0

    def write(self, data: bytes) -> None:
        with self._writing, contextlib.suppress(OSError):  # `listen` notices a dead parent.
            self._connection.send_bytes(data)

    def listen(self) -> None:
        """Queue the calls. Once the parent says stop or is gone, see to it that this child ends."""
        received_calls = 0
        with contextlib.suppress(EOFError, OSError):
            while call := self._connection.recv_bytes():
                received_calls += 1
                self.calls.put(call)
        if received_calls > self.finished_calls:
            os.kill(os.getpid(), signal.SIGTERM)  # On Windows, this ends the process at once.
        self.calls.put(b"")
        time.sleep(GRACE_SECONDS)
        this_system().kill_descendants(os.getpid())
        os._exit(1)


_parent: _Parent


def send_note(value: object) -> None:
    """Pass a value from this child to its parent's `on_note`. Any thread may call this."""
    _parent.write(pickle.dumps(_Note(value)))


def _as_arena_error(error: Exception) -> ArenaError:
    if isinstance(error, ArenaError):
        return error
    if isinstance(error, OSError):
        kind = MachineError if disks.is_the_machines(error) else ArenaError
        return kind(f"{error.filename or 'arena'}: {error.strerror or error}.")
    return ArenaError("".join(traceback.format_exception(error)))


def _serve(connection: Connection, make: Callable[[], Any]) -> None:
    global _parent
    _parent = parent = _Parent(connection)
    register_after_fork(connection, Connection.close)
    # After Ctrl-C, the parent stops its children.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    # Stdout is for results, so a trusted bot's C code must not print there.
    os.dup2(nowhere, 1)
    subject = None
    with contextlib.suppress(KeyboardInterrupt):
        threading.Thread(target=parent.listen, daemon=True).start()
        while call := parent.calls.get():
            try:
                if subject is None:
                    subject = make()
                method, arguments = pickle.loads(call)
                reply = pickle.dumps(Answer(method(subject, *arguments)))
            except Exception as error:
                reply = pickle.dumps(_as_arena_error(error))
            parent.finished_calls += 1
            parent.write(reply)
    with contextlib.suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if subject is not None:
        with contextlib.suppress(ArenaError, OSError):
            subject.close()


def main(handle: str) -> None:
    set_inheritable(int(handle), False)
    connection = Connection(int(handle))
    with contextlib.suppress(EOFError, OSError):  # The parent may be gone already.
        make = connection.recv_bytes()
        _serve(connection, lambda: pickle.loads(make)())
    gc.freeze()  # This spares the exit a search for garbage.
