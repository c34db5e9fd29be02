"""A bot computes only while it is asked."""

import pytest

from tests.kit import PATIENT, sandbox_option, until

PONDERS = """
    import threading
    def spin():
        end = time.time() + 30
        while time.time() < end:
            pass
"""


@pytest.mark.parametrize("disabled", ["", "fork"])
@pytest.mark.long
def test_a_thread_does_not_think_during_the_opponents_move(desk, disabled):
    init = "def __init__(self):\n    threading.Thread(target=spin, daemon=True).start()"
    body = """
        used, passed = time.process_time(), time.monotonic()
        if hasattr(self, "left") and passed - self.left[1] > 0.25:
            print("share", (used - self.left[0]) / (passed - self.left[1]))
        self.left = used, passed
        return view.moves[-1]
    """
    desk.bot("ponders.py", body, top=PONDERS, extra=init, game="grabby")
    desk.bot("slow.py", "time.sleep(0.3)\nreturn view.moves[0]", game="grabby")
    desk.config(["ponders", "slow"], "grabby", games=2, rules={"max_rounds": 1})
    desk.run("--workers", 1, *sandbox_option(disabled), env={"ARENA_DISABLE": disabled})
    shares = [float(line.split()[-1]) for line in desk.log().splitlines() if " share " in line]
    assert shares
    assert max(shares) < 0.25


def test_bots_stop_and_go_on_with_the_run(desk):
    desk.gated_bot("waits.py")
    desk.config(["waits", "random"], games=600, top=PATIENT)
    run = desk.start("--workers", 1)
    desk.await_log("at the gate")
    (worker,) = run.children()
    (server,) = worker.children()
    for member in (run, worker):
        member.suspend()
    until(lambda: all(one.status() == "stopped" for one in server.children(recursive=True)), 10)
    for member in (run, worker):
        member.resume()
    desk.open_gate()
    assert run.wait(60) == 0
    assert desk.rows()["waits"]["faults"] == 0
