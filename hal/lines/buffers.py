"""A line's two buffers, with flow control, and output paced at the line's speed."""

import math
import re
from collections.abc import Callable

from hal.clock import Clock
from hal.device import TimedDevice
from hal.lines.line import Line

BUFFER_SIZE = 4096
XON, XOFF = b"\x11", b"\x13"
_CTRL_C, _CTRL_K = b"\x03", b"\x0b"
_HIGH_WATER, _LOW_WATER = BUFFER_SIZE * 3 // 4, BUFFER_SIZE // 4
_BURST = 256  # bytes sent between two looks at flow control; four fit above the high water mark
_BUSY_SLICE = 0.01
_LONGEST_WHOLE = 64
_MOST_PURGED_READS = 64  # a far end that never stops must not hold the program here
# Some terminals garble an escape sequence or a UTF-8 character that comes in two reads.
_WHOLE = (
    rb"\x1b\[[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-Z\\-~]"
    rb"|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}"
)


class LineBuffers(TimedDevice):
    runs_during_handlers = True

    def __init__(self, line: Line, clock: Clock, on_receive: Callable[[bytes], object] = len):
        self.line, self._clock, self._on_receive = line, clock, on_receive
        self.received, self.unsent = bytearray(), bytearray()
        self._fresh = False  # input has come that the program has not been woken for
        self._is_replaying = False
        self.overran = False
        self.dtr = line.is_real  # the system raises DTR when it opens a port
        self.transmitter_on = True
        self.checks_abort_keys = False
        self.abort_keys = 0
        self._obeys_xoff = self._uses_cts = self._sends_xoff = False
        self._stopped = False  # the far end has sent XOFF
        self._throttling = False  # we have asked the far end to stop
        self._urgent = b""
        self._breaking = False
        self._carrier_seen = False
        self._sending_since: float | None = None
        self._moved_at = 0.0
        self._advancing = False
        line.attach(clock.now, self.advance)

    def plug_in(self, line: Line) -> None:
        """Give a line to a machine that was made without one."""
        self.line = line
        line.attach(self._clock.now, self.advance)

    def reset(self) -> None:
        self.purge_output()  # this comes first, or turning flow control off would send the output
        self.set_break(False)
        self.set_flow_control(obey_xoff=False, use_cts=False, send_xoff=False)
        self.purge_input()
        self.transmitter_on, self.checks_abort_keys, self.abort_keys = True, False, 0

    def set_flow_control(self, obey_xoff: bool, use_cts: bool, send_xoff: bool) -> None:
        self._throttle(False)
        self._obeys_xoff, self._uses_cts, self._sends_xoff = obey_xoff, use_cts, send_xoff
        self._stopped = self._stopped and obey_xoff
        self.advance()

    def set_dtr(self, on: bool) -> None:
        self.dtr = on
        self.line.set_dtr(on)

    def set_break(self, on: bool) -> None:
        if on != self._breaking:
            self._breaking = on
            self.line.set_break(on)
        self._stopped = False

    def purge_output(self) -> None:
        self.unsent.clear()
        self._sending_since = None

    def purge_input(self) -> None:
        self.receive()
        self.overran = False

    def purge_line(self) -> None:
        """Also drop the input that waits in the system."""
        for _ in range(_MOST_PURGED_READS):
            self.advance()
            if not self.received:
                break
            self.purge_input()

    def watch_carrier(self) -> None:
        """Count a low DCD as a loss only from now on, and only once it has been high."""
        self._carrier_seen = self.line.carrier

    @property
    def carrier_lost(self) -> bool:
        if self.line.ended:
            return not (self.line.lingers and self.received)
        if self.line.carrier:
            self._carrier_seen = True
            return False
        return self._carrier_seen

    @property
    def has_carrier(self) -> bool:
        """DCD as a program sees it. After a pipe has ended, it is high while input is left."""
        return not self.carrier_lost and (self.line.carrier or self.line.ended)

    @property
    def drained(self) -> bool:
        return not self.unsent and not self.line.unsent

    @property
    def stalled_for(self) -> float:
        """For how many seconds output has waited without the line taking a byte."""
        return self._clock.now() - self._moved_at if self.unsent else 0.0

    def send(self, data: bytes) -> int:
        """Queue what fits, and return how much that was."""
        if not self.unsent:
            self._moved_at = self._clock.now()
        taken = data[: BUFFER_SIZE - len(self.unsent)]
        self.unsent += taken
        self.advance()
        return len(taken)

    def receive(self, limit: int | None = None) -> bytes:
        data = bytes(self.received[:limit])
        del self.received[:limit]
        self._fresh = self._fresh and bool(self.received)
        if self._throttling:
            self.advance()
        return data

    def put_back(self, data: bytes) -> None:
        """Return input that was taken too soon, so that it is received next."""
        self.received[:0] = data

    def replay(self, data: bytes) -> None:
        """Receive a journal's bytes. From now on, the line's own input is dropped."""
        self._is_replaying, self._fresh = True, bool(data)
        self.received += data

    def take_news(self) -> bool:
        """Whether input has come since this was last asked, and is still unread."""
        fresh, self._fresh = self._fresh, False
        return fresh

    def descriptors(self) -> list[int]:
        fd = self.line.fileno()
        listening = len(self.received) < BUFFER_SIZE and not self.line.ended
        return [fd] if fd is not None and listening else []

    def longest_sleep(self) -> float:
        busy = self.unsent or self.line.unsent or self.line.needs_polling
        return _BUSY_SLICE if busy else math.inf

    def advance(self) -> None:
        """Move what can be moved, both ways."""
        if self._advancing:
            return
        self._advancing = True
        try:
            while self._take_input() | self._give_output():
                pass
        finally:
            self._advancing = False

    def _take_input(self) -> bool:
        """Read the line once. Returns whether to read again, because the line holds no input."""
        # Where the system holds input for us, it is left there instead of being dropped.
        room = BUFFER_SIZE - len(self.received)
        data = self.line.read(room if self.line.holds_input else 1 << 20)
        if not (data or self.received or self._throttling):
            return False
        again = bool(data) and not self.line.holds_input
        if self._obeys_xoff and (XON in data or XOFF in data):
            self._stopped = data.rfind(XOFF) > data.rfind(XON)
            data = data.translate(None, XON + XOFF)
        if self.checks_abort_keys:
            self.abort_keys += data.count(_CTRL_C) + data.count(_CTRL_K)
            data = data.translate(None, _CTRL_C + _CTRL_K)
        if data and not self._is_replaying:
            self.overran |= len(data) > room
            self.received += data[:room]
            self._fresh = True
            self._on_receive(data[:room])
        if len(self.received) >= _HIGH_WATER:
            self._throttle(self._uses_cts or self._sends_xoff)
        elif len(self.received) <= _LOW_WATER:
            self._throttle(False)
        return again

    def _throttle(self, on: bool) -> None:
        if on != self._throttling:
            self._throttling = on
            if self._uses_cts:
                self.line.set_rts(not on)
            if self._sends_xoff:
                self._urgent = XOFF if on else XON

    def _last_boundary(self, count: int) -> int:
        """Shorten a burst so that it does not end inside a character or an escape sequence."""
        if not 0 < count < len(self.unsent):
            return count
        near = max(0, count - _LONGEST_WHOLE), count + _LONGEST_WHOLE
        for whole in re.compile(_WHOLE).finditer(self.unsent, *near):
            if whole.start() < count < whole.end():
                return whole.start()
        return count

    def _give_output(self) -> bool:
        """Send one burst, and say whether anything went."""
        line = self.line
        if self._urgent and line.write(self._urgent):
            self._urgent = b""
            return True
        held = self._stopped or self._breaking or not self.transmitter_on
        if not self.unsent or held or (self._uses_cts and not line.cts):
            self._sending_since = None
            return False
        burst = _BURST if self._obeys_xoff or self._uses_cts else BUFFER_SIZE
        byte_time, before = line.byte_time, line.bytes_sent
        if byte_time:  # a byte is handed over when its last bit would have left
            if self._sending_since is None:
                self._sending_since = line.now()
            burst = min(burst, int((line.now() - self._sending_since) / byte_time + 1e-6))
            burst = self._last_boundary(burst)
            if burst <= 0:
                return False
        sent = line.write(bytes(self.unsent[:burst]))
        del self.unsent[:sent]
        if not self.unsent or (not sent and line.holds_input):
            self._sending_since = None
        elif self._sending_since is not None:
            self._sending_since += max(sent, line.bytes_sent - before) * byte_time
        if sent:
            self._moved_at = self._clock.now()
        return sent > 0
