"""The looks, measured in light as an eye would see them. No window is needed."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from hal import Machine
from hal.ega.frame import Frame
from hal.hosts.monitors import MONITORS, SHARP
from hal.hosts.scaler import Scaler, enlarged
from hal.hosts.tube import best_height
from tests.support.programs import retro

CRT, COLOURS = MONITORS["crt"], Machine().frame().palette
BLUE, GREY, WHITE = 1, 7, 15


def light(pixels):
    """By the sRGB standard's curve, which is not quite the one that the tube assumes."""
    level = pixels / 255
    return np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)


def light_of_rows(colour, lines, height, look=CRT):
    field = Frame(np.full((lines, 8), colour, np.uint8), COLOURS)
    return light(enlarged(field, (16, height), look)[:, 8]).sum(axis=1)


@pytest.mark.parametrize("size", [(1280, 960), (1440, 1080), (936, 702)])
def test_sharp_is_the_frame_enlarged_by_area(size):
    frame = Frame(np.random.default_rng(1).integers(0, 16, (35, 64), dtype=np.uint8), COLOURS)
    width, height = size[0] // 8 * 8 // 10, size[1] // 10
    exact = Image.fromarray(frame.rgb()).resize((64 * width, 35 * height), Image.NEAREST)

    by_area = np.array(exact.reduce((64, 35)), int)
    assert abs(enlarged(frame, (width, height), SHARP) - by_area).max() <= 2 * 255 / 32 + 2


@pytest.mark.parametrize("name", MONITORS)
@pytest.mark.parametrize("size", [(256, 192), (288, 216), (100, 75), (9, 7)])
def test_redrawing_only_the_changes_gives_the_same_picture_as_redrawing_all(name, size):
    chance = np.random.default_rng(1)
    indices = chance.integers(0, 16, (70, 128), dtype=np.uint8)
    scaler, surface = Scaler(indices.shape, size, MONITORS[name]), np.zeros(size[::-1], np.uint32)
    for _ in range(20):
        for y, x in chance.integers(0, (70, 128), (3, 2)):
            indices[y : y + chance.integers(1, 9), x : x + chance.integers(1, 30)] = y % 16
        frame = Frame(indices.copy(), COLOURS)
        scaler.paint(frame, surface)

        shown = surface.view(np.uint8).reshape(*surface.shape, 4)[..., :3]
        assert (shown == enlarged(frame, size, MONITORS[name])).all()


@pytest.mark.parametrize("shape", [(1, 8), (512, 2048), (344, 640), (2, 2048)])
@pytest.mark.parametrize("size", [(4, 3), (1280, 960)])
def test_any_frame_that_the_crtc_can_make_is_shown(shape, size):
    shown = enlarged(Frame(np.full(shape, BLUE, np.uint8), COLOURS), size, CRT)

    assert shown[..., 2].all() and not shown[..., :2].any()


@pytest.mark.parametrize("lines", [200, 350])
@pytest.mark.parametrize("colour", [BLUE, GREY, WHITE])
def test_no_size_has_bands_of_light_and_dark(lines, colour):
    for height in range(300, 2200, 37):
        rows = light_of_rows(colour, lines, height)
        window = np.hanning(height)
        waves = abs(np.fft.rfft((rows / rows.mean() - 1) * window)) * 2 / window.sum()

        assert waves[: min(lines * 3 // 4, height // 4)].max() < 0.01, height


@pytest.mark.parametrize(("lines", "kept", "gap"), [(350, 0.85, 0.7), (200, 0.75, 0.4)])
def test_the_picture_stays_bright_and_200_lines_have_the_deeper_gaps(lines, kept, gap):
    for colour in range(1, 16):
        sharp = light_of_rows(colour, lines, 960, SHARP).mean()
        assert kept <= light_of_rows(colour, lines, 960).mean() / sharp <= 1.01

    rows = light_of_rows(GREY, lines, 960)
    assert abs(np.fft.rfft(rows - rows.mean())).argmax() == lines
    assert gap - 0.2 < rows.min() / rows.mean() < gap


@pytest.mark.parametrize(
    ("room", "height"), [(702, 700), (768, 700), (960, 960), (1080, 1050), (2160, 2100)]
)
def test_common_screens_show_350_scan_lines(room, height):
    rows = light_of_rows(GREY, 350, height)

    assert (best_height(CRT, 350, room), best_height(SHARP, 350, room)) == (height, room)
    assert rows.min() < 0.8 * rows.mean()


def test_a_bright_line_glows_a_little_way_into_the_black():
    indices = np.zeros((350, 640), np.uint8)
    indices[:, 300:310] = WHITE
    row = enlarged(Frame(indices, COLOURS), (1280, 960), CRT)[481, ::2, 0]

    assert 0 == row[290] < row[298] < row[299] < 40 and row[310] == row[299]


@pytest.mark.parametrize(("name", "strongest"), [("amber", [0, 1, 2]), ("green", [1, 2, 0])])
def test_a_monochrome_tube_has_one_hue_and_tells_the_colours_apart(name, strongest):
    bars = Frame(np.tile(np.arange(16, dtype=np.uint8).repeat(40), (350, 1)), COLOURS)
    shown = enlarged(bars, (640, 350), MONITORS[name])[100, 20::40].astype(int)

    assert (np.argsort(-shown[1:]) == strongest).all()
    assert len(set(shown.sum(axis=1))) == 16
    assert shown[BLUE].max() > 50


def test_the_names_need_neither_numpy_nor_pygame():
    script = "import sys, hal.hosts.monitors; exit(bool({'numpy', 'pygame'} & set(sys.modules)))"

    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_public_names_are_the_four_and_retro_term_takes_them():
    assert list(MONITORS) == ["sharp", "crt", "amber", "green"]
    assert "--monitor {sharp,crt,amber,green}" in retro("term", "--help").stdout
