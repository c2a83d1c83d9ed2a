"""Test a link between two lines, with a FOSSIL driver at each end."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from hal import Line, Machine, Registers
from hal.clock import Clock, RealClock, VirtualClock
from hal.drivers.fossil import CARRIER
from hal.lines.buffers import BUFFER_SIZE, XOFF, XON

PASSED, FAILED, SKIPPED = "ok", "FAIL", "skipped"
SILENCE_SECONDS = 2.0  # after so long without a byte, none is coming
SETTLE_SECONDS = 0.3  # for a signal or a byte to cross, through a USB adapter or a server
SIGNAL_SECONDS = 1.5  # RFC 2217 servers look at the signals once a second

_SEGMENT = 0x5000
_SAMPLE = b"\x01\x02\x03\x04"  # these fit in five data bits
_OBEY_XOFF, _USE_CTS = 0x01, 0x02


class Finding(NamedTuple):
    check: str
    verdict: str
    detail: str


Verdict = tuple[str, str]


class _End:
    def __init__(self, line: Line, clock: Clock) -> None:
        self.line, self.pc = line, Machine(line, clock=clock)
        self.call(0x04)

    def call(self, function: int, al: int = 0, cx: int = 0) -> Registers:
        return self.pc.interrupt(0x14, ah=function, al=al, cx=cx, es=_SEGMENT)

    def send(self, data: bytes) -> int:
        self.pc.write(_SEGMENT << 4, data)
        return self.call(0x19, cx=len(data)).ax

    def receive(self) -> bytes:
        return self.pc.read(_SEGMENT << 4, self.call(0x18, cx=BUFFER_SIZE).ax)

    def has_carrier(self) -> bool:
        return bool(self.call(0x03).ax & CARRIER)

    def wait_for(self, condition: Callable[[], bool]) -> bool:
        deadline = self.pc.now + SIGNAL_SECONDS
        while not (met := condition()) and self.pc.now < deadline:
            self.pc.wait(0.01)
        return met

    def listen(self) -> bytes:
        """Wait for the link to settle, and return what has come."""
        self.pc.wait(SETTLE_SECONDS + 2 * len(_SAMPLE) * self.line.byte_time)
        return self.receive()


def check_cable(line: Line, peer: Line) -> Iterator[Finding]:
    """A check is skipped if the link has no wire for it, and fails if the link gets it wrong."""
    clock = RealClock() if line.is_real or peer.is_real else VirtualClock()
    a, b = _End(line, clock), _End(peer, clock)
    # One thread runs both drivers, so a wait at either end must serve the other.
    a.pc.scheduler.attach(b.pc.buffers)
    b.pc.scheduler.attach(a.pc.buffers)
    b.listen()
    directions = {"line to peer": (a, b), "peer to line": (b, a)}
    broken = False
    for name, check in _CHECKS.items():
        for direction, (sender, receiver) in directions.items():
            for end in (a, b):
                end.call(0x04)  # empty buffers, no flow control, DTR up
            if broken and check not in (_every_byte, _dtr_to_dcd):
                verdict = SKIPPED, "the link does not carry bytes intact"
            else:
                verdict = check(sender, receiver)
            broken |= check is _every_byte and verdict[0] == FAILED
            title = name.format(len(_carried_by(line)))
            yield Finding(f"{title}, {direction}", *verdict)


def _carried_by(line: Line) -> bytes:
    """The byte values that the line's framing and flow control let through."""
    reserved = XON + XOFF if line.flow == "xonxoff" else b""
    return bytes(range(1 << line.framing.data_bits)).translate(None, reserved)


