"""Serial lines, and things that stand in for one."""

import sys

from hal.lines.line import Line, LineError

SLOWEST_BAUD, FASTEST_BAUD = 50, 4_000_000
KINDS = "a port, stdio, fd:N, socket://host:port, unix://path, telnet://host:port or rfc2217://host:port"


def open_line(name: str, baud: int | None = None) -> Line:
    """Open a port (`COM1`, `/dev/ttyUSB0`), `stdio`, `fd:N`, or a `socket://`, `unix://`,
    `telnet://` or `rfc2217://` address.

    Without `baud` a port keeps its speed, and the others go as fast as they can.
    """
    if baud is not None and not SLOWEST_BAUD <= baud <= FASTEST_BAUD:
        raise LineError(f"{baud} is not a baud rate; try 2400, 9600 or 115200")
    scheme, separator, address = name.partition("://")
    if name == "stdio":
        return open_stdio(baud)
    if name.startswith("fd:"):
        return _open_inherited(name, baud)
    if not name or "\0" in name:
        raise LineError(f"{name!r} names no line; give {KINDS}")
    if scheme == "rfc2217" and separator:
        from hal.lines import rfc2217

        return rfc2217.connect(name, baud)
    if not separator:
        from hal.lines.ports import open_port

        return open_port(name, baud)
    if scheme not in ("socket", "telnet", "unix"):
        raise LineError(f"{name} is not a kind of line that is known; give {KINDS}")
    from hal.lines import sockets

    if scheme == "unix":
        return sockets.connect_unix(address, baud)
    line = sockets.connect(name, baud)
    if scheme == "socket":
        return line
    from hal.lines.telnet import Role, Telnet

    return Telnet(line, Role.CLIENT)


def open_stdio(baud: int | None, ctrl_c_ends: bool = False) -> Line:
    if sys.platform == "win32":
        from hal.lines.windows_stdio import WindowsStdio

        return WindowsStdio(baud, ctrl_c_ends)
    else:
        from hal.lines.descriptors import Descriptors

        return Descriptors(0, 1, baud, ctrl_c_ends)


def _open_inherited(name: str, baud: int | None) -> Line:
    from hal.lines.sockets import inherit

    digits = name.removeprefix("fd:")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 10):
        raise LineError(f"{name} names no descriptor; give its number, as in fd:3")
    line = inherit(int(digits), baud)
    if line:
        return line
    if sys.platform == "win32":
        raise LineError(f"{name} is not an open socket; check that the BBS passes its handle on")
    else:
        from hal.lines.descriptors import Descriptors

        return Descriptors(int(digits), int(digits), baud)
