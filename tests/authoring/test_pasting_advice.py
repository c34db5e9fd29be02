"""Code in advice is pasted from what Arena prints, and the bot must then play."""

import random
import re
import runpy
import socket

import pytest

from arena.games import grabby, heckmeck
from arena.submissions.blame import explain, explain_answer
from tests.kit import bot_source, needs_landlock
from tests.reports import all_text

EDIT = re.compile(
    r"(?:Replace lines? (\d+)(?: to (\d+))?(?: of \S+)? with|Add this (before|after) line (\d+)):"
    r"\n\n(.*?)(?:\n\n|\n?\Z)",
    re.DOTALL,
)
VIEW = heckmeck.make_view(roll=[1, 2, 2, 3, 5, 5, 6, 6])


def pasted(source, printed):
    lines, edits = source.split("\n"), EDIT.findall(printed)
    assert edits, printed
    for first, last, side, line, code in edits:
        if side:
            lines.insert(int(line) - (side == "before"), code)
        else:
            lines[int(first) - 1 : int(last or first)] = [code]
    return "\n".join(lines)


def outcome(path, source, view=VIEW):
    """Return the bot's move, or its fault."""
    path.write_text(source)
    method = None
    try:
        bot = runpy.run_path(str(path))["B"]()
        bot.rng, method = random.Random(1), type(bot).move
        answer = bot.move(view)
    except BaseException as error:
        return explain(error, path.parent, method=method, view=view)
    if isinstance(answer, str) and answer in view.moves:
        return answer
    return explain_answer(answer, view.moves, method, path.parent)


@pytest.mark.parametrize(
    ("body", "meant"),
    [
        ("return (view.roll[-1], 'stop')", "6 stop"),
        ("return 5, 'roll'", "5 roll"),
        ("return ['Stop',\n        5]", "5 stop"),
        ("if view.total == 0: return 3, 'stop'\nreturn 2, 'roll'", "3 stop"),
        ("return max((m.face, m) for m in view.moves)", "6 stop"),
        ("return view.moves[-1:]", "6 stop"),
        ("return max(view.roll)", "6 roll"),
        ("return len(view.moves) - 1", "6 stop"),
        ("import numpy\nreturn numpy.argmax([0, 1, 0])", "1 stop"),
        ("return view.total > 3", "6 stop"),
        ("return {'face': 5, 'action': 'stop'}", "5 stop"),
        ("return '5,stop'", "5 stop"),
        ("return f'{view.roll[3]}_ROLL'", "3 roll"),
        ("return 'Stop'", "1 stop"),
        ("return '4 roll'", "1 roll"),
        ("view.moves[-1]", "6 stop"),
        ("print('é', view.moves[-1])", "6 stop"),
        ("best = view.moves[-1]", "6 stop"),
        ("if view.total > 20:\n    return view.moves[-1]", "1 roll"),
        ("view.roll.sort()\nreturn view.moves[-1]", "6 stop"),
        ("dice = view.roll\ndice.remove(6)\nreturn f'{dice[-2]} stop'", "5 stop"),
        ("if view.roll.pop() == 6:\n    return '6 roll'", "6 roll"),
        ("view.stacks[0].append(21)\nreturn '2 roll'", "2 roll"),
        ("import random\nrandom.shuffle(view.moves)\nreturn max(view.moves)", "6 stop"),
        ("view.moves.reverse()\nif True:\n    return view.moves[0]", "6 stop"),
        ("view.roll[0] = view.roll[1]\nreturn '2 roll'", "2 roll"),
        ("view.total += 5\nreturn '2 roll'", "2 roll"),
        ("dice = view.kept + [5]\nreturn f'{dice[0]} roll'", "5 roll"),
        ("return view['moves'][len(view['kept'])]", "1 roll"),
        ("return view.get('moves')[-1]", "6 stop"),
        ("return view.legal_moves()[-1]", "6 stop"),
        ("return view.moves()[-1]", "6 stop"),
        ("return max(view.moves, key=lambda move: move.faces)", "6 roll"),
        ("return moves[-1]", "6 stop"),
        ("return random.choice(['5 stop'])", "5 stop"),
        ("return view.moves[math.floor(1.5)]", "1 stop"),
        ("return open('C:\\\\Users\\\\me\\\\table.txt').read()", "3 roll"),
        ("return open('C:\\Users\\me\\table.txt').read()", "3 roll"),
        ("return open('D:\\new\\table.txt').read()", "3 roll"),
        ("path = '/content/drive/MyDrive/table.txt'\nreturn open(path).read()", "3 roll"),
        ("return open('data/Table.TXT').read()", "3 roll"),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_the_pasted_code_plays_the_move_that_was_meant(tmp_path, monkeypatch, body, meant):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.txt").write_text("3 roll")
    source = bot_source(body)
    fault = outcome(tmp_path / "bot.py", source)
    assert outcome(tmp_path / "mended.py", pasted(source, fault.explanation)) == meant


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("move(self, view)", "move(view)"),
        ("move(self, view)", "move(self)"),
        ("move(self, view)", "move(self, view, state)"),
        ("pick(self, moves)", "pick(moves)"),
        ("def __init__", "def _init_"),
        ("super().__init__()", "super().__init__('me')"),
        ("view.moves)", "view.move)"),
    ],
)
def test_advice_mends_a_class_that_is_indented_with_tabs(tmp_path, right, wrong):
    extra = """
        def __init__(self):
            super().__init__()
            self.at = -1
        def pick(self, moves):
            return moves[self.at]
    """
    source = bot_source("return self.pick(view.moves)", extra=extra)
    source = source.replace(right, wrong).replace("    ", "\t")
    view = grabby.make_view()
    fault = outcome(tmp_path / "bot.py", source, view)
    assert fault.line
    assert outcome(tmp_path / "mended.py", pasted(source, fault.explanation), view) == "dial 3"


