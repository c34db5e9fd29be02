import os
import shutil

import pytest

from arena.system import toolchains
from tests.kit import needs_landlock
from tests.toolchains import require

SECRETS = (
    *(".cargo/credentials.toml", ".npmrc", ".nvm/versions/node/v20.1.0/etc/npmrc"),
    *("conda/.condarc", "lib/notes", ".local/lib/notes"),
)
TOOLS = {
    "node": ".nvm/versions/node/v20.1.0",
    "java": ".sdkman/candidates/java/17",
    "go": "conda",
    "pypy3": ".pyenv/versions/3.12.10",
    "ruby": ".asdf/installs/ruby/3.3.0",
    "cargo": ".rustup/toolchains/stable",
}


def script(desk, name, text):
    desk.write(f"home/{name}", f"#!/bin/sh\n{text}\n").chmod(0o755)


@needs_landlock
def test_a_build_can_use_the_toolchains_in_a_home_folder_and_nothing_else_there(desk):
    home = desk.folder / "home"
    for tool, prefix in TOOLS.items():
        desk.write(f"home/{prefix}/lib/words", f"{tool} works\n")
        script(desk, f"{prefix}/bin/{tool}", f"cat {home / prefix}/lib/words")
    script(desk, ".cargo/bin/cargo", 'exec "$RUSTUP_HOME/toolchains/stable/bin/cargo"')
    for name in (".pyenv/shims/pypy3", ".asdf/shims/ruby", "bin/clang", ".local/bin/kotlinc"):
        script(desk, name, "exit 1")
    script(desk, ".pyenv/versions/3.12.10/bin/python", "")
    desk.write("home/.tool-versions", "ruby 3.3.0")
    desk.write("home/.pyenv/version", "3.12")
    (home / ".sdkman/candidates/java/current").symlink_to("17")
    for secret in SECRETS:
        desk.write(f"home/{secret}", "hunter2")
    folders = [".cargo/bin", ".pyenv/shims", ".asdf/shims", "conda/bin", "bin", ".local/bin"]
    folders += [".sdkman/candidates/java/current/bin", f"{TOOLS['node']}/bin"]
    steps = [*TOOLS, *(f"cat {home / secret}" for secret in SECRETS)]
    desk.write("ada/build.sh", "\n".join(steps))
    desk.write("ada/bot.yaml", "game: grabby\nbuild: sh build.sh\ncommand: ./bot")
    env = dict.fromkeys(("RUSTUP_HOME", "NVM_DIR", "PYENV_VERSION"), "") | {"HOME": str(home)}
    env["PATH"] = ":".join([*(str(home / folder) for folder in folders), "/usr/bin", "/bin"])
    shown = desk.arena("check", "ada", env=env, code=2).stdout
    assert [tool for tool in TOOLS if f"{tool} works" not in shown] == []
    assert shown.count("Permission denied") == len(SECRETS)
    assert "hunter2" not in shown


@pytest.mark.parametrize(
    ("variable", "local", "first"),
    [
        ("", "", "3.9.1"),
        ("", "3.1  # old", "3.1.4"),
        ("3.12", "3.1", "3.12.10"),
        ("system", "", ""),
    ],
)
def test_the_python_that_pyenv_would_choose_comes_first(desk, monkeypatch, variable, local, first):
    for version in ("3.1.4", "3.9.1", "3.12.9", "3.12.10"):
        desk.write(f"pyenv/versions/{version}/bin/python", "")
    desk.write("pyenv/version", "3.9.1\n")
    desk.write(".python-version", local)
    monkeypatch.chdir(desk.folder)
    monkeypatch.setenv("PYENV_VERSION", variable)
    monkeypatch.setenv("PATH", f"{desk.folder / 'pyenv/shims'}{os.pathsep}system")
    folders = toolchains.environment()["PATH"].split(os.pathsep)
    assert folders[0] == (str(desk.folder / f"pyenv/versions/{first}/bin") if first else "system")
    assert len(folders) == 5


@pytest.mark.long
def test_cargo_builds_in_the_sandbox(desk):
    require("rust")
    assert shutil.which("cargo")
    desk.arena("new", "ada", "--game", "grabby", "--lang", "rust", "--out", "subs")
    package = '[package]\nname = "ada"\nversion = "0.1.0"\nedition = "2021"\n'
    desk.write("subs/ada/Cargo.toml", package + '[[bin]]\nname = "ada"\npath = "main.rs"')
    desk.write("subs/ada/bot.yaml", "game: grabby\nbuild: cargo build\ncommand: target/debug/ada")
    desk.config(["ada", "random"], game="grabby", games=2)
    desk.run()
    assert (desk.rows()["ada"]["games"], desk.rows()["ada"]["faults"]) == (2, 0)
