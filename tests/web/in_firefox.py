"""`make compat` runs this test, which needs Firefox and geckodriver on the PATH."""

import json
import shutil
import subprocess
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.kit import until
from tests.web.tables import CHOICES, MOVES, READY, serve_short_games

RECORD_ERRORS = "window.errors = []; addEventListener('error', (e) => errors.push(e.message));"


class Firefox:
    """A Firefox is one session of the WebDriver protocol."""

    def __init__(self, url):
        self._url, self._opener = f"{url}/session", build_opener(ProxyHandler({}))
        launcher = Path(shutil.which("firefox"))
        # geckodriver refuses a launcher, and conda-forge keeps the program itself beside that.
        binary = next(launcher.parent.glob("FirefoxApp/firefox"), launcher)
        options = {"moz:firefoxOptions": {"binary": str(binary), "args": ["-headless"]}}
        self._url += "/" + self.send("", capabilities={"alwaysMatch": options})["sessionId"]

    def send(self, path, method="POST", **body):
        headers = {"Content-Type": "application/json"}
        request = Request(self._url + path, json.dumps(body).encode(), headers, method=method)
        with self._opener.open(request, timeout=120) as answer:
            return json.load(answer)["value"]

    def run(self, script, *arguments):
        return self.send("/execute/sync", script=script, args=arguments)

    def find(self, selector):
        return self.run("return document.querySelector(arguments[0])", selector)

    def text(self, selector):
        return self.run("return arguments[0].innerText", self.find(selector))

    def click(self, selector):
        until(lambda: self.find(selector))
        (element,) = self.find(selector).values()
        self.send(f"/element/{element}/click")


@pytest.fixture
def firefox():
    driver = subprocess.Popen(["geckodriver", "--port", "0"], stdout=subprocess.PIPE, text=True)
    try:
        browser = Firefox(f"http://{driver.stdout.readline().split()[-1]}")
        yield browser
        browser.send("", "DELETE")
    finally:
        driver.terminate()
        driver.communicate()


@pytest.fixture
def site(tmp_path):
    desk = serve_short_games(tmp_path)
    yield desk.url
    desk.stop()


def test_a_game_is_played_to_its_review(site, firefox):
    firefox.send("/url", url=f"{site}play")
    firefox.click("#lobby button")
    until(lambda: firefox.find("#table"))
    firefox.run(RECORD_ERRORS)
    until(lambda: firefox.find(READY))
    firefox.click("#table-ask")
    assert firefox.text("#table-hint").startswith("Hint: ")
    assert firefox.run("return document.documentElement.scrollHeight <= innerHeight")
    for _ in range(100):
        until(lambda: firefox.find(READY))
        if firefox.find("#table[data-state=over]"):
            break
        firefox.click(MOVES if firefox.find(MOVES) else CHOICES)
        time.sleep(0.2)
    assert "You" in firefox.text("#table-scores")
    firefox.click("#table-result:not(.settling) #table-open-review")
    until(lambda: firefox.find("#table-review:not([hidden]) #steps > *"))
    assert firefox.run("return errors") == []
