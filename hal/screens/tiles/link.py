"""Reliable, ordered delivery over a line that loses and damages packets. It does no I/O.

A line never reorders, so a packet is known to be lost once anything sent after it has been
answered. Only then is it sent again. A sender that hears nothing sends a short poll to get an
answer, so a timer that is too short for the line wastes very little.
"""

import struct
from collections import deque
from dataclasses import dataclass

from hal.screens.tiles.packets import LONGEST_BODY, Kind

MESSAGES, PICTURES = 0, 1  # channels; a message goes ahead of what is left of a picture
WINDOW, NUMBERS = 16, 64
FIRST_POLL_SECONDS, SLOWEST_POLL_SECONDS = 0.3, 3.0
_SHORT_PIECE = 40  # bytes

_ACK = struct.Struct("<BBHB")  # kind, next number wanted, which after that are held, last poll


@dataclass
class _Unanswered:
    body: bytes
    order: int | None  # its place among all packets sent; None if it must be sent again
    goes_twice: bool = False


class Link:
    def __init__(self, packet_seconds: float) -> None:
        self._first_poll = FIRST_POLL_SECONDS + packet_seconds
        self._messages: deque[tuple[bytes, bool]] = deque()
        self._picture: deque[bytes] = deque()  # a piece for each packet
        self._unanswered: dict[int, _Unanswered] = {}
        self._oldest = self._next = self._order = 0
        self._polls: dict[int, int] = {}  # token: order
        self._token = self._token_heard = 0
        self._quiet_since = 0.0
        self._early: dict[int, bytes] = {}
        self._owes_ack = False
        self.wanted = 0  # how many packets have been delivered
        self.answered = 0
        self.polls_unanswered = 0

    @property
    def backlog(self) -> int:
        """Messages that have not been sent once."""
        return len(self._messages)

    @property
    def is_idle(self) -> bool:
        return not (self._messages or self._picture or self._unanswered or self._owes_ack)

    @property
    def is_sending_picture(self) -> bool:
        waiting = (packet.body[0] >> 6 for packet in self._unanswered.values())
        return bool(self._picture) or PICTURES in waiting

    @property
    def sent(self) -> int:
        return self._next

    def send_message(self, message: bytes, twice: bool = False) -> None:
        """A message that must not wait for a loss to be noticed is sent `twice` at once."""
        self._messages.append((message, twice))

    def send_picture(self, data: bytes, is_streamed: bool = False) -> None:
        """A terminal that decodes a packet while the next one arrives gets a `streamed` picture.

        Its first and last packets are short, so that the terminal starts early and ends soon.
        """
        at = 0
        while at < len(data):
            size = LONGEST_BODY - 1
            if is_streamed:
                half_of_rest = (len(data) - at) // 2 if at else 0
                size = min(size, max(half_of_rest, _SHORT_PIECE))
            self._picture.append(data[at : at + size])
            at += size

    def next_body(self, now: float, longest_piece: int = LONGEST_BODY) -> bytes | None:
        """What should go next. Call it when the line has room.

        A short `longest_piece` of a picture lets a message that comes after it go sooner.
        """
        if self._owes_ack:
            self._owes_ack = False
            held = sum(1 << number - self.wanted for number in self._early)
            return _ACK.pack(Kind.ACK, self.wanted % NUMBERS, held, self._token_heard)
        lost = (packet for packet in self._unanswered.values() if packet.order is None)
        packet = next(lost, None) or self._new(longest_piece)
        if packet:
            self._order += 1
            packet.order, self._quiet_since = self._order, now
            if packet.goes_twice:
                packet.order, packet.goes_twice = None, False
            return packet.body
        patience = min(self._first_poll * 1.5 ** min(self.polls_unanswered, 9), self._slowest_poll)
        if self._unanswered and now - self._quiet_since >= patience:
            self._token = self._token % 255 + 1
            self._polls[self._token], self._quiet_since = self._order, now
            self.polls_unanswered += 1
            return bytes([Kind.POLL, self._token])
        return None

    def receive(self, body: bytes) -> list[tuple[int, bytes]]:
        """The data that is now in order, each piece with its channel."""
        if body[0] == Kind.ACK and len(body) == _ACK.size:
            self._acknowledged(*_ACK.unpack(body)[1:])
        elif body[0] == Kind.POLL and len(body) == 2:
            self._token_heard, self._owes_ack = body[1], True
        elif body[0] < Kind.ACK:
            self._owes_ack = True
            if (ahead := (body[0] - self.wanted) % NUMBERS) < WINDOW:
                self._early[self.wanted + ahead] = body
        delivered = []
        while body := self._early.pop(self.wanted, b""):
            delivered.append((body[0] >> 6, body[1:]))
            self.wanted += 1
        return delivered

    @property
    def _slowest_poll(self) -> float:
        return max(SLOWEST_POLL_SECONDS, self._first_poll)

    def _new(self, longest_piece: int) -> _Unanswered | None:
        if self._next - self._oldest >= WINDOW or not (self._messages or self._picture):
            return None
        room, data, twice = LONGEST_BODY - 1, b"", False
        channel = MESSAGES if self._messages else PICTURES
        while self._messages and len(data) + len(self._messages[0][0]) <= room:
            message, is_urgent = self._messages.popleft()
            data, twice = data + message, twice or is_urgent
        if channel == PICTURES:
            data = self._picture.popleft()
            if rest := data[longest_piece:]:
                data = data[:longest_piece]
                self._picture.appendleft(rest)
        packet = _Unanswered(bytes([channel << 6 | self._next % NUMBERS]) + data, None, twice)
        self._unanswered[self._next] = packet
        self._next += 1
        return packet

    def _acknowledged(self, wanted: int, held: int, token: int) -> None:
        wanted = self._oldest + (wanted - self._oldest) % NUMBERS
        if wanted > self._next:
            return
        self._oldest, self.polls_unanswered = wanted, 0
        latest = self._polls.pop(token, 0)
        for number in list(self._unanswered):
            if number < wanted or held >> number - wanted & 1:
                latest = max(latest, self._unanswered.pop(number).order or 0)
                self.answered += 1
        for packet in self._unanswered.values():
            if packet.order is not None and packet.order <= latest:
                packet.order = None
