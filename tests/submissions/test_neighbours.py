"""A file brings along the files that it names, and nothing else of its author's folder."""

import io
import zipfile

import pytest

from arena.errors import InputError
from arena.ladder.submit import parcel
from arena.submissions.discovery import Discovery
from arena.submissions.named_file import neighbours_of
from arena.submissions.snapshots import Workspace
from arena.system import this_system
from tests.kit import bot_source, notebook, zipped

MESS = {
    "ada-before.py": bot_source(),
    "arena.yaml": "seed: 4\nentrants: people.csv\ntournaments: []\n",
    "people.csv": "name\n",
    "results/cup/arena.sqlite": "",
    "results/cup/q.pkl": "",
    "venv/pyvenv.cfg": "",
    "venv/x.pkl": "",
    ".env": "",
    "heckmeck/homework.py": "",
    "diary.txt": "",
    "2.txt": "",
    "q.pkl": "",
    "q_2.pkl": "",
    "q_3.pkl": "",
    "ada.json": "",
    "weights": "",
    "data/q.pkl": "",
    "data/big.csv": "",
    "data/deep/w.npy": "",
    "helper.py": "import second\nTABLES = 'data'",
    "second.py": "open('ada.json')",
    "pkg/__init__.py": "from . import inner",
    "pkg/inner.py": "",
    "pkg/table.bin": "",
    "lib/one.py": "from pathlib import Path\nPath(__file__).with_name('one.txt')",
    "lib/one.txt": "",
    "lib/other.py": "",
    "NumPy.py": "",
    "ben/bot.py": "",
    "ben/w.npy": "",
    "cy.zip": zipped({"cy.py": ""}),
    "model.zip": zipped({"w.npy": ""}),
}
DATA = "data/big.csv data/deep/w.npy data/q.pkl"
NAMED = {
    "game = 'heckmeck'; print('data'); ast.walk(x); d = {'weights': 1}  # q.pkl": "",
    "'''q.pkl'''": "",
    "load('q.pkl')": "q.pkl",
    "FILES = ['./q.pkl', 'data/q.pkl']": "data/q.pkl q.pkl",
    "open('weights')": "weights",
    "os.path.join('data', 'q.pkl')": "data/q.pkl",
    "os.path.join(os.path.dirname(os.path.abspath(__file__)), 'q.pkl')": "q.pkl",
    "os.path.dirname(__file__) + '/q.pkl'": "q.pkl",
    "Path(__file__).parent / 'weights'": "weights",
    "Path(__file__).resolve().parents[0] / 'data'": DATA,
    "Path(__file__).with_suffix('.json')": "ada.json",
    "HERE = Path(__file__).parent\nD = HERE / 'data'\nD.mkdir()\nopen(D / 'q.pkl')": "data/q.pkl",
    "def f(folder):\n    return open(f'{folder}/q.pkl')": "q.pkl",
    "def f(n=2):\n    return f'q_{n}.pkl'": "q_2.pkl q_3.pkl",
    "'q_%d.pkl' % n": "q_2.pkl q_3.pkl",
    "x = 'q_{}.pkl'.format(n)": "q_2.pkl q_3.pkl",
    "'q_' + str(n) + '.pkl'": "q_2.pkl q_3.pkl",
    "open(f'{n}.txt')": "2.txt",
    "glob.glob('q_*.pkl')": "q_2.pkl q_3.pkl",
    "Path(__file__).parent.glob('q_[2].pkl')": "q_2.pkl",
    "Path('data').rglob('*.npy')": "data/deep/w.npy",
    "Path().rglob('?.pkl')": "data/q.pkl q.pkl",
    "os.listdir('data')": DATA,
    "[f for f in os.listdir(HERE) if f.endswith('.json')]": "ada.json",
    "os.path.dirname(__file__) + os.sep + 'q.pkl'": "q.pkl",
    "D = Path('data')\nif D.exists(): open(D / 'q.pkl')": "data/q.pkl",
    "import helper\nopen(f'{helper.TABLES}/q.pkl')": "ada.json data/q.pkl helper.py second.py",
    "importlib.import_module('second')": "ada.json second.py",
    "from pkg.inner import x": "pkg/__init__.py pkg/inner.py pkg/table.bin",
    "from lib import one": "lib/one.py lib/one.txt",
    "import numpy": "",
    "broken(\nx = open('q.pkl')": "q.pkl",
    "arena.play_game('heckmeck', ['ada.py', 'ada-before.py'])": "",
    "glob('*'), glob('**'), glob('**/*'), glob('*/*'), os.listdir('.'), open(f'{a}/{b}')": "",
    "open('arena.yaml'), open('people.csv'), open('.env'), open('venv/x.pkl')": "",
    "os.listdir('results'), open('results/cup/q.pkl')": "",
    "open('../outside.txt'), open('/q.pkl'), Path(__file__).parent.parent / 'outside.txt'": "",
    "open('C:\\\\me\\\\q.pkl'), open('data/../../outside.txt'), open('..\\\\outside.txt')": "",
    "glob('*.zip'), open('ben/w.npy')": "model.zip",
    "open('link.txt')": "",
}


