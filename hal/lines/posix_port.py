"""A POSIX serial port, which gets its settings back on close.

pyserial is not used here: opening a port with it sets CLOCAL, the speed and the flow control, and
drops waiting input, which spoils a port that a BBS holds.
"""

import errno
import os
import select
import struct
import sys
from contextlib import ExitStack, suppress

from hal.clock import RealClock
from hal.lines import port_lock, tty
from hal.lines.line import Framing, Line, Stream, unplugged
from hal.lines.settings import DEFAULT_BAUD, PortSettings

assert sys.platform != "win32"

import fcntl  # noqa: E402
import termios  # noqa: E402

from hal.lines.descriptors import write_now  # noqa: E402

_STALL_SECONDS, _LONGEST_DRAIN_SECONDS = 1.0, 5.0
_TIOCSBRK, _TIOCCBRK = (0x5427, 0x5428) if sys.platform == "linux" else (0x2000747B, 0x2000747A)
_TIOCGICOUNT = 0x545D
_FRAMING_ERRORS = struct.Struct("24xi52x")  # in Linux's `struct serial_icounter_struct`
# The input flags that describe the wire. The others rewrite what is typed.
_WIRE_FLAGS = tty.XON_XOFF | termios.IXANY | termios.INPCK | termios.IGNPAR | termios.IGNBRK


