"""Opens a COM port by name, and says why when it cannot."""

import errno
import os
import sys

from hal.lines.line import Line, LineError

_WINDOWS_ACCESS_DENIED = "PermissionError"


def open_port(name: str, baud: int | None, shared: bool = False) -> Line:
    """`shared` is for a port that the BBS holds open, and may have locked."""
    try:
        if sys.platform == "win32":
            from hal.lines.windows_port import open_windows_port

            return open_windows_port(name, baud)
        else:
            from hal.lines.posix_port import PosixPort

            return PosixPort.open(name, baud, shared)
    except OSError as error:
        raise LineError(_explain(name, error)) from None
    except (ValueError, OverflowError):
        raise LineError(f"{name} cannot run at {baud} baud; try 9600 or 115200") from None


def _explain(name: str, error: OSError) -> str:
    code = error.errno
    if code in (errno.EBUSY, errno.EAGAIN) or _WINDOWS_ACCESS_DENIED in str(error):
        return f"port {name} is busy; close the program that is using it"
    if code in (errno.EACCES, errno.EPERM):
        return (
            f"no permission to use port {name}; join its group "
            "(sudo usermod -aG dialout $USER) and log in again"
        )
    from serial.tools.list_ports import comports

    ports = ", ".join(sorted(port.device for port in comports()))
    cure = f"the ports here are {ports}" if ports else "no serial ports were found here"
    if code == errno.ENOENT or (code is None and not os.path.exists(name)):
        return f"port {name} does not exist; {cure}"
    return f"{name} is not a working serial port; {cure}"
