"""Running as a door: the drop file says who is calling, and on which line."""

import argparse
import os
import sys
from pathlib import Path

from games.kit.door.dropfile import BBSDEV, DOOR_SYS, DropFile, DropFileError, read_drop_file
from games.kit.door.dropfolder import find_drop_file, node_in_name
from hal import Line, open_line
from hal.clock import RealClock
from hal.lines.telnet import Role, Telnet
from retro.failure import Failure
from retro.options import BBSDEV_VARIABLE


def drop_file_for(args: argparse.Namespace) -> tuple[Path, DropFile]:
    if args.drop_file is not None or args.door_sys:
        place, only = args.drop_file or ".", DOOR_SYS if args.door_sys else None
    else:
        place, only = os.environ[BBSDEV_VARIABLE], BBSDEV
        if not os.path.exists(place):
            raise Failure(f"{BBSDEV_VARIABLE} names {place}, which does not exist; unset it")
    try:
        path, kind = find_drop_file(place, only=only, node=args.node)
        drop = read_drop_file(path, kind, RealClock().calendar().astimezone())
    except DropFileError as error:
        raise Failure(str(error)) from None
    return path, drop._replace(node=drop.node or args.node or node_in_name(path))


def line_name(args: argparse.Namespace, drop: DropFile) -> str:
    """A drop file's COM1 is nearly always fiction, so a port is used only if the sysop names it."""
    if args.line is not None:
        return str(args.line)
    return f"fd:{drop.handle}" if drop.handle else "stdio"


def open_door_line(args: argparse.Namespace, path: Path, drop: DropFile) -> Line:
    name = line_name(args, drop)
    if name.startswith(("rfc2217://", "telnet://")):
        return open_line(name, args.baud)
    if not (name == "stdio" or name.startswith("fd:") or "://" in name):
        from hal.lines.ports import open_port

        return open_port(name, args.baud, shared=True)
    is_from_file = args.line is None and drop.handle is not None
    line = _inherit(path, drop, args.baud) if is_from_file else open_line(name, args.baud)
    if is_from_file and drop.link == "serial":
        return line
    # No drop file says whether telnet is spoken, and some boards leak it even into a pty.
    return Telnet(line, Role.DOOR)


def _inherit(path: Path, drop: DropFile, baud: int | None) -> Line:
    from hal.lines.sockets import inherit

    handle = drop.handle or 0
    if handle < 1 << 31:
        if line := inherit(handle, baud):
            return line
        if sys.platform != "win32" and os.isatty(handle):  # never a file that has that number
            return open_line(f"fd:{handle}", baud)
    if sys.platform == "win32" and drop.link == "serial":
        raise Failure(f"{path} hands over an open port, which works only on Unix; give --line")
    raise Failure(
        f"{path} names handle {handle}, which the door did not inherit; "
        "have the BBS start it directly, or add --line stdio"
    )
