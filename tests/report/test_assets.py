"""Modules are joined into one script, which must do what the modules would."""

import subprocess

import pytest

from arena.errors import ArenaError
from arena.report import assets
from tests.toolchains import require


def joined(desk, **modules):
    for name, text in modules.items():
        desk.write(f"{name}.js", text)
    return assets.script(desk.folder / "main.js", ())


def test_each_module_runs_once_and_keeps_its_other_names_to_itself(desk):
    require("javascript")
    script = joined(
        desk,
        count='const word = "a";\nconsole.log("ran");\nexport const next = () => word;',
        twice='import { next } from "./count.js";\n'
        "export function twice() { return next() + next(); }",
        main='import {\n  next as once,\n} from "./count.js";\n'
        'import { twice } from "./twice.js";\n'
        'const word = "b";\nconsole.log(once() + twice() + word);',
    )
    program = f"globalThis.matchMedia = () => ({{}});\n{script}"
    done = subprocess.run(["node"], input=program, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["ran", "aaab"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("export default 1;", "cannot hold `export default 1;`"),
        ('import * as all from "./other.js";', "cannot hold `import"),
        ('const end = "</script>";', "cannot hold `</script`"),
        ('import { a } from "./main.js";', "imports itself"),
        ('import { a } from "./absent.js";', "absent.js: cannot be read"),
    ],
)
def test_what_cannot_be_joined_is_refused_with_its_file(desk, text, words):
    with pytest.raises(ArenaError, match=words):
        joined(desk, main=text)
