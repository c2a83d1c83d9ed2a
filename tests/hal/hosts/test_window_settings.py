"""WINDOW.CFG and TERMINAL.CFG, and the size of a window that has neither."""

from pathlib import Path

import pytest

from hal.hosts.window_settings import Choices, Placement, recall, remember, starting_size

SAMPLES = Path(__file__).parent / "samples"
PLACED = Placement((1400, 1100), (800, 600), (151, 120))
CHOSEN = Choices("amber", "pure", 4, is_muted=True, knows_panel=True)


@pytest.mark.parametrize(
    ("screen", "window"),
    [((800, 500), (640, 480)), ((1920, 1080), (1280, 960)), ((3840, 2160), (2560, 1920))],
)
def test_the_window_is_sized_from_the_desktop(screen, window):
    assert starting_size(screen) == window


@pytest.mark.parametrize("screen", [(1366, 768), (1440, 900), (1600, 1000), (2560, 1440)])
def test_the_window_fills_three_quarters_of_the_height_and_fits(screen):
    width, height = starting_size(screen)

    assert screen[1] * 3 / 4 <= height <= screen[1] - 64 and width * 3 == height * 4


@pytest.mark.parametrize("name", ["WINDOW.CFG", "TERMINAL.CFG"])
@pytest.mark.parametrize(("version", "choices"), [(1, Choices()), (2, CHOSEN)])
def test_each_version_is_read_whole(name, version, choices):
    assert recall(SAMPLES / f"version-{version}" / name) == (PLACED, choices)


def test_what_is_written_is_version_2(tmp_path):
    remember(tmp_path / "file", PLACED, CHOSEN)

    assert (tmp_path / "file").read_text() == (SAMPLES / "version-2/WINDOW.CFG").read_text()


@pytest.mark.parametrize(
    ("sound", "spoilt", "found"),
    [
        ("800", "8", (None, CHOSEN)),
        ("151", "true, 1", (PLACED._replace(place=None), CHOSEN)),
        ('"amber"', '["vga"]', (PLACED, Choices(**vars(CHOSEN) | {"monitor": Choices.monitor}))),
        ('"volume": 4', '"volume": 11', (PLACED, Choices(**vars(CHOSEN) | {"volume": 8}))),
        ('"version": 2', '"version": 3', (None, Choices())),
        ("}", "", (None, Choices())),
    ],
)
def test_only_what_is_damaged_takes_its_default(tmp_path, sound, spoilt, found):
    text = (SAMPLES / "version-2/WINDOW.CFG").read_text()
    (tmp_path / "file").write_text(text.replace(sound, spoilt))

    assert recall(tmp_path / "file") == found
