"""Carries one call between a serial line and the caller's process.

The server keeps the port and copies the bytes. So it can hang up even if the process crashes, and
no open port has to be passed to another process, which not every system can do.
"""

import socket

from hal import Line
from hal.lines.settings import PortSettings
from hal.lines.sockets import SocketLine
from retro.serve.line_call import LineCall
from retro.serve.serial.served_line import BUSY_SLICE, SLICE, ServedLine
from retro.serve.server.server import Server
from retro.serve.settings import Origin
from retro.session.signals import StopRequest

_CHUNK = 1024
_STALL_SECONDS = 3.0  # how long the last output may wait once the process has ended


def forward_call(
    served: ServedLine, line: Line, baud: int | None, server: Server, stop: StopRequest
) -> None:
    """Return when the call is over and its process gone. `line` may filter `served.line`."""
    ours, theirs = socket.socketpair()
    # With a small buffer, the process soon notices when the line stops taking output.
    theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * _CHUNK)
    with SocketLine(ours, None) as near:
        arrival = LineCall(port=PortSettings(baud, line.framing))  # The port does its own flow.
        process = server.connect(theirs, Origin(served.name), arrival)
        copier = _Copier(line, near, ours)
        had_carrier, moved_at = False, served.now()
        while not (near.ended and not copier.outgoing):
            had_carrier |= served.has_carrier
            if line.ended or (had_carrier and not line.carrier):
                if process:
                    process.dismiss("the carrier has gone", served.now())
                break
            if process and stop.made:
                process.dismiss("the server stopped", served.now())
            if copier.move() or process in server.processes:
                moved_at = served.now()
            elif served.now() - moved_at > _STALL_SECONDS:
                break
            served.wait(
                BUSY_SLICE if copier.outgoing or copier.incoming or line.needs_polling else SLICE,
                [] if copier.outgoing or near.ended else [near.fileno()],
                listen=not copier.incoming,
            )
    while process in server.processes:
        server.wait()


class _Copier:
    """Copies both ways, a chunk at a time, so that a side which stops reading stops the other."""

    def __init__(self, line: Line, process: Line, connection: socket.socket) -> None:
        self._line, self._process, self._connection = line, process, connection
        self.incoming = self.outgoing = b""
        self._obeys_cts = False  # not until CTS has been high; a three-wire cable has none

    def move(self) -> bool:
        """Copy what can be copied now, and say whether the line took any output."""
        line, process = self._line, self._process
        self.outgoing = self.outgoing or process.read(_CHUNK)
        self.incoming = self.incoming or line.read(_CHUNK)
        self.incoming = self.incoming[self._pass_on(self.incoming) :]
        is_clear = line.cts
        self._obeys_cts |= is_clear
        if not self.outgoing or line.unsent > _CHUNK or (self._obeys_cts and not is_clear):
            return False
        sent = line.write(self.outgoing)
        self.outgoing = self.outgoing[sent:]
        return sent > 0

    def _pass_on(self, data: bytes) -> int:
        # A failed `Line.write` would end the line, and lose the process's unread output.
        try:
            return self._connection.send(data) if data else 0
        except BlockingIOError:
            return 0
        except OSError:
            return len(data)
