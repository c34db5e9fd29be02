import pytest

from arena.authoring.cautions import cautions
from arena.submissions.sources import Source
from tests.kit import bot_source

BOT = bot_source("return view.moves[Q.get('a', 0)]", top="Q = {}")
GUARD = "\nif __name__ == '__main__':\n    "


def notes(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return list(cautions(Source("python", "ada", folder), list(files)))


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"bot.py": BOT + GUARD + "Q['a'] = -1"}, "does not run the code under this `__main__`"),
        ({"bot.py": BOT + "\nP = r'C:\\Users\\me\\q.pkl'"}, "the path C:\\Users\\me\\q.pkl,"),
        ({"bot.py": BOT + "\nP = max(NAMES, key=os.path.getmtime)"}, "how old a file is"),
        ({"bot.py": BOT, "bot_final.py": BOT + "\n#"}, "in bot.py, and not in bot_final.py."),
    ],
)
def test_each_sign_of_other_play_gets_a_note(tmp_path, files, words):
    (note,) = notes(tmp_path, files)
    assert words in note


def test_a_trial_run_a_test_and_an_imported_opponent_get_no_note(tmp_path):
    main = "import rival\n" + BOT + GUARD + "print(Q, 'a:b')"
    assert notes(tmp_path, {"bot.py": main, "rival.py": BOT, "test_bot.py": BOT}) == []
