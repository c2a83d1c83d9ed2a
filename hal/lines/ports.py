"""Opens a serial port by name, and says why when it cannot."""

import errno
import sys

from hal.lines.line import Line, LineError
from hal.lines.settings import PortSettings


def open_port(name: str, settings: PortSettings, shared: bool = False) -> Line:
    """A `shared` port is a BBS's: it keeps its settings, and is not locked."""
    try:
        if sys.platform == "win32":
            from hal.lines.windows_port import WindowsPort

            return WindowsPort(name, settings, shared)
        else:
            from hal.lines.posix_port import open_posix_port

            return open_posix_port(name, settings, shared)
    except LineError:
        raise
    except OSError as error:
        raise LineError(_explain(name, settings, error.errno)) from None


def _explain(name: str, settings: PortSettings, code: int | None) -> str:
    from hal.lines import port_list

    if code in (errno.EBUSY, errno.EAGAIN):
        user = port_list.user_of(name)
        return f"port {name} is busy; close the program that is using it" + f" ({user})" * bool(
            user
        )
    if code in (errno.EACCES, errno.EPERM):
        return (
            f"no permission to use port {name}; join its group "
            f"(sudo usermod -aG {port_list.group_of(name)} $USER) and log in again"
        )
    if code == errno.EINVAL and any(settings):
        asked = " ".join(str(value) for value in settings if value)
        return f"port {name} cannot be set to {asked}; try --baud 9600 --framing 8N1 --flow none"
    trouble = "does not exist" if code == errno.ENOENT else "is not a working serial port"
    return f"{'port ' * (code == errno.ENOENT)}{name} {trouble}; {port_list.suggestion(name)}"
