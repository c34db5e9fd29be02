"""Arena as a wheel, and packages that plug into it."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.kit import ROOT, Desk


def build(project, folder):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(command, cwd=project, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def install(desk, project):
    """Unpacked onto the path of this test's commands, which is what installing does."""
    shutil.unpack_archive(build(project, desk.folder / "dist"), desk.folder / "site", "zip")
    desk.env = {"PYTHONPATH": str(desk.folder / "site")}


def run_its_tests(project):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.long
def test_the_wheel_holds_only_arena_and_works_from_an_empty_folder(tmp_path):
    wheel = build(ROOT, tmp_path / "dist")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if "dist-info" not in name} == {"arena"}
    assert {"arena/py.typed", "arena/bundled/configs/demo.yaml"} <= set(names)
    assert "arena/authoring/templates/rust/bot.rs.jinja" in names
    assert "arena/games/grabby/starter/move.rs" in names
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    python = tmp_path / "env/bin/python"
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet"]
    subprocess.run([*pip, wheel], check=True)
    (tmp_path / "empty").mkdir()
    for words in ("init cup", "run cup/arena.yaml", "run demo --dry-run"):
        command = [tmp_path / "env/bin/arena", *words.split()]
        subprocess.run(command, cwd=tmp_path / "empty", check=True, capture_output=True)
    rows = Desk(tmp_path / "empty").rows("results/cup")
    assert (rows["champion"]["games"], rows["champion"]["faults"]) == (400, 0)
    assert "Replays" in (tmp_path / "empty/results/cup/report.html").read_text()


@pytest.mark.long
def test_a_third_game_runs_isolated_and_is_rated_and_reported(desk):
    run_its_tests(ROOT / "examples/pig")
    install(desk, ROOT / "examples/pig")
    desk.arena("new", "piglet", "--game", "pig", "--out", "subs")
    for isolation in ("none", "process"):
        desk.config(None, "pig", games=40, rules={"goal": 50}, top={"isolation": isolation})
        desk.run(out=isolation, report=True)
    assert desk.arena("export", "none").stdout == desk.arena("export", "process").stdout
    # This process does not have the game, and can still read the standings.
    rows = desk.rows("process")
    assert next(iter(rows)) == "holder"
    assert [(row["games"], row["faults"]) for row in rows.values()] == [(80, 0)] * 3
    assert "bank 50 points" in (desk.folder / "process/report.html").read_text()
    assert "holder" in desk.arena("check", "subs/piglet.py").stdout


def test_a_new_package_passes_its_test_and_plays_once_installed(desk):
    desk.arena("new", "ada", "--game", "grabby", "--package")
    run_its_tests(desk.folder / "ada")
    install(desk, desk.folder / "ada")
    desk.config(["ada", "random"], "grabby")
    desk.run()
    assert (desk.rows()["ada"]["games"], desk.rows()["ada"]["faults"]) == (4, 0)


@pytest.mark.long
def test_a_package_whose_rules_change_outdates_its_games_and_a_mere_edit_does_not(desk):
    install(desk, ROOT / "examples/pig")
    code = desk.folder / "site/arena_pig/__init__.py"
    original = code.read_text()
    desk.arena("new", "piglet", "--game", "pig", "--out", "subs")
    desk.config(["piglet", {"name": "twin", "bot": "piglet"}], "pig", rules={"goal": 20})
    desk.run()
    export = desk.arena("export", "run").stdout
    code.write_text(f"{original}\n# A comment.\n")
    assert "Playing 0 games" in desk.run().stderr
    assert "% 6" in original
    code.write_text(original.replace("% 6", "% 5"))
    assert "played under other rules" in desk.arena("export", "run", code=2).stderr
    desk.arena("report", "run")
    assert "Playing 4 games" in desk.run().stderr
    code.write_text(original)
    assert "Playing 0 games" in desk.run().stderr
    assert desk.arena("export", "run").stdout == export
