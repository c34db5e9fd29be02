"""This module knows which Python libraries are installed beside Arena, without importing any."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

_ARENA = "tabletop-arena"
_INSTALLERS = {"pip", "setuptools", "wheel", "uv"}
_FOR_BOTS = {"numpy", "scipy", "pandas", "scikit-learn", "torch", "jax", "numba", "networkx"}
"""These libraries are listed even if they were installed only because another one needs them."""
_MOST_LISTED = 30


def normalised(name: str) -> str:
    """Return a library's name in the form in which pip compares it."""
    return re.sub(r"[-_.]+", "-", name).lower()


@lru_cache(1000)
def version_of(library: str) -> str | None:
    """Return the installed version of a library, or None if it is not installed."""
    from importlib import metadata

    try:
        return metadata.version(library)
    except (metadata.PackageNotFoundError, ValueError):
        return None


@cache
def _libraries_by_module() -> Mapping[str, list[str]]:
    from importlib import metadata

    return metadata.packages_distributions()


def providing(module: str) -> list[str]:
    """Return the installed libraries that provide a top-level module."""
    # Most modules are named like their library, which saves reading every library's list of files.
    names = [module] if version_of(module) else _libraries_by_module().get(module, [])
    return [normalised(name) for name in names if name]


def pinned(modules: Iterable[str]) -> set[str]:
    """Return the libraries that provide these modules, in the form `numpy==2.1.0`."""
    names = {name for module in modules for name in providing(module)} - {_ARENA}
    return {f"{name}=={version_of(name)}" for name in names}


@cache
def for_bots() -> dict[str, str]:
    """Return the versions of the libraries that are worth naming to a bot's author.

    Those that merely serve Arena or another library are left out, though they can be imported.
    """
    from importlib import metadata

    versions, needed = {}, {_ARENA, *_INSTALLERS}
    for library in metadata.distributions():
        fields = library.metadata
        if not fields or "Name" not in fields:  # A removal that was cut short leaves such a folder.
            continue
        name = normalised(fields["Name"])
        versions[name] = version_of(name) or ""
        for requirement in fields.get_all("Requires-Dist") or ():
            if name == _ARENA:  # An extra, as in `dask[distributed]`, often names a library too.
                needed.update(
                    map(normalised, re.findall(r"[\w.-]+", requirement.partition(";")[0]))
                )
            elif not re.search(r"\bextra\s*==", requirement):
                needed.add(normalised(re.split(r"[^\w.-]", requirement)[0]))
    names = sorted(versions.keys() - (needed - _FOR_BOTS), key=lambda n: (n not in _FOR_BOTS, n))
    return {name: versions[name] for name in names}


def what_there_is() -> str:
    """Return a sentence that tells an author what a bot can import."""
    names = [f"{name} {version}" for name, version in for_bots().items()]
    if len(names) > _MOST_LISTED:
        names[_MOST_LISTED:] = [f"and {len(names) - _MOST_LISTED} more"]
    return (
        f"A bot can use Python's standard library, arena and these libraries: {', '.join(names)}."
    )
