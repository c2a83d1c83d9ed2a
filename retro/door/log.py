"""A door's errors go to its log file, because its standard error may reach the caller."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from games.kit.log import append_log
from hal.clock import RealClock
from retro.failure import MENDABLE, Logged

_STDERR = 2
_TAIL = 8192


@contextmanager
def before_play(log: Path) -> Iterator[None]:
    """Log any error, and let it reach standard error too, as the sysop may be trying the door."""
    try:
        yield
    except Exception as error:
        _append(log, _entry(error))
        raise


@contextmanager
def during_play(log: Path, line_descriptor: int | None) -> Iterator[None]:
    """Log any error instead of printing it, and keep what libraries print from the caller."""
    try:
        with _stderr_silenced(line_descriptor):
            yield
    except BrokenPipeError:
        raise  # The caller has gone.
    except Exception as error:
        if not _ends_with(log, error):  # The game may have logged it already.
            _append(log, _entry(error))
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


def _entry(error: Exception) -> str:
    if isinstance(error, MENDABLE):
        return str(error)
    import traceback

    return "".join(traceback.format_exception(error))


def _append(log: Path, message: str) -> None:
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
    append_log(log.parent, message, RealClock().calendar(), log.name)


def _ends_with(log: Path, error: Exception) -> bool:
    last_words = _entry(error).strip().splitlines()[-1:]
    with suppress(OSError), open(log, "rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL))
        return file.read().decode(errors="replace").rstrip().endswith(tuple(last_words))
    return False
