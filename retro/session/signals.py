"""Ctrl-C, SIGTERM and SIGHUP end the program at its next wait, where that is safe."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from hal import Quit

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


class StopRequest:
    def __init__(self, obeys_nohup: bool = True) -> None:
        """A door does not: there SIGHUP is the caller hanging up."""
        self.made, self._obeys_nohup = False, obeys_nohup

    def watch(self) -> None:
        if self.made:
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

    def _handle(self, number: int, frame: object) -> None:
        if self.made and number == signal.SIGINT:  # twice: the program is not coming to a wait
            raise KeyboardInterrupt
        self.made = True