def test_a_traceback_keeps_the_authors_line_and_no_path_of_this_machine(tmp_path):
    line = r"return open('C:\\Users\\me\\q at 0x1.pkl'), 1 /len(view.roll)/2"
    fault = outcome(tmp_path / "bot.py", bot_source(line))
    assert f"    {line}\n" in fault.traceback
    assert r"'C:\\Users\\me\\q at 0x1.pkl'" in fault.advice
    assert "Users" not in fault.summary
    fault = outcome(tmp_path / "other.py", bot_source("open(__file__ + '.txt')"))
    assert str(tmp_path) not in repr(fault)


def test_a_syntax_error_shows_its_line_and_marks_the_place(tmp_path):
    fault = outcome(tmp_path / "bot.py", bot_source("return (1 /a/b"))
    assert "line 7\n    return (1 /a/b\n           ^\nSyntaxError" in fault.traceback


@pytest.mark.long
@needs_landlock
def test_code_pasted_from_the_output_of_check_passes(desk):
    pool = "with Pool(2) as pool:\n    sizes = pool.map(len, view.moves)\nreturn view.moves[0]"
    sources = {
        "pair": bot_source("return (view.roll[0], 'stop')"),
        "sorter": bot_source("view.roll.sort()\nreturn view.moves[0]"),
        "pool": bot_source(pool, top="from multiprocessing import Pool"),
        "futures": bot_source(
            pool, top="from concurrent.futures import ProcessPoolExecutor as Pool"
        ),
        "tabs": bot_source().replace("(self, view)", "(view)").replace("    ", "\t"),
        "unimported": bot_source(top="ROOT = math.sqrt(2)"),
    }
    for name, source in sources.items():
        desk.write(f"subs/{name}.py", source)
    desk.config(["greedy", "random"])
    check = "check", "subs", "--config", "cup.yaml", "--games", 1, "--workers", 1
    for verdict in desk.arena(*check, code=2).stdout.split("FAIL  ")[1:]:
        name = verdict.split()[0]
        desk.write(f"subs/{name}.py", pasted(sources[name], verdict))
    assert "6 of 6 bots pass" in desk.arena(*check).stdout


@needs_landlock
def test_a_bot_is_told_that_it_has_no_network(desk):
    with socket.create_server(("127.0.0.1", 0)) as server:
        desk.bot(
            "online.py", top=f"import socket\nsocket.create_connection({server.getsockname()})"
        )
        (found,) = desk.json("check", "subs/online.py", code=2)["bots"]
    assert "has no network" in found["advice"]


def test_only_the_author_sees_advice_after_a_run(desk):
    desk.bot("pair.py", "return view.roll[0], 'stop'")
    desk.bot("typo.py", top="ROOT = math.sqrt(2)")
    desk.config(["greedy", {"from": "subs"}])
    desk.run(report=True)
    desk.arena("grades", "run", "--feedback", "pages")
    assert "wanted = " in (desk.folder / "pages/pair.html").read_text()
    assert "\nimport math" in (desk.folder / "pages/typo.html").read_text()
    public = all_text(desk.folder / "run/report.html") + desk.arena("export", "run").stdout
    assert "which is not legal" in public
    assert "wanted = " not in public
    assert "import math" not in public


@pytest.mark.long
@pytest.mark.parametrize("command", ["compare", "analyse", "play"])
def test_the_other_commands_show_advice_that_can_be_pasted(desk, command):
    desk.bot("pair.py", "return view.roll[0], 'stop'")
    desk.bot("typo.py", top="ROOT = math.sqrt(2)")
    more = {"compare": ["random", "--games", 4], "analyse": ["--games", 2], "play": ["--seat", 1]}
    words = "--game", "heckmeck", *more[command]
    done = desk.arena(command, "subs/pair.py", *words, code=2 * (command == "analyse"))
    assert "with:\n\n        wanted = " in done.stdout + done.stderr
    assert ":\n\nimport math" in desk.arena(command, "subs/typo.py", *words, code=2).stderr
