"""A move once made stands, and no accident changes a sound bot's result."""

import contextlib
import random
import time
from pathlib import Path

import psutil
import pytest

from tests.kit import ARENA, FIXTURES, PATIENT, is_alive, until

REMEMBERS = """
    self.seen = hash((getattr(self, "seen", 0), view.roll, self.rng.random()))
    return view.moves[-1 - self.seen % 2 % len(view.moves)]
"""


def moves_by_game(log, bot):
    """What the bot printed: by game, each view and its answer."""
    said = {}
    for line in log.splitlines():
        if f"[{bot}] at " in line:
            game, view, move = line.split(" at ")[1].split("|")
            said.setdefault(game, []).append((view, move))
    return said


@pytest.mark.parametrize("blow", ["os._exit(1)", "self.x = b'x' * (200 << 20)"])
def test_a_bot_cannot_cancel_games_by_breaking_down(desk, blow):
    body = f"""
        move = random.choice(view.moves)
        print("at", f"{{self.key}}|{{view.turn}}{{view.kept}}{{view.roll}}|{{move}}")
        if view.turn > 3 and len(GAMES) > 1 and random.random() < 0.2:
            {blow}
        return move
    """
    init = "def __init__(self):\n    self.key = self.rng.getrandbits(30); GAMES.append(self)"
    desk.bot("sore.py", body, top="import random\nGAMES = []", extra=init)
    limits = {"limits": {"memory_mb": 120}}
    desk.config(["sore", "random"], games=16, rules={"max_turns": 8}, top=limits)
    desk.run("--workers", 1)
    shown = moves_by_game(desk.log(), "sore")
    assert len(shown) == len(desk.games()) == 16
    resumed = 0
    for views in ([view for view, _ in said] for said in shown.values()):
        starts = [at for at, view in enumerate(views) if view == views[0]]
        tries = [views[start:end] for start, end in zip(starts, [*starts[1:], None])]
        resumed += len(tries) > 1
        assert all(one == max(tries, key=len)[: len(one)] for one in tries)
    assert resumed


def test_a_commands_answers_before_its_crash_stand_and_it_is_shown_its_views_again(desk):
    code = (FIXTURES / "commands/talker.py").read_text()
    code = code.replace(
        "    if manner ==",
        "    if request['id'] == int(sys.argv[2]): os.kill(os.getpid(), 9)\n    if manner ==",
        1,
    )
    desk.write("bot/talker.py", code)
    for out, last in (("calm", -1), ("run", 20)):
        command = ["python3", "talker.py", "windows", str(last)]
        desk.config(
            ["random", {"name": "x", "dir": "bot", "command": command}],
            games=40,
            rules={"max_turns": 6},
        )
        desk.run(out=out)
    assert desk.games() == desk.games("calm")
    assert desk.log().count("params:") > desk.log("calm").count("params:")


@pytest.mark.long
def test_kills_overruns_and_worker_deaths_change_no_sound_bots_result(desk):
    desk.bot("sound.py", f"time.sleep(1e-4)\nif True:{REMEMBERS}")
    init = "def __init__(self):\n    self.blow = self.rng.randrange(400)"
    body = """
        if self.blow < 3 and view.turn > 5:
            os._exit(1) if self.blow else time.sleep(30)
        return view.moves[-1]
    """
    desk.bot("shaky.py", body, extra=init)
    shaky = {"bot": "shaky", "limits": {"move_seconds": 0.3}}
    desk.config(["sound", shaky, "greedy"], games=600, players=3, rules={"max_turns": 15})
    desk.run(out="calm")
    assert desk.rows("calm")["shaky"]["faults"] > 1

    rng, run, blows = random.Random(1), desk.start("--workers", 2), []
    # A bot that is killed twice at one step is blamed, so each worker's bots are hit only once.
    struck = set()
    until(desk.stored)
    while is_alive(run) and len(blows) < 10:
        time.sleep(rng.uniform(0.01, 0.1))  # the random moment
        with contextlib.suppress(psutil.Error, IndexError):
            workers = [one for one in run.children() if one.cmdline() == run.cmdline()]
            servers = [server for worker in workers for server in worker.children()]
            jobs = {
                one: Path(one.cwd()).relative_to(server.cwd()).parts[0]
                for server in servers
                for one in server.children(recursive=True)
            }
            hosts = [one for one, job in jobs.items() if job not in struck]
            victim = rng.choice({2: workers, 4: servers}.get(len(blows), hosts))
            victim.kill()
            struck.add(jobs.get(victim))
            blows.append(victim)
    assert run.wait(120) == 0
    assert len(blows) > 4
    assert desk.games() == desk.games("calm")


def test_check_survives_a_workers_death(desk):
    wait = f"""
        end = time.time() + 60
        while not os.path.exists({str(desk.folder / "open")!r}) and time.time() < end:
            time.sleep(0.01)
        return view.moves[-1]
    """
    desk.bot("slow.py", wait)
    desk.config(["slow", "random"], rules={"max_turns": 4}, top=PATIENT)
    check = desk.start(command=[*ARENA, "check", "subs/slow.py", "--games=2", "--config=cup.yaml"])

    def busy_worker():
        with contextlib.suppress(psutil.Error):
            workers = (one for one in check.children() if one.cmdline() == check.cmdline())
            return next((one for one in workers if len(one.children(True)) > 2), None)

    until(busy_worker).kill()
    desk.open_gate()
    assert check.wait(120) == 0
