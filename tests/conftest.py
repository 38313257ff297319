import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Compiling takes most of the tests' time, and a quarter less with fewer optimisations. Such code
# must stay out of the real cache. test_fast_path also runs it as users get it.
os.environ["NUMBA_OPT"] = "1"
os.environ["NUMBA_CACHE_DIR"] = str(Path(__file__).parent.parent / ".numba_cache")
gc.set_threshold(50_000)
os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    """No test sees the checkout's ./configs or leaves a ./runs behind."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def forgetting_loaded_files():
    """A game or trainer that one test loads must not turn up in another's menus."""
    from swiftroll import registry

    shelves = registry.GAMES.added, registry.TRAINERS.added, registry._files
    shelves += registry.GAMES.classes, registry.TRAINERS.classes, registry._factories
    before = [dict(shelf) for shelf in shelves]
    yield
    for shelf, content in zip(shelves, before, strict=True):
        shelf.clear()
        shelf.update(content)


@pytest.fixture
def cli():
    """Run the real command. It must exit with `status`, and never with a traceback."""

    def run(*arguments, status=0, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "swiftroll", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"PYTHONUTF8": "1"} | environment,
            timeout=300,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def window():
    """Opens windows as `window_driver.Driver` does, and closes them afterwards."""
    from window_driver import Driver

    opened = []

    def open_one(*arguments, **settings):
        opened.append(Driver(*arguments, **settings))
        return opened[-1]

    yield open_one
    for driver in opened:
        driver.close()
