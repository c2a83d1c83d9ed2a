"""Requests to RPROBE and its replies, in checked frames that are sent again if need be."""

import struct
from binascii import crc_hqx

from hal.clock import RealClock
from hal.lines.line import Line

LONGEST_PIECE = 256  # bytes of a case, or of what it saw, in one frame
PATIENCE = 20.0  # seconds for which a request is repeated

_FLAG, _ESCAPE = b"\x7e", b"\x7d"
_HEAD = struct.Struct("<cH")  # the letter and the number
_LONGEST_FRAME = 2 * (LONGEST_PIECE + 8)  # with every byte escaped
_TURNAROUND, _POLL_SECONDS = 0.3, 0.005


class ProbeError(Exception):
    """The run cannot go on. The message names the cause and the cure."""


class Silence(ProbeError):
    """RPROBE does not answer, though the line is still there."""


def crc(data: bytes) -> int:
    return crc_hqx(data, 0xFFFF)


def frame(content: bytes) -> bytes:
    checked = content + crc(content).to_bytes(2)
    return _FLAG + checked.replace(_ESCAPE, b"\x7d\x5d").replace(_FLAG, b"\x7d\x5e") + _FLAG


def _content(framed: bytes) -> bytes | None:
    checked = framed.replace(b"\x7d\x5e", _FLAG).replace(b"\x7d\x5d", _ESCAPE)
    return checked[:-2] if len(checked) >= _HEAD.size + 2 and not crc(checked) else None


class ProbeLink:
    def __init__(self, line: Line) -> None:
        self._line, self._clock = line, RealClock()
        self.baud = line.baud or 9600
        self.number = 0  # of the last request
        self._received = b""
        line.attach(self._clock.now, lambda: None)

    def ask(
        self, letter: bytes, arguments: bytes = b"", size: int = 0, patience: float | None = None
    ) -> bytes:
        """Repeat a request until its reply comes, which is of about `size` bytes."""
        seconds = _TURNAROUND + (len(arguments) + size + 30) * 12 / self.baud
        deadline = self._clock.now() + (PATIENCE if patience is None else patience) + 3 * seconds
        self._take_number()
        while self._clock.now() < deadline:
            if (reply := self._exchange(letter, arguments, seconds)) is not None:
                return reply
        raise Silence("RPROBE does not answer; start it at this speed, and check the cable")

    def ask_once(self, letter: bytes, arguments: bytes, seconds: float) -> bytes | None:
        """None if no sound reply comes in time."""
        self._take_number()
        return self._exchange(letter, arguments, seconds)

    def _take_number(self) -> None:
        self.number = self.number % 0xFFFF + 1  # RPROBE takes zero for none

    def _exchange(self, letter: bytes, arguments: bytes, seconds: float) -> bytes | None:
        unsent = frame(_HEAD.pack(letter, self.number) + arguments)
        head, deadline = _HEAD.pack(letter.lower(), self.number), self._clock.now() + seconds
        while (now := self._clock.now()) < deadline:
            unsent = unsent[self._line.write(unsent) :]
            data = self._line.read()
            *frames, rest = (self._received + data).split(_FLAG)
            self._received = rest[-_LONGEST_FRAME:]
            for content in map(_content, frames):
                if content and content.startswith(head):
                    return content[len(head) :]
            if self._line.ended:
                raise ProbeError("the line has closed; check that the PC and RPROBE still run")
            if not data:
                descriptor = self._line.fileno()
                if descriptor is None or unsent or self._line.unsent or self._line.needs_polling:
                    self._clock.sleep_until(now + _POLL_SECONDS)
                else:
                    self._clock.sleep_until(deadline, [descriptor])
        return None
