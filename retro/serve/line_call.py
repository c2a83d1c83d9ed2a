"""A caller with a terminal: on a serial line, or by telnet."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from hal import Line
from hal.lines.line import Framing
from hal.lines.settings import PortSettings
from hal.lines.sockets import SocketLine
from hal.lines.soft_uart import with_soft_uart
from hal.lines.telnet import Role, Telnet
from retro.serve.flood import FloodGuard
from retro.serve.plug import Arrival, Link
from retro.serve.settings import Origin, ServeSettings
from retro.session.connection import Connection


@dataclass(frozen=True, kw_only=True)
class LineCall(Arrival):
    port: PortSettings = PortSettings()  # noqa: RUF009

    @contextmanager
    def link(self, caller: socket.socket, origin: Origin, blank: Connection) -> Iterator[Link]:
        bare = SocketLine(caller, self.port.baud)
        bare.framing = framing = self.port.framing or Framing()
        guard = FloodGuard(bare)  # under the protocol, so that its commands count too
        narrow = framing if framing.data_bits < 8 else None
        line = with_soft_uart(self.speak(guard), PortSettings(framing=narrow, flow=self.port.flow))
        yield Link(
            replace(blank, line=line),
            lambda words: line.write(f"\r\n{words}\r\n".encode()),
            lambda: guard.flooded,
        )

    def speak(self, line: Line) -> Line:
        """Add the protocol, if there is one."""
        return line


class TelnetCall(LineCall):
    def speak(self, line: Line) -> Line:
        return Telnet(line, Role.SERVER)


class TelnetListener:
    scheme = "telnet"

    def __init__(self, settings: ServeSettings) -> None:
        self._port = settings.port

    def greet(self, head: bytes) -> Arrival:
        return TelnetCall(port=self._port)
