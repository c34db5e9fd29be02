"""A ladder answers, and takes an upload, beside more slow connections than it has room for."""

import contextlib
import re
import socket
from urllib.parse import urlsplit

import psutil
import pytest

from arena.web.connections import MOST_FOR_A_LINK
from tests.kit import Desk, fetch, until
from tests.ladders import Ladder, eventually

resource = pytest.importorskip("resource")
OPEN_FILES, CROWD = 256, 300
BODY = (
    b'--b\r\nContent-Disposition: form-data; name="file"; filename="notes.txt"\r\n\r\n'
    + b"x" * 600_000
    + b"\r\n--b--\r\n"
)


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    """The server may open fewer files than the crowd has connections."""
    desk, (soft, hard) = (
        Desk(tmp_path_factory.mktemp("crowd")),
        resource.getrlimit(resource.RLIMIT_NOFILE),
    )
    resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, hard))
    try:
        served = Ladder(desk)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 1024), hard))
        yield served
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
        desk.stop()


def get(path):
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()


def post(link):
    return (
        f"POST {urlsplit(link).path} HTTP/1.1\r\nHost: localhost\r\nAccept: application/json\r\n"
        f"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: {len(BODY)}\r\n\r\n"
    ).encode()


def connect(ladder, exits, start):
    client = exits.enter_context(socket.socket())
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    client.settimeout(60)
    client.connect(("127.0.0.1", int(ladder.port)))
    client.sendall(start)
    return client


@pytest.mark.long
@pytest.mark.parametrize("kind", ["idle", "headers", "body", "body with a link", "never reads"])
def test_a_crowd_from_the_same_address_locks_nobody_out(ladder, kind):
    links, script = ladder.links(), re.search(r"/assets/\w+\.js", fetch(ladder.url)[1])[0]
    start = {
        "idle": b"",
        "headers": get("/")[:-4],
        "body": post("/entrant/" + "0" * 40) + BODY[:9],
        "body with a link": post(links["Bob"]) + BODY[:9000],
        "never reads": get(script) * 1000,
    }[kind]
    with contextlib.ExitStack() as exits:
        upload = connect(ladder, exits, post(links["Ann"]) + BODY[:100])
        assert fetch(ladder.url)[0] == 200
        for _ in range(CROWD):
            connect(ladder, exits, start)
        assert fetch(ladder.url)[0] == 200
        connections = psutil.Process(ladder.process.pid).net_connections
        most = MOST_FOR_A_LINK + 2 if kind == "body with a link" else OPEN_FILES // 2
        until(lambda: len(connections()) <= most)
        upload.sendall(BODY[100:])
        assert upload.makefile("rb").readline().split()[1] == b"200"
    eventually(lambda: "being checked" not in fetch(links["Ann"])[1])
