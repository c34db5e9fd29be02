"""Other people's code never runs unconfined by default."""

import pytest

from tests.kit import bot_source, zipped

WAYS_OUT = ("Linux", "WSL", "container")


@pytest.fixture
def no_sandbox(desk, monkeypatch):
    """A collection in which `other.py` leaves a mark if it is ever imported."""
    monkeypatch.setenv("ARENA_DISABLE", "landlock")
    marks = f"open({str(desk.folder / 'mark')!r}, 'w').close()"
    desk.bot("mine.py")
    desk.bot("other.py", top=marks)
    desk.write("subs.zip", zipped({"mine.py": bot_source(), "other.py": bot_source(top=marks)}))
    desk.write("roster.csv", "name\nmine\nother\n")
    desk.config(["random", "mine"], games=2, top={"entrants": "roster.csv"})
    return desk


def assert_refused(desk, *command, way_out):
    message = desk.arena(*command, code=2).stderr
    assert all(words in message for words in (*WAYS_OUT, way_out)), message
    assert not (desk.folder / "mark").exists()


@pytest.mark.parametrize("disabled", ["landlock", "seccomp", "fork"])
@pytest.mark.parametrize(
    "top",
    [
        {"plugins": ["subs"]},
        {"plugins": ["subs.zip"]},
        {"plugins": ["subs/other.py"], "entrants": "roster.csv"},
    ],
    ids=["folder", "archive", "roster"],
)
def test_a_run_of_other_peoples_code_is_refused(no_sandbox, monkeypatch, disabled, top):
    monkeypatch.setenv("ARENA_DISABLE", disabled)
    no_sandbox.config(["random", "greedy"], top=top)
    assert_refused(no_sandbox, "run", "cup.yaml", way_out="sandbox: off")
    assert not (no_sandbox.folder / "results").exists()


def test_every_command_that_would_run_a_collection_refuses(no_sandbox):
    assert_refused(no_sandbox, "check", "subs", way_out="--sandbox off")
    assert_refused(no_sandbox, "bots", "subs.zip", way_out="--sandbox off")
    assert_refused(no_sandbox, "bots", "--config", "cup.yaml", way_out="sandbox: off")
    assert_refused(no_sandbox, "serve", "cup.yaml", "--port", 0, way_out="sandbox: off")
    by_name = "compare", "mine", "random", "--game", "heckmeck", "--config", "cup.yaml"
    assert_refused(no_sandbox, *by_name, way_out="sandbox: off")


def test_bots_that_are_named_one_by_one_play_and_the_collection_stays_shut(no_sandbox):
    with_config = "--config", "cup.yaml", "--games", 2
    compared = no_sandbox.json("compare", "subs/mine.py", "random", "--game=heckmeck", *with_config)
    assert compared["games"] == 2
    assert no_sandbox.json("check", "subs.zip:mine", *with_config)["passed"]
    no_sandbox.config(["random", {"from": "subs/mine.py"}], games=2, top={"plugins": []})
    assert "no Landlock" in no_sandbox.run().stderr
    assert not (no_sandbox.folder / "mark").exists()


def test_sandbox_off_runs_them(no_sandbox):
    listed = no_sandbox.json("bots", "subs", "--sandbox", "off")
    assert {"mine", "other"} <= {bot["name"] for bot in listed}
    no_sandbox.write("cup.yaml", "sandbox: off\nplugins: [subs]\ntournaments: [{game: heckmeck}]")
    assert "games" in no_sandbox.run("--dry-run").stdout
