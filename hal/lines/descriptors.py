"""A line over POSIX file descriptors that someone else opened: a terminal, or two pipes."""

import os
import select
import sys
from contextlib import suppress

from hal.lines import tty
from hal.lines.line import LineError, Stream

assert sys.platform != "win32"

import termios  # noqa: E402

_CTRL_C = b"\x03"


def write_now(fd: int, data: bytes) -> int:
    """Write without waiting. Whoever passed us `fd` shares its blocking flag, so restore it."""
    blocking = os.get_blocking(fd)
    os.set_blocking(fd, False)
    try:
        return os.write(fd, data)
    finally:
        os.set_blocking(fd, blocking)


class Descriptors(Stream):
    def __init__(self, source: int, sink: int, baud: int | None, ctrl_c_ends: bool = False) -> None:
        super().__init__(baud)
        self._source, self._sink, self._ctrl_c_ends = source, sink, ctrl_c_ends
        for fd in (source, sink):
            try:
                os.fstat(fd)
            except OSError:
                raise LineError(
                    f"descriptor {fd} is not open; check that the BBS passes it on, or use stdio"
                ) from None
        self.lingers = not os.isatty(source)
        self._found = {fd: termios.tcgetattr(fd) for fd in (source, sink) if os.isatty(fd)}
        for fd, found in self._found.items():
            termios.tcsetattr(fd, termios.TCSANOW, tty.raw(found))

    def fileno(self) -> int:
        return self._source

    def read(self, limit: int = 4096) -> bytes:
        data = super().read(limit)
        if self._ended and self.lingers and self._has_no_reader():
            self.lingers = False  # Both ways are closed, so this is a hang-up and not a script.
        return data

    def _has_no_reader(self) -> bool:
        watch = select.poll()
        watch.register(self._sink, select.POLLOUT)
        return any(events & (select.POLLERR | select.POLLHUP) for _, events in watch.poll(0))

    def _receive(self, limit: int) -> bytes | None:
        if not select.select([self._source], (), (), 0)[0]:
            return None
        data = os.read(self._source, limit)
        is_terminal = not self.lingers  # in a pipe, Ctrl-C is only data
        return b"" if self._ctrl_c_ends and is_terminal and _CTRL_C in data else data

    def _send(self, data: bytes) -> int:
        return write_now(self._sink, data)

    def close(self) -> None:
        for fd, settings in self._found.items():
            with suppress(termios.error):  # the terminal may be gone
                termios.tcsetattr(fd, termios.TCSANOW, settings)
        self._found, self._ended = {}, True
