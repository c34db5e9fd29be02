"""The manual's examples are run as they stand."""

import doctest
import re
import shutil

import pytest

import arena
import arena.testing
from tests.kit import ROOT, Desk


def blocks(page, language=r"\w+"):
    return re.findall(rf"```({language})\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.long
def test_the_readmes_bot_plays_in_the_readmes_config(desk):
    desk.write("dicey.py", blocks("README.md", "python")[0][1])
    desk.write("cup.yaml", "seed: 1\n" + blocks("README.md", "yaml")[0][1])
    desk.arena("run", "cup.yaml")
    rows = desk.rows("results/cup")
    assert list(rows) == ["champion", "greedy", "dicey"]
    assert (rows["dicey"]["games"], rows["dicey"]["faults"]) == (400, 0)


@pytest.mark.long
def test_the_tutorial_leads_from_nothing_to_a_report(desk):
    folder = desk.folder
    for language, text in blocks("docs/tutorial.md"):
        if language == "python":
            (folder / "submissions/ada.py").write_text(text)
            continue
        for step in text.split("$ ")[1:]:
            command, *expected = step.splitlines()
            if command.startswith("cd "):
                folder /= command[3:]
                config = folder / "arena.yaml"
                config.write_text(config.read_text().replace("games: 200", "games: 20"))
                continue
            program, *words = command.replace("games 3000", "games 600").split()
            if program == "cp":
                shutil.copy(*(folder / word for word in words))
                continue
            if words[0] in ("analyse", "compare"):  # whose findings are checked
                words += "--seed", "1"
            done = Desk(folder).arena(*words)
            if words[0] == "analyse":
                assert done.stdout.splitlines()[4].startswith("keeps the wrong face")
            assert set(expected) <= set((done.stdout + done.stderr).splitlines())
    assert "<bdi>ada</bdi></a>" in (folder / "results/cup/report.html").read_text()


@pytest.mark.long
@pytest.mark.parametrize("code", [code for _, code in blocks("docs/bots.md", "python")])
def test_the_toolboxs_bots_beat_random(code):
    names = {}
    exec(code, names)
    (bot,) = (v for v in names.values() if isinstance(v, type) and issubclass(v, arena.Bot))
    games = [arena.play_game(bot.game, [bot, "random"], seed=seed) for seed in range(5)]
    assert not any(game["faults"] for game in games)
    assert sum(game["ranks"] == [1, 2] for game in games) >= 3


def test_the_toolboxs_figures_are_right():
    result = doctest.testfile(str(ROOT / "docs/bots.md"), module_relative=False)
    assert result.attempted and not result.failed


def test_the_python_pages_examples_run(desk):
    names = {}
    for _, code in blocks("docs/python.md", "python"):
        exec(code, names)
    assert (len(names["standings"]), len(names["games"]), names["over"]) == (2, 20, True)


def test_the_config_pages_example_is_valid(desk):
    desk.write("cup.yaml", blocks("docs/config.md", "yaml")[0][1])
    desk.write("submissions/dicey.py", blocks("README.md", "python")[0][1])
    desk.write("outsider/bot.js", "")
    assert "duels: 4 bots, 6 tables, 1,200 games" in desk.run("--dry-run").stdout


def anchors(page):
    """Return the anchors that GitHub makes from a page's headings."""
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_to_a_file_and_a_heading_that_exist():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"


def test_the_game_that_the_manual_builds_works_after_each_step(desk):
    *steps, with_secrets = [code for _, code in blocks("docs/own-game.md", "python")]
    for law in arena.testing.LAWS:
        arena.testing.check(desk.write("dare.py", with_secrets), law, examples=5)
    leaky = desk.write("leaky.py", with_secrets.replace("viewer in (None, at)", "True"))
    with pytest.raises(AssertionError, match="that their view lacks"):
        arena.testing.check(leaky, arena.testing.LAWS[-1])
    desk.write("quiet.py", with_secrets.replace("def narrate", "def unused"))
    told = desk.arena("play", "--game", "quiet.py", "random", "--seat", 1, stdin="quit\n").stdout
    assert "Chance has its turn\nrandom moves\n" in told
    desk.write(
        "wild.py",
        "import random\n" + with_secrets.replace("luck(seat, 0)[0]", "random.randrange(6)"),
    )
    assert "Take all chance from `luck`" in desk.arena("bots", "--game", "wild.py", code=2).stderr
    for count in range(1, len(steps) + 1):
        file = desk.write("nim.py", "\n".join(steps[:count]))
        for law in arena.testing.LAWS:
            arena.testing.check(file, law, examples=3)
    desk.write("cup.yaml", "seed: 1\n" + blocks("docs/own-game.md", "yaml")[0][1])
    desk.run()
    assert list(desk.rows()) == ["mcts", "random"]
    analysis = desk.json("analyse", "random", "--game", "nim.py", "--games", 6, "--seed", 1)
    assert analysis["cost"] > 0
