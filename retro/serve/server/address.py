"""Where the server listens."""

import errno
import os
import socket
import sys
from typing import NamedTuple

from retro.failure import Failure
from retro.programs.values import BadValue

LOOPBACK = "127.0.0.1"
_DESCRIPTORS = 1024  # `select` knows no more
_BACKLOG = 250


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


def bind(address: Address) -> socket.socket:
    _allow_descriptors()
    try:
        family, _, _, _, place = socket.getaddrinfo(*address, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise Failure(f"cannot listen on {address}: no such host; give an IP address") from None
    try:
        return socket.create_server(place, family=family, backlog=_BACKLOG)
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
