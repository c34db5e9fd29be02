"""Forking must not show."""

import json

import pytest

from tests.kit import sandbox_option

GENERATORS = {
    "default_rng": ("R = np.random.default_rng()", "R.integers(1 << 50)"),
    "seeded": ("R = [np.random.Generator(np.random.Philox(1))]", "R[0].integers(1 << 50)"),
    "spawned": ("R = np.random.default_rng(1)", "R.spawn(1)[0].integers(1 << 50)"),
    "legacy": ("R = np.random.RandomState(1); R.normal()", "R.normal()"),
    "numpy_global": ("np.random.seed(1)", "np.random.random()"),
    "instance": ("R = random.Random(1).random", "R()"),
    "stdlib_global": ("random.seed(1)", "random.random()"),
}


@pytest.mark.parametrize(
    ("isolation", "disabled"),
    [("process", ""), pytest.param("process", "fork", marks=pytest.mark.long), ("none", "")],
)
def test_no_generator_starts_two_batches_alike_and_its_bot_is_noted(desk, isolation, disabled):
    for name, (made, drawn) in GENERATORS.items():
        init = f"def __init__(self):\n    print('drew', {drawn})"
        desk.bot(f"{name}.py", top=f"import random, numpy as np\n{made}", extra=init)
    desk.bot("tables.py", top="import random\nR = random.Random(1)\nKEYS = [R.random()]")
    top = {"isolation": isolation}
    desk.config(["random", {"from": "subs"}], games=4, gauntlet=["random"], top=top)
    desk.run("--workers", 2, *sandbox_option(disabled), env={"ARENA_DISABLE": disabled})
    drawn = [line.split()[-1] for line in desk.log().splitlines() if " drew " in line]
    assert len(set(drawn)) == len(drawn) == 4 * len(GENERATORS)
    notes = desk.json("standings", "run")["tournaments"][0]["notes"]
    noted = ", ".join(sorted(GENERATORS))
    assert any(f"The games of {noted} cannot be played again" in note for note in notes)


PREPARED = {
    "file": ("os.mkdir('d'); open('d/t', 'w').write('0')", "open('d/t', 'a+').write('1') - 1"),
    "large": ("open('t', 'wb').write(bytes(20 << 20))", "open('t', 'rb').read(1)[0]"),
    "handle": ("cls.f = open(__file__, 'rb', buffering=0)", "self.first()"),
    "thread": (
        "cls.p = ThreadPoolExecutor(1); cls.p.submit(int).result()",
        "self.p.submit(int).result()",
    ),
    "child": (
        "cls.p = subprocess.Popen('cat', stdin=-1, stdout=-1, bufsize=0)",
        "self.p.stdin.write(b'0') and int(self.p.stdout.read(1))",
    ),
}


def test_files_threads_and_children_from_prepare_work(desk):
    top = "import subprocess\nfrom concurrent.futures import ThreadPoolExecutor\nSEEN = []"
    for name, (made, used) in PREPARED.items():
        extra = f"""
            @classmethod
            def prepare(cls, rules, players):
                {made}
            def __init__(self):
                if not SEEN and os.path.exists("d/t"):
                    assert open("d/t").read() == "0"
                SEEN.append(self)
            def first(self):
                if len(SEEN) == 1 and not hasattr(self, "read"):
                    self.read = self.f.read(6)
                    assert self.read == b"import"
                return 0
        """
        desk.bot(f"{name}.py", f"return view.moves[{used}]", top=top, extra=extra)
    desk.config(["random", {"from": "subs"}], games=8, gauntlet=["random"])
    desk.run("--workers", 1)
    rows = desk.rows()
    assert {
        name: (rows[name]["games"], rows[name]["faults"]) for name in PREPARED
    } == dict.fromkeys(PREPARED, (8, 0))


def test_the_order_of_a_set_of_strings_is_the_same_with_any_isolation(desk):
    desk.bot("sets.py", "return next(iter(set(map(str, view.moves))))")
    exports = set()
    for n, isolation in enumerate(["none", "none", "process"], 1):
        desk.config(["sets", "random"], top={"isolation": isolation})
        desk.run(out=n, env={"PYTHONHASHSEED": str(n)})
        exports.add(json.dumps(desk.games(str(n))))
    assert len(exports) == 1
