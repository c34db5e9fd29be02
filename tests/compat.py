"""`make compat`: the short suite on other versions and systems.

`newest`, `wine` and `firefox` need micromamba, and `wine` needs Wine.
Environments are kept in `.compat`.
"""

import os
import shutil
import subprocess
import sys
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".compat"
PYTEST = ["-m", "pytest", "-q", "-p", "no:cacheprovider", "--tb=short"]
SUITE = [*PYTEST, "tests/test_portable.py"]
ON_LINUX = ["tests/config", "tests/players/test_forking.py", "tests/rating/test_sequential.py"]
ON_LINUX += ["tests/submissions", "tests/scoresheets/test_sheets.py"]
ON_LINUX += ["tests/scoresheets/test_real_sheets.py"]
TOOLS = ["pytest", "hypothesis"]
TORCH = "torch==2.13.0"
TESTS_OF_EXTRAS = {
    "dask": ["tests/execution/dask"],
    "openspiel": ["tests/test_openspiel.py"],
    "gymnasium": ["tests/environments"],
    "pettingzoo": ["tests/test_pettingzoo.py"],
    "sb3": ["tests/with_sb3.py"],
    "testing": ["tests/games/test_laws.py"],
    "training": [
        "tests/bots/test_bundled.py::test_no_opponent_gains_half_a_point_against_the_grabby_champion"
    ],
    "web": ["tests/web/test_serve.py", "tests/web/ladder/test_guards.py"],
}


def call(*words, **options):
    subprocess.run(list(map(str, words)), check=True, cwd=ROOT, **options)


def need(program):
    if not shutil.which(program):
        sys.exit(f"make compat needs {program} on the PATH.")


def conda_environment(folder, *more):
    need("micromamba")
    if not folder.exists():
        call("micromamba", "create", "-q", "-y", "-p", folder, "-c", "conda-forge", *more)


def lowest():
    """Run the suite, and the tests of every extra, on the lowest versions that are allowed."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    del extras["dev"]
    if untested := extras.keys() - TESTS_OF_EXTRAS.keys():
        sys.exit(f"tests/compat.py names no tests for the extra {min(untested)}.")
    needs = chain(project["dependencies"], *extras.values())
    pins = [requirement.replace(">=", "==") for requirement in needs]
    more = "jsonschema", "axe-playwright-python"
    call(sys.executable, "-m", "venv", HOME / "lowest")
    python = HOME / "lowest/bin/python"
    call(python, "-m", "pip", "install", "-q", "-e", ROOT, *pins, TORCH, *more)
    # multiprocessing-logging 0.3.4 installs a package named tests, which would hide this folder.
    for stray in HOME.glob("lowest/lib/*/site-packages/tests"):
        shutil.rmtree(stray)
    call(python, *SUITE, *ON_LINUX, *chain(*TESTS_OF_EXTRAS.values()))


def newest():
    conda_environment(HOME / "newest", "python", "pip")
    python = HOME / "newest/bin/python"
    call(python, "-m", "pip", "install", "-q", "-e", ROOT, *TOOLS, "jsonschema")
    call(python, "--version")
    call(python, *SUITE, *ON_LINUX)


def sb3():
    """Train and enter a model with the newest Stable-Baselines3."""
    call(sys.executable, "-m", "venv", HOME / "sb3")
    python = HOME / "sb3/bin/python"
    call(python, "-m", "pip", "install", "-q", "-e", f"{ROOT}[sb3]", TORCH, *TOOLS)
    call(python, *PYTEST, *TESTS_OF_EXTRAS["sb3"])


def wine():
    need("wine")
    folder = HOME / "windows"
    windows_path = "Z:" + str(folder).replace("/", "\\")
    env = os.environ | {
        "WINEPREFIX": str(HOME / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "WINEPATH": f"{windows_path};{windows_path}\\Library\\bin",
    }
    conda_environment(folder, "--platform", "win-64", "python=3.11")
    shutil.rmtree(folder / "lib", ignore_errors=True)  # Wine would take it for Lib
    call("wine", "winecfg", "-v", "win10", env=env)
    target = ["--target", folder / "Lib/site-packages", "--upgrade", "--only-binary=:all:"]
    platform = ["--platform", "win_amd64", "--python-version", "3.11"]
    call(sys.executable, "-m", "pip", "install", "-q", *target, *platform, ROOT, *TOOLS, "colorama")
    env["WINEDLLOVERRIDES"] += ";ucrtbase=n,b"  # NumPy needs Microsoft's own
    # Wine's Python does not start without pipes or a console on all three streams.
    done = subprocess.run(
        ["wine", folder / "python.exe", *SUITE], cwd=ROOT, env=env, input=b"", capture_output=True
    )
    print((done.stdout + done.stderr).decode(errors="replace"))
    done.check_returncode()


def firefox():
    """Play one game in Firefox, since the other tests of the pages use only Chromium."""
    conda_environment(HOME / "firefox", "firefox", "geckodriver", "python", "pip")
    python = HOME / "firefox/bin/python"
    call(python, "-m", "pip", "install", "-q", "-e", f"{ROOT}[web]", *TOOLS)
    path = os.pathsep.join([str(python.parent), os.environ["PATH"]])
    call(python, *PYTEST, "tests/web/in_firefox.py", env=os.environ | {"PATH": path})


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (lowest, newest, sb3, wine, firefox)}
    for name in sys.argv[1:] or jobs:
        print(f"== {name}", flush=True)
        jobs[name]()
