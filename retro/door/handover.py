"""Running as a door: the drop file says who is calling, and on which line."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from games.kit.door.dropfile import BBSDEV, DOOR_SYS, DropFile, DropFileError, read_drop_file
from games.kit.door.dropfolder import find_drop_file, node_in_name
from hal import Line, open_line
from hal.clock import RealClock
from hal.lines import is_port, open_with
from hal.lines.settings import PortSettings
from hal.lines.soft_uart import with_soft_uart
from hal.lines.telnet import Role, Telnet
from retro.failure import Failure

BBSDEV_VARIABLE = "BBSDEV_DRP"

_TOO_HIGH = 1 << 31  # for a descriptor


@dataclass(frozen=True)
class Handover:
    """Where a BBS has left its caller. With no `drop_file` or `door_sys`, $BBSDEV_DRP says."""

    drop_file: str | None = None  # the file, or its folder
    door_sys: bool = False
    node: int | None = None
    line: str | None = None  # in place of the one that the drop file names
    port: PortSettings = PortSettings()  # noqa: RUF009
    is_clean: bool = False  # the line carries every byte, so no telnet need be looked for


def drop_file_for(handover: Handover) -> tuple[Path, DropFile]:
    if handover.drop_file is not None or handover.door_sys:
        place = os.path.expanduser(handover.drop_file or ".")
        only = DOOR_SYS if handover.door_sys else None
    else:
        place, only = os.environ[BBSDEV_VARIABLE], BBSDEV
        if not os.path.exists(place):
            raise Failure(f"{BBSDEV_VARIABLE} names {place}, which does not exist; unset it")
    try:
        path, kind = find_drop_file(place, only=only, node=handover.node)
        drop = read_drop_file(path, kind, RealClock().calendar().astimezone())
    except DropFileError as error:
        raise Failure(str(error)) from None
    return path, drop._replace(node=drop.node or handover.node or node_in_name(path))


def line_name(handover: Handover, drop: DropFile) -> str:
    """Most boards write COM1 whatever the line is, so a port is used only if --line names it."""
    if handover.line is not None:
        return handover.line
    return f"fd:{drop.handle}" if drop.handle else "stdio"


def open_door_line(handover: Handover, path: Path, drop: DropFile) -> Line:
    name, settings = line_name(handover, drop), handover.port
    if is_port(name) or name.startswith("telnet://"):
        return open_with(name, settings, shared=True)
    if name == "stdio" and _leads_nowhere(0) and _leads_nowhere(1):
        raise Failure(
            "the door has no caller: its standard input and output lead nowhere; if the BBS "
            "passes a socket, give its handle (Synchronet: --line fd:%H), or use DOOR32.SYS"
        )
    if handover.line is not None or not drop.handle:
        line = open_with(name, PortSettings(settings.baud))
    elif drop.link == "serial" and sys.platform != "win32" and _is_terminal(drop.handle):
        from hal.lines.posix_port import PosixPort

        return PosixPort(name, os.dup(drop.handle), settings, shared=True)
    else:
        line = _inherit(path, drop, settings.baud)
        if drop.link == "serial":
            return with_soft_uart(line, settings)
    # No drop file says whether telnet is spoken, and some boards leak it even into a pty.
    return with_soft_uart(line if handover.is_clean else Telnet(line, Role.DOOR), settings)


def _leads_nowhere(fd: int) -> bool:
    """Whether it is the null device, or on Windows, was never given to us."""
    if sys.platform == "win32":
        return (sys.stdin, sys.stdout)[fd] is None
    try:
        return os.path.samestat(os.fstat(fd), os.stat(os.devnull))
    except OSError:
        return False


def _is_terminal(handle: int) -> bool:
    return handle < _TOO_HIGH and os.isatty(handle)


def _inherit(path: Path, drop: DropFile, baud: int | None) -> Line:
    from hal.lines.sockets import inherit  # A door on standard input needs no sockets.

    handle = drop.handle or 0
    if handle < _TOO_HIGH and (line := inherit(handle, baud)):
        return line
    # A file that we have open may happen to have that number, and must not be written to.
    if sys.platform != "win32" and _is_terminal(handle):
        return open_line(f"fd:{handle}", baud)
    if sys.platform == "win32" and drop.link == "serial":
        raise Failure(f"{path} hands over an open port, which works only on Unix; give --line")
    raise Failure(
        f"{path} names handle {handle}, which the door did not inherit; "
        "have the BBS start it directly, or add --line stdio"
    )
