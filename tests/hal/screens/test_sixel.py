"""The size and place of a sixel picture, and of clicks on it."""

import numpy as np
import pytest

from hal import Machine, Mouse
from hal.screens.sixel import SixelScreen
from hal.screens.terminal import Terminal
from tests.support.terminal_models import BLANK, XTERM, Model

# A window of 964x556, less its border and its last row of text.
LARGE_XTERM = Terminal(True, sixel=True, cell=(12, 23), area=(960, 529), pixel_mouse=True)
SYNCTERM = Terminal(True, sixel=True, cell=(8, 16), area=(640, 384), rows=25)


def screen_on(terminal, baud=None, mode=0x10):
    pc = Machine()
    pc.interrupt(0x10, ax=mode)
    return SixelScreen(pc, terminal, 10 / baud if baud else 0)


@pytest.mark.parametrize(
    ("terminal", "baud", "mode", "place"),
    [
        (LARGE_XTERM, None, 0x10, (120, 0, 704, 528)),
        (LARGE_XTERM, None, 0x0D, (120, 0, 704, 528)),
        (LARGE_XTERM._replace(area=(640, 600)), None, 0x10, (0, 46, 640, 480)),
        (LARGE_XTERM._replace(area=(640, 460)), None, 0x10, (0, 0, 640, 456)),
        (LARGE_XTERM, 115_200, 0x10, (0, 0, 640, 350)),
        (SYNCTERM, None, 0x10, (0, 0, 640, 350)),
    ],
)
def test_on_a_fast_line_it_is_four_by_three_and_as_large_as_fits(terminal, baud, mode, place):
    model = Model(XTERM)
    model.feed(screen_on(terminal, baud, mode).update())

    rows, columns = (np.flatnonzero((model._pixels != BLANK).any(axis=it)) for it in (1, 0))
    assert (columns[0], rows[0], len(columns), len(rows)) == place


def test_clicks_land_on_the_pixel_that_is_shown_and_none_counts_beside_the_picture():
    screen = screen_on(LARGE_XTERM)

    def click(x, y):
        return screen.receive(b"\x1b[<0;%d;%dM\x1b[<0;%d;%dm" % ((x + 1, y + 1) * 2))

    assert click(120, 0) == [Mouse(0, 0, 1), Mouse(0, 0)]
    assert click(120 + 352, 264) == [Mouse(320, 175, 1), Mouse(320, 175)]
    assert click(823, 527) == [Mouse(639, 349, 1), Mouse(639, 349)]
    assert not any(it.buttons for it in click(119, 100) + click(824, 100) + click(300, 528))
