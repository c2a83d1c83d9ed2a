"""`--call-log`: one line for each call, written when it ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from games.kit.call import Call
from games.kit.limits import LimitReached
from games.kit.log import append_log
from games.kit.names import clean_name
from hal import Hangup, Quit
from hal.clock import RealClock
from retro.failure import MENDABLE, Failure


def require_writable(path: Path) -> None:
    try:
        path.open("a").close()
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}; check --call-log") from None


@contextmanager
def logged(path: Path | None, program: str, call: Call) -> Iterator[Callable[[str], None]]:
    """It gives a function that takes each game chosen from a menu."""
    clock, ending = RealClock(), "quit"
    played: list[str] = []
    try:
        yield played.append
    except BaseException as error:
        ending = _ending(error)
        raise
    finally:
        name = clean_name(call.name).replace('"', "'") if call.name else None
        who = f'"{name}"' if name else "-"
        line = f"{program} {who} {clock.now():.0f}s {ending}"
        if played:
            line += f"; played {', '.join(dict.fromkeys(played))}"
        if path:
            append_log(path.parent, line, clock.calendar(), path.name)


def _ending(error: BaseException) -> str:
    if isinstance(error, LimitReached):
        return f"cut off: {error}"
    if isinstance(error, Hangup | BrokenPipeError):
        return "hung up"
    if isinstance(error, Quit | KeyboardInterrupt):
        return "told to stop"
    if isinstance(error, SystemExit):
        return "quit"
    return f"failed: {error if isinstance(error, MENDABLE) else type(error).__name__}"
