"""INT 33h, a Microsoft-compatible driver for a three-button mouse.

The host's pointer is absolute, so sensitivity and mickey ratios change the motion counters and
not where the pointer goes. Left out: light pen emulation, state save, alternate handlers.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from math import floor
from typing import NamedTuple

from hal.bios.vectors import Routines
from hal.bios.video import VideoBios
from hal.bus import Bus
from hal.device import Device
from hal.drivers.pointer import ARROW, Pointer, Shape
from hal.ega import crtc
from hal.events import Event, Mouse
from hal.registers import Registers, linear, log_unknown, signed
from hal.scheduler import Scheduler

BUTTONS = 3
MOVED = 0x01  # then two bits a button: pressed, released
_VIRTUAL_WIDTH = 640
_REDRAWING = {0x00, 0x01, 0x02, 0x04, 0x07, 0x08, 0x0A, 0x10, 0x21}
_VERSION, _PS2_MOUSE = 0x0805, 0x0400


class _Transitions:
    """How often a button went down (or up) since the program asked, and where it last did."""

    count = x = y = 0


class _Covered(NamedTuple):
    """The cell that the text pointer is in, as attribute and character."""

    offset: int
    under: int
    drawn: int


class MouseDriver(Device):
    _mickeys: list[float]
    _page: int
    _shape: Shape
    _x: int
    _y: int

    def __init__(
        self, bus: Bus, video: VideoBios, routines: Routines, scheduler: Scheduler, installed: bool
    ) -> None:
        self._ega, self._bus, self._video, self._cells = video.ega, bus, video, video.cells
        self._routines, self._scheduler = routines, scheduler
        self.interrupts = {0x33: self.interrupt} if installed else {}
        self.is_installed, self.buttons = installed, 0
        self._host_position: tuple[int, int] | None = None
        self._covered: _Covered | None = None
        self._sensitivity = (50, 50, 50)
        self._functions: dict[int, Callable[[Registers], None]] = {
            0x00: self._reset,
            0x01: self._show,
            0x02: self._hide,
            0x04: self._set_position,
            0x07: self._set_range,
            0x08: self._set_range,
            0x09: self._set_graphics_cursor,
            0x0A: self._set_text_cursor,
            0x0C: self._set_handler,
            0x0F: self._set_mickey_ratio,
            0x10: self._set_exclusion,
            0x14: self._set_handler,
            0x1A: self._set_sensitivity,
            0x1D: self._set_page,
            0x21: self._reset,
        }
        self._reset(Registers())
        video.after_mode_set = self._after_mode_set

    def interrupt(self, regs: Registers) -> None:
        function = self._functions.get(regs.ax, self._report)
        with self.lifted(blindly=True) if regs.ax in _REDRAWING else nullcontext():
            function(regs)

    def _report(self, regs: Registers) -> None:
        function = regs.ax
        if function == 0x03:
            self._scheduler.idle("mouse position")
            regs.bx = self.buttons
            regs.cx, regs.dx = self._position()
        elif function in (0x05, 0x06):
            button = min(regs.bx, BUTTONS - 1)
            record = (self._presses if function == 0x05 else self._releases)[button]
            if not record.count:
                self._scheduler.idle(f"mouse {function} {button}")
            regs.ax, regs.bx, regs.cx, regs.dx = self.buttons, record.count, record.x, record.y
            record.count = 0
        elif function == 0x0B:
            self._scheduler.idle("mouse motion")
            regs.cx, regs.dx = (floor(mickeys) & 0xFFFF for mickeys in self._mickeys)
            self._mickeys = [mickeys % 1 for mickeys in self._mickeys]
        elif function == 0x1B:
            regs.bx, regs.cx, regs.dx = self._sensitivity
        elif function == 0x1E:
            regs.bx = self._page
        elif function == 0x24:
            regs.bx, regs.cx = _VERSION, _PS2_MOUSE
        else:
            log_unknown(0x33, regs)

    def end_program(self) -> None:
        self._call_mask = 0

    def take(self, event: Event) -> None:
        if not (isinstance(event, Mouse) and self.is_installed):
            return
        across, down = self._scale()
        position = int(event.x * across), int(event.y * down)
        before = self._host_position or (self._x, self._y)
        self._host_position = position
        conditions = MOVED if position != before else 0
        for axis in (0, 1):
            self._mickeys[axis] += (position[axis] - before[axis]) * self._mickey_ratio[axis] / 8
        with self.lifted(blindly=True):
            self._place(*position)
        for button in range(BUTTONS):
            if (self.buttons ^ event.buttons) >> button & 1:
                pressed = event.buttons >> button & 1
                record = (self._presses if pressed else self._releases)[button]
                record.count = min(record.count + 1, 0x7FFF)
                record.x, record.y = self._position()
                conditions |= (2 if pressed else 4) << 2 * button
        self.buttons = event.buttons & 7
        if conditions & self._call_mask:
            regs = Registers(ax=conditions, bx=self.buttons)
            regs.cx, regs.dx = self._position()
            regs.si, regs.di = (floor(mickeys) & 0xFFFF for mickeys in self._mickeys)
            self._routines.call(self._handler, regs)

    @property
    def shown(self) -> bool:
        return self._show_counter == 0

    @property
    def pointer(self) -> Pointer | None:
        """The graphics pointer, if it is on the screen."""
        if self._cells.is_text or not self.shown or self._page != self._cells.active_page:
            return None
        return Pointer(self._shape, int(self._x / self._scale()[0]), self._y)

    @contextmanager
    def lifted(self, blindly: bool = False) -> Iterator[None]:
        """Take the text pointer out of video memory for a while.

        A driver puts the old cell back `blindly`, over whatever the program has written there.
        A host that only wants to look must not.
        """
        before, self._covered = self._covered, None
        if before:
            for plane, shift in zip(self._ega.planes, (0, 8), strict=False):
                untouched = plane[before.offset] == before.drawn >> shift & 0xFF
                if untouched or blindly:
                    plane[before.offset] = before.under >> shift & 0xFF
                self._ega.changes += not untouched
        try:
            yield
        finally:
            if self._cells.is_text and self.shown and not self._covered:
                self._draw_text_pointer()
            self._ega.changes += self._covered != before

    def _draw_text_pointer(self) -> None:
        cells = self._cells
        row, column = self._y // 8, self._x * cells.columns // _VIRTUAL_WIDTH
        if not (0 <= row < cells.rows and 0 <= column < cells.columns):
            return
        offset = cells.offset(cells.active_page, row, column)
        if self._text_masks is None:
            self._ega.crtc.set_address(crtc.CURSOR_LOCATION, offset // 2)
            self._ega.changes += 1
            return
        under = cells.get(offset)
        drawn = under & self._text_masks[0] ^ self._text_masks[1]
        self._covered = _Covered(offset, under, drawn)
        self._ega.planes[1][offset], self._ega.planes[0][offset] = divmod(drawn, 256)

    def _scale(self) -> tuple[float, float]:
        """Virtual screen units to a pixel. A text cell is always 8 units high."""
        down = 8 / self._ega.crtc.row_height if self._cells.is_text else 1
        return _VIRTUAL_WIDTH / self._ega.size[0], down

    def _position(self) -> tuple[int, int]:
        narrow = self._cells.columns == 40
        across, down = (16 if narrow else 8, 8) if self._cells.is_text else (2 if narrow else 1, 1)
        return self._x & -across & 0xFFFF, self._y & -down & 0xFFFF

    def _place(self, x: int, y: int) -> None:
        (left, right), (top, bottom) = self._ranges
        self._x, self._y = max(left, min(x, right)), max(top, min(y, bottom))
        self._hide_if_excluded()

    def _hide_if_excluded(self) -> None:
        """Once any part of the pointer touches the region, it is hidden until shown again."""
        if self._exclusion and self.shown:
            left, top, right, bottom = self._exclusion
            if self._cells.is_text:
                (x, y), size = map(signed, self._position()), 7
            else:
                x, y, size = self._x - self._shape.hot_x, self._y - self._shape.hot_y, 15
            if left - size <= x <= right and top - size <= y <= bottom:
                self._show_counter = -1

    def _fit_screen(self) -> None:
        height = self._cells.rows * 8 if self._cells.is_text else self._ega.size[1]
        self._ranges = [(0, _VIRTUAL_WIDTH - 1), (0, height - 1)]
        self._show_counter = -1
        self._exclusion: tuple[int, int, int, int] | None = None
        self._host_position = None

    def _after_mode_set(self) -> None:
        self._covered = None
        self._fit_screen()
        self._place(self._x, self._y)

    def _reset(self, regs: Registers) -> None:
        self._fit_screen()
        self._x, self._y = ((last + 1) // 2 for _, last in self._ranges)
        self._shape = ARROW
        self._text_masks: tuple[int, int] | None = 0x77FF, 0x7700  # None: the hardware cursor
        self._presses = [_Transitions() for _ in range(BUTTONS)]
        self._releases = [_Transitions() for _ in range(BUTTONS)]
        self._mickeys, self._mickey_ratio = [0.0, 0.0], (8, 16)
        self._call_mask, self._handler = 0, (0, 0)
        self._page = 0
        regs.ax, regs.bx = 0xFFFF, BUTTONS

    def _show(self, regs: Registers) -> None:
        self._show_counter = min(self._show_counter + 1, 0)
        self._exclusion = None

    def _hide(self, regs: Registers) -> None:
        self._show_counter -= 1

    def _set_position(self, regs: Registers) -> None:
        self._place(signed(regs.cx), signed(regs.dx))

    def _set_range(self, regs: Registers) -> None:
        low, high = sorted((signed(regs.cx), signed(regs.dx)))
        self._ranges[regs.ax - 0x07] = low, high
        self._place(self._x, self._y)

    def _set_graphics_cursor(self, regs: Registers) -> None:
        masks = self._bus.read(linear(regs.es, regs.dx), 64)
        self._shape = Shape(masks, signed(regs.bx), signed(regs.cx))

    def _set_text_cursor(self, regs: Registers) -> None:
        self._text_masks = None if regs.bx else (regs.cx, regs.dx)
        if regs.bx:
            self._video.set_cursor_shape(regs.cl << 8 | regs.dl)

    def _set_handler(self, regs: Registers) -> None:
        before = self._call_mask, self._handler
        self._call_mask, self._handler = regs.cx, (regs.es, regs.dx)
        if regs.ax == 0x14:
            regs.cx, (regs.es, regs.dx) = before

    def _set_mickey_ratio(self, regs: Registers) -> None:
        if signed(regs.cx) > 0 and signed(regs.dx) > 0:
            self._mickey_ratio = regs.cx, regs.dx

    def _set_exclusion(self, regs: Registers) -> None:
        left, right = sorted((signed(regs.cx), signed(regs.si)))
        top, bottom = sorted((signed(regs.dx), signed(regs.di)))
        self._exclusion = left, top, right, bottom
        self._hide_if_excluded()

    def _set_sensitivity(self, regs: Registers) -> None:
        self._sensitivity = min(regs.bx, 100), min(regs.cx, 100), min(regs.dx, 100)

    def _set_page(self, regs: Registers) -> None:
        self._page = regs.bx
