"""This module packs the running Arena as a wheel, so that an entrant can install the same one."""

import base64
import hashlib
import io
import tomllib
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from arena.system.python import PACKAGE
from arena.version import __version__

_STEM = f"tabletop_arena-{__version__}"
NAME = f"{_STEM}-py3-none-any.whl"
_WHEEL = "Wheel-Version: 1.0\nGenerator: arena\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _roots() -> dict[Path, str]:
    """Return the files and folders to pack, each with its place in the wheel."""
    if (PACKAGE / "bundled").is_dir():
        return {PACKAGE: PACKAGE.name}
    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text(encoding="utf-8"))
    included = project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    return {
        PACKAGE.parent / path: path if path == PACKAGE.name else f"arena/bundled/{path}"
        for path in included
    }


def _is_arenas_own(name: str) -> bool:
    """Return False for caches, and for configs that an organiser may have put beside the demo."""
    if name.startswith("arena/bundled/configs/"):
        return name.endswith("configs/demo.yaml")
    return not any(part.startswith((".", "__pycache__")) for part in name.split("/"))


def _members() -> Iterator[tuple[str, bytes]]:
    from importlib import metadata

    for root, place in _roots().items():
        for path in [root] if root.is_file() else sorted(root.rglob("*")):
            name = (place / path.relative_to(root)).as_posix()
            if path.is_file() and _is_arenas_own(name):
                yield name, path.read_bytes()
    installed = metadata.distribution("tabletop-arena")
    for name in ("METADATA", "entry_points.txt"):
        yield f"{_STEM}.dist-info/{name}", (installed.read_text(name) or "").encode()
    yield f"{_STEM}.dist-info/WHEEL", _WHEEL.encode()


@cache
def content() -> bytes:
    data, record = io.BytesIO(), []
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in _members():
            archive.writestr(name, member)
            digest = base64.urlsafe_b64encode(hashlib.sha256(member).digest()).rstrip(b"=")
            record.append(f"{name},sha256={digest.decode()},{len(member)}\n")
        name = f"{_STEM}.dist-info/RECORD"
        archive.writestr(name, "".join([*record, f"{name},,\n"]))
    return data.getvalue()
