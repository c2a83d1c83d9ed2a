import os
import sys
from importlib.util import find_spec
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings

from tests.support import desktop as x11

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_sessionstart():
    if sys.platform == "win32":
        import ctypes

        # Wine starts a desktop process when one is first needed. If a child needed it first, it
        # would inherit the child's pipes, and reading them would never end.
        ctypes.windll.user32.GetDesktopWindow()


def pytest_itemcollected(item):
    if "desktop" in item.fixturenames:
        item.add_marker("window")
    if sys.platform == "win32" and (mark := item.get_closest_marker("posix")):
        item.add_marker(pytest.mark.skip(reason=f"needs {mark.args[0]}"))


def skipped_if_it_needs_the_cpu(report):
    """unicorn has no wheel for some computers. In CI, its absence is a failure."""
    is_missing = not (find_spec("unicorn") or os.environ.get("RETRO_NO_SKIPS"))
    if is_missing and report.failed and "unicorn" in f"{report.longrepr}{report.sections}":
        report.outcome, report.longrepr = "skipped", (report.fspath, 0, "needs unicorn")
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return skipped_if_it_needs_the_cpu((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return skipped_if_it_needs_the_cpu((yield))


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """Each test starts with an empty cache for `retro term`, and never touches the user's."""
    monkeypatch.setenv("RETRO_CACHE", str(tmp_path_factory.getbasetemp() / f"cache-{uuid4()}"))


@pytest.fixture
def desktop():
    with x11.desktop() as private:
        yield private
