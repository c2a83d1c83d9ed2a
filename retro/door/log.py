"""A door's errors go to its log file, because its standard error may reach the caller."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from games.kit.log import append_log
from hal.clock import RealClock
from retro.failure import MENDABLE, Failure, Logged

_STDERR = 2


@contextmanager
def before_play(log: Path) -> Iterator[None]:
    """Log any error, and let it reach standard error too, as the sysop may be trying the door."""
    try:
        yield
    except Exception as error:
        log_failure(log, error)
        raise


@contextmanager
def during_play(log: Path, line_descriptor: int | None) -> Iterator[None]:
    """Log any error instead of printing it, and keep what libraries print from the caller."""
    try:
        with _stderr_silenced(line_descriptor):
            yield
    except (BrokenPipeError, Logged):  # The first means only that the caller has gone.
        raise
    except Exception as error:
        log_failure(log, error)
        if os.environ.get("RETRO_TRACEBACK"):
            raise
        raise Logged from error


@contextmanager
def _stderr_silenced(line_descriptor: int | None) -> Iterator[None]:
    if sys.stderr is None or line_descriptor == _STDERR:  # The BBS closed it or reused it.
        yield
        return
    kept = os.dup(_STDERR)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), _STDERR)
        yield
    finally:
        sys.stderr.flush()
        os.dup2(kept, _STDERR)
        os.close(kept)


def write_log(log: Path, message: str, details: str = "") -> None:
    append_log(log.parent, message, RealClock().calendar(), log.name, details)


def log_failure(log: Path, error: Exception) -> None:
    if isinstance(error, MENDABLE):
        write_log(log, str(error), error.traceback if isinstance(error, Failure) else "")
    else:
        from retro.programs.tracebacks import any_traceback

        write_log(log, f"{type(error).__name__}: {error}", any_traceback(error))
