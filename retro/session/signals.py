"""Ctrl-C, SIGTERM and SIGHUP end the program at its next wait, where that is safe."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hal import Quit

GRACE_SECONDS = 1.0  # how long a program has to come to a wait
_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


class StopRequest:
    def __init__(self, obeys_nohup: bool = True) -> None:
        """Under nohup, SIGHUP is ignored. A door passes False, because there it means a hang-up."""
        self.made, self._obeys_nohup = False, obeys_nohup
        self._insists = False
        self._alarm_before: Any = None  # SIGALRM's own handler, while we have borrowed it

    def watch(self) -> None:
        if self.made:
            self._stop_countdown()
            raise Quit("told to stop")

    @contextmanager
    def listening(self) -> Iterator[None]:
        numbers = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
        if threading.current_thread() is not threading.main_thread():
            numbers = []
        if (
            sys.platform != "win32"
            and self._obeys_nohup
            and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        ):
            numbers = [number for number in numbers if number != signal.SIGHUP]
        before = {number: signal.signal(number, self._handle) for number in numbers}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    @contextmanager
    def insisting(self) -> Iterator[None]:
        """In this block, code that does not come to a wait in time gets `Quit` wherever it is.

        Windows has no alarm signal, so there it takes a second Ctrl-C.
        """
        self._insists = True
        try:
            if self.made:
                self._start_countdown()
            yield
        finally:
            self._insists = False
            self._stop_countdown()

    def _handle(self, number: int, frame: object) -> None:
        if self.made and number == signal.SIGINT:  # a second Ctrl-C does not wait
            raise KeyboardInterrupt
        self.made = True
        if self._insists:
            self._start_countdown()

    def _start_countdown(self) -> None:
        if sys.platform != "win32" and self._alarm_before is None:
            before = signal.signal(signal.SIGALRM, lambda number, frame: self.watch())
            self._alarm_before = before or signal.SIG_DFL
            signal.setitimer(signal.ITIMER_REAL, GRACE_SECONDS)

    def _stop_countdown(self) -> None:
        if sys.platform != "win32" and self._alarm_before is not None:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, self._alarm_before)
            self._alarm_before = None
