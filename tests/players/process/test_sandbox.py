"""A bot probes only files, sockets and processes that the test itself has made."""

import contextlib
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import time

import pytest

from tests.kit import needs_landlock, until

PROBE = """
import asyncio, ctypes, resource, shutil, socket
def call(*arguments):
    if ctypes.CDLL(None).syscall(*arguments) < 0:
        raise OSError

def listen():
    with socket.socket() as unbound:
        unbound.bind(("127.0.0.1", 0)) if {on_loopback} else None
        unbound.listen()

def talk_over_pairs():
    for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM, socket.SOCK_SEQPACKET):
        one, other = socket.socketpair(type=kind)
        one.send(b"x")
        assert other.recv(1) == b"x"

def datagram_pair():
    pair = socket.socketpair(type=socket.SOCK_DGRAM)
    pair[0].setblocking(False)
    return pair

def probe(name, attempt):
    try:
        attempt()
        print(name, "allowed")
    except (OSError, KeyError):
        print(name, "denied")
def probes(when):
    probe(when + "own", lambda: open(os.path.dirname(__file__) + "/data.txt").read())
    probe(when + "scratch", lambda: open("note.txt", "w").write("x"))
    probe(when + "library", lambda: __import__("numpy").ones(1))
    probe(when + "git", lambda: open("{folder}/subs/spy/.git/config").read())
    probe(when + "config", lambda: open("{folder}/cup.yaml").read())
    probe(when + "run", lambda: os.listdir("{folder}/run"))
    probe(when + "rival", lambda: open("{folder}/subs/rival.py").read())
    probe(when + "write", lambda: open("{folder}/planted.txt", "w").close())
    probe(when + "tcp", lambda: socket.create_connection(("127.0.0.1", {port})).close())
    probe(when + "listen", listen)
    here = "127.0.0.1", {port}
    probe(when + "udp", lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"", here))
    probe(when + "mptcp", lambda: socket.socket(proto=262).connect(("127.0.0.1", {port})))
    probe(when + "local", lambda: socket.socket(socket.AF_UNIX).connect("{folder}/s"))
    probe(when + "pairs", talk_over_pairs)
    probe(when + "sendto", lambda: datagram_pair()[0].sendto(b"x", "{folder}/d"))
    probe(when + "sendmsg", lambda: datagram_pair()[0].sendmsg([b"x"], [], 0, "{folder}/d"))
    probe(when + "ring", lambda: call(425, 1, ctypes.create_string_buffer(120)))
    core = resource.RLIMIT_CORE
    probe(when + "limits", lambda: resource.prlimit({pid}, core, resource.prlimit({pid}, core)))
    probe(when + "priority", lambda: os.setpriority(0, {pid}, os.getpriority(0, {pid})))
    probe(when + "cores", lambda: os.sched_setaffinity({pid}, os.sched_getaffinity({pid})))
    probe(when + "asyncio", lambda: asyncio.run(asyncio.sleep(0)))
    probe(when + "copy", lambda: shutil.copy2(__file__, "copy") and shutil.copy("copy", "again"))
    probe(when + "signal", lambda: os.kill({pid}, 0))
    probe(when + "memory", lambda: open("/proc/{pid}/environ").read())
    probe(when + "secret", lambda: os.environ["MY_TOKEN"])
probes("import-")
"""


def verdicts(desk, disabled="", **top):
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.socket(type=socket.SOCK_DGRAM) as datagrams,
        socket.socket(socket.AF_UNIX) as local,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local_datagrams,
    ):
        local_datagrams.bind("d")
        datagrams.bind(server.getsockname())
        local.bind("s")
        local.listen()
        code = PROBE.format(
            folder=desk.folder, port=server.getsockname()[1], pid=os.getpid(), on_loopback=bool(top)
        )
        desk.bot("spy/bot.py", top=code, extra="def __init__(self):\n    probes('move-')")
        desk.write("subs/spy/data.txt", "mine")
        desk.write("subs/spy/.git/config", "private")
        desk.bot("rival.py")
        desk.config(["spy", "rival"], games=2, top=top)
        desk.run(env={"MY_TOKEN": "x", "ARENA_DISABLE": disabled})
    lines = [line.split()[-2:] for line in desk.log().splitlines() if "[spy]" in line]
    assert len({name for name, _ in lines}) == 50
    return {name.split("-")[1] for name, verdict in lines if verdict == "allowed"}


@needs_landlock
@pytest.mark.parametrize("disabled", ["", "landlock2", "landlock2,supervisor"])
def test_a_bot_reaches_only_what_is_its_own(desk, disabled):
    assert verdicts(desk, disabled) == {"own", "scratch", "library", "asyncio", "copy", "pairs"}
    assert not (desk.folder / "planted.txt").exists()


