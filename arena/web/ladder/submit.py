"""Sending a submission to a ladder, and waiting for its verdict. This needs no extra."""

import http.client
import io
import json
import os
import re
import secrets
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import Request, urlopen

from arena.errors import ArenaError, InputError
from arena.submissions import files
from arena.submissions.discovery import Discovery
from arena.submissions.errors import LoadError
from arena.submissions.outline import CODE
from arena.submissions.snapshots import Workspace
from arena.system import this_system
from arena.web.ladder import limits

PATIENCE_SECONDS = 120
"""With a server that has taken the upload and then does not answer, as while it restarts."""
_LINK = re.compile(r"https?://[!-~]+/(?:entrant/\w+|organiser/\w+/\d+)", re.ASCII | re.IGNORECASE)


class _UnreachableError(ArenaError):
    pass


def _zipped(folder: Path) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in files.survey(folder, lean=True):
            archive.write(path, Path(folder.name, path.relative_to(folder)))
            if data.tell() > limits.UPLOAD_MEGABYTES << 20:
                raise InputError(f"{folder}: {limits.TOO_LARGE}")
    return data.getvalue()


def _whole(path: Path) -> Path:
    """A file that needs its folder stands for that, as in `arena check`."""
    if path.is_dir() or not (path.suffix.lower() in CODE or path.name.lower() in files.MANIFESTS):
        return path
    workspace = Workspace(this_system(), ())
    try:
        origin = Discovery(workspace.scratch, ()).one(path, as_named=True).origin
    finally:
        workspace.close()
    return origin if origin.is_dir() else path


def parcel(path: Path) -> tuple[str, bytes]:
    """The name and the content of what is sent."""
    if not os.path.exists(path):
        raise InputError(f"{path}: there is no such file or folder.")
    try:
        if (own := _whole(path)).is_dir():
            own = own.resolve()
            return f"{own.name}.zip", _zipped(own)
    except LoadError as error:
        raise InputError(str(error)) from None
    limits.check_size(path.stat().st_size)
    return path.name, path.read_bytes()


def checked_link(text: str) -> str:
    link = text.strip().strip("<>\"'").rstrip("/.,")
    try:
        if _LINK.fullmatch(link) and urlsplit(link).port != 0:
            return link
    except ValueError:
        pass
    raise InputError(
        "That is not an entrant's link, such as https://example.org/entrant/3f9a... "
        "The file comes first: arena submit FILE LINK"
    )


def _ask(url: str, body: bytes | None = None, kind: str = "text/plain") -> dict[str, Any]:
    """No message has the link, since messages end up in logs."""
    request = Request(url, body, {"Accept": "application/json", "Content-Type": kind})
    host = urlsplit(url).hostname
    try:
        with urlopen(request, timeout=120) as response:
            return dict(json.load(response))
    except HTTPError as error:
        if error.code == 404:
            raise InputError(f"{host} does not know this link. Ask the organiser.") from None
        try:
            words = str(json.load(error)["error"])
        except (ValueError, KeyError, TypeError, OSError):
            words = f"{host} answered: {error.code} {error.reason}."
            if error.code >= 500:
                raise _UnreachableError(words) from None
        raise InputError(words) from None
    except (OSError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise _UnreachableError(f"{host} cannot be reached: {cause}.") from None
    except (ValueError, TypeError):
        raise InputError(f"{host} did not answer as a ladder does.") from None


def send(link: str, name: str, data: bytes) -> int:
    """The upload's number."""
    mark = secrets.token_hex(16)
    head = (
        f'--{mark}\r\nContent-Disposition: form-data; name="file"; '
        f"filename*=UTF-8''{quote(name, errors='replace')}\r\n\r\n"
    )
    body = b"".join([head.encode(), data, f"\r\n--{mark}--\r\n".encode()])
    answer = _ask(link, body, f"multipart/form-data; boundary={mark}")
    if not isinstance(number := answer.get("upload"), int):
        raise InputError(f"{urlsplit(link).hostname} did not take the upload.")
    return number


def await_verdict(link: str, number: int, tell: Callable[[str], object]) -> dict[str, Any]:
    started = heard = time.monotonic()
    while True:
        try:
            answer, heard = _ask(f"{link}/uploads/{number}"), time.monotonic()
        except _UnreachableError as error:
            if time.monotonic() > heard + PATIENCE_SECONDS:
                raise ArenaError(
                    f"{error} The upload is safe: see its verdict on your page."
                ) from None
        else:
            if answer.get("admitted") is not None:
                return answer
            tell(f"Being checked, with {answer.get('ahead', 0)} ahead of it")
        time.sleep(min(2, 0.2 + (time.monotonic() - started) / 20))
