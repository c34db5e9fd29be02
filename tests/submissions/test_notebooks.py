import json
import random
import sys
import traceback
from types import ModuleType

import numpy as np
import pytest

from arena.submissions import notebooks
from arena.submissions.errors import LoadError
from tests.kit import bot_source, notebook, tarred, zipped

TRAIN = "Q = {}\ndef train(n=7):\n    Q['a'] = n\n    return n"
PLAY = "arena.play_game('heckmeck', [Mine, 'random'])"
LEARN = PLAY.replace("Mine", "Learner")


def bot(reads, name="Mine", does="pass", has="pass"):
    """Return a cell with a bot whose method `known` gives the expression that it plays by."""
    return (
        f"class {name}(arena.Bot):\n    game = 'heckmeck'\n    {has}\n"
        f"    def known(self):\n        return {reads}\n"
        f"    def move(self, view):\n        {does}\n        self.known()\n"
        "        return view.moves[0]\n"
        "@arena.hookimpl\ndef arena_bots():\n    return [Mine]\n"
    )


A = bot("Q['a']")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Return a function that runs a notebook of these cells, and gives its globals."""
    (tmp_path / "scratch").mkdir()
    (tmp_path / "ada").mkdir()
    monkeypatch.chdir(tmp_path / "scratch")
    monkeypatch.syspath_prepend(tmp_path / "ada")
    monkeypatch.setitem(sys.modules, "ada", ModuleType("ada"))

    def run(*cells):
        run.path.write_text(notebook("import arena", *cells))
        notebooks.run(run.path, vars(sys.modules["ada"]))
        return vars(sys.modules["ada"])

    run.path = tmp_path / "ada" / "ada.ipynb"
    yield run
    sys.modules.pop("shipped", None)


def known(names):
    return names["arena_bots"]()[0]().known()


AGENT = """class Agent:
    def __init__(self, table=None):
        self.q = {} if table is None else table
    def update(self):
        self.q['a'] = 7
    def train(self):
        self.update()
    def plot(self):
        plt.plot(self.q)
