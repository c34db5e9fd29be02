"""Running the real command in a folder of its own."""

import io
import json
import os
import subprocess
import sys
import tarfile
import textwrap
import time
import zipfile
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

from arena.system import this_system
from tests import warm

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
ARENA = [sys.executable, "-m", "arena"]
LACKS_SANDBOX = bool(this_system().sandbox_shortfall())
needs_landlock = pytest.mark.skipif(LACKS_SANDBOX, reason="needs Landlock and seccomp")


PATIENT = {"limits": {"move_seconds": 200}}
"""For a config with a gated bot."""


def sandbox_option(disabled):
    """Return what a command needs to run a collection with these features of Linux disabled."""
    return ["--sandbox", "off"] if disabled == "fork" else []


def bot_source(body="return view.moves[-1]", game="heckmeck", name="", top="", extra=""):
    """A whole submission, with `body` as its move. Without `top`, `body` starts on line 7."""
    return (
        f"import arena, os, sys, time\n{textwrap.dedent(top)}\n"
        f"class B(arena.Bot):\n    name = {name!r}\n    game = {game!r}\n"
        f"    def move(self, view):\n{textwrap.indent(textwrap.dedent(body), ' ' * 8)}\n"
        f"{textwrap.indent(textwrap.dedent(extra), ' ' * 4)}\n"
        "@arena.hookimpl\ndef arena_bots():\n    return [B]\n"
    )


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return value


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Desk:
    def __init__(self, folder):
        self.folder = folder
        self.started = []
        self.env = {}

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def bot(self, file, *body, **parts):
        return self.write(f"subs/{file}", bot_source(*body, **parts))

    def gated_bot(self, file, body="return view.moves[-1]", **parts):
        """In about one game of 100 it says so and waits, until `open_gate` or for two minutes."""
        wait = f"""
            def __init__(self):
                if self.rng.random() < 0.01:
                    print("at the gate")
                    end = time.time() + 120
                    while not os.path.exists({str(self.folder / "open")!r}) and time.time() < end:
                        time.sleep(0.01)
        """
        return self.bot(file, body, extra=wait, **parts)

    def open_gate(self):
        self.write("open", "")

    def await_log(self, text):
        until(lambda: (self.folder / "run/arena.log").exists() and text in self.log())

    def config(self, bots, game="heckmeck", games=4, top=None, **tournament):
        listed = {"game": game, "games": games, "bots": bots, **tournament}
        plugins = ["subs"] if (self.folder / "subs").exists() else []
        config = {"seed": 7, "plugins": plugins, "tournaments": [listed], **(top or {})}
        if LACKS_SANDBOX:
            config.setdefault("sandbox", "off")
        return self.write("cup.yaml", json.dumps(config, indent=1, default=str))

    def arena(self, *arguments, code=0, env=None, stdin="", **options):
        words, variables = list(map(str, arguments)), {**self.env, **(env or {})}
        # Other variables and options may bear on how the interpreter starts.
        if variables.keys() - {"ARENA_DISABLE"} or options or sys.platform != "linux":
            options |= {"cwd": self.folder, "env": os.environ | variables, "timeout": warm.SECONDS}
            done = subprocess.run(
                [*ARENA, *words], input=stdin, capture_output=True, text=True, **options
            )
        else:
            done = warm.run(words, self.folder, os.environ | variables, stdin)
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback (most recent" not in done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.arena(*arguments, "--format", "json", **options).stdout)

    def run(self, *arguments, out="run", report=False, may_repeat=False, **options):
        """Play cup.yaml. To save time, it uses one worker and writes no report unless asked to.

        If Arena only repeats its last answer, that is checked against a run that plans anew, unless
        it `may_repeat`.
        """
        arguments += () if "--workers" in arguments else ("--workers", 1)
        arguments += () if report else ("--no-report",)
        note = self.folder / str(out) / ".last-run"
        before = os.path.isfile(note) and note.stat().st_ctime_ns
        done = self.arena("run", "cup.yaml", "--out", out, *arguments, **options)
        is_repeated = before and os.path.isfile(note) and note.stat().st_ctime_ns == before
        if is_repeated and not may_repeat and done.returncode == 0:
            note.unlink()
            anew = self.arena("run", "cup.yaml", "--out", out, *arguments, **options)
            assert anew.stdout == done.stdout
            # With a `precision`, the number of games to skip is known only after playing.
            assert anew.stderr.split("Arena skips")[0] == done.stderr.split("Arena skips")[0]
        return done

    def start(self, *arguments, command=None, env=None):
        process = psutil.Popen(
            command
            or [*ARENA, "run", "cup.yaml", "--out", "run", "--no-report", *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **self.env, **(env or {})},
            stdout=subprocess.DEVNULL,
            stderr=(self.folder / f"stderr{len(self.started)}").open("w"),
            start_new_session=True,
        )
        self.started.append(process)
        return process

    def serve(self, *arguments, env=None):
        """The process, and its address."""
        process = psutil.Popen(
            [*ARENA, "serve", *map(str, ("--port", 0, *arguments))],
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=(errors := self.folder / f"stderr{len(self.started)}").open("w"),
            start_new_session=True,
            text=True,
        )
        self.started.append(process)
        url = process.stdout.readline().strip()
        assert url.startswith("http"), errors.read_text()
        return process, url

    def stop(self):
        for process in filter(is_alive, self.started):
            process.kill()
            process.wait()

    def games(self, out="run", steps=True):
        import arena

        return list(arena.load_games(self.folder / out, steps=steps))

    def rows(self, out="run"):
        import arena

        return {row["bot"]: row for row in arena.load_standings(self.folder / out)}

    def stored(self):
        import arena

        try:
            return sum(row["games"] for row in self.rows().values())
        except arena.InputError:
            return 0

    def log(self, out="run"):
        return (self.folder / out / "arena.log").read_text()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, Path):
                info.type, info.linkname, content = tarfile.SYMTYPE, str(content), ""
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content.encode()))
    return data.getvalue()


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def fetch(url, data=None, **headers):
    """The status and the text. `data` makes it a POST."""
    body = urlencode(data, doseq=True).encode() if isinstance(data, dict) else data
    request = Request(url, body, {k.replace("_", "-"): v for k, v in headers.items()})
    try:
        response = build_opener(ProxyHandler({})).open(request, timeout=120)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode(errors="replace")
