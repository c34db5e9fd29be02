import os
import subprocess
import sys

import pytest

from arena.system import this_system
from tests.kit import until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="takes features from Linux")


def abilities():
    system = this_system()
    names = ("fork", "confine", "filter", "pin", "read_proc")
    return {name for name in names if getattr(system, f"can_{name}")}


@pytest.mark.parametrize(
    ("disabled", "lost"),
    [("landlock", "confine"), ("seccomp", "filter"), ("pin", "pin"), ("proc", "read_proc")],
)
def test_each_ability_can_be_lost_alone(monkeypatch, disabled, lost):
    before = abilities()
    monkeypatch.setenv("ARENA_DISABLE", disabled)
    assert abilities() == before - {lost}


@pytest.mark.parametrize("disabled", ["", "proc", "fork"])
def test_a_family_is_found_measured_and_ended(monkeypatch, disabled):
    monkeypatch.setenv("ARENA_DISABLE", disabled)
    system = this_system()
    with subprocess.Popen(["sh", "-c", "sleep 60 & wait"], start_new_session=True) as parent:
        (child,) = until(lambda: system.children(parent.pid))
        assert {parent.pid, child} <= set(system.descendants(os.getpid()))
        assert system.usage(child).resident > 0
        system.kill_family(parent.pid)
    until(lambda: system.usage(child) is None)