@pytest.fixture
def workspace():
    workspace = Workspace(this_system(), ())
    yield workspace
    workspace.close()


def write(desk, folder, content):
    for name, text in content.items():
        desk.write(f"{folder}/{name}", text)
    return desk.folder / folder


def snapshot(workspace, path):
    (submission,), _ = Discovery(workspace.scratch, ()).under(path)
    return workspace.snapshot(submission)


def contents(version):
    return {f.name: (version.path / f.name).read_text() for f in version.files if f.digest}


def test_a_file_gets_what_it_names_and_nothing_else(desk):
    home = write(desk, "home", MESS)
    (home / "link.txt").symlink_to(desk.write("outside.txt", ""))
    found = {code: neighbours_of(desk.write("home/ada.py", code)).names[1:] for code in NAMED}
    assert found == {code: names.split() for code, names in NAMED.items()}


def test_a_notebook_with_magics_gets_what_it_names(desk):
    write(desk, "home", MESS)
    cells = "!pip install x", "%time q = load(\n  'q.pkl')", "import second"
    path = desk.write("home/ada.ipynb", notebook(*cells))
    assert neighbours_of(path).names == ["ada.ipynb", "ada.json", "q.pkl", "second.py"]


def test_the_fingerprint_covers_just_the_named_files_and_submit_sends_those(desk, workspace):
    home = write(desk, "home", MESS | {"ada.py": bot_source(top="import second")})
    first = snapshot(workspace, home / "ada.py")
    desk.write("home/diary.txt", "changed")
    assert snapshot(workspace, home / "ada.py").fingerprint == first.fingerprint
    name, data = parcel(home / "ada.py")
    assert zipfile.ZipFile(io.BytesIO(data)).namelist() == ["ada.py", "ada.json", "second.py"]
    assert snapshot(workspace, desk.write(name, data)).fingerprint == first.fingerprint
    desk.write("home/ada.json", "changed")
    assert snapshot(workspace, home / "ada.py").fingerprint != first.fingerprint
    assert snapshot(workspace, home / "ada-before.py").path.is_file()


def test_submit_refuses_files_among_which_another_bot_would_play(desk):
    home = write(desk, "home", {"ada.py": bot_source(top="import bot"), "bot.py": bot_source()})
    with pytest.raises(InputError, match=r"would look for a bot in bot\.py"):
        parcel(home / "ada.py")


@pytest.mark.parametrize("shape", ["file", "folder", "zip", "canvas"])
def test_copies_get_the_names_that_the_code_asks_for(desk, workspace, shape):
    renamed = {
        "a (1).py": "a.py",
        "b(1).py": "b.py",
        "c - Copy.py": "c.py",
        "d copy.py": "d.py",
        "e 2.py": "e.py",
        "F.py": "f.py",
        "g.py.txt": "g.py",
        "h.py.py": "h.py",
        "weights-1.v2.json": "weights.v2.json",
        "table (2).v2.json": "table.v2.json",
        "model-2.tar.gz": "model.tar.gz",
        "Q.PKL": "q.pkl",
        "n_2 (1).npy": "n_2.npy",
        "N_3.npy": "n_3.npy",
        "flat.txt": "data/deep/flat.txt",
        "level-2.txt": "level-2.txt",
        "level-3.txt": "level-3.txt",
    }
    code = bot_source(
        top="import a, b, c, d, e, f, g, h\nf'n_{x}.npy', f'level-{x}.txt'\n"
        "'weights.v2.json', 'table.v2.json', 'model.tar.gz', 'q.pkl', 'data/deep/flat.txt'"
    )
    handed_in = {"ada.py": code} | {name: f"# {name}" for name in renamed}
    if shape == "canvas":
        handed_in = {f"ada_7_{900 + n}_{k}": v for n, (k, v) in enumerate(handed_in.items())}
    folder = write(desk, "ada", handed_in)
    paths = {"file": folder / "ada.py", "zip": desk.write("ada.zip", zipped(handed_in))}
    assert contents(snapshot(workspace, paths.get(shape, folder))) == {"ada.py": code} | {
        asked: f"# {name}" for name, asked in renamed.items()
    }


