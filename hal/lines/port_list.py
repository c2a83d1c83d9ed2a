"""The serial ports of this computer. None is opened, because that would raise its DTR."""

import difflib
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from serial.tools.list_ports_common import ListPortInfo

LASTING_NAMES, SYSFS = Path("/dev/serial/by-id"), Path("/sys/class/tty")
_MOST_NAMED = 8


class Port(NamedTuple):
    name: str
    description: str
    lasting_name: str | None  # stays the same however USB adapters are plugged in
    obstacle: str | None  # why it cannot be opened now


def comports() -> list[ListPortInfo]:
    try:
        from serial.tools import list_ports
    except (AttributeError, ImportError):  # pyserial cannot list ports on Wine, or a rare Unix
        return [ListPortInfo(name) for name in _in_the_registry()]
    return list(list_ports.comports())


def _in_the_registry() -> list[str]:
    names: list[str] = []
    if sys.platform == "win32":
        import winreg

        place = winreg.HKEY_LOCAL_MACHINE, r"HARDWARE\DEVICEMAP\SERIALCOMM"
        with suppress(OSError), winreg.OpenKey(*place) as key:
            names += (winreg.EnumValue(key, n)[1] for n in range(winreg.QueryInfoKey(key)[1]))
    return names


def ports() -> list[Port]:
    lasting = {os.path.realpath(link): str(link) for link in LASTING_NAMES.glob("*")}
    return [
        Port(
            it.device,
            _describe(it.name, it.description),
            lasting.get(it.device),
            _obstacle(it.device),
        )
        for it in sorted(comports())
        if not _is_empty_slot(it.name)
    ]


def suggestion(wrong_name: str) -> str:
    """What to try in place of a port that is not there."""
    if re.fullmatch(r"[\w.-]{2,}:\d+", wrong_name) and not wrong_name.lower().startswith("fd:"):
        return f"for a network address, give telnet://{wrong_name} or socket://{wrong_name}"
    names = [port.name for port in ports()]
    if not names:
        return "no serial ports were found here, so plug the adapter in, or install its driver"
    listing = f"the ports here are {', '.join(names[:_MOST_NAMED])}"
    if len(names) > _MOST_NAMED:
        listing += " and more (see retro ports)"
    meant = _likeliest(wrong_name, [name for name in names if name != wrong_name])
    return f"did you mean {meant}? Else {listing}" if meant and len(names) > 1 else listing


def _likeliest(wrong_name: str, names: list[str]) -> str | None:
    by_last_part = {os.path.basename(name).lower(): name for name in names}
    wanted = os.path.basename(wrong_name).lower()
    if (dos := re.fullmatch(r"com(\d{1,3}):?", wanted)) and sys.platform != "win32":
        wanted = f"ttys{int(dos[1]) - 1}"
    close = difflib.get_close_matches(wanted, by_last_part, n=1)
    return by_last_part[close[0]] if close else None


def user_of(name: str) -> str | None:
    if sys.platform == "win32":
        return None
    else:
        from hal.lines import port_lock

        return port_lock.user_of(name)


def group_of(name: str) -> str:
    if sys.platform != "win32":
        with suppress(OSError, KeyError):
            if (group := Path(name).group()) not in ("root", "wheel"):
                return group
    return "dialout"


def _obstacle(name: str) -> str | None:
    if user := user_of(name):
        return f"in use by {user}"
    if sys.platform != "win32" and not os.access(name, os.R_OK | os.W_OK):
        return f"no permission: join the group {group_of(name)}"
    return None


def _describe(name: str, description: str) -> str:
    """pyserial gives "n/a" or the name again where it knows nothing."""
    return "serial port" if description in ("n/a", name) else description.removesuffix(f" ({name})")


def _is_empty_slot(name: str) -> bool:
    """Linux makes up to 32 ttyS devices, whether or not there is a UART behind them."""
    try:
        return (SYSFS / name / "type").read_text().strip() == "0"
    except OSError:
        return False