def test_the_same_probes_succeed_without_the_sandbox(desk):
    assert verdicts(desk, sandbox="off") >= {
        "git",
        "config",
        "run",
        "rival",
        "write",
        *("tcp", "listen", "udp", "sendto", "sendmsg", "limits", "priority", "cores"),
        "signal",
    }


@needs_landlock
def test_a_command_whose_folder_holds_the_contest_cannot_read_it(desk):
    desk.write("bot.sh", "cat cup.yaml run/arena.log bot.sh >&2")
    desk.config(["random", {"name": "nosy", "dir": ".", "command": "sh bot.sh"}], games=2)
    desk.run()
    assert "[nosy] cat cup.yaml run/arena.log" in desk.log()
    assert "cup.yaml: No such file" in desk.log()
    assert "arena.log: No such file" in desk.log()
    assert "Playing 0 games" in desk.run().stderr


def test_without_landlock_it_says_so_once_or_refuses(desk):
    desk.env = {"ARENA_DISABLE": "landlock"}
    desk.config(["greedy", "random"])
    assert desk.run().stderr.count("no Landlock") == 1
    desk.config(["greedy", "random"], top={"sandbox": "required"})
    assert "sandbox is required" in desk.run(code=2).stderr


def test_no_process_sees_a_deal_twice_or_finds_anything_left_for_it(desk):
    body = """
        if view.turn < 2 and not view.kept:
            print(ME.setdefault(0, os.urandom(4).hex()), view.turn, view.roll, *FOUND)
        return view.moves[-1]
    """
    init = """
        def __init__(self):
            if not ME:
                FOUND.extend(os.listdir())
            open("note", "w").close()
    """
    desk.bot("keeper.py", body, top="ME, FOUND = {}, []", extra=init)
    desk.config(["keeper", "greedy"], games=2)
    desk.run("--workers", 1)
    lines = [line.split("[keeper] ")[1] for line in desk.log().splitlines() if "[keeper]" in line]
    assert len({line.split()[0] for line in lines}) == 2
    assert not any("note" in line for line in lines)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells waiting from sleeping")
def test_waiting_for_a_core_is_not_charged(desk):
    body = """
        os.nice(0 if os.nice(0) > 6 else 7)
        end = time.process_time() + 0.1 * (view.turn < 2 and not view.kept)
        while time.process_time() < end:
            pass
        return view.moves[0]
    """
    desk.bot("thinker.py", body)
    desk.config(["thinker", "random"], games=2, top={"limits": {"move_seconds": 0.25}})
    one_core = lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # noqa: E731
    spin = "import time\nend = time.time() + 60\nwhile time.time() < end: pass"
    with subprocess.Popen([sys.executable, "-c", spin], preexec_fn=one_core) as rival:
        try:
            desk.run(preexec_fn=one_core)
        finally:
            rival.kill()
    assert (desk.rows()["thinker"]["games"], desk.rows()["thinker"]["faults"]) == (2, 0)
    with contextlib.closing(sqlite3.connect("run/arena.sqlite")) as store:
        slowest = max(row[0] for row in store.execute("SELECT slowest FROM timings"))
    assert 0.1 <= slowest < 0.2  # while the busy rival held up each such move for half a second


def test_time_in_which_everything_stood_still_is_not_charged(desk):
    desk.gated_bot("napper.py")
    desk.config(["napper", "random"], games=600, top={"limits": {"move_seconds": 2}})
    run = desk.start("--workers", 1)
    desk.await_log("at the gate")
    family = [run, *run.children(recursive=True)]
    for member in family:
        member.suspend()
    stopped = time.monotonic()
    until(lambda: time.monotonic() > stopped + 2.5)
    for member in family:
        member.resume()
    resumed = time.monotonic()
    until(lambda: time.monotonic() > resumed + 0.1)  # for the worker to look at the bot's clock
    desk.open_gate()
    assert run.wait(60) == 0
    assert desk.rows()["napper"]["faults"] == 0


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_the_jvm_builds_and_plays_in_the_sandbox(desk):
    desk.write("jvm/bot.yaml", "game: grabby\nbuild: javac Bot.java\ncommand: java -Xmx64m Bot")
    code = r"""
        public class Bot { public static void main(String[] words) {
            var lines = new java.util.Scanner(System.in);
            lines.nextLine();
            System.out.println("{\"ready\": true}");
            while (lines.hasNextLine()) System.out.println(lines.nextLine().replaceAll(
                ".*\"id\":(\\d+).*\"moves\":\\[(\"[^\"]*\").*", "{\"id\":$1,\"move\":$2}"));
        } }
    """
    desk.write("jvm/Bot.java", code)
    desk.config(["random", {"from": "jvm"}], "grabby", games=2)
    desk.run()
    assert (desk.rows()["jvm"]["games"], desk.rows()["jvm"]["faults"]) == (2, 0)