def test_the_very_name_counts_or_else_the_latest_copy_and_the_choice_is_told(desk, workspace):
    names = "a.py", "a (1).py", "b (2).py", "b (10).py", "unused (1).py", "bot (1).py"
    folder = write(
        desk, "ada", {"bot.py": bot_source(top="import a, b")} | {n: f"#{n}" for n in names}
    )
    version = snapshot(workspace, folder)
    held = contents(version)
    assert (held["a.py"], held["b.py"], "unused.py" in held) == ("#a.py", "#b (10).py", False)
    assert "uses a.py, and not a (1).py" in version.notes[0]
    assert "uses b (10).py, and not b (2).py" in version.notes[1]
    assert "uses bot.py, and not bot (1).py" in version.notes[2]


def test_the_later_upload_to_canvas_replaces_a_file_with_several_dots(desk, workspace):
    uploads = {
        "ada_7_900_bot-1.py": bot_source(top="'w.v2.json', 'q-2.pkl'"),
        "ada_7_901_w.v2.json": "old",
        "ada_7_902_w-1.v2.json": "new",
        "ada_7_903_q-2-1.pkl": "table",
    }
    held = contents(snapshot(workspace, write(desk, "subs", uploads)))
    assert (held.keys(), held["w.v2.json"]) == ({"bot.py", "w.v2.json", "q-2.pkl"}, "new")


def test_a_file_keeps_its_name_if_the_code_may_ask_for_that(desk, workspace):
    code = bot_source(top="f'data/{name}'")
    folder = write(desk, "ada", {"bot.py": code, "data/scan (1).png": ""})
    assert contents(snapshot(workspace, folder)).keys() == {"bot.py", "data/scan (1).png"}


def test_a_path_with_backslashes_leads_to_the_file(desk, workspace):
    code = bot_source(top=r"'data\\q.pkl', '.\\Data\\q.pkl'")
    version = snapshot(workspace, write(desk, "ada", {"a.py": code, "data/q.pkl": "7"}) / "a.py")
    for name in ("data\\q.pkl", ".\\Data\\q.pkl", "data/q.pkl"):
        assert (version.path / name).read_text() == "7"


READS = bot_source(
    top="from pathlib import Path\nPath(__file__).with_name('table.txt').read_text()"
)


@pytest.mark.long
def test_check_and_compare_play_a_file_with_its_data(desk):
    write(desk, ".", {"ada.py": READS, "ada-before.py": READS, "table (1).txt": "7", "x.txt": ""})
    (finding,) = desk.json("check", "ada.py", "--games", 2)["bots"]
    assert finding["files"] == ["ada.py", "table (1).txt"]
    assert "Hand in these 2 files together" in finding["notes"][-1]
    done = desk.arena("compare", "ada.py", "ada-before.py", "--game", "heckmeck", "--max-games", 2)
    assert "ada-before: The code asks for table.txt" in done.stderr


@pytest.mark.long
def test_a_lone_file_in_a_collection_sees_nothing_even_without_a_sandbox(desk):
    write(desk, "subs", {"ada.py": READS, "table.txt": "7"})
    desk.config(["random", "greedy"], top={"sandbox": "off"})
    for target in ("subs", "subs/ada.py"):
        told = desk.arena("check", target, "--config", "cup.yaml", code=2).stdout
        assert "FileNotFoundError" in told
        assert "ada.py names table.txt, but in a collection" in told