def _transfer(sender: _End, receiver: _End, data: bytes, sent: int = 0) -> str | None:
    """What went wrong, if anything did. `sent` bytes are on their way already."""
    got, heard_at = b"", receiver.pc.now
    while len(got) < len(data) and receiver.pc.now - heard_at < SILENCE_SECONDS:
        # No more is under way than the far buffer holds, since there is no flow control.
        sent += sender.send(data[sent : len(got) + BUFFER_SIZE // 2])
        if more := receiver.receive():
            got, heard_at = got + more, receiver.pc.now
    if got == data:
        return None
    if not got:
        return "nothing arrived; check the cable, and that it crosses the data wires"
    for ours, theirs in zip(data, got, strict=False):
        if ours != theirs:
            return (
                f"{ours:02X}h was lost or arrived as {theirs:02X}h; "
                f"check that both ends run {sender.line.framing} at one speed, "
                "with nothing filtering"
            )
    return f"{len(got)} bytes arrived for {len(data)} sent; check the cable"


def _every_byte(sender: _End, receiver: _End) -> Verdict:
    fault = _transfer(sender, receiver, _carried_by(sender.line))
    return (FAILED, fault) if fault else (PASSED, "")


def _throughput(sender: _End, receiver: _End) -> Verdict:
    """Send larger and larger blocks, until one takes long enough to be timed."""
    size = 64
    while True:
        block = bytes(random.Random(size).choices(_carried_by(sender.line), k=size))
        start = sender.pc.now
        if fault := _transfer(sender, receiver, block):
            return FAILED, fault
        seconds = sender.pc.now - start
        if seconds > 0.5 or size >= 1 << 18:
            break
        size *= 4
    rate = f"{size / seconds:,.0f} bytes a second" if seconds else f"{size:,} bytes at once"
    if sender.line.baud and seconds:
        rate += f", {size * sender.line.byte_time / seconds:.0%} of {sender.line.baud} baud"
    return PASSED, rate


def _held_until(release: Callable[[], object], sender: _End, receiver: _End) -> Verdict:
    sent = sender.send(_SAMPLE)
    leaked = receiver.listen()
    release()
    if leaked:
        return FAILED, "bytes came while the sender should have waited"
    if _transfer(sender, receiver, _SAMPLE, sent):
        return FAILED, "the sender did not go on when it was released"
    return PASSED, ""


def _xon_xoff(sender: _End, receiver: _End) -> Verdict:
    sender.call(0x0F, _OBEY_XOFF)
    receiver.send(XOFF)
    sender.listen()
    return _held_until(lambda: receiver.send(XON), sender, receiver)


def _rts_cts(sender: _End, receiver: _End) -> Verdict:
    if not (sender.line.has_modem_signals and receiver.line.has_modem_signals):
        return SKIPPED, "this kind of line has no modem signals"
    if not sender.wait_for(lambda: sender.line.cts):
        return SKIPPED, "CTS stays low: no wire leads to it from RTS"
    receiver.line.set_rts(False)
    try:
        if not sender.wait_for(lambda: not sender.line.cts):
            return SKIPPED, "CTS stays high: no wire leads to it from RTS"
        sender.call(0x0F, _USE_CTS)
        return _held_until(lambda: receiver.line.set_rts(True), sender, receiver)
    finally:
        receiver.line.set_rts(True)


def _break(sender: _End, receiver: _End) -> Verdict:
    sender.call(0x1A, 1)
    sender.pc.wait(SETTLE_SECONDS)
    sender.call(0x1A, 0)
    seen = receiver.listen()
    if _transfer(sender, receiver, _SAMPLE):
        return FAILED, "the link did not recover from a break"
    # A UART takes a break for a byte of zeros without a stop bit.
    return (PASSED, "") if 0 in seen else (SKIPPED, "the far end sees no break on this link")


def _dtr_to_dcd(sender: _End, receiver: _End) -> Verdict:
    if not (sender.line.has_modem_signals and receiver.line.has_modem_signals):
        return SKIPPED, "this kind of line has no modem signals"
    if not receiver.wait_for(receiver.has_carrier):
        return SKIPPED, "DCD stays low: no wire leads to it from DTR"
    sender.call(0x06, 0)
    fell = receiver.wait_for(lambda: not receiver.has_carrier())
    sender.call(0x06, 1)
    if not fell:
        return SKIPPED, "DCD stays high: no wire leads to it from DTR"
    if not receiver.wait_for(receiver.has_carrier):
        return FAILED, "DCD fell with DTR, and did not rise with it"
    return PASSED, ""


_CHECKS: dict[str, Callable[[_End, _End], Verdict]] = {
    "all {} bytes": _every_byte,
    "throughput": _throughput,
    "XON/XOFF": _xon_xoff,
    "RTS/CTS": _rts_cts,
    "break": _break,
    "DTR to DCD": _dtr_to_dcd,
}
