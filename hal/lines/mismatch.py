"""Notices from its first input that the far end runs at another speed or framing.

A UART samples each bit in its middle, so text from a slower sender arrives as a few kinds of
byte, with long runs of equal bits. Which kinds they are tells the sender's speed. A faster
sender's text is too mangled to tell more than that.
"""

from collections.abc import Callable, Iterator
from functools import cache

from hal.lines.filter import Filter
from hal.lines.line import Line

USUAL_SPEEDS = (300, 600, 1200, 2400, 4800, 9600, 14400, 19200, 38400, 57600, 115200, 230400)

_TEXT = bytes(range(0x20, 0x7F)) + b"\a\b\t\n\f\r\x1b\x7f"
_ENTER = b"\r"
_QUIET_SECONDS = 0.05  # so much silence ends a burst: one key, or one answer of a terminal
_MOST_HEARD = 256  # bytes; a line that shows no fault in so many has none that we can name
_ENOUGH_BURSTS, _ENOUGH_BYTES, _ENOUGH_ERRORS = 2, 12, 3
_ALL_ZEROS_RATIO = 10  # from here on, the sender's start bit outlasts our whole byte


def _bytes_heard(text: bytes, ratio: float, waits_for_edge: bool) -> Iterator[int]:
    """What a UART reads from 8N1 text whose bits are `ratio` times as long as its own.

    After a missing stop bit, some UARTs wait for a falling edge. Others take it for a start bit.
    """
    bits = [bit for byte in text for bit in (0, *(byte >> n & 1 for n in range(8)), 1)]
    edges = [n * ratio for n, bit in enumerate(bits) if not bit and (n == 0 or bits[n - 1])]

    def level(moment: float) -> int:
        return bits[n] if (n := int(moment / ratio)) < len(bits) else 1

    start: float | None = 0.0
    while start is not None:
        yield sum(level(start + 1.5 + n) << n for n in range(8))
        stop = start + 9.5
        if waits_for_edge or level(stop):
            start = next((edge for edge in edges if edge > stop), None)
        else:
            start += 9


@cache
def _alphabet(text: bytes, ratio: float) -> frozenset[int]:
    """Every byte that may be heard for characters of `text`, sent apart or together."""
    sendings = [text, *(bytes([character]) for character in text)]
    return frozenset(
        byte
        for sent in sendings
        for waits in (True, False)
        for byte in _bytes_heard(sent, ratio, waits)
    )


def _slower_speed(heard: bytes, baud: int) -> str | None:
    if not any(heard):
        return f"{baud // _ALL_ZEROS_RATIO} baud or less"
    ratios = {
        speed: baud / speed for speed in USUAL_SPEEDS if 1.4 < baud / speed < _ALL_ZEROS_RATIO
    }
    # People press Enter at a silent line, and its bytes tell more speeds apart than any text's.
    for text in _ENTER, _TEXT:
        alphabets = {speed: _alphabet(text, ratio) for speed, ratio in ratios.items()}
        fitting = [speed for speed, alphabet in alphabets.items() if alphabet.issuperset(heard)]
        if fitting:
            best = min(fitting, key=lambda speed: len(alphabets[speed]))
            if text == _ENTER or ratios[best] >= 2:  # nearer speeds can give almost any byte
                return f"{best} baud"
    return None


def _parity(heard: bytes) -> str | None:
    """The far end's framing, if this is seven-bit text with a parity bit."""
    parities = {byte.bit_count() % 2 for byte in heard}
    text = bytes(byte & 0x7F for byte in heard)
    if len(parities) == 1 and _is_text(text) and (_ENTER in text or len(set(text)) > 4):
        return "7O1" if 1 in parities else "7E1"
    return None


def _is_text(data: bytes) -> bool:
    return not data.translate(None, _TEXT)


def diagnose(bursts: list[bytes], baud: int, framing_errors: int) -> str | None:
    """What seems to be wrong and its cure, once there is enough to go by."""
    garbled = [burst for burst in bursts if not _is_text(burst)]
    heard = b"".join(garbled)
    # Plugging a cable in makes a burst or two of 00h and FFh, so those count for less.
    is_enough = len(garbled) >= _ENOUGH_BURSTS + 1 or (
        heard.strip(b"\0\xff") and (len(garbled) >= _ENOUGH_BURSTS or len(heard) >= _ENOUGH_BYTES)
    )
    if not is_enough:
        return None
    if framing := _parity(heard):
        return f"the far end seems to run {framing}; give --framing {framing}, or set it to 8N1"
    cure = "set both ends to one speed (here with --baud)"
    if speed := _slower_speed(heard, baud):
        return f"the far end seems to run at {speed}, and this end at {baud}; {cure}"
    if min(heard) >= 0xF0:  # its whole byte was over within our first few bits
        return f"the far end seems to run faster than this end's {baud} baud; {cure}"
    if framing_errors >= _ENOUGH_ERRORS:
        return f"what arrives is not {baud} baud; {cure}, and check --framing"
    return None


class MismatchWatch(Filter):
    """Passes everything on, and calls `tell` once at most. It stops looking once text has come."""

    def __init__(self, inner: Line, tell: Callable[[str], object]) -> None:
        super().__init__(inner)
        self._tell = tell
        self._bursts: list[bytes] = []
        self._burst, self._heard_at = b"", 0.0
        self._errors_before = inner.framing_errors
        self._is_looking = True

    def decode(self, data: bytes) -> bytes:
        if self._is_looking:
            if data:
                self._burst, self._heard_at = self._burst + data[:_MOST_HEARD], self.now()
            is_quiet = self.now() - self._heard_at > _QUIET_SECONDS + 4 * self.byte_time
            if self._burst and (is_quiet or len(self._burst) >= _MOST_HEARD):
                self._judge(self._burst)
        return data

    def _judge(self, burst: bytes) -> None:
        self._bursts.append(burst)
        self._burst = b""
        errors = self.inner.framing_errors - self._errors_before
        # An escape sequence or a whole line of text does not come by chance.
        is_sound = b"\x1b[" in burst or (_is_text(burst) and b"\r" in burst and len(burst) > 2)
        finding = None if is_sound else diagnose(self._bursts, self.baud or 0, errors)
        if is_sound or finding or sum(map(len, self._bursts)) >= _MOST_HEARD:
            self._is_looking = False
        if finding:
            self._tell(finding)
