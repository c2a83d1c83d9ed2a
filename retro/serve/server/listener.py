"""Listens for telnet callers."""

import argparse
import errno
import os
import socket
import sys
from typing import NamedTuple, NoReturn

from retro.failure import Failure
from retro.serve.server.server import Server
from retro.serve.settings import Origin
from retro.session.signals import StopRequest

LOOPBACK = "127.0.0.1"
# A caller takes three of the server's descriptors, and `select` knows only the first 1,024.
MOST_CALLERS, _DESCRIPTORS = 250, 1024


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
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a port, or a host and a port, as in 2323 or 0.0.0.0:2323"
            )
        return cls(host or LOOPBACK, int(port))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def listen(
    address: Address, baud: int | None, most_callers: int, server: Server, stop: StopRequest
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
            except OSError:  # the caller has left already, or we are short of descriptors
                server.wait()
                continue
            origin = Origin(host, baud, telnet=True)
            if len(server.processes) < most_callers:
                server.connect(connection, origin)
            else:
                server.turn_away(connection, origin, "--max-callers was reached")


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
        cause = os.strerror(error.errno or errno.EINVAL)  # its own message repeats the address
        raise Failure(f"cannot listen on {address}: {cause}; {cure}") from None


def _allow_descriptors() -> None:
    """macOS starts a process with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, _DESCRIPTORS)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
