"""This module starts one of Arena's modules in a new interpreter."""

import os
import sys
from pathlib import Path

from arena.system import toolchains

ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""Arena fills the cores with games, so numeric libraries' threads would only compete."""
PACKAGE = Path(__file__).resolve().parent.parent
_START = (
    "import gc, sys, importlib; gc.set_threshold(20_000); sys.path.append(sys.argv[1]); "
    "importlib.import_module(sys.argv[2]).main(*sys.argv[3:])"
)
_HARMLESS = (
    *("HOME", "USERPROFILE", "APPDATA", "SYSTEMROOT", "PATHEXT", "COMSPEC", "TZ", "JAVA_HOME"),
    *("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONUSERBASE", "OPENBLAS_CORETYPE", "ARENA_DISABLE"),
    "ARENA_TOOLBOX",
    *("RUSTUP_TOOLCHAIN", "NVM_DIR"),
)


def command(module: str, *arguments: object) -> list[str]:
    """Return a command that calls a module's `main`.

    It imports this installation of Arena, and no modules from the current folder.
    """
    return [sys.executable, "-P", "-c", _START, str(PACKAGE.parent), module, *map(str, arguments)]


def bare_environment() -> dict[str, str]:
    """Return the environment that programs need in order to start, without the user's secrets."""
    extra = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    for_tools = toolchains.environment()
    return {
        **{name: os.environ[name] for name in _HARMLESS if name in os.environ},
        **ONE_THREAD,
        **for_tools,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), for_tools["PATH"]]),
        "PYTHONPATH": os.pathsep.join(os.path.abspath(entry) for entry in extra if entry),
        "PYTHONHASHSEED": "0",
        "PYTHONUNBUFFERED": "1",
        "PYTHONUTF8": "1",
        "LANG": "C.UTF-8",
    }
