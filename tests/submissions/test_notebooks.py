import pytest

from arena.submissions import notebooks
from tests.kit import bot_source, notebook


def names_in(tmp_path, *cells):
    (tmp_path / "bot.ipynb").write_text(notebook(*cells))
    names = {}
    for code in notebooks.compiled(tmp_path / "bot.ipynb"):
        exec(code, names)
    return names


def test_what_the_bot_needs_counts_and_magics_and_trials_do_not(tmp_path):
    names = names_in(
        tmp_path,
        "%matplotlib inline\n!pip install x\nimport no_such_plotter\nimport math",
        "%%bash\nexit 1",
        "LIMIT = math.floor(25.5)\nTABLE = {}\nfor n in range(3):\n    TABLE[n] = n * n",
        bot_source("return view.moves[TABLE[0] * LIMIT]"),
        "games = [arena.play_game('heckmeck', [B, 'nobody']) for _ in range(9)]\nwon = len(games)",
        "no_such_plotter.plot(won)\nraise SystemExit",
        "this cell was never Python",
    )
    assert (names["LIMIT"], names["TABLE"]) == (25, {0: 0, 1: 1, 2: 4})
    assert names["arena_bots"]() == [names["B"]]
    assert "games" not in names


def test_the_last_definition_counts(tmp_path):
    names = names_in(tmp_path, bot_source(name="draft"), bot_source(name="final"))
    assert names["arena_bots"]()[0].name == "final"


def test_a_broken_definition_names_its_cell(tmp_path):
    with pytest.raises(SyntaxError) as error:
        names_in(tmp_path, "x = 1", "def move(:\n    pass")
    assert error.value.filename.endswith("bot.ipynb[cell 2]")
