"""What a BBS's drop file says of the caller.

Only the fields that a door needs are read. No message quotes the file, which may hold a password.
"""

import re
import unicodedata
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from games.kit.text import decode

LARGEST = 64 * 1024
# The rest of a line is ignored, because normalising a long run of accents takes quadratic time.
LONGEST_LINE = 1024
DORINFO, DOOR_SYS, DOOR32 = "DORINFOx.DEF", "DOOR.SYS", "DOOR32.SYS"
CHAIN, BBSDEV = "CHAIN.TXT", "BBSDEV.DRP"

_MOST_MINUTES = 999_999  # so that the figure fits any status line
_CURE = "check which kind of drop file the BBS writes for this door"
_PADDING = b" \t\r\n\0\x1a"
_CONTROLS = re.compile(r"\x1b\[[0-?]*[@-~]|[\x00-\x1f\x7f-\x9f]")
_CHARSETS = {"UTF-8": "utf8", "UTF8": "utf8", "US-ASCII": "ascii", "ASCII": "ascii"}


class DropFileError(Exception):
    """The message is one line: the cause, then the cure."""


class DropFile(NamedTuple):
    name: str
    alias: str | None
    user: str  # the name or the alias, whichever this kind of file keeps unique
    minutes: int | None
    ansi: bool
    node: int | None = None
    link: str = "local"  # or "serial" or "socket"; boards often misstate it
    handle: int | None = None  # of a socket or port that the door inherits
    charset: str = "cp437"
    may_have_namesakes: bool = False  # `user` is a real name, and only the alias tells them apart


def kind_of(file_name: str) -> str | None:
    name = file_name.upper() if file_name.isascii() else ""
    if re.fullmatch(r"DORINFO[0-9A-Z]{0,3}\.DEF", name):
        return DORINFO
    return name if name in (DOOR_SYS, DOOR32, CHAIN, BBSDEV) else None


