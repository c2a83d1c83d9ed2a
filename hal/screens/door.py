"""A FOSSIL program's output on its way to a terminal, in glyphs that can change in mid-call."""

import math
import re

from hal.lines.ansi_sys import AnsiSysWays
from hal.lines.brightness import Brightener
from hal.lines.charset import Transcoder
from hal.lines.line import Line
from hal.machine import Machine
from hal.screens.screen import PICTURE_KEY
from hal.screens.terminal import Terminal
from hal.screens.text import AnsiScreen, rendition

_KEY = bytes([PICTURE_KEY.code & 0xFF])
_MOST_KEPT = 1 << 16  # bytes of output, before they are folded into a screen
# A ZMODEM header, or the start of an X- or YMODEM block. Art may hold 01h and 02h as faces, so a
# download must show its whole first block number.
_UPLOAD = re.compile(rb"\*\x18[ABC]|[\x01\x02][\x00-\x02]")
_DOWNLOAD = re.compile(rb"\*\x18[ABC]|[\x01\x02](\x00\xff|\x01\xfe)")
_TRANSFER_GAP_SECONDS = 3.0


class DoorTranslator(Transcoder):
    """Shows what ANSI.SYS would. During a file transfer, CP437 passes through untouched."""

    def __init__(self, inner: Line, terminal: Terminal) -> None:
        super().__init__(inner, terminal.charset)
        self._terminal = terminal
        self._ways, self._brightener = AnsiSysWays(), Brightener()
        self._transfer_until, self._last_output, self._last_input = -math.inf, b"", b""
        self.use_glyphs(terminal.glyph_set)

    def encode(self, data: bytes) -> bytes:
        sent = self._last_output + data
        self._last_output = sent[-2:]
        if _DOWNLOAD.search(sent):
            self._transfer_until = self.now() + _TRANSFER_GAP_SECONDS
        if self._terminal.charset == "cp437" and self.now() < self._transfer_until:
            return data
        return self._translated(data)

    def _translated(self, data: bytes) -> bytes:
        if self._terminal.is_like_vt100:
            data = self._ways.feed(data)
        return super().encode(self._brightener.feed(data) if self._terminal.bright_codes else data)

    def decode(self, data: bytes) -> bytes:
        heard = self._last_input + data
        self._last_input = heard[-2:]
        if data and (self.now() < self._transfer_until or _UPLOAD.search(heard)):
            self._transfer_until, self._last_input = self.now() + _TRANSFER_GAP_SECONDS, b""
            return super().decode(data)
        return super().decode(self.without_picture_keys(data))

    def without_picture_keys(self, data: bytes) -> bytes:
        return data


class DoorScreen(DoorTranslator):
    """Also takes the picture key out of the input, and keeps enough to draw the screen again."""

    def __init__(self, inner: Line, terminal: Terminal) -> None:
        super().__init__(inner, terminal)
        self.picture_keys = 0  # how many have been typed and not yet obeyed
        self._kept = bytearray()
        self._copy: Machine | None = None

    def _translated(self, data: bytes) -> bytes:
        self._kept += data
        if len(self._kept) > _MOST_KEPT:
            self._caught_up_copy()
        return super()._translated(data)

    def without_picture_keys(self, data: bytes) -> bytes:
        self.picture_keys += data.count(_KEY)
        return data.replace(_KEY, b"")

    def redraw(self, terminal: Terminal) -> None:
        """Send the whole screen in that terminal's glyphs, and go on in them."""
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
