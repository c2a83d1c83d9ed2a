"""The open WebSocket. Only `close` ever waits.

A proxy or a slow network holds much that has been sent but has not arrived. So each little while
a ping goes out, and its pong tells how far the browser has got.
"""

import json
from collections import deque
from typing import NoReturn

from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import Protocol, State

from hal import Hangup, Line
from hal.clock import Clock
from retro.serve.flood import BURST, FloodGuard

BYTES_A_SECOND = 6000  # of input. A moving mouse, quick typing and pongs come to half of that.
SILENCE_SECONDS = 60.0  # A browser that answers no ping for this long has gone.
_PING_SECONDS = 15.0  # Proxies close a connection that is quiet for a minute.
_PING_BYTES = 2048
_MOST_UNSENT = 1 << 20
_PARTING_SECONDS = 2.0


def say_and_close(protocol: Protocol, words: str) -> None:
    if protocol.state is State.OPEN:
        protocol.send_text(json.dumps(["end", words]).encode())
        protocol.send_close(CloseCode.NORMAL_CLOSURE)


class Channel:
    def __init__(self, line: Line, protocol: Protocol, clock: Clock) -> None:
        self._line, self._protocol, self._clock = FloodGuard(line, BYTES_A_SECOND), protocol, clock
        self._line.attach(clock.now, lambda: None)
        self._unsent, self._message = bytearray(), bytearray()
        self._queued = self._arrived = self._pinged = 0  # counts of bytes, from the call's start
        self._pings: deque[tuple[bytes, int]] = deque()  # unanswered ones, and what precedes each
        self._pinged_at = self._answered_at = clock.now()
        self._ending = ""  # why the call is over, for the log
        self.last_words = ""
        self._flush()

    @property
    def backlog(self) -> int:
        """Bytes that have been sent, and are not known to have arrived."""
        return max(self._queued - self._arrived, len(self._unsent))

    @property
    def is_blocked(self) -> bool:
        return bool(self._unsent)

    @property
    def has_flooded(self) -> bool:
        return self._line.flooded

    def descriptors(self) -> list[int]:
        descriptor = self._line.fileno()
        return [] if descriptor is None or self._line.ended else [descriptor]

    def send(self, data: bytes) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.send_binary(data)
            self._flush()

    def tell(self, *message: object) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.send_text(json.dumps(message, separators=(",", ":")).encode())
            self._flush()

    def receive(self) -> list[bytes]:
        """The messages that have come. Raises `Hangup` once the call is over."""
        protocol, messages = self._protocol, []
        if self._ending:
            raise Hangup(self._ending)
        if data := self._line.read(BURST):
            protocol.receive_data(data)
        for frame in protocol.events_received():
            assert isinstance(frame, Frame)
            if frame.opcode is Opcode.PONG:
                self._note_pong(bytes(frame.data))
            elif frame.opcode in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
                # The guard counts it again, because a few bytes may have inflated to a great many.
                self._message += self._line.decode(bytes(frame.data))
                if frame.fin:
                    messages.append(bytes(self._message))
                    self._message.clear()
        self._flush()
        if protocol.parser_exc:
            self._end("sent a malformed or oversized message")
        if self._line.ended or protocol.state is not State.OPEN:
            self._end("the page has gone")
        is_silent = self._clock.now() - self._answered_at > SILENCE_SECONDS
        if (self._pings and is_silent) or len(self._unsent) > _MOST_UNSENT:
            self._end("the caller has stopped reading")
        return messages

    def refuse(self, reason: str) -> NoReturn:
        self._protocol.fail(CloseCode.POLICY_VIOLATION)
        self._end(reason)

    def close(self) -> None:
        """Give the browser a moment to take the last bytes, and to close its end first."""
        clock, line, protocol = self._clock, self._line, self._protocol
        if not self._ending or self.last_words:
            say_and_close(protocol, self.last_words)
        self._flush()
        deadline = clock.now() + _PARTING_SECONDS
        while not line.ended and clock.now() < deadline:
            if not (self._unsent or protocol.state is State.CLOSING) or protocol.eof_sent:
                break
            clock.sleep_until(clock.now() + 0.05, self.descriptors())
            protocol.receive_data(line.read())
            self._flush()
        line.close()

    def _end(self, reason: str) -> NoReturn:
        self._ending = reason
        raise Hangup(reason)

    def _note_pong(self, payload: bytes) -> None:
        """A browser may answer only the newest of several pings."""
        while any(payload == asked for asked, _ in self._pings):
            _, self._arrived = self._pings.popleft()
            self._answered_at = self._clock.now()

    def _flush(self) -> None:
        self._queue()
        now = self._clock.now()
        is_time = not self._pings and now - self._pinged_at >= _PING_SECONDS
        is_due = is_time or self._queued - self._pinged >= _PING_BYTES
        if is_due and self._protocol.state is State.OPEN:
            if not self._pings:
                self._answered_at = now
            if is_time:  # A page's script sees no pings, and would think that we had gone.
                self._protocol.send_text(b'["alive"]')
            self._pinged, self._pinged_at = self._queued, now
            self._pings.append((payload := self._queued.to_bytes(8)[-3:], self._queued))
            self._protocol.send_ping(payload)
            self._queue()
        while self._unsent and (taken := self._line.inner.write(bytes(self._unsent[:65536]))):
            del self._unsent[:taken]

    def _queue(self) -> None:
        for data in self._protocol.data_to_send():
            self._unsent += data
            self._queued += len(data)