def read_drop_file(path: Path, kind: str, now: datetime) -> DropFile:
    """`now` must have a time zone. It is needed to turn a logoff time into minutes left."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST + 1)
    except OSError as error:
        raise DropFileError(
            f"cannot read {path}: {error.strerror}; check the path and who may read it"
        ) from None
    lines = _Lines(path, content)
    if len(content) > LARGEST:
        raise DropFileError(f"{path}: the file passes 64 KB in line {lines.count or 1}; {_CURE}")
    return _bbsdev(lines, now) if kind == BBSDEV else _READERS[kind](lines)


class _Lines:
    """A drop file's lines, numbered from 1 as in every description of these files."""

    def __init__(self, path: Path, content: bytes) -> None:
        if b"\0" in content.rstrip(b"\0"):  # UTF-16 cannot be cut into lines as it is.
            content = decode(content).encode()
        line_end = b"\n" if b"\n" in content.rstrip(b"\r\n\0\x1a") else b"\r"
        self._path = path
        self._lines = [line.strip(_PADDING) for line in content.split(line_end)]
        while self._lines and not self._lines[-1]:
            self._lines.pop()
        self.count = len(self._lines)

    def __getitem__(self, number: int) -> str:
        """That line, or an empty string if the file is shorter."""
        # Each line is decoded alone, so that odd bytes elsewhere cannot change the caller's name.
        text = decode(self._lines[number - 1])[:LONGEST_LINE] if number <= self.count else ""
        text = _CONTROLS.sub("", text.replace("\t", " ").replace("\xa0", " "))
        return unicodedata.normalize("NFC", text).strip()

    def need(self, number: int, field: str) -> str:
        if not self.count:
            raise DropFileError(f"{self._path}: the file is empty from line 1; {_CURE}")
        if number > self.count:
            raise DropFileError(
                f"{self._path}: the file ends in line {self.count}, "
                f"before {field} in line {number}; {_CURE}"
            )
        return self[number]

    def match(self, number: int, field: str, pattern: str, wanted: str) -> re.Match[str]:
        if found := re.fullmatch(pattern, self.need(number, field).upper(), re.ASCII):
            return found
        raise self.fault(number, field, f"is not {wanted}")

    def number(self, number: int, field: str) -> int:
        """The number on that line, rounded down, because WWIV writes seconds as 3600.00."""
        return int(self.match(number, field, r"([-+]?\d{1,20})(\.\d*|,\d\d)?", "a number")[1])

    def time_left(self, number: int, per_minute: int = 1) -> int:
        return min(max(0, self.number(number, "the time left") // per_minute), _MOST_MINUTES)

    def name(self, number: int) -> str:
        if name := self.need(number, "the caller's name"):
            return name
        raise self.fault(number, "the caller's name", "is blank")

    def node(self, number: int) -> int | None:
        """The node number, or None if it is bad. The door can do without it."""
        return int(self[number]) if re.fullmatch("[0-9]{1,9}", self[number]) else None

    def fault(self, number: int, field: str, problem: str) -> DropFileError:
        return DropFileError(f"{self._path}: line {number} ({field}) {problem}; {_CURE}")


def _port_link(port: str | int | None) -> str:
    return "serial" if int(port or 0) else "local"


def _dorinfo(lines: _Lines) -> DropFile:
    minutes = lines.time_left(12)
    port = lines.match(4, "the port", r"(?:COM|PORT)? ?(\d{1,9}):?|LOCAL", "a COM port")[1]
    first, last = lines[7], lines[8]
    name = first if first.casefold() == last.casefold() else f"{first} {last}".strip()
    name = name or lines.name(7)
    ansi = not re.fullmatch("0*", lines[10])
    return DropFile(name, None, name, minutes, ansi, link=_port_link(port))


def _door_sys(lines: _Lines) -> DropFile:
    port = re.fullmatch(r"COM ?(\d{1,9})(?::.*)?", lines[1].upper(), re.ASCII)
    if lines[5].upper() in ("G", "M") or (not port and lines.count < 19):
        return _doorway(lines)
    minutes = lines.time_left(19)
    if not port:
        raise lines.fault(1, "the port", "is not a COM port")
    graphics = lines.match(20, "the graphics", "GR|RIP|NG|7E", "GR, RIP, NG or 7E")[0]
    socket = re.search(":SOCKET([0-9]{1,9})$", port[0])
    handle = int(socket[1]) or None if socket else None
    return DropFile(
        name=lines.name(10),
        alias=lines[36] or None,
        user=lines[10],
        minutes=minutes,
        ansi=graphics in ("GR", "RIP"),
        node=lines.node(4),
        link="socket" if handle else _port_link(port[1]),
        handle=handle,
        charset="ascii" if graphics == "7E" else "cp437",
        may_have_namesakes=bool(lines[36]),
    )


def _doorway(lines: _Lines) -> DropFile:
    minutes, name = lines.time_left(4), lines.name(1)
    ansi = lines.match(5, "the graphics", "G|M", "G or M")[0] == "G"
    return DropFile(name, None, name, minutes, ansi, link=_port_link(lines.number(2, "the port")))


def _door32(lines: _Lines) -> DropFile:
    minutes = lines.time_left(9, per_minute=60 if lines[4].upper().startswith("WWIV") else 1)
    kind = int(lines.match(1, "the kind of line", "0*[012]", "0, 1 or 2")[0][-1])
    # Boards that mean stdio write type 0 with any handle, or any type with none.
    handle = max(0, lines.number(2, "the handle")) if kind else 0
    user = lines[7] or lines.name(6)
    return DropFile(
        name=lines[6] or user,
        alias=lines[7] or None,
        user=user,
        minutes=minutes,
        ansi=lines.number(10, "the emulation") != 0,
        node=lines.node(11),
        link=("local", "serial", "socket")[kind if handle else 0],
        handle=handle or None,
    )


def _chain(lines: _Lines) -> DropFile:
    minutes = lines.time_left(16, per_minute=60)
    ansi = lines.number(14, "the ANSI flag") != 0
    is_remote = lines.number(15, "the remote flag") != 0
    has_speed = lines.need(20, "the speed").upper() != "KB"
    user = lines[2] or lines.name(3)
    link = "serial" if is_remote and has_speed else "local"
    return DropFile(lines[3] or user, lines[2] or None, user, minutes, ansi, link=link)


def _bbsdev(lines: _Lines, now: datetime) -> DropFile:
    charset = lines.need(12, "the character set").upper()
    lines.match(1, "the version", r"1(\.\d+)?", "1.x")
    kinds = "LOCAL|STDIO|SOCKET|SERIAL|WINSERIAL|UART|FOSSIL"
    kind = lines.match(2, "the kind of line", kinds, "a known one")[0]
    inherited = kind in ("SOCKET", "SERIAL", "WINSERIAL")
    handle = max(0, lines.number(3, "the handle")) if inherited else 0
    is_local = kind in ("LOCAL", "STDIO") or (inherited and not handle)
    return DropFile(
        name=lines.name(4),
        alias=lines[4],
        user=lines[4],
        minutes=_minutes_until_logoff(lines, now),
        ansi=lines.match(8, "the ANSI flag", "Y|N", "Y or N")[0] == "Y",
        node=lines.node(18),
        link="local" if is_local else "socket" if kind == "SOCKET" else "serial",
        handle=handle or None,
        charset=_CHARSETS.get(charset, "cp437"),
    )


def _minutes_until_logoff(lines: _Lines, now: datetime) -> int | None:
    if not lines[11]:
        return None
    try:
        logoff = datetime.fromisoformat(lines[11].upper())
    except ValueError:
        raise lines.fault(11, "the logoff time", "is not like 1991-09-16T23:59:00Z") from None
    seconds = (logoff.replace(tzinfo=logoff.tzinfo or UTC) - now).total_seconds()
    return min(max(0, int(seconds // 60)), _MOST_MINUTES)


_READERS: dict[str, Callable[[_Lines], DropFile]] = {
    DORINFO: _dorinfo,
    DOOR_SYS: _door_sys,
    DOOR32: _door32,
    CHAIN: _chain,
}
