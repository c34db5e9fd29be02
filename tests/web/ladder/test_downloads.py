"""What an entrant downloads works as it is, and tells nothing private."""

import contextlib
import io
import re
import subprocess
import sys
import zipfile

import pytest
import yaml

from arena.authoring import wheel
from arena.config.file import load_config
from arena.ladder.serving import running
from arena.ladder.state import LadderState
from arena.web import address
from arena.web.ladder.routes import ladder_site_of
from tests.kit import ROOT, needs_landlock
from tests.ladders import eventually
from tests.test_packages import build


@contextlib.contextmanager
def entrant_of(desk, config):
    """Yield a function that asks for a path below the first entrant's link."""
    where = address.listen("127.0.0.1", 0, None)
    state = LadderState(load_config(config), desk.folder / "run", where.public, True)
    with where.listener, running(state, workers=1), ladder_site_of(state, where) as site:
        site.testing, base = True, f"/entrant/{state.members.present[0].token}"
        yield lambda path="", **options: site.test_client().open(base + path, **options)


@needs_landlock
def test_a_new_ladder_is_ready_to_serve_and_its_notebook_passes(desk):
    assert "Next: arena serve cup/arena.yaml" in desk.arena("init", "cup", "--ladder").stderr
    config = desk.folder / "cup/arena.yaml"
    desk.write("cup/task.md", "# Prizes\n\nA *cake*.")
    text = re.sub(r"about: \|\n(  .*\n)+", "about: task.md\n", config.read_text())
    text = re.sub(r"(?m)^(  )?# (deadline|overrides|  \S|- game)", r"\1\2", text)
    text = text.replace("bots: [", "bots: [{from: cup, limits: {move_seconds: 3}}, ", 1)
    config.write_text(text.replace("from: cup", "from: none") + "seed: 735190001\n")
    (desk.folder / "cup/none").mkdir()
    with entrant_of(desk, config) as ask:
        page, instructions = ask().text, ask("/ENTRANTS.md").text
        assert "<h3>Prizes</h3>" in page
        assert 'data-countdown="2030-02-03T23:59:00+01:00"' in page
        for words in "A move may take", "The tiles on the grill, lowest first", "numpy ":
            assert words in page
            assert words in instructions
        assert "A *cake*." in instructions
        assert "Write a bot that plays Grabby" in ask("?game=grabby").text
        assert "time_left" in ask("/manual").text

        home = yaml.safe_load(desk.write("arena.yaml", ask("/arena.yaml").data).read_text())
        assert (set(home), home["limits"]["move_seconds"]) == (
            {"toolbox", "limits", "tournaments"},
            3,
        )
        assert [set(one) for one in home["tournaments"]] == [{"game", "players", "rules"}] * 2
        assert load_config(desk.folder / "arena.yaml").config.toolbox == "solver"

        notebook = io.BytesIO(ask("/starters/grabby/notebook").data)
        ask(method="POST", data={"file": (notebook, "bot.ipynb")})
        eventually(lambda: "being checked" not in ask("/uploads/1").text)
        assert "passed its check" in ask("/uploads/1").text
        assert ask("/starters/chess/python").status_code == 404


@pytest.mark.long
def test_the_wheel_and_the_config_reproduce_a_verdict_at_home(desk, tmp_path):
    desk.arena("init", "cup", "--ladder")
    with entrant_of(desk, desk.folder / "cup/arena.yaml") as ask:
        for name in wheel.NAME, "arena.yaml":
            desk.write(f"home/{name}", ask(f"/{name}").data)
        source = ask("/starters/heckmeck/python").data.replace(b"grill[0]", b"grill[99]")
        desk.write("home/bot.py", source)
        ask(method="POST", data={"file": (io.BytesIO(source), "bot.py")})
        archive = io.BytesIO(ask("/starters/heckmeck/javascript").data)
        ask(method="POST", data={"file": (archive, "my-bot-javascript.zip")})
        eventually(lambda: "being checked" not in ask("/uploads/2").text)
        assert "passed its check" in ask("/uploads/2").text
        command = re.search(r">(arena check bot.py .*?)<", ask("/uploads/1").text)[1].split()

    ours = set(zipfile.ZipFile(desk.folder / "home" / wheel.NAME).namelist())
    built = set(zipfile.ZipFile(build(ROOT, tmp_path / "dist")).namelist())
    assert ours <= built
    assert all(name.startswith("arena/bundled/configs/") for name in built - ours)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "env/bin/python", "install", "-q"]
    subprocess.run([*pip, wheel.NAME], cwd=desk.folder / "home", check=True)
    command[0] = tmp_path / "env/bin/arena"
    done = subprocess.run(command, cwd=desk.folder / "home", env={}, capture_output=True, text=True)
    assert (done.returncode, "IndexError" in done.stdout) == (2, True)
