import re
import shlex
import shutil

import pytest

BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


@pytest.mark.long
def test_a_student_who_follows_the_page_word_for_word_ends_with_a_bot_that_plays(desk):
    desk.arena("init", "cup")
    page = (desk.folder / "cup/ENTRANTS.md").read_text()
    for words in ("pip install .", "`grill`", "`dial 0`"):
        assert words in page
    shutil.copy(desk.folder / "cup/arena.yaml", desk.folder)
    steps = page[page.index("## Write a bot") : page.index("## Limits and fair play")]
    printed = {}
    for name, language, content in BLOCK.findall(steps):
        if language != "console":
            desk.write(name or "ada.py", content)
            continue
        for line in content.splitlines():
            program, *words = shlex.split(line.removeprefix("$ "))
            if program == "cp":
                shutil.copy(*(desk.folder / word for word in words))
            else:
                assert program == "arena"
                printed[words[0]] = desk.arena(*words, stdin="hint\n").stdout
    assert list(printed) == ["play", "new", "analyse", "compare", "check"]
    assert "would play" in printed["play"]
    assert "weaker" in printed["compare"]
    assert printed["check"].startswith("PASS")
    assert "boldness.txt" in printed["check"]

    for name in ("ada.py", "boldness.txt"):
        desk.write(f"subs/ada/{name}", (desk.folder / name).read_text())
    desk.config(["ada", "random"])
    desk.run()
    assert (desk.rows()["ada"]["games"], desk.rows()["ada"]["faults"]) == (4, 0)
