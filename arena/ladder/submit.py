"""`arena submit` sends a submission to a ladder and waits for its verdict. It needs no extra."""

import contextlib
import io
import os
import re
import socket
import ssl
import time
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from arena.errors import ArenaError, InputError
from arena.ladder import limits
from arena.submissions import files, named_file
from arena.submissions.errors import LoadError
from arena.submissions.outline import CODE

PATIENCE_SECONDS = 120.0
"""The client gives up after this long without any data moving, or without reaching the server."""
MOST_REDIRECTS = 5
_MOST_UNSENT_BYTES = 16 << 10
_LINK = re.compile(r"https?://[!-~]+/(?:entrant/\w+|organiser/\w+/\d+)", re.ASCII | re.IGNORECASE)


class _UnreachableError(ArenaError):
    """The server could not be reached or had an error, so a later request may succeed."""


class Receipt(NamedTuple):
    link: str
    """This is the link that took the upload, after any redirects."""
    number: int


def _zipped(source: Path, members: dict[str, Path]) -> bytes:
    """Return a zip with these files under these names. An error speaks of their `source`."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in members.items():
            archive.write(path, name)
            if data.tell() > limits.UPLOAD_MEGABYTES << 20:
                raise InputError(f"{source}: {limits.TOO_LARGE}")
    return data.getvalue()


def _folder_parcel(folder: Path) -> tuple[str, bytes]:
    paths = files.survey(folder, lean=True)
    members = {path.relative_to(folder.parent).as_posix(): path for path in paths}
    return f"{folder.name}.zip", _zipped(folder, members)


def parcel(path: Path) -> tuple[str, bytes]:
    """Return the name and the content of what is sent, which is what `arena check` lists."""
    if not os.path.exists(path):
        raise InputError(f"{path}: there is no such file or folder.")
    whole = path.resolve()
    try:
        if whole.is_dir() or whole.name.lower() in files.MANIFESTS:
            return _folder_parcel(whole if whole.is_dir() else whole.parent)
        names = named_file.neighbours_of(whole).names if whole.suffix.lower() in CODE else []
        if len(names) > 1:
            if problem := named_file.why_another_would_play(whole.parent, names):
                raise InputError(f"{path}: was not sent. {problem}")
            members = {name: whole.parent / name for name in names}
            return f"{named_file.submission_name(whole)}.zip", _zipped(path, members)
        limits.check_size(path.stat().st_size)
        return path.name, path.read_bytes()
    except LoadError as error:
        raise InputError(str(error)) from None
    except OSError as error:
        raise InputError(f"{error.filename or path}: cannot be read: {error.strerror}.") from None


def checked_link(text: str) -> str:
    link = text.strip().strip("<>\"'").rstrip("/.,")
    try:
        if _LINK.fullmatch(link) and urlsplit(link).port != 0 and httpx.URL(link).host:
            return link
    except (ValueError, httpx.InvalidURL):
        pass
    raise InputError(
        "That is not an entrant's link, such as https://example.org/entrant/3f9a... "
        "The file comes first: arena submit FILE LINK"
    )


def _keep_little_unsent(event: str, details: dict[str, Any]) -> None:
    """Keep the system from queueing megabytes of an upload on a new connection.

    While such a queue drained over a slow line, it would look as if nothing moved.
    """
    if event.endswith("connect_tcp.complete") and hasattr(socket, "TCP_NOTSENT_LOWAT"):
        with contextlib.suppress(OSError):
            connection = details["return_value"].get_extra_info("socket")
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _MOST_UNSENT_BYTES)


@cache
def _system_certificates() -> ssl.SSLContext:
    """Return a context that trusts what this machine does, such as a university's authority."""
    return ssl.create_default_context()


def _request(url: httpx.URL, upload: tuple[str, bytes] | None) -> httpx.Response:
    """Send one request, which is a POST if there is an upload."""
    # With trust_env, httpx refuses to start if ALL_PROXY names a SOCKS proxy, even an unused one.
    proxy = None if proxy_bypass(url.netloc.decode()) else getproxies().get(url.scheme)
    if proxy and "://" not in proxy:
        proxy = f"http://{proxy}"
    try:
        with httpx.Client(
            proxy=proxy, verify=_system_certificates(), timeout=PATIENCE_SECONDS, trust_env=False
        ) as client:
            return client.request(
                "POST" if upload else "GET",
                url,
                files={"file": (upload[0], io.BytesIO(upload[1]))} if upload else None,
                headers={"Accept": "application/json"},
                extensions={"trace": _keep_little_unsent},
            )
    except httpx.TimeoutException:
        cause = f"nothing moved for {PATIENCE_SECONDS:g} seconds"
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
        cause = str(error).rstrip(".")
    raise _UnreachableError(f"{url.host} cannot be reached: {cause}.")


def _follow(url: httpx.URL, upload: tuple[str, bytes] | None) -> httpx.Response:
    """Return the response at the end of any redirects, each of which gets the upload again."""
    for _ in range(MOST_REDIRECTS + 1):
        response = _request(url, upload)
        if response.next_request is None:
            return response
        target = response.next_request.url
        if target.scheme not in ("https", url.scheme):
            raise InputError(
                f"{url.host} redirects to an address without HTTPS, where others could read your "
                "link, so nothing was sent there. Tell the organiser."
            )
        url = target
    raise InputError(f"{url.host} redirects again and again. Ask the organiser for your link.")


def _ask(url: str, upload: tuple[str, bytes] | None = None) -> tuple[httpx.URL, dict[str, Any]]:
    """Return the address that answered, and its JSON.

    No error quotes the secret link, since messages end up in logs.
    """
    response = _follow(httpx.URL(url), upload)
    host = response.url.host
    try:
        answer = response.json()
    except ValueError:
        answer = None
    if response.status_code == 404:
        raise InputError(f"{host} does not know this link. Ask the organiser.")
    if response.is_success:
        if not isinstance(answer, dict):
            raise InputError(f"{host} did not answer as a ladder does.")
        return response.url, answer
    if isinstance(answer, dict) and "error" in answer:
        raise InputError(str(answer["error"]))
    words = f"{host} answered: {response.status_code} {response.reason_phrase}."
    raise _UnreachableError(words) if response.is_server_error else InputError(words)


def send(link: str, name: str, data: bytes) -> Receipt:
    """Upload a file. There is no time limit as long as data keeps moving."""
    url, answer = _ask(link, (name.encode(errors="replace").decode(), data))
    if not isinstance(number := answer.get("upload"), int):
        raise InputError(f"{url.host} did not take the upload.")
    return Receipt(str(url.copy_with(query=None, fragment=None)).rstrip("/"), number)


def await_verdict(receipt: Receipt, tell: Callable[[str], object]) -> dict[str, Any]:
    """Return the ladder's verdict on an upload, once it has been checked."""
    started = heard = time.monotonic()
    while True:
        try:
            _, answer = _ask(f"{receipt.link}/uploads/{receipt.number}")
            heard = time.monotonic()
        except _UnreachableError as error:
            if time.monotonic() > heard + PATIENCE_SECONDS:
                raise ArenaError(
                    f"{error} The upload is safe: see its verdict on your page."
                ) from None
        else:
            if answer.get("admitted") is not None:
                return answer
            tell(f"Waiting for the verdict. Uploads ahead of yours: {answer.get('ahead', 0)}")
        time.sleep(min(2, 0.2 + (time.monotonic() - started) / 20))
