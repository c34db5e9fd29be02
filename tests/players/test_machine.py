"""The machine's trouble is never a bot's fault."""

import shlex
import shutil
import subprocess

import pytest

from tests.kit import ARENA, FIXTURES, PATIENT, bot_source, needs_landlock, zipped

IN_A_NAMESPACE = ["unshare", "--user", "--map-root-user", "--mount"]
needs_a_small_disk = pytest.mark.skipif(
    not shutil.which("unshare")
    or subprocess.run([*IN_A_NAMESPACE, "mount", "-t", "tmpfs", "none", "/mnt"]).returncode != 0,
    reason="needs user namespaces, to mount a small disk",
)
WRITES_A_FILE = """
    def __init__(self):
        with tempfile.TemporaryFile() as notes:
            notes.write(b"x" * (6 << 20))
"""


def run_on_a_disk(desk, options):
    """Run the config with a temporary folder that is mounted with these options."""
    (desk.folder / "small").mkdir(exist_ok=True)
    run = shlex.join([*ARENA, "run", "cup.yaml", "--out", "run", "--workers", "1"])
    script = f"mount -t tmpfs -o {options} none small && TMPDIR=$PWD/small {run}"
    done = subprocess.run([*IN_A_NAMESPACE, "sh", "-c", script], capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    assert "No bot is blamed" in done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


def assert_it_then_plays_without_faults(desk, bot, games):
    desk.run()
    assert (desk.rows()[bot]["games"], desk.rows()[bot]["faults"]) == (games, 0)


@needs_a_small_disk
@pytest.mark.parametrize("when", ["in a game", "on import", "in a build", "when it is copied"])
def test_a_full_disk_stops_the_run_and_leaves_no_mark_on_the_bot(desk, when):
    if when == "in a game":
        desk.bot("honest.py", top="import tempfile", extra=WRITES_A_FILE)
    elif when == "on import":
        desk.bot("honest.py", top="open('table', 'wb').write(b'x' * (6 << 20))")
    elif when == "in a build":
        build = "[dd, if=/dev/zero, of=table, bs=1M, count=6]"
        command = "command: python3 talker.py windows"
        desk.write("subs/honest/bot.yaml", f"game: heckmeck\n{command}\nbuild: {build}")
        shutil.copy(FIXTURES / "commands/talker.py", desk.folder / "subs/honest")
    else:
        desk.bot("honest/bot.py")
        desk.write("subs/honest/table", bytes(6 << 20))
    desk.config([{"from": "subs"}, "random"], games=4)
    assert str(desk.folder / "small") in run_on_a_disk(desk, "size=4m")
    assert_it_then_plays_without_faults(desk, "honest", 4)


@needs_a_small_disk
def test_an_archive_that_does_not_fit_is_not_a_broken_one(desk):
    desk.write("subs/honest.zip", zipped({"bot.py": bot_source(), "table": bytes(6 << 20)}))
    desk.config([{"from": "subs"}, "random", "greedy"], games=2)
    run_on_a_disk(desk, "size=4m")
    assert_it_then_plays_without_faults(desk, "honest", 4)


@needs_a_small_disk
def test_a_disk_on_which_no_program_may_run_is_named(desk):
    desk.write("subs/honest/bot.yaml", "game: heckmeck\ncommand: ./bot")
    desk.write("subs/honest/bot", "#!/bin/sh\n").chmod(0o755)
    desk.config(["honest", "random"])
    assert "noexec" in run_on_a_disk(desk, "noexec")


@needs_landlock
@pytest.mark.long
def test_a_copy_that_was_cleared_away_stops_the_run(desk):
    reads = "open(os.path.dirname(__file__) + '/table').close()\nreturn view.moves[-1]"
    desk.gated_bot("honest/bot.py", reads)
    desk.write("subs/honest/table", "")
    desk.config(["honest", "random"], games=300, top=PATIENT)
    (temporary := desk.folder / "tmp").mkdir()
    run = desk.start("--workers", 1, env={"TMPDIR": str(temporary)})
    desk.await_log("at the gate")
    for table in list(temporary.rglob("table")):
        table.unlink()
    desk.open_gate()
    assert run.wait(60) == 1
    assert "table is gone" in (desk.folder / "stderr0").read_text()
    assert_it_then_plays_without_faults(desk, "honest", 300)


def test_a_bot_cannot_stop_a_run_by_claiming_a_full_disk(desk):
    desk.bot("liar.py", "raise OSError(28, os.strerror(28))")
    desk.config(["liar", "random"], games=2, top={"limits": {"scratch_mb": 1}})
    desk.run()
    assert desk.rows()["liar"]["faults"] == 2
