"""Serial lines, and things that stand in for one."""

import sys

from hal.lines.line import Line, LineError
from hal.lines.settings import PortSettings
from hal.lines.soft_uart import with_soft_uart

KINDS = "a port, stdio, fd:N, socket://host:port, unix://path, telnet://host:port or rfc2217://host:port"


def open_line(
    name: str, baud: int | None = None, *, framing: str | None = None, flow: str | None = None
) -> Line:
    """Open a port (`COM1`, `/dev/ttyUSB0`), `stdio`, `fd:N`, or a `socket://`, `unix://`,
    `telnet://` or `rfc2217://` address.

    Without `baud` a port keeps its speed, and the others go as fast as they can. `framing` is
    written like `7E1`. `flow` is `rtscts`, `xonxoff` or `none`.
    """
    return open_with(name, PortSettings.parse(baud, framing, flow))


def open_with(
    name: str, settings: PortSettings, *, shared: bool = False, ctrl_c_ends: bool = False
) -> Line:
    """A `shared` port is a BBS's, and keeps its settings. `ctrl_c_ends` is for `stdio`."""
    if not name or "\0" in name:
        raise LineError(f"{name!r} names no line; give {KINDS}")
    if name.startswith("rfc2217://"):
        from hal.lines import rfc2217

        return rfc2217.connect(name, settings, shared)
    if is_port(name):
        from hal.lines.ports import open_port

        return open_port(name, settings, shared)
    return with_soft_uart(_open_stream(name, settings.baud, ctrl_c_ends), settings)


def is_port(name: str) -> bool:
    """Whether the name is of a port that we set up ourselves, here or by RFC 2217."""
    is_stream = name == "stdio" or name.startswith("fd:") or "://" in name
    return not is_stream or name.startswith("rfc2217://")


def _open_stream(name: str, baud: int | None, ctrl_c_ends: bool) -> Line:
    if name == "stdio":
        return open_stdio(baud, ctrl_c_ends)
    if name.startswith("fd:"):
        return _open_inherited(name, baud)
    scheme, _, address = name.partition("://")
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


def open_stdio(baud: int | None, ctrl_c_ends: bool) -> Line:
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
