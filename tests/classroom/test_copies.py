import random

import pytest

from arena.authoring.starters import every_starter
from arena.classroom.copies.references import References
from arena.config.schema import Setting
from arena.plugins.installed import find_game
from arena.submissions import likeness
from benchmarks import copies, students
from tests.kit import notebook
from tests.test_docs import blocks

PROGRAM = """
function chooseMove(view, game) {
  let best = view.moves[0], top = -1;
  for (const move of view.moves) {
    const worth = move.face * view.roll.filter((die) => die === move.face).length + 2;
    if (worth > top) { best = move; top = worth; }
  }
  return best;
}
"""


def fragments(text, name="bot.py"):
    return likeness.of_texts({name: text}).fragments


@pytest.mark.parametrize("kind", ["renamed", "dead line", "all three"])
def test_a_disguise_keeps_every_fragment(kind):
    source, other = (students.original("heckmeck", random.Random(seed)) for seed in (1, 2))
    assert fragments(source) <= fragments(students.DISGUISES[kind](source))
    assert len(fragments(source) & fragments(other)) < 0.6 * len(fragments(source))


def test_a_program_keeps_its_fragments_under_other_names_numbers_and_layout():
    copy = (
        PROGRAM.replace("worth", "w").replace("+ 2;", "\n+ 3; /* mine */").replace("const", "let")
    )
    assert fragments(copy, "bot.js") == fragments(PROGRAM, "bot.js") != frozenset()


def test_a_notebook_has_the_fragments_of_its_code(desk):
    source = students.original("heckmeck", random.Random(1))
    desk.write("a/bot.ipynb", notebook(source))
    found = likeness.of_bot(desk.folder / "a", desk.folder / "a/bot.ipynb")
    assert found.fragments == fragments(source)


def test_only_data_that_the_code_names_is_compared(desk):
    for folder, name in (("a", "net.npz"), ("b", "mine.bin")):
        desk.write(f"{folder}/bot.py", f"WEIGHTS = open('{name}').read()")
        desk.write(f"{folder}/{name}", "1 2 3 " * 100)
        desk.write(f"{folder}/README.md", "Words. " * 100)
    one, other = (likeness.of_bot(desk.folder / x, desk.folder / x / "bot.py") for x in "ab")
    assert len(one.data) == 1
    assert one.data == other.data


def test_the_manuals_code_is_given():
    given = References(Setting("grabby", 2, {}), every_starter()).given
    for page in ("docs/bots.md", "docs/tutorial.md", "README.md"):
        assert all(fragments(code) <= given for _, code in blocks(page, "python"))


@pytest.mark.long
def test_grades_notes_a_group_of_copies_and_a_wrapper_but_not_the_manuals_example(desk):
    source = students.original("heckmeck", random.Random(1))
    (example,) = (code for _, code in blocks("docs/tutorial.md", "python"))
    texts = {
        "ann": source,
        "ben": students.DISGUISES["dead line"](source),
        "cem": students.DISGUISES["renamed"](source),
        "dee": example,
        "eve": example + "# Mine.\n",
        "fay": students.bot_text("heckmeck", students.WRAPPERS["best figure with noise"]),
    }
    for name, text in texts.items():
        desk.write(f"subs/{name}.py", text)
    desk.config([{"from": "subs"}], games=4)
    desk.run()
    wrapper, group, caution = desk.arena("grades", "run", "--format", "csv").stderr.splitlines()[
        -3:
    ]
    assert "champion's figures call best: fay (agrees in" in wrapper
    assert "agree in" in group
    assert group.endswith(": ann; ben; cem")
    assert "not who copied" in caution


@pytest.mark.long
@pytest.mark.parametrize("game", copies.GAMES)
def test_an_honest_class_gets_no_note(game):
    assert copies.false_notes(game, 0) == []


@pytest.mark.long
def test_a_starter_with_another_number_is_no_copy_of_the_bundled_bot_that_plays_alike(monkeypatch):
    monkeypatch.setattr("arena.classroom.copies.of_bundled._is_unlike_examples", lambda *_: True)
    starter = find_game("heckmeck").starter.replace("view.grill[0]", "max(view.grill[0], 24)")
    texts = {"ada": students.bot_text("heckmeck", starter)}
    texts["bob"] = students.bot_text("heckmeck", "return view.moves[0]")
    assert copies.SimulatedClass("heckmeck", texts, random.Random(1)).notes() == []
