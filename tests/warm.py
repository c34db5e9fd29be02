"""Starts `arena` commands from an interpreter that has imported Arena already.

Each command is a process of its own, with its own folder, environment and streams. Only the
second of importing is saved, which hundreds of commands would each spend.
"""

import gc
import json
import os
import signal
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

SECONDS = 240


@cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, __file__], text=True, **pipes)


def run(arguments, folder, env, stdin):
    with tempfile.TemporaryDirectory() as scratch:
        streams = [Path(scratch, name) for name in ("in", "out", "err")]
        streams[0].write_text(stdin)
        print(json.dumps([arguments, str(folder), env, scratch]), file=_server().stdin, flush=True)
        code = int(_server().stdout.readline())
        return subprocess.CompletedProcess(arguments, code, *(s.read_text() for s in streams[1:]))


def _serve():
    import rich.live  # noqa: F401

    import arena.api
    import arena.authoring.check
    import arena.cli.commands
    import arena.cli.running
    import arena.games.grabby.engine.judge
    import arena.games.heckmeck.engine.judge
    from arena.games.heckmeck import chance_to_reach
    from arena.report.pages import templates

    chance_to_reach(21)
    for name in templates().list_templates(["html"]):
        templates().get_template(name)
    gc.collect()
    gc.freeze()  # The commands then leave these objects' memory shared.
    while line := sys.stdin.readline():
        if child := os.fork():
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
            continue
        arguments, folder, env, scratch = json.loads(line)
        for number, name in enumerate(("in", "out", "err")):
            with open(Path(scratch, name), "w" if number else "r") as stream:
                os.dup2(stream.fileno(), number)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(env)
        sys.argv[1:] = arguments
        signal.alarm(SECONDS)
        arena.cli.main()


if __name__ == "__main__":
    del sys.path[0]
    _serve()
