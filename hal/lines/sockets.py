"""A line over a stream socket: one that we connect, or one that a BBS hands down."""

import os
import select
import socket
import sys
from contextlib import suppress

from hal.lines.line import LineError, Stream

CONNECT_SECONDS = 15
_FD_SETSIZE = 1024
# The BBS shares an inherited socket's blocking flag, so we use this flag and leave that one alone.
_DONT_WAIT: int = getattr(socket, "MSG_DONTWAIT", 0)


class SocketLine(Stream):
    def __init__(self, connection: socket.socket, baud: int | None, owned: bool = True) -> None:
        super().__init__(baud)
        self._socket, self._owned = connection, owned
        if owned:
            connection.setblocking(False)
            with suppress(OSError):  # a Unix socket has no such option
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def fileno(self) -> int:
        return self._socket.fileno()

    def _receive(self, limit: int) -> bytes | None:
        if not select.select([self._socket], (), (), 0)[0]:
            return None
        return self._socket.recv(limit, _DONT_WAIT)

    def _send(self, data: bytes) -> int:
        if self._ended:
            return len(data)
        if not self._owned and not select.select((), [self._socket], (), 0)[1]:
            return 0
        return self._socket.send(data, _DONT_WAIT)

    def close(self) -> None:
        if self._owned:
            # Closing with unread input resets the connection, which loses our last output.
            for _ in range(64):
                if not self.read():
                    break
            self._socket.close()
        else:
            self._socket.detach()  # the BBS goes on using it, so it must stay open
        self._ended = True


def host_and_port(url: str) -> tuple[str, int]:
    scheme, _, address = url.partition("://")
    address = address.partition("?")[0].rstrip("/")
    host, colon, port = address.rpartition(":")
    if scheme == "telnet" and (not colon or address.endswith("]")):
        host, port = address, "23"
    if not (host and port.isascii() and port.isdigit() and len(port) < 6 and 0 < int(port) < 65536):
        raise LineError(f"{url} needs a host and a port, as in {scheme}://localhost:2323")
    return host.strip("[]"), int(port)


def connect(url: str, baud: int | None) -> SocketLine:
    address = host_and_port(url)
    try:
        return SocketLine(socket.create_connection(address, CONNECT_SECONDS), baud)
    except (OSError, UnicodeError) as error:
        raise _refusal(url, error) from None


def connect_unix(path: str, baud: int | None) -> SocketLine:
    if sys.platform == "win32":
        raise LineError("Windows has no unix:// lines; use socket://host:port")
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(CONNECT_SECONDS)
    try:
        connection.connect(path)
    except OSError as error:
        connection.close()
        raise _refusal(f"unix://{path}", error) from None
    return SocketLine(connection, baud)


def inherit(handle: int, baud: int | None) -> SocketLine | None:
    """None if the handle is not a socket. On Windows it is a socket handle, not a descriptor."""
    try:
        if handle >= _FD_SETSIZE and sys.platform != "win32":  # too high for select
            handle = os.dup(handle)
        return SocketLine(socket.socket(fileno=handle), baud, owned=False)
    except (OSError, ValueError, OverflowError):
        return None


def _refusal(url: str, error: Exception) -> LineError:
    cause = getattr(error, "strerror", None) or error
    return LineError(f"cannot connect to {url}: {cause}; check the address and that it listens")
