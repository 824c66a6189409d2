import os
import shutil
import signal
import subprocess
import sys

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

import ohio_lab as ol

# uv installs no bytecode, so each kernel and command that a test starts would compile its imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A shell that runs the tests in the background would pass on its deafness to Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
matplotlib.use("Agg")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)  # fmt: skip
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    from matplotlib import pyplot

    pyplot.close("all")


@pytest.fixture(scope="session")
def mixed_run():
    return ol.simulate("ohio", ["counter", "counter", "novice", "random"], games=3_000, seed=1)


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        if os.environ.get("OHIO_LAB_REQUIRE_BROWSER"):
            pytest.fail("OHIO_LAB_REQUIRE_BROWSER is set, but Chromium is not installed.")
        pytest.skip("Chromium is not installed, so the table is not tested in a browser.")
    return path


WARM_UP = """
import ohio_lab as ol
rules = ol.rules("{0}")
for bot in ("random", "novice", "counter", "expert", "casual"):
    ol.simulate(rules, bot, games=1, threads=1)
state = ol.State(rules, seed=1)
state.apply(state.ask("master(samples=1)"))
ol.play(rules, ["Ana"], seed=1).hint()
"""


def pytest_sessionstart(session):
    """Compile each game's bots on a core of its own, or both workers would compile them all."""
    config = session.config
    if config.getoption("numprocesses") and config.args_source.name == "TESTPATHS":
        scripts = [WARM_UP.format(game) for game in ("ohio", "peskac")]
        for process in [subprocess.Popen([sys.executable, "-c", script]) for script in scripts]:
            process.wait()
