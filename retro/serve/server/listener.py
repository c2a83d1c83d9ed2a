"""Listens for telnet callers."""

import errno
import os
import socket
import sys
from typing import NamedTuple, NoReturn

from hal.lines.line import Framing
from hal.lines.settings import PortSettings
from retro.failure import Failure
from retro.programs.values import BadValue
from retro.serve.server.server import Server
from retro.serve.settings import Origin
from retro.session.signals import StopRequest

LOOPBACK = "127.0.0.1"
# A caller takes three of the server's descriptors, and `select` knows only the first 1,024.
MOST_CALLERS, _DESCRIPTORS = 250, 1024
STANDARD_PER_ADDRESS = 4


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        host, colon, port = text.rpartition(":")
        is_bracketed = host.startswith("[") and host.endswith("]")
        host = host[1:-1] if is_bracketed else host
        is_port = port.isascii() and port.isdigit() and len(port) < 6 and int(port) < 65536
        if not is_port or (colon and not host) or (":" in host and not is_bracketed):
            raise BadValue(
                f"{text!r} is not a port, or a host and a port, as in 2323 or 0.0.0.0:2323"
            )
        return cls(host or LOOPBACK, int(port))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Places(NamedTuple):
    """How many callers may be connected at once."""

    in_all: int
    per_address: int | None  # None is the standard limit.

    def refusal(self, origin: Origin, connected: list[Origin]) -> str | None:
        if len(connected) >= self.in_all:
            return "--max-callers was reached"
        # All the callers who come through an SSH or TLS tunnel have this machine's own address.
        is_local = origin.source == "::1" or origin.source.startswith("127.")
        most = self.per_address or (self.in_all if is_local else STANDARD_PER_ADDRESS)
        if sum(other.source == origin.source for other in connected) >= most:
            return "--max-per-address was reached"
        return None


def listen(
    address: Address, settings: PortSettings, places: Places, server: Server, stop: StopRequest
) -> NoReturn:
    _allow_descriptors()
    with _bind(address) as listener:
        listener.setblocking(False)
        server.log.say(f"Listening on telnet://{Address(*listener.getsockname()[:2])}")
        while True:
            server.wait(readable=[listener.fileno()])
            stop.watch()
            try:
                connection, (host, *_) = listener.accept()
            except BlockingIOError:
                continue
            except OSError:  # The caller has left already, or we are short of descriptors.
                server.wait()
                continue
            origin = Origin(host, settings.baud, settings.framing or Framing(), True, settings.flow)
            if reason := places.refusal(origin, [process.origin for process in server.processes]):
                server.turn_away(connection, origin, reason)
            else:
                server.connect(connection, origin)


def _bind(address: Address) -> socket.socket:
    try:
        family, _, _, _, place = socket.getaddrinfo(*address, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise Failure(f"cannot listen on {address}: no such host; give an IP address") from None
    try:
        return socket.create_server(place, family=family, backlog=MOST_CALLERS)
    except OSError as error:
        cure = {
            errno.EADDRINUSE: "stop the program that is there, or pick another port",
            errno.EACCES: "pick a port above 1023",
        }.get(error.errno or 0, "give one of this machine's addresses")
        cause = os.strerror(error.errno or errno.EINVAL)  # The error's text repeats the address.
        raise Failure(f"cannot listen on {address}: {cause}; {cure}") from None


def _allow_descriptors() -> None:
    """Raise the limit on open files, which on macOS starts at 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, _DESCRIPTORS)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
