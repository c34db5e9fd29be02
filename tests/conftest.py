import os
import shutil

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["PYTHONHASHSEED"] = "0"  # or each command would start twice to set it
import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.kit", "arena.testing")

from tests.kit import Desk  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compiled_once():
    """Hundreds of commands are started, and need not each compile Arena."""
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        import compileall

        import arena

        compileall.compile_dir(os.path.dirname(arena.__file__), quiet=1)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    desk = Desk(tmp_path)
    yield desk
    desk.stop()


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    if not shutil.which("chromium"):
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """The test fails if the page logs, throws, opens a dialog or loads from elsewhere."""
    page = chromium.new_page(reduced_motion="reduce")
    page.set_default_timeout(60_000)
    page.trouble = trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on(
        "dialog",
        lambda dialog: dialog.accept() if dialog.type == "confirm" else trouble.append(dialog),
    )
    ours = "file:", "http://127.0.0.1:"
    page.on("request", lambda sent: sent.url.startswith(ours) or trouble.append(sent.url))
    yield page
    page.close()
    assert trouble == []