"""
HELPER = f"%%writefile helper.py\n{TRAIN}\n"
SEVEN = {
    "time": [TRAIN, "%time train()", A],
    "time assigns": [TRAIN, "%time x = train()", bot("x")],
    "assigns time": [TRAIN, "x = %time train()", bot("x")],
    "time in a loop": [TRAIN, "for i in range(2):\n    %time train()", A],
    "cell time": [TRAIN, "\n%%time\n!ls\ntrain()", A],
    "capture": [TRAIN, "%%capture out\n%%time\ntrain()", A],
    "timeit": [TRAIN, "x = 7", "%%timeit -n 1 -r1\nx = train()\nx = 0", bot("min(x, Q['a'])")],
    "shell": ["!pip install a \\\n  b\nfiles = !ls\nlen?\n%matplotlib inline\nx = 7", bot("x")],
    "shell output": ["x = !echo 7", bot("int(x[0])")],
    "no percent": ["pip install numpy", "%load_ext autoreload\n%autoreload 2\nx = 7", bot("x")],
    "indented": ["    y = 3\n    x = y + 4", bot("x")],
    "first line indented": [" y = 3\nx = y + 4", bot("x")],
    "prompts": [">>> def f():\n...     return 7\n>>> x = f()", bot("x")],
    "percent in text": ["x = len('''\n%a\n!b\n''')\n!ls", bot("x")],
    "await": ["import asyncio\nx = await asyncio.sleep(0, 7)", bot("x")],
    "future": ["from __future__ import annotations", "def f(a: No) -> No: return 7", bot("f(1)")],
    "colab": ["from google.colab import drive\nif 1:\n drive.mount('/c')\n x = 7", bot("x")],
    "display": ["def f():\n    display(1)\n    return 7\nx = f()", bot("x")],
    "guard": [TRAIN, A, "if __name__ == '__main__':\n    train()"],
    "helper": [HELPER, "import helper\nhelper.train()", bot("helper.Q['a']")],
    "helper as": [HELPER, "import helper as h\nh.train()", bot("h.Q['a']")],
    "from helper": [HELPER, "from helper import Q, train as go\ngo()", A],
    "helper star": [HELPER, "from helper import *\ntrain()", A],
    "helper set": [HELPER, "import helper\nhelper.Q = {'a': 7}", bot("helper.Q['a']")],
    "helper reads": [
        HELPER + "def get(): return Q['a']",
        "from helper import get, train\nQ = 1\ntrain()",
        bot("get()"),
    ],
    "helper late": [HELPER, "def f():\n    import helper\n    return helper.train()", bot("f()")],
    "helper appended": [HELPER, "%%writefile -a helper.py\ntrain()", "from helper import Q", A],
    "package": ["%%writefile p/m.py\nx = 7", "from p import m", bot("m.x")],
    "written bot": [f"%%writefile bot.py\nimport arena\n{bot('7')}", "!arena check bot.py"],
    "written bot, trained": [
        f"%%writefile bot.py\nimport arena\n{TRAIN}\n{A}",
        "import bot\nbot.train()",
    ],
    "run": [HELPER + "if __name__ == '__main__': train()", "%run helper.py", A],
    "data": [
        "%%writefile x.txt\n3",
        "%%writefile -a x.txt\n4",
        bot("sum(map(int, open('x.txt')))"),
    ],
    "saved": [
        "import json\nPATH = 'q.json'\n" + TRAIN,
        "train()\nwith open(PATH, 'w') as f:\n    json.dump(Q, f)",
        "del Q",
        bot("json.load(open(PATH))['a']"),
    ],
    "numpy saved": ["import numpy as np\nnp.save('w', [7])", "W = np.load('w.npy')", bot("W[0]")],
    "pickled": [
        "import pickle\n" + AGENT,
        "a = Agent()\na.train()\npickle.dump(a, open('a.pkl', 'wb'))",
        bot("pickle.load(open('a.pkl', 'rb')).q['a']"),
    ],
    "adds": ["x = 3", bot("x"), "x += 4"],
    "updates": ["Q = {}", A, "Q.update(a=7)"],
    "argument": ["Q = {}\ndef f(n, t): t['a'] = n\ndef g(table): f(7, t=table)", A, "g(Q)"],
    "default": ["Q = {}\ndef f(t=Q): t['a'] = 7", A, "f()"],
    "array": ["import numpy as np\nW = np.zeros(1)\ndef f(w, g): w += g", "f(W, 7)", bot("W[0]")],
    "global": ["x = 0\ndef f():\n    global x\n    x = 7", bot("x"), "f()"],
    "alias": ["Q = {}", "t = Q", A, "t['a'] = 7", "t = None"],
    "alias read": ["t = {}", "Q = t", A, "t['a'] = 7", "t = None"],
    "row": ["Q = {'a': [0]}", "for row in Q.values():\n    row[0] = 7", bot("Q['a'][0]")],
    "returned row": ["Q = {1: []}\ndef row(): return Q[1]", "row().append(7)", bot("Q[1][0]")],
    "library": ["import heapq\nH = [9]", "heapq.heappush(H, 7)", bot("H[0]")],
    "class attribute": [bot("self.table"), "Mine.table = 7"],
    "set attribute": [bot("self.table"), "setattr(Mine, 'table', 7)"],
    "stored table": [TRAIN, bot("self.table['a']"), "Mine.table = Q", "train()"],
    "stored method": [bot("0"), "def f(self): return x", "Mine.known = f", "x = 7"],
    "class method": [
        bot("self.x", has="@classmethod\n    def fit(cls): cls.x = 7"),
        "Mine.fit()",
    ],
    "agent": [AGENT, "agent = Agent()", bot("agent.q['a']"), "agent.train()", "agent.plot()"],
    "agent with table": [AGENT, "Q = {}", "Agent(Q).train()", A],
    "agents": [AGENT, "a = Agent()\nboth = [a]", "for b in both: b.train()", bot("a.q['a']")],
    "learner": ["Q = {}", bot("0", "Learner", "Q['a'] = 7"), A, LEARN],
    "learns itself": [bot("self.q.get('a')", does="self.q['a'] = 7", has="q = {}"), PLAY],
    "learning subclass": [
        bot("self.q.get('a')", has="q = {}"),
        "class Learner(Mine):\n    def known(self): self.q['a'] = 7",
        f"for _ in range(2): {LEARN}",
    ],
    "registry": [
        "R = []\ndef rule(f): R.append(f)",
        "@rule\ndef f(): return x",
        "x = 7",
        bot("R[0]()"),
    ],
    "lambda": ["f = lambda: x", "x = 7", bot("f()")],
    "thread": [
        TRAIN,
        "import threading\nt = threading.Thread(target=train)\nt.start()\nt.join()",
        A,
    ],
    "condition": ["x = 7", "if False:\n    x = 0", bot("x")],
    "fallback": ["try:\n    from nowhere import x\nexcept ImportError:\n    x = 7", bot("x")],
    "mended": ["x = (3", "def f(:\n  pass", "x = 3\ndef f(): return x + 4", bot("f()")],
    "prose": ["x = 7", "Here we set x, and it's (very) good", "%%bash\nexit 1", bot("x")],
    "many branches": ["x = 0\nif x: pass\n" + "elif x: pass\n" * 400 + "else: x = 7", bot("x")],
    "function in a variable": ["Q = {}\ndef f(t): t['a'] = 7", "for g in [f]: g(Q)", A],
    "zipped rows": ["Q = [[0]]", "for i, row in enumerate(Q): row[0] = 7", bot("Q[0][0]")],
    "items": ["Q = {1: [0]}", "for k, row in list(Q.items()): row[0] = 7", bot("Q[1][0]")],
    "script": [
        "x = 7",
        "%%writefile t.py\nimport os\nx = 0\nif not os.path.exists('d'): os.mkdir('d')\n"
        "if __name__ == '__main__': open('d/n.txt', 'w').write('1')",
        "!python t.py",
        bot("x * int(open('d/n.txt').read())"),
    ],
    "unused file": ["x = 7", "%%writefile other.py\nx = 0", bot("x")],
    "helper global": [
        "%%writefile h.py\nx = 0\ndef f():\n    global x\n    x = 7\ndef get(): return x",
        "import h\nh.f()",
        bot("h.get()"),
    ],
    "helper agent": [
        f"%%writefile h.py\n{AGENT}",
        "import h\na = h.Agent()\na.train()",
        bot("a.q['a']"),
    ],
    "late global": ["class A:\n    def __init__(self): self.q = Q", "Q = {}", "A().q['a'] = 7", A],
    "defined on a condition": ["Q = {}", "if 1:\n    def f(t): t['a'] = 7", "f(Q)", A],
    "imported twice": [
        HELPER,
        "from helper import *",
        "import helper",
        "train()",
        "import helper",
        A,
    ],
    "changed after a loop": ["Q = {}", "for i in [1]:\n    Q = t = {}", "t['a'] = 7", A],
    "swapped": ["a, b = {}, {}\nQ = a", "a, b = b, a", "b['a'] = 7", A],
    "computed file name": ["open(f'w{3}.txt', 'w').write('7')", bot("int(open('w3.txt').read())")],
    "closure": [
        "def make():\n n = 0\n def f():\n  nonlocal n\n  n += 7\n return f, lambda: n",
        "add, get = make()\nadd()",
        bot("get()"),
    ],
    "generator": ["Q = {}\ndef g():\n Q['a'] = 7\n yield", "steps = g()", "list(steps)", A],
    "partial": [
        "import functools as ft\ndef f(t): t['a'] = 7",
        "Q = {}\ng = ft.partial(f, Q)",
        "g()",
        A,
    ],
    "any arguments": ["Q = {}\ndef f(*ts):\n for t in ts: t['a'] = 7", "f({}, Q)", A],
    "global sum": ["x = 0\ndef f():\n    global x\n    x += 7", bot("x"), "f()"],
    "long sum": ["x = 7" + " + 0" * 400, bot("x")],
}


@pytest.mark.parametrize("name", SEVEN)
def test_what_the_bot_reads_is_as_it_would_be_in_jupyter(run, name):
    assert known(run(*SEVEN[name])) == 7


TRIALS = [
    "arena.compare(Mine, 'greedy', 'heckmeck')",
    f"print({PLAY})",
    f"wins = 0\nfor i in range(9):\n    result = {PLAY}\n    wins += result['winner']",
    f"results = []\nfor i in range(9):\n    results.append({PLAY})",
    f"def evaluate(b, table, log):\n    log.append((table['a'], {PLAY}))\nevaluate(Mine, Q, [])",
    "import matplotlib.pyplot as plt, tqdm\nplt.plot(Q)\nfig, ax = plt.subplots()\nax.imshow(Q)",
    "from pylab import *\nplot(Q)",
    "Q\nQ.keys()\nprint(Q, len(Q))\ndisplay(Q)\nhelp(train)\ntrain",
    "import json\njson.dump(Q, open('backup.json', 'w'))",
    "other = dict(Q)\nother['a'] = 0\nkeys = list(Q)\nkeys.sort()\nQ.copy().clear()",
    "b = Mine()\nb.move(None)\n%timeit b.move(None)",
    "assert Q['a'] == 0\nraise SystemExit",
    "from google.colab import files\nfiles.download('x')",
    "name = input()",
    "log = []\nfor i in range(3):\n    log.append(Q['a'])",
    "values = [Q[k] for k in Q]\nvalues.sort()",
    "arena.compare(Mine, 'greedy'\nprint(Q['a']",
    "for i in range(3):\n    result = []\n    result.append(i)",
    "import pandas as pd\ndf = pd.DataFrame(Q)\ndf['c'] = 1\ndf.plot()",
]


@pytest.mark.parametrize("trial", TRIALS)
def test_a_trial_that_changes_nothing_stays_out_and_is_listed(run, trial):
    training = "for i in range(2):\n    result = train()\n    Q['b'] = result + i"
    cached = "C, LOG = {}, []\ndef f(n):\n    if n not in C:\n        C[n] = n\n    return C[n]"
    does = "LOG.append(1); self.seen = s = Q['a']; s += Q['b']"
    prepare = "@classmethod\n    def prepare(cls, rules, players): cls.ready = True"
    cells = [TRAIN, training, cached, bot("f(Q['a'])", does=does, has=prepare)]
    run(*cells)
    without = len(notebooks.needed_statements(run.path))
    assert known(run(*cells, trial)) == 7
    assert len(notebooks.needed_statements(run.path)) == without
    assert "\n  cell 6: " in notebooks.notes_on_skipped(run.path)[0]


def test_counting_moves_and_loading_on_first_use_are_not_training(run):
    uses = "N, M = 0, None\ndef f():\n global N, M\n N += 1\n if M is None: M = 7\n return M"
    assert known(run(uses, bot("f()"), f"print({PLAY}, 1 / 0)")) == 7


def test_a_written_bot_without_a_hook_counts_as_the_notebooks_own(run):
    written = "%%writefile bot.py\nimport arena\nclass Mine(arena.Bot): pass"
    assert run(written, "import bot")["Mine"].__module__ == "ada"


def test_weights_that_are_handed_in_are_not_trained_again(run):
    for folder in (run.path.parent, run.path.parent.with_name("scratch")):
        (folder / "q.json").write_text(json.dumps({"a": 1}))
    saves = "import json\ntrain()\njson.dump(Q, open('q.json', 'w'))"
    assert known(run(TRAIN, saves, "Q = json.load(open('q.json'))", A)) == 1


def test_the_code_of_files_beside_the_notebook_is_followed(run):
    run.path.with_name("shipped.py").write_text(
        "def fill(t): t['a'] = N\ndef show(t): 1 / 0\nN = 7"
    )
    run.path.with_name("first.ipynb").write_text(notebook("Q = {}", "1 / 0"))
    cells = "%run first.ipynb", "import shipped\nshipped.fill(Q)\nshipped.show(Q)"
    assert known(run(*cells, A)) == 7


def test_training_is_the_same_each_time_and_leaves_the_generators_as_they_were(run):
    draws = "random.random(), random.Random().random(), np.random.rand(), rng().random()"
    game = "str(arena.play_game('heckmeck', ['random', 'random']))"
    cells = (
        "import random, numpy as np\nfrom numpy.random import default_rng as rng",
        f"x = [one for _ in range(2) for one in ({draws}, {game})]",
        bot("x"),
    )
    before = random.getstate()
    first = known(run(*cells))
    assert first == known(run(*cells))
    assert len(set(first)) == 10
    assert random.getstate() == before
    assert np.random.default_rng().random() not in first
    assert random.Random().random() not in first


def test_the_authors_seed_counts(run):
    names = run("import random\nrandom.seed(5)", "import random\nx = random.random()", bot("x"))
    assert known(names) == random.Random(5).random()


def test_the_last_definition_counts(run):
    assert (
        run(bot_source(name="draft"), bot_source(name="final"))["arena_bots"]()[0].name == "final"
    )


@pytest.mark.parametrize(
    "broken",
    [
        "Q = {'a': (3",
        "Q['a'] = 3 3",
        "train(5",
        "%time Q = (",
        "Q.update(a=1",
        "if 1: Q = (",
        "Q[str(1)] += (",
        "for i in range(3)\n    train()",
    ],
)
def test_a_broken_cell_that_the_bot_may_need_is_named_with_its_line(run, broken):
    with pytest.raises(SyntaxError) as caught:
        run(TRAIN, f"\n!pip install a \\\n  b\n{broken}", A)
    error = caught.value
    assert error.filename.endswith("ada.ipynb[cell 3]")
    assert (error.lineno, error.text) == (4, broken.split("\n")[0])


def test_a_traceback_has_the_line_as_it_was_typed(run):
    with pytest.raises(ZeroDivisionError) as caught:
        run("\n%%time\n!ls \\\n -l\n%time x = 1 / 0", bot("x"))
    frame = traceback.extract_tb(caught.tb)[-1]
    assert (frame.lineno, frame.line) == (5, "%time x = 1 / 0")
    assert frame.line[frame.colno : frame.end_colno] == "1 / 0"


def test_a_trial_before_the_training_may_use_the_same_names(run):
    trial = "for i in range(2):\n    row = [1 / 0]"
    training = "for i in range(2):\n    row = [7]\n    Q['a'] = row[0]"
    assert known(run("Q = {}", trial, training, A)) == 7


def test_the_advice_on_time_names_the_cell_that_trains(run):
    run(TRAIN, "for i in range(3): train()", A, "for i in range(3): print(i)")
    assert "in cell 3. Train at home" in notebooks.advice_on_time(run.path)


def test_too_much_code_is_refused(run):
    with pytest.raises(LoadError, match="4 MB of code"):
        run("#" * (5 << 20))


@pytest.mark.parametrize(
    "commands",
    [
        "!unzip -o -q data.zip\n!mv w.txt q.txt",
        "!unzip data.zip -d models\n!cp models/w.txt q.txt",
        "!mkdir -p a/b\n!tar -xzf data.tar.gz -C a/b\n%cd a/b\n!mv w.txt q.txt",
        "%cd missing\n!tar xf data.tar.gz  # the weights\n!mv w.txt q.txt\n!mv q.txt ../q.txt",
    ],
)
def test_commands_that_arrange_files_are_carried_out(run, tmp_path, commands):
    (tmp_path / "scratch/data.zip").write_bytes(zipped({"w.txt": "7"}))
    (tmp_path / "scratch/data.tar.gz").write_bytes(tarred({"w.txt": "7"}))
    assert known(run(commands, bot("open('q.txt').read()"))) == "7"
