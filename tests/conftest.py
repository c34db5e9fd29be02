import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["PYTHONHASHSEED"] = "0"  # or each command would start twice to set it
import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.kit", "arena.testing")

from tests.kit import Desk, is_alive  # noqa: E402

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
    for process in filter(is_alive, desk.started):
        process.kill()
        process.wait()
