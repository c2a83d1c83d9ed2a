"""The fixtures that pytest finds once retro-hal is installed.

syrupy is optional, so only the fixtures that need it load it.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from retro.testing.driver import Driver, start_in

FAILURES_FOLDER = "golden-failures"


@pytest.fixture
def start(tmp_path: Path) -> Iterator[Callable[..., Driver]]:
    """`retro.testing.start`. All of a test's programs share a data folder, and end with it."""
    with ExitStack() as running:
        yield lambda *words, **options: running.enter_context(
            start_in(tmp_path / "data", words, **options)
        )


@pytest.fixture
def golden_picture(request: pytest.FixtureRequest) -> Any:
    """As in `assert game.frame() == golden_picture`. `--snapshot-update` saves the picture."""
    snapshot = _snapshot(request)
    from retro.testing.golden import GoldenPicture

    name = re.sub(r"[^\w.-]+", "-", f"{request.path.stem}.{request.node.name}")
    failures = request.config.rootpath / FAILURES_FOLDER / name
    return snapshot.use_extension(type("Picture", (GoldenPicture,), {"failures": failures}))


@pytest.fixture
def golden_screen(request: pytest.FixtureRequest) -> Any:
    """As in `assert game.text == golden_screen`. `--snapshot-update` saves the text."""
    snapshot = _snapshot(request)
    from retro.testing.golden import GoldenScreen

    return snapshot.use_extension(GoldenScreen)


def _snapshot(request: pytest.FixtureRequest) -> Any:
    if not request.config.pluginmanager.hasplugin("syrupy"):
        pytest.fail("golden files need syrupy; run: pip install syrupy", pytrace=False)
    return request.getfixturevalue("snapshot")
