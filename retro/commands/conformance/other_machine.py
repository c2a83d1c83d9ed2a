"""`retro conformance --machine`: the cases on somebody else's implementation of `Machine`."""

import _thread
import os
import pkgutil
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hal import null_modem
from hal.conformance.report import Result
from hal.conformance.runner import NewMachine, Overdue, first_mismatch
from hal.conformance.vectors import Case
from retro.failure import Failure, UsageError

SPARE_SECONDS = 10  # of real time for a case, beyond its waits


def judge(name: str, cases: Sequence[Case]) -> list[Result]:
    new_machine = _load(name)
    results = []
    for case in cases:
        seconds = SPARE_SECONDS + sum(op[1] for op in case.ops if op[0] == "wait")
        with _stopped_after(seconds):
            results.append(Result(case, first_mismatch(case, new_machine)))
    return results


def _load(name: str) -> NewMachine:
    module, _, attribute = name.partition(":")
    if not all(it.isidentifier() for it in f"{module}.{attribute}".split(".")):
        raise UsageError(f"--machine takes MODULE:NAME, such as my_emulator:Machine, not {name!r}")
    sys.path.append(os.getcwd())  # where `python -m` would look too
    try:
        found: NewMachine = pkgutil.resolve_name(name)
        found(null_modem()[0])
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        theirs = [it for it in frames if not _is_import_machinery(it.filename)]
        if not theirs and not isinstance(error, SyntaxError):
            raise UsageError(
                f"cannot make a machine with {name}: {error}; name something that can be imported "
                "from here, and that is called as hal.Machine is"
            ) from None
        place = f" at {theirs[-1].filename}, line {theirs[-1].lineno}" if theirs else ""
        raise Failure(f"{name} raised {error!r}{place}; mend that first") from None
    return found


def _is_import_machinery(filename: str) -> bool:
    return "importlib" in filename or filename == pkgutil.__file__


@contextmanager
def _stopped_after(seconds: float) -> Iterator[None]:
    """A machine may wait for ever, so the case is stopped in the way that Ctrl-C would stop it."""
    is_overdue = False

    def interrupt() -> None:
        nonlocal is_overdue
        is_overdue = True
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:  # a real signal also ends a sleep
            signal.pthread_kill(main_thread, signal.SIGINT)

    def stop(number: int, frame: object) -> None:
        raise (
            Overdue(f"still running after {seconds:.0f} real seconds")
            if is_overdue
            else KeyboardInterrupt
        )

    main_thread, timer = threading.get_ident(), threading.Timer(seconds, interrupt)
    before = signal.signal(signal.SIGINT, stop)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGINT, before)
