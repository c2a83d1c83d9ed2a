"""A FOSSIL program's output on its way to a terminal, in glyphs that can change in mid-call."""

import math
import re

from hal.lines.brightness import Brightener
from hal.lines.charset import Transcoder
from hal.lines.line import Line
from hal.machine import Machine
from hal.screens.probe import Terminal
from hal.screens.screen import PICTURE_KEY

_KEY = bytes([PICTURE_KEY.code & 0xFF])
_MOST_KEPT = 1 << 16  # bytes of output, before they are folded into a screen
# A ZMODEM header, or the start of an X- or YMODEM block. Art may hold 01h and 02h as faces, so a
# download must show its whole first block number.
_UPLOAD = re.compile(rb"\*\x18[ABC]|[\x01\x02][\x00-\x02]")
_DOWNLOAD = re.compile(rb"\*\x18[ABC]|[\x01\x02](\x00\xff|\x01\xfe)")
_TRANSFER_GAP_SECONDS = 3.0


class DoorScreen(Transcoder):
    """Takes the picture key out of the input, and keeps enough to draw the screen again.

    During a file transfer the key is data like any other, and CP437 passes through untouched.
    """

    def __init__(self, inner: Line, terminal: Terminal) -> None:
        super().__init__(inner, terminal.charset)
        self.picture_keys = 0  # how many have been typed and not yet obeyed
        self._terminal = terminal
        self._brightener = Brightener()
        self._kept = bytearray()
        self._copy: Machine | None = None
        self._transfer_until, self._last_input = -math.inf, b""
        self.use_glyphs(terminal.glyph_set)

    def encode(self, data: bytes) -> bytes:
        if _DOWNLOAD.search(self._kept[-2:] + data):
            self._transfer_until = self.now() + _TRANSFER_GAP_SECONDS
        if self._terminal.charset == "cp437" and self.now() < self._transfer_until:
            return data
        self._kept += data
        if len(self._kept) > _MOST_KEPT:
            self._caught_up_copy()
        return super().encode(self._brightener.feed(data) if self._terminal.bright_codes else data)

    def decode(self, data: bytes) -> bytes:
        heard = self._last_input + data
        self._last_input = heard[-2:]
        if data and (self.now() < self._transfer_until or _UPLOAD.search(heard)):
            self._transfer_until, self._last_input = self.now() + _TRANSFER_GAP_SECONDS, b""
            return super().decode(data)
        return super().decode(self.without_picture_keys(data))

    def without_picture_keys(self, data: bytes) -> bytes:
        self.picture_keys += data.count(_KEY)
        return data.replace(_KEY, b"")

    def redraw(self, terminal: Terminal) -> None:
        """Send the whole screen in that terminal's glyphs, and go on in them."""
        from hal.screens.text import AnsiScreen, rendition

        self._terminal = terminal
        self.use_glyphs(terminal.glyph_set)
        copy = self._caught_up_copy()
        text_only = terminal._replace(mouse=False, alt_is_eighth_bit=False)
        picture = AnsiScreen(copy, text_only, self.byte_time).update()
        self.has_set_colours = True
        self.send_raw(picture + rendition(copy.console.attribute & 0x7F, terminal.bright_codes))

    def _caught_up_copy(self) -> Machine:
        """A second machine, whose screen shows what the terminal's does."""
        if self._copy is None:
            self._copy = Machine()
            self._copy.console.feed(b"\x1b[1;%dr" % self._terminal.rows)  # scroll where it does
        self._copy.console.feed(bytes(self._kept))
        self._kept.clear()
        return self._copy
