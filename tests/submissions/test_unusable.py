"""A file of the wrong kind gets a message that says what to hand in."""

from arena.submissions.discovery import Discovery
from tests.kit import bot_source, notebook, zipped

CODE = bot_source()
PAGE = "<span>class</span> <span>B</span>(arena.Bot):"
TOLD = {
    "ann.py.txt": (CODE, "ann: ann.py.txt is a text file. Rename it to ann.py."),
    "ben.txt": (CODE, "ben: ben.txt is a text file. Rename it to ben.py."),
    "cy.ipynb.json": (notebook(CODE), "Rename it to cy.ipynb."),
    "di.json": (notebook(CODE), "Rename it to di.ipynb."),
    "ed.html": (PAGE, "ed: ed.html is a web page"),
    "flo.docx": (zipped({"word/document.xml": PAGE}), "flo: flo.docx is a document"),
    "gus.rtf": ("{\\rtf1 " + CODE, "gus: gus.rtf is a document"),
    "hal.pyc": ("", "hal: hal.pyc is compiled Python"),
    "ida_7_900_bot.py-1.txt": (CODE, "ida: bot.py-1.txt is a text file. Rename it to bot.py."),
    "jo_8_901_work.pdf": ("", "jo: holds no bot, only work.pdf. work.pdf is a document"),
}


def test_each_wrong_kind_is_told_and_other_files_are_strays(desk, tmp_path):
    others = {"kim.ipynb": notebook(CODE), "kim.html": PAGE, "notes.txt": "", "rules.pdf": ""}
    for name, content in ({name: pair[0] for name, pair in TOLD.items()} | others).items():
        desk.write(f"subs/{name}", content)
    submissions, strays = Discovery(lambda: tmp_path, ()).under(desk.folder / "subs")
    problems = {submission.origin.name: submission.problem for submission in submissions}
    for name, (_, words) in TOLD.items():
        assert words in problems[name]
    assert {"kim.html", "notes.txt", "rules.pdf"} <= set(strays)
