"""This module finds the compilers and interpreters that a user has installed for themselves.

A bot has another home folder than the user, and may not read the user's. So version managers are
told where their files are, or are left out in favour of the programs that they would start.
"""

import os
import re
import shutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_PACKAGES = {
    "Node.js (on Debian or Ubuntu, the package nodejs)": ("node", "npm"),
    "a C compiler (on Debian or Ubuntu, the package build-essential)": ("gcc", "cc", "g++", "make"),
    "a JDK (on Debian or Ubuntu, the package default-jdk)": ("java", "javac", "jar"),
    "Rust (with rustup or, on Debian or Ubuntu, the package cargo)": ("rustc", "cargo"),
}
_TOOLS = (
    *(tool for tools in _PACKAGES.values() for tool in tools),
    *("python", "python3", "pypy3", "clang", "go", "ruby", "kotlinc"),
)
_PARTS = ("bin", "lib", "lib64", "libexec", "include", "jre", "conf", "release", "*-conda-linux-*")
"""An installation needs these parts. Its settings, such as etc/npmrc, may hold passwords."""


def how_to_install(tool: str) -> str:
    """Return words that follow the name of a missing tool, or "" if the tool is not known."""
    for package, tools in _PACKAGES.items():
        if tool in tools:
            return f"is not installed on this machine, or not on the PATH. Install {package}"
    return ""


def _text(path: Path) -> str:
    try:
        return re.sub("#.*", "", path.read_text(errors="replace"))
    except OSError:
        return ""


def _home() -> Path:
    return Path(os.path.expanduser("~"))


def _files_upwards(name: str) -> list[Path]:
    """Return a path with this name in the current folder, and in each one above it."""
    try:
        return [folder / name for folder in (Path.cwd(), *Path.cwd().parents)]
    except OSError:
        return []


def _newest_first(versions: Path) -> list[Path]:
    """Return the `bin` folder of each installed version."""
    return sorted(
        versions.glob("*/bin"),
        key=lambda folder: list(map(int, re.findall(r"\d+", folder.parent.name))),
        reverse=True,
    )


def _chosen_by_pyenv(root: Path) -> Iterator[Path]:
    files = [*_files_upwards(".python-version"), root / "version"]
    chosen = os.environ.get("PYENV_VERSION") or next(filter(None, map(_text, files)), "")
    installed = _newest_first(root / "versions")
    for name in chosen.replace(":", " ").split():
        yield from [path for path in installed if f"{path.parent.name}.".startswith(f"{name}.")][:1]


def _chosen_by_asdf(root: Path) -> Iterator[Path]:
    installed = {path.parts[-3:-1]: path for path in root.glob("installs/*/*/bin")}
    for file in (*_files_upwards(".tool-versions"), _home() / ".tool-versions"):
        for tool, *versions in filter(None, map(str.split, _text(file).splitlines())):
            yield from filter(None, (installed.get((tool, version)) for version in versions))


def _search_path() -> list[str]:
    """Return the PATH with the programs that shims would start in the place of the shims.

    The Pythons that pyenv has but has not chosen come last, so that `python3.12` finds its own.
    """
    folders: list[str] = []
    spare: list[Path] = []
    for folder in os.get_exec_path():
        root, has_shims = Path(folder).parent, Path(folder).name == "shims"
        if has_shims and any(root.glob("versions/*/bin/python")):
            folders += map(str, _chosen_by_pyenv(root))
            spare += (p for p in _newest_first(root / "versions") if not p.parent.is_symlink())
        elif has_shims:
            folders += [*map(str, _chosen_by_asdf(root)), folder]
        else:
            folders.append(folder)
    return list(dict.fromkeys([*folders, *map(str, spare)]))


def _rustup_home() -> Path:
    return Path(os.path.abspath(os.environ.get("RUSTUP_HOME") or _home() / ".rustup"))


def environment() -> dict[str, str]:
    """Return the environment variables with which a bot finds the user's toolchains."""
    return {
        "PATH": os.pathsep.join(_search_path()),
        "RUSTUP_HOME": str(_rustup_home()),
        "RUSTUP_AUTO_INSTALL": "0",
    }


def _installation(program: Path) -> list[Path]:
    """Return what a program needs, which is only itself if it lies among the user's other files."""
    prefix = program.parent.parent
    is_shared = prefix.name == ".local" or _home().resolve().is_relative_to(prefix)
    if is_shared or program.parent.name != "bin":
        return [program]
    return [path for part in _PARTS for path in prefix.glob(part)]


@cache
def readable() -> list[Path]:
    """Return the files of the toolchains on the PATH, and of those of rustup, nvm and JAVA_HOME.

    The first call must come before HOME is pointed at a scratch folder.
    """
    nvm = Path(os.environ.get("NVM_DIR") or _home() / ".nvm")
    folders = [*os.get_exec_path(), *map(str, nvm.glob("versions/node/*/bin"))]
    if java_home := os.environ.get("JAVA_HOME"):
        folders.append(os.path.join(java_home, "bin"))
    programs = {
        Path(program).resolve()
        for folder in filter(os.path.isabs, folders)
        for tool in _TOOLS
        if (program := shutil.which(tool, path=folder))
        if not os.path.realpath(program).startswith("/usr/")  # Every bot may read that.
    }
    rustup = [_rustup_home() / "settings.toml", _rustup_home() / "toolchains"]
    return sorted({*rustup, *(path for program in programs for path in _installation(program))})
