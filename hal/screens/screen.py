"""What the mirror asks of each way of sending the screen."""

from hal.ansi.keys import InputDecoder, MouseReport, escape_timeout
from hal.ansi.parser import Csi
from hal.events import Event, Key, Mouse
from hal.lines.line import Line
from hal.machine import Machine
from hal.screens.terminal import Terminal

REPAINT = Key.of("ctrl+l")
PICTURE_KEY = Key.of("ctrl+t")  # changes between graphics, text and plain text
CLEAR = b"\x1b[0m\x1b[2J\x1b[H"
_TERMINAL_READY = Csi("", (0,), "n")  # from a `retro term` that has just been opened


class Screen:
    has_wrong_terminal = False  # the far end has been swapped for one that cannot show this
    is_parted = True  # after `finish`: nothing more will come that the next program would misread
    caption = b""  # a line of text to show under the picture, if there is a place for it
    wipe = b""  # after `finish`, this takes the picture off the terminal

    def __init__(self, pc: Machine, terminal: Terminal, byte_time: float) -> None:
        self._pc, self._terminal, self._byte_time = pc, terminal, byte_time

    def receive(self, data: bytes) -> list[Event]:
        """Called in every slice, with whatever has arrived."""
        raise NotImplementedError

    def update(self) -> bytes:
        """Called when the line has drained: what to send next, if anything."""
        raise NotImplementedError

    @property
    def settled(self) -> bool:
        """True when the far end has the whole picture, and no time-out is running here."""
        raise NotImplementedError

    def progress(self, line: Line) -> int:
        """A number that changes for as long as the far end is taking the picture."""
        return line.bytes_sent

    def finish(self) -> bytes:
        """The bytes that restore the terminal's modes, even if a send was cut short."""
        raise NotImplementedError


class TerminalScreen(Screen):
    """A screen on a stock terminal, whose input is keys and xterm's mouse reports."""

    wipe = CLEAR

    def __init__(self, pc: Machine, terminal: Terminal, byte_time: float) -> None:
        super().__init__(pc, terminal, byte_time)
        self._decoder = InputDecoder(terminal.charset, modifiers=True)
        self._alt_on = b"\x1b[?1036h" * terminal.alt_is_eighth_bit
        self._alt_off = self._alt_on.replace(b"h", b"l")
        self._last_input_at = 0.0
        self._sent_changes: object = None

    def receive(self, data: bytes) -> list[Event]:
        found = self._decoder.feed(data) if data else []
        if data:
            self._last_input_at = self._pc.now
        elif self._pc.now - self._last_input_at >= escape_timeout(self._byte_time):
            found = self._decoder.flush()
        events: list[Event] = []
        for item in found:
            if item in (REPAINT, _TERMINAL_READY):
                self._sent_changes = None
                self._forget_screen()
            elif isinstance(item, Csi):
                self._answered(item)
            elif isinstance(item, MouseReport):
                events.append(Mouse(*self._to_pixels(item.x, item.y), item.buttons))
            else:
                events.append(item)
        return events

    @property
    def settled(self) -> bool:
        return not self._decoder.holding and self._sent_changes == self._pc.ega.changes

    def _answered(self, answer: Csi) -> None:
        pass

    def _to_pixels(self, x: int, y: int) -> tuple[int, int]:
        """The middle of a text cell."""
        height = self._pc.ega.crtc.row_height
        return x * 8 + 4, y * height + height // 2

    def _forget_screen(self) -> None:
        raise NotImplementedError
