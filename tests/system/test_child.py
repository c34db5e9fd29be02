"""The protocol of Arena's children, and their supervisor."""

import contextlib
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from arena.errors import ArenaError, InputError
from arena.system import child as protocol
from arena.system import this_system
from arena.system.child import Child, ForkedChild, GoneError
from arena.system.children import Children
from tests.kit import is_alive, until

SUBJECT = """
import os, pathlib, signal, time
from arena.system.child import send_note

class Subject:
    def __init__(self, error=None):
        if error:
            raise error
    def pid(self):
        return os.getpid()
    def count(self, to):
        for number in range(to):
            send_note(number)
        return to
    def fail(self, error):
        raise error
    def die(self):
        os._exit(3)
    def sleep(self, is_deaf=False):
        if is_deaf:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
        send_note(os.getpid())
        time.sleep(60)
    def close(self):
        pathlib.Path(f"closed-{os.getpid()}").touch()
"""
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="SIGTERM cannot be caught")


@pytest.fixture
def subject(tmp_path, monkeypatch):
    """Return a class that children can import too."""
    (tmp_path / "child_subject.py").write_text(SUBJECT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    yield __import__("child_subject").Subject
    del sys.modules["child_subject"]


@pytest.fixture(params=[Child, *[ForkedChild] * this_system().can_fork])
def child(request, subject):
    with contextlib.closing(request.param(subject)) as child:
        yield child


def has_tidied_up(pid):
    return Path(f"closed-{pid}").exists()


def test_notes_come_before_their_answer_and_errors_keep_their_type(child, subject):
    notes = []
    child.on_note = notes.append
    assert (child.call(subject.count, 3), notes) == (3, [0, 1, 2])
    with pytest.raises(InputError, match=r"^No\.$"):
        child.call(subject.fail, InputError("No."))
    with pytest.raises(ArenaError, match=r"(?s)Traceback.*KeyError"):
        child.call(subject.fail, KeyError())
    pid = child.call(subject.pid)
    child.close()
    assert has_tidied_up(pid)
    with pytest.raises(GoneError):
        child.call(subject.pid)


def test_a_death_is_noticed(child, subject):
    with pytest.raises(GoneError):
        child.call(subject.die)


@needs_signals
@pytest.mark.parametrize("is_deaf", [False, True])
def test_a_busy_child_is_interrupted_or_else_killed(child, subject, monkeypatch, is_deaf):
    if is_deaf:
        monkeypatch.setattr(protocol, "KILL_SECONDS", 0.2)
    pids, started = [], time.monotonic()
    child.on_note = pids.append
    child.send(subject.sleep, is_deaf)
    child.receive()
    child.close()
    assert time.monotonic() - started < protocol.GRACE_SECONDS
    assert not psutil.pid_exists(pids[0])
    assert has_tidied_up(pids[0]) != is_deaf


def test_a_busy_child_ends_with_its_parent(subject):
    code = (
        "import os, arena.system.child as c, child_subject as s; child = c.Child(s.Subject); "
        "child.on_note = lambda pid: (print(pid, flush=True), input(), os._exit(0)); "
        "child.call(s.Subject.sleep)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as parent:
        process = psutil.Process(int(parent.stdout.readline()))
        parent.stdin.write(b"\n")
    until(lambda: not is_alive(process), 30)
    assert has_tidied_up(process.pid) or sys.platform == "win32"


def test_a_child_is_lent_again_until_it_fails_or_its_purpose_changes(subject):
    def pid_for(purpose):
        with children.lend(partial(Child, subject), purpose) as child:
            return child.call(subject.pid)

    with contextlib.closing(Children()) as children:
        first = pid_for("a")
        assert pid_for("a") == first
        second = pid_for("b")
        assert has_tidied_up(first)
        with pytest.raises(InputError), children.lend(partial(Child, subject), "b") as child:
            child.call(subject.fail, InputError())
        assert has_tidied_up(second)
        third = pid_for("b")
        assert not has_tidied_up(third)
    assert has_tidied_up(third)


def test_a_child_whose_object_cannot_be_made_is_not_lent(subject):
    start = partial(Child, partial(subject, InputError("Unmade.")))
    with pytest.raises(InputError, match="Unmade"), Children().lend(start):
        pytest.fail("it was lent")
