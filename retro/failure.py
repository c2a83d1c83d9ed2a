"""How the command fails: with one line that names the cause and the cure."""

import errno
import os
import sys
from collections.abc import Callable
from contextlib import suppress

from games.kit.log import one_line
from games.kit.storage import StoreError
from hal import LineError


class Failure(Exception):
    status = 1

    def __init__(self, message: str = "", traceback: str = "") -> None:
        """`traceback` is for the author of a program that failed."""
        super().__init__(message)
        self.traceback = traceback


class UsageError(Failure):
    status = 2


class Logged(Failure):
    """The failure is in a door's log. It is not printed, since the caller might see that."""


MENDABLE = (Failure, LineError, StoreError)  # the message gives the cause and the cure


def exit_status(program: str, work: Callable[[], int]) -> int:
    """Do the work, and report any failure that is the user's to mend."""
    try:
        status = work()
        if sys.stdout:
            sys.stdout.flush()  # at exit, it would be too late to handle a closed pipe
        return status
    except Logged:
        return Logged.status
    except MENDABLE as error:
        complain(program, str(error), error.traceback if isinstance(error, Failure) else "")
        return error.status if isinstance(error, Failure) else 1
    except KeyboardInterrupt:  # a game takes Ctrl-C as a normal end, and does not come here
        complain(program, "interrupted before the end")
        return 1
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 0


def _is_closed_pipe(error: OSError) -> bool:
    """Whether whoever read our output has had enough, as `head` does."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        # The C library has no better number for it. A bad file name has a `filename`.
        return error.filename is None and error.winerror is None
    return isinstance(error, BrokenPipeError)


def complain(program: str, message: str, traceback: str = "") -> None:
    if sys.stderr:  # None if a BBS has closed it
        with suppress(OSError):
            for line in [*traceback.splitlines(), f"{program}: {message}"]:
                print(one_line(line), file=sys.stderr)
