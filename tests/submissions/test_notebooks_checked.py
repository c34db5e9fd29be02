import json
import subprocess
import sys

import pytest

from tests.kit import bot_source, notebook

TRAINING = """%%time
for episode in range({games}):
    result = arena.play_game("heckmeck", ["random", "greedy"])
    Q[episode] = len(str(result)) + random.randrange(100)
"""


def check(tmp_path, games, seconds):
    cells = (
        "import arena, random\nimport matplotlib_is_missing\nQ = {}",
        TRAINING.format(games=games),
        bot_source("return view.moves[(Q[0] + Q[1]) % len(view.moves)]"),
        "arena.compare(B, 'greedy', 'heckmeck')",
    )
    (tmp_path / "ada.ipynb").write_text(notebook(*cells))
    (tmp_path / "cup.yaml").write_text(
        f"limits: {{start_seconds: {seconds}}}\ntournaments: [{{game: heckmeck, games: 2}}]"
    )
    words = ["check", "ada.ipynb", "--games", "2", "--config", "cup.yaml", "--format", "json"]
    command = [sys.executable, "-m", "arena", *words]
    return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)


@pytest.mark.long
def test_a_notebook_trains_alike_in_every_process_and_check_lists_what_it_skips(tmp_path):
    (finding,) = json.loads(check(tmp_path, games=2, seconds=60).stdout)["bots"]
    assert finding["passed"]
    assert finding["repeatable"]
    assert "cell 4: arena.compare(B, 'greedy', 'heckmeck')" in "".join(finding["notes"])


@pytest.mark.long
def test_training_that_takes_too_long_is_to_be_done_at_home(tmp_path):
    (finding,) = json.loads(check(tmp_path, games=100_000, seconds=1).stdout)["bots"]
    assert "in cell 2. Train at home" in finding["problems"][0]
