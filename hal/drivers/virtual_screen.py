"""The mouse driver's view of the screen: its coordinates, and the pointer in text modes.

In every mode the virtual screen is 640 units wide. A text cell is 8 units high.
"""

from typing import NamedTuple

from hal.bios.video import VideoBios
from hal.drivers.mouse_state import MouseState, Range
from hal.ega import crtc

_WIDTH = 640


class Covered(NamedTuple):
    """The cell that the text pointer is in. `under` and `drawn` are attribute and character."""

    offset: int
    under: int
    drawn: int


class VirtualScreen:
    def __init__(self, video: VideoBios) -> None:
        self._ega, self._cells = video.ega, video.cells
        self.covered: Covered | None = None

    @property
    def size(self) -> tuple[int, int]:
        return _WIDTH, self._cells.rows * 8 if self._cells.is_text else self._ega.size[1]

    @property
    def scale(self) -> tuple[float, float]:
        """Units to a pixel, across and down."""
        down = 8 / self._ega.crtc.row_height if self._cells.is_text else 1
        return _WIDTH / self._ega.size[0], down

    def reported(self, x: int, y: int) -> tuple[int, int]:
        """A position as programs get it: cut down to a whole cell or pixel, in 16 bits."""
        narrow = self._cells.columns == 40
        across, down = (16 if narrow else 8, 8) if self._cells.is_text else (2 if narrow else 1, 1)
        return x & -across & 0xFFFF, y & -down & 0xFFFF

    def _edges(self, limits: Range, axis: int) -> Range:
        """The positions at the window's two edges. A range beyond the screen is spread over it."""
        return min(limits[0], 0), max(limits[1], self.size[axis] - 1)

    def position_of(self, pixel: int, limits: Range, axis: int) -> int:
        """Where the host's mouse is on one axis, in units."""
        low, high = self._edges(limits, axis)
        if (low, high) == (0, self.size[axis] - 1):
            return int(pixel * self.scale[axis])
        return low + pixel * (high - low) // max(self._ega.size[axis] - 1, 1)

    def pointer_place(self, state: MouseState) -> tuple[int, int]:
        """Where the pointer is drawn.

        A range half as large again as the screen is the program's own scale, and the pointer
        stays under the hand. With a smaller excess the program still counts in pixels.
        """
        place = []
        for axis, at in enumerate((state.x, state.y)):
            (low, high), extent = self._edges(state.ranges[axis], axis), self.size[axis]
            is_scaled = 2 * (high - low + 1) >= 3 * extent
            place.append(round((at - low) * (extent - 1) / (high - low)) if is_scaled else at)
        return place[0], place[1]

    def draw_text_pointer(self, state: MouseState) -> None:
        cells, (x, y) = self._cells, self.pointer_place(state)
        row, column = y // 8, x * cells.columns // _WIDTH
        if not (0 <= row < cells.rows and 0 <= column < cells.columns):
            return
        offset = cells.offset(cells.active_page, row, column)
        if state.text_masks is None:
            self._ega.crtc.set_address(crtc.CURSOR_LOCATION, offset // 2)
            self._ega.changes += 1
            return
        under = cells.get(offset)
        drawn = under & state.text_masks[0] ^ state.text_masks[1]
        self.covered = Covered(offset, under, drawn)
        self._ega.planes[1][offset], self._ega.planes[0][offset] = divmod(drawn, 256)

    def erase_text_pointer(self, blindly: bool) -> None:
        before, self.covered = self.covered, None
        if before:
            for plane, shift in zip(self._ega.planes, (0, 8), strict=False):
                untouched = plane[before.offset] == before.drawn >> shift & 0xFF
                if untouched or blindly:
                    plane[before.offset] = before.under >> shift & 0xFF
                self._ega.changes += not untouched
