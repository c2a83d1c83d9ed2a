"""For a FOSSIL program with no cable: the far end of its line is its own screen and keyboard."""

import math
from collections.abc import Callable

from hal.ansi.keys import encode_click, encode_key
from hal.drivers.console import MOUSE_BUTTONS, SGR_MOUSE
from hal.events import Event, Mouse
from hal.host import Host
from hal.lines.buffers import BUFFER_SIZE
from hal.lines.filter import Filter
from hal.lines.line import Line
from hal.machine import Machine
from hal.screens.terminal import Terminal


class LocalTerminal(Line, Host):
    """The program sends and receives the same bytes as it would on a cable."""

    def __init__(self, baud: int | None) -> None:
        super().__init__(baud)
        self._typed = bytearray()
        self._buttons = 0
        self._pc: Machine | None = None

    def show_on(self, pc: Machine) -> None:
        self._pc = pc
        pc.keep(Terminal(True, "cp437", rows=25, mouse=True, music=True))
        pc.scheduler.attach(self)

    def note_input(self, given: Event | bytes) -> None:
        if self._pc and isinstance(given, Mouse):
            before, self._buttons = self._buttons, given.buttons
            if {MOUSE_BUTTONS, SGR_MOUSE} <= self._pc.console.modes:
                self._take_keys(BUFFER_SIZE)  # keys that were typed before the click go first
                row = given.y // self._pc.ega.crtc.row_height
                self._typed += encode_click(given.x // 8, row, before, given.buttons)
                del self._typed[BUFFER_SIZE:]

    def present(self) -> None:
        assert self._pc
        self._pc.buffers.advance()  # keys that were just delivered reach the program at once

    def longest_sleep(self) -> float:
        return math.inf

    @property
    def carrier(self) -> bool:
        return True

    def write(self, data: bytes) -> int:
        if self._pc:
            answers = self._pc.console.feed(data)
            self._typed += answers
            del self._typed[BUFFER_SIZE:]  # a program may never read its answers
        self.bytes_sent += len(data)
        return len(data)

    def read(self, limit: int = 4096) -> bytes:
        self._take_keys(limit)
        data = bytes(self._typed[:limit])
        del self._typed[:limit]
        return data

    def _take_keys(self, limit: int) -> None:
        while self._pc and len(self._typed) < limit:
            if (code := self._pc.keyboard.peek(enhanced=True)) is None:
                break
            self._pc.keyboard.drop()
            self._typed += encode_key(code)


class Tap(Filter):
    """Passes a line through, and gives `listen` a copy of what is sent."""

    def __init__(self, inner: Line, listen: Callable[[bytes], object]) -> None:
        super().__init__(inner)
        self._listen = listen

    def encode(self, data: bytes) -> bytes:
        self._listen(data)
        return data
