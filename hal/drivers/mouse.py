"""INT 33h, a Microsoft-compatible driver for a three-button mouse.

The pointer follows the host's, so sensitivity and mickey ratios change the motion counters and
not where the pointer goes. Left out: light pen emulation.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from hal.bios import bda
from hal.bios.vectors import Routines
from hal.bios.video import VideoBios
from hal.bus import Bus
from hal.device import Device
from hal.drivers.hand import HostMouse
from hal.drivers.mouse_setup import PS2_MOUSE, RATE, VERSION, MouseSetup
from hal.drivers.mouse_state import BUTTONS, STATE_SIZE, MouseState, Range
from hal.drivers.pointer import Pointer, Shape
from hal.drivers.register_interface import RegisterInterface
from hal.drivers.virtual_screen import VirtualScreen
from hal.events import Event, Mouse
from hal.registers import FarPointer, Registers, linear, log_unknown, signed
from hal.scheduler import Scheduler

MOVED = 0x01  # in a call mask; two bits for each button follow it: pressed, released
_REDRAWING = {0x00, 0x01, 0x02, 0x04, 0x07, 0x08, 0x0A, 0x10, 0x17, 0x21}
_MODES = (*range(1, 7), 0x0D, 0x0E, 0x10)  # for function 29h, to which 0 means the end
_SHIFT_KEYS, _MOST_ALTERNATES = 0xE0, 3  # an alternate handler's mask names Shift, Ctrl and Alt


class MouseDriver(Device):
    def __init__(
        self, bus: Bus, video: VideoBios, routines: Routines, scheduler: Scheduler, installed: bool
    ) -> None:
        self._ega, self._bus, self._video, self._cells = video.ega, bus, video, video.cells
        self._routines, self._scheduler = routines, scheduler
        self.interrupts = {0x33: self.interrupt} if installed else {}
        self.is_installed, self.buttons = installed, 0
        self._screen, self._hand = VirtualScreen(video), HostMouse()
        self._fitted = self._whole_screen()
        self._state = MouseState(self._whole_screen())
        self._alternates: dict[int, tuple[int, FarPointer]] = {}  # mask and handler, by shift keys
        setup = MouseSetup(bus)
        self.roms = setup.roms if installed else {}
        self._is_enabled = True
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
            0x16: lambda regs: bus.write(linear(regs.es, regs.dx), self._state.pack()),
            0x17: self._restore_state,
            0x18: self._set_alternate_handler,
            0x19: self._get_alternate_handler,
            0x1D: lambda regs: setattr(self._state, "page", regs.bx),
            0x1F: self._enable,
            0x20: self._enable,
            0x21: self._reset,
            0x28: self._set_video_mode,
            **setup.functions,
        }
        self._register_interface = RegisterInterface(video.ega, bus)
        if installed:
            video.functions |= self._register_interface.functions
        video.after_mode_set = self._after_mode_set
        video.generator.after_new_rows = self._after_new_rows

    def interrupt(self, regs: Registers) -> None:
        function = self._functions.get(regs.ax, self._report)
        with self.lifted(blindly=True) if regs.ax in _REDRAWING else nullcontext():
            function(regs)

    def _report(self, regs: Registers) -> None:
        """The functions that only answer a question."""
        function, state = regs.ax, self._state
        if function == 0x03:
            self._scheduler.idle("mouse position")
            regs.bx = self.buttons
            regs.cx, regs.dx = self._position()
        elif function in (0x05, 0x06):
            button = min(regs.bx, BUTTONS - 1)
            record = (state.presses if function == 0x05 else state.releases)[button]
            if not record.count:
                self._scheduler.idle(f"mouse {function} {button}")
            regs.ax, regs.bx, regs.cx, regs.dx = self.buttons, record.count, record.x, record.y
            record.count = 0
        elif function == 0x0B:
            self._scheduler.idle("mouse motion")
            regs.cx, regs.dx = self._hand.take_counters()
        elif function == 0x15:
            regs.bx = STATE_SIZE
        elif function == 0x1E:
            regs.bx = state.page
        elif function == 0x23:
            regs.bx = 0  # the language is English
        elif function == 0x24:
            regs.bx, regs.cx = VERSION, PS2_MOUSE << 8
        elif function == 0x25:
            cursor = (0 if state.text_masks else 1) if self._cells.is_text else 2
            regs.ax, regs.bx, regs.cx, regs.dx = cursor << 12 | RATE << 8, 0, 0, 0
        elif function == 0x26:
            regs.bx = 0 if self._is_enabled else 0xFFFF
            regs.cx, regs.dx = (extent - 1 for extent in self._screen.size)
        elif function == 0x27:
            self._scheduler.idle("mouse motion")
            regs.ax, regs.bx = state.text_masks or divmod(self._bus.word(bda.CURSOR_SHAPE), 256)
            regs.cx, regs.dx = self._hand.take_counters()
        elif function == 0x29:
            regs.cx, regs.ds, regs.dx = next((it for it in _MODES if it > regs.cx), 0), 0, 0
        elif function == 0x2A:
            answer = state.show_counter, state.shape.hot_x, state.shape.hot_y, PS2_MOUSE
            regs.ax, regs.bx, regs.cx, regs.dx = (value & 0xFFFF for value in answer)
        elif function == 0x31:
            regs.ax, regs.cx, regs.bx, regs.dx = (end & 0xFFFF for it in state.ranges for end in it)
        else:
            log_unknown(0x33, regs)

    def end_program(self) -> None:
        self._state.call_mask, self._alternates = 0, {}
        self._hand.follow_the_host()

    def take(self, event: Event) -> None:
        if not (isinstance(event, Mouse) and self.is_installed and self._is_enabled):
            return
        state = self._state
        conditions = MOVED if self._move(event) else 0
        for button in range(BUTTONS):
            if (self.buttons ^ event.buttons) >> button & 1:
                pressed = event.buttons >> button & 1
                record = (state.presses if pressed else state.releases)[button]
                record.count = min(record.count + 1, 0x7FFF)
                record.x, record.y = self._position()
                conditions |= (2 if pressed else 4) << 2 * button
        self.buttons = event.buttons & 7
        keys = self._shift_keys()
        mask, handler = self._alternates.get(keys, (0, state.handler))
        if not conditions & mask & ~_SHIFT_KEYS:
            keys, mask, handler = 0, state.call_mask, state.handler
        if conditions & mask:
            regs = Registers(ax=conditions | keys, bx=self.buttons)
            regs.cx, regs.dx = self._position()
            regs.si, regs.di = self._hand.counters()
            self._routines.call(handler, regs)

    def _shift_keys(self) -> int:
        flags = self._bus.ram[bda.SHIFT_FLAGS]
        return bool(flags & 0x03) << 5 | (flags & 0x0C) << 4

    def _move(self, event: Mouse) -> bool:
        """Move the pointer and the motion counters, and say whether the mouse moved at all."""
        state, screen, hand, scale = self._state, self._screen, self._hand, self._screen.scale
        x, y = screen.pointer_place(state)
        step = hand.step(event, (int(x / scale[0]), int(y / scale[1])))
        width, height = self._ega.size
        if self.wants_motion and not (0 <= event.x < width and 0 <= event.y < height):
            hand.is_relative = True
        position = [state.x, state.y]
        for axis in (0, 1):
            units = step[axis] * scale[axis]
            hand.count(axis, units * state.mickey_ratio[axis] / 8)
            if hand.is_relative:
                position[axis] += round(units)
            else:
                position[axis] = screen.position_of(event[axis], state.ranges[axis], axis)
        with self.lifted(blindly=True):
            self._place(*position)
        return any(step)

    @property
    def shown(self) -> bool:
        return self._state.show_counter == 0

    @property
    def wants_motion(self) -> bool:
        """Whether the program steers by the mouse's motion, with the pointer hidden.

        A host may then hold the mouse, and post positions beyond the edges of the frame.
        """
        return self._hand.reads_motion and not self.shown

    @property
    def pointer(self) -> Pointer | None:
        """The graphics pointer, if it is on the screen."""
        state = self._state
        if self._cells.is_text or not self.shown or state.page != self._cells.active_page:
            return None
        x, y = self._screen.pointer_place(state)
        return Pointer(state.shape, int(x / self._screen.scale[0]), y)

    @contextmanager
    def lifted(self, blindly: bool = False) -> Iterator[None]:
        """Take the text pointer out of video memory for a while.

        A real driver puts the old cell back `blindly`, over whatever the program has written
        there since. A host that only wants to look at the screen keeps what was written.
        """
        screen, before = self._screen, self._screen.covered
        screen.erase_text_pointer(blindly)
        try:
            yield
        finally:
            if self._cells.is_text and self.shown and not screen.covered:
                screen.draw_text_pointer(self._state)
            self._ega.changes += screen.covered != before

    def _position(self) -> tuple[int, int]:
        return self._screen.reported(self._state.x, self._state.y)

    def _place(self, x: int, y: int) -> None:
        state = self._state
        (left, right), (top, bottom) = state.ranges
        state.x, state.y = max(left, min(x, right)), max(top, min(y, bottom))
        self._hide_if_excluded()

    def _hide_if_excluded(self) -> None:
        """Once any part of the pointer touches the region, it is hidden until shown again."""
        state = self._state
        if state.exclusion and self.shown:
            left, top, right, bottom = state.exclusion
            if self._cells.is_text:
                (x, y), size = map(signed, self._position()), 7
            else:
                x, y, size = state.x - state.shape.hot_x, state.y - state.shape.hot_y, 15
            if left - size <= x <= right and top - size <= y <= bottom:
                state.show_counter = -1

    def _whole_screen(self) -> list[Range]:
        return [(0, max(extent - 1, 0)) for extent in self._screen.size]

    def _after_mode_set(self) -> None:
        state = self._state
        self._screen.covered = self._hand.last = state.exclusion = None
        self._fitted, state.ranges = self._whole_screen(), self._whole_screen()
        state.show_counter = -1
        self._place(state.x, state.y)
        self._register_interface.take_defaults()

    def _after_new_rows(self) -> None:
        """A new font changes the rows. The range follows, unless the program has set its own."""
        state, before, self._fitted = self._state, self._fitted, self._whole_screen()
        if state.ranges[1] == before[1]:
            state.ranges[1] = self._fitted[1]
            self._place(state.x, state.y)

    def _reset(self, regs: Registers) -> None:
        self._fitted, self._state = self._whole_screen(), MouseState(self._whole_screen())
        self._hand, self._is_enabled, self._alternates = HostMouse(), True, {}
        regs.ax, regs.bx = 0xFFFF, BUTTONS

    def _restore_state(self, regs: Registers) -> None:
        block = self._bus.read(linear(regs.es, regs.dx), STATE_SIZE)
        self._state = MouseState.unpack(block) or self._state
        if self.shown:
            self._hand.follow_the_host()

    def _enable(self, regs: Registers) -> None:
        self._is_enabled = regs.ax == 0x20
        if not self._is_enabled:
            regs.es = regs.bx = 0  # no driver was there before this one

    def _show(self, regs: Registers) -> None:
        state = self._state
        state.show_counter, state.exclusion = min(state.show_counter + 1, 0), None
        if self.shown:
            self._hand.follow_the_host()

    def _hide(self, regs: Registers) -> None:
        self._state.show_counter -= 1

    def _set_position(self, regs: Registers) -> None:
        self._place(signed(regs.cx), signed(regs.dx))
        if not self.shown:
            self._hand.note_placed(regs.cx, regs.dx)

    def _set_range(self, regs: Registers) -> None:
        low, high = sorted((signed(regs.cx), signed(regs.dx)))
        self._state.ranges[regs.ax - 0x07] = low, high
        self._place(self._state.x, self._state.y)

    def _set_graphics_cursor(self, regs: Registers) -> None:
        masks = self._bus.read(linear(regs.es, regs.dx), 64)
        self._state.shape = Shape(masks, signed(regs.bx), signed(regs.cx))

    def _set_text_cursor(self, regs: Registers) -> None:
        self._state.text_masks = None if regs.bx else (regs.cx, regs.dx)
        if regs.bx:
            self._video.set_cursor_shape(regs.cl << 8 | regs.dl)

    def _set_handler(self, regs: Registers) -> None:
        state = self._state
        before = state.call_mask, state.handler
        state.call_mask, state.handler = regs.cx, (regs.es, regs.dx)
        if regs.ax == 0x14:
            regs.cx, (regs.es, regs.dx) = before

    def _set_mickey_ratio(self, regs: Registers) -> None:
        if signed(regs.cx) > 0 and signed(regs.dx) > 0:
            self._state.mickey_ratio = regs.cx, regs.dx

    def _set_exclusion(self, regs: Registers) -> None:
        left, right = sorted((signed(regs.cx), signed(regs.si)))
        top, bottom = sorted((signed(regs.dx), signed(regs.di)))
        self._state.exclusion = left, top, right, bottom
        self._hide_if_excluded()

    def _set_alternate_handler(self, regs: Registers) -> None:
        keys, handlers = regs.cx & _SHIFT_KEYS, self._alternates
        if not keys or (keys not in handlers and len(handlers) == _MOST_ALTERNATES):
            regs.ax = 0xFFFF
        elif regs.es or regs.dx:
            handlers[keys] = regs.cx, (regs.es, regs.dx)
        else:
            handlers.pop(keys, None)

    def _get_alternate_handler(self, regs: Registers) -> None:
        regs.cx, (regs.bx, regs.dx) = self._alternates.get(regs.cx & _SHIFT_KEYS, (0, (0, 0)))

    def _set_video_mode(self, regs: Registers) -> None:
        if regs.cx in _MODES:
            self._video.interrupt(Registers(ax=regs.cx))
            regs.cx = 0
        elif regs.cx:
            regs.cl = 0xFF