class PosixPort(Stream):
    """A `shared` port is the BBS's. It is made raw, and otherwise changed only as asked."""

    def __init__(self, name: str, fd: int, settings: PortSettings, shared: bool) -> None:
        """The port takes `fd` over, and closes it even if the settings are refused."""
        super().__init__(settings.baud)
        self._name, self._fd, self._shared = name, fd, shared
        with ExitStack() as on_close:
            on_close.callback(os.close, fd)
            if not os.isatty(fd):
                raise OSError(errno.ENOTTY, "not a terminal")
            self._is_uart = self._signals() is not None  # a pty has no modem signals
            self._found, self._found_baud = termios.tcgetattr(fd), tty.speed(fd)
            self._attributes = tty.raw(self._found, _WIRE_FLAGS * shared)
            if not shared:
                self._claim(on_close)
            on_close.callback(self._restore)
            self._set_up(settings)
            self._on_close = on_close.pop_all()

    def _claim(self, on_close: ExitStack) -> None:
        on_close.callback(port_lock.PortLock(self._name, self._fd).release)
        # On a pty this flag would outlast a process that is killed, and lock everyone out.
        if self._is_uart:
            self._ioctl(termios.TIOCEXCL)
            on_close.callback(self._ioctl, termios.TIOCNXCL)
        # CLOCAL lets a three-wire cable work. HUPCL hangs up at the last close, even by SIGKILL.
        self._attributes[tty.CONTROL] |= termios.CLOCAL | termios.CREAD | termios.HUPCL
        self._found[tty.CONTROL] |= termios.HUPCL
        termios.tcflush(self._fd, termios.TCIFLUSH)
        self.set_dtr(True)
        self.set_rts(True)

    def _set_up(self, settings: PortSettings) -> None:
        if settings.flow or not self._shared:
            tty.put_flow(self._attributes, settings.flow or "none")
        self.flow = tty.flow_of(self._attributes)
        self.framing = settings.framing or tty.framing_of(self._found)
        self._apply(settings.baud or self._found_baud or DEFAULT_BAUD, settings.framing)
        if self._is_uart:  # a pty's speed means nothing, so it is paced only if the user asks
            self.baud = tty.speed(self._fd)
            settings.check_taken(self._name, self.baud, tty.framing_of(termios.tcgetattr(self._fd)))

    def _apply(self, baud: int, framing: Framing | None) -> None:
        if framing:
            tty.put_framing(self._attributes, framing)
        try:
            tty.apply(self._fd, self._attributes, baud)
        except OSError as error:
            if error.errno != errno.EINVAL or not framing:
                raise
            # A pty, like some adapters, takes nothing but eight data bits without parity.
            tty.put_framing(self._attributes, Framing(stop_bits=framing.stop_bits))
            tty.apply(self._fd, self._attributes, baud)

    def configure(self, baud: int, framing: Framing) -> None:
        """A shared port is locked at the BBS's speed, as a FOSSIL driver's can be."""
        if not self._shared and self._fd >= 0:
            super().configure(baud, framing)
            with suppress(OSError, termios.error):
                self._apply(baud, framing)

    def _ioctl(self, request: int, argument: bytes = bytes(4)) -> bytes | None:
        """None if the port has no such thing, or has gone."""
        try:
            return fcntl.ioctl(self._fd, request, argument)
        except (OSError, ValueError):
            return None

    def _signals(self) -> int | None:
        bits = self._ioctl(termios.TIOCMGET)
        return None if bits is None else int.from_bytes(bits, sys.byteorder)

    def _is_high(self, signal: int) -> bool:
        bits = self._signals() if self._is_uart else None
        return bits is None or bool(bits & signal)

    def _set_signal(self, signal: int, on: bool) -> None:
        self._ioctl(termios.TIOCMBIS if on else termios.TIOCMBIC, struct.pack("I", signal))

    @property
    def has_modem_signals(self) -> bool:
        return self._is_uart

    @property
    def carrier(self) -> bool:
        return not self._ended and self._is_high(termios.TIOCM_CD)

    @property
    def cts(self) -> bool:
        return self._is_high(termios.TIOCM_CTS)

    def set_dtr(self, on: bool) -> None:
        self._set_signal(termios.TIOCM_DTR, on)

    def set_rts(self, on: bool) -> None:
        self._set_signal(termios.TIOCM_RTS, on)

    def set_break(self, on: bool) -> None:
        self._ioctl(_TIOCSBRK if on else _TIOCCBRK)

    @property
    def unsent(self) -> int:
        count = None if self._ended else self._ioctl(termios.TIOCOUTQ)
        return int.from_bytes(count or b"", sys.byteorder)

    @property
    def framing_errors(self) -> int:
        counts = None
        if sys.platform == "linux":
            counts = self._ioctl(_TIOCGICOUNT, bytes(_FRAMING_ERRORS.size))
        return int(_FRAMING_ERRORS.unpack(counts)[0]) if counts else 0

    @property
    def fault(self) -> str | None:
        # A pty ends when its terminal closes, and a port without CLOCAL when the caller hangs up.
        ignores_carrier = self._attributes[tty.CONTROL] & termios.CLOCAL
        has_gone = self._ended and self._fd >= 0 and self._is_uart and ignores_carrier
        return unplugged(self._name) if has_gone else None

    def fileno(self) -> int:
        return self._fd

    def _receive(self, limit: int) -> bytes | None:
        return os.read(self._fd, limit) if select.select([self._fd], (), (), 0)[0] else None

    def _send(self, data: bytes) -> int:
        return len(data) if self._ended else write_now(self._fd, data)

    def close(self) -> None:
        self._on_close.close()
        self._fd, self._ended = -1, True

    def _restore(self) -> None:
        with suppress(OSError, termios.error):  # the port may have gone
            wire = tty.speed(self._fd), self._attributes[tty.CONTROL]
            # If we changed nothing that matters on the wire, the BBS's port sends the rest itself.
            if not self._shared or wire != (self._found_baud, self._found[tty.CONTROL]):
                self._finish_sending()
        with suppress(OSError, termios.error):
            tty.apply(self._fd, self._found, self._found_baud)

    def _finish_sending(self) -> None:
        """Let the last bytes leave before the speed changes, or drop them if they are stuck."""
        clock, backlog, moved_at = RealClock(), self.unsent, 0.0
        while backlog and clock.now() < min(moved_at + _STALL_SECONDS, _LONGEST_DRAIN_SECONDS):
            clock.sleep_until(clock.now() + 0.01)
            if (left := self.unsent) < backlog:
                backlog, moved_at = left, clock.now()
        if backlog or (self.flow == "rtscts" and not self.cts):
            termios.tcflush(self._fd, termios.TCOFLUSH)
        elif self._is_uart:  # the chip holds a few bytes more
            termios.tcdrain(self._fd)


def open_posix_port(path: str, settings: PortSettings, shared: bool) -> Line:
    if not shared:
        port_lock.check_free(path)
    fd = os.open(path, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
    port = PosixPort(path, fd, settings, shared)
    if port.has_modem_signals or not settings.framing:
        return port
    from hal.lines.soft_uart import SoftUart

    return SoftUart(port, PortSettings(framing=settings.framing))
