"""The client of `arena submit`, against small servers on loopback."""

import contextlib
import io
import json
import socket
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from shutil import which

import pytest
from werkzeug.wrappers import Request

from arena.errors import ArenaError, InputError
from arena.ladder import submit

PATH = "/entrant/5ec2e7"


@pytest.fixture
def serve(monkeypatch):
    """Start a server that takes uploads or, with a `status`, redirects `to` an address."""
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("all_proxy", "socks5://127.0.0.1:1")
    exits = contextlib.ExitStack()

    def start(status=200, to="", pause=0.0, tls=None):
        seen = []

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body, size = io.BytesIO(), int(self.headers.get("Content-Length", 0))
                while body.tell() < size:
                    body.write(self.rfile.read(min(1 << 14, size - body.tell())))
                    time.sleep(pause)
                kind = self.headers.get("Content-Type")
                files = Request.from_values(data=body.getvalue(), content_type=kind).files
                sent = [(file.filename, file.read()) for file in files.values()]
                seen.append((self.command, self.path, *sent))
                self.send_response(status)
                self.send_header("Location", to)
                self.end_headers()
                self.wfile.write(json.dumps({"upload": 3, "admitted": True}).encode())

            do_GET = do_POST = answer

            def log_message(self, *words):
                pass

        server = exits.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        exits.callback(server.shutdown)
        return f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}{PATH}", seen

    with exits:
        yield start


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_gets_the_upload_again_and_the_verdict_comes_from_there(serve, status):
    new, seen = serve()
    old, _ = serve(status, new)
    receipt = submit.send(old, 'zoë "1".py', b"\r\n--code")
    assert receipt == (new, 3)
    assert submit.await_verdict(receipt, print)["admitted"]
    assert seen == [("POST", PATH, ('zoë "1".py', b"\r\n--code")), ("GET", f"{PATH}/uploads/3")]


@pytest.mark.parametrize(
    ("to", "words"), [(PATH, "again and again"), ("ftp://127.0.0.1/", "without HTTPS")]
)
def test_a_redirect_that_leads_nowhere_is_an_error_without_the_link(serve, to, words):
    with pytest.raises(InputError, match=words) as error:
        submit.send(serve(302, to)[0], "bot.py", b"code")
    assert PATH not in str(error.value)


@pytest.mark.skipif(not which("openssl"), reason="needs openssl for a certificate")
def test_a_redirect_may_lead_to_https_and_never_away_from_it(serve, tmp_path, monkeypatch):
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key "
        "-out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    safe, _ = serve(tls=tls)
    with pytest.raises(ArenaError, match="certificate"):
        submit.send(safe, "bot.py", b"code")
    trusting = ssl.create_default_context(cafile=tmp_path / "cert")
    monkeypatch.setattr(submit, "_system_certificates", lambda: trusting)
    assert submit.send(serve(301, safe)[0], "bot.py", b"code").link == safe
    plain, seen = serve()
    with pytest.raises(InputError, match="without HTTPS"):
        submit.send(serve(307, plain, tls=tls)[0], "bot.py", b"code")
    assert seen == []


def test_it_gives_up_when_nothing_moves(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(submit, "PATIENCE_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        link = f"http://127.0.0.1:{deaf.getsockname()[1]}{PATH}"
        with pytest.raises(ArenaError, match="nothing moved"):
            submit.send(link, "bot.py", bytes(1 << 20))


@pytest.mark.long
def test_a_steady_upload_may_take_longer_than_the_patience(serve, monkeypatch):
    """The server reads with many short pauses, which add up to twice PATIENCE_SECONDS."""
    monkeypatch.setattr(submit, "PATIENCE_SECONDS", 2.5)
    link, seen = serve(pause=0.025)
    submit.send(link, "bot.zip", data := bytes(200 << 14))
    assert seen == [("POST", PATH, ("bot.zip", data))]
