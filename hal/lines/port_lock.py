"""Keeps other programs off a POSIX port, and us off theirs.

Programs disagree on how: picocom and pyserial use `flock`, while minicom and mgetty use
a UUCP lock file. We take both.
"""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path

assert sys.platform != "win32"

import fcntl  # noqa: E402

LOCK_FOLDER = Path("/var/lock")


def _lock_file(port: str) -> Path:
    return LOCK_FOLDER / ("LCK.." + os.path.realpath(port).removeprefix("/dev/").replace("/", "_"))


def _holder(port: str) -> int | None:
    """The process that the port's lock file names, unless it has ended."""
    try:
        with open(os.open(_lock_file(port), os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            process = int((file.read(64) or b"").split()[0])
        if process <= 0:
            return None
        with suppress(PermissionError):  # it runs, as another user
            os.kill(process, 0)
    except (OSError, ValueError, IndexError, OverflowError):
        return None
    return process


def user_of(port: str) -> str | None:
    """Who has locked the port, as in "minicom, process 812", if a lock file says."""
    if (process := _holder(port)) is None:
        return None
    with suppress(OSError):
        name = Path(f"/proc/{process}/comm").read_text(errors="replace").strip()
        return f"{name}, process {process}"
    return f"process {process}"


def check_free(port: str) -> None:
    """Call it before opening the port, because even that changes its signals."""
    # A getty that starts us by exec leaves a lock file with our own process id.
    if _holder(port) not in (None, os.getpid()):
        raise OSError(errno.EBUSY, "locked")


class PortLock:
    def __init__(self, port: str, fd: int) -> None:
        """Raises `OSError` if the port is taken. Closing `fd` ends the `flock`."""
        fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        self._file: Path | None = None
        if _holder(port) is None:
            with suppress(OSError):  # many systems let no ordinary user write there
                (path := _lock_file(port)).unlink(missing_ok=True)
                with open(path, "x") as file:
                    file.write(f"{os.getpid():10}\n")
                self._file = path
                path.chmod(0o644)

    def release(self) -> None:
        if self._file:
            with suppress(OSError):
                self._file.unlink()
