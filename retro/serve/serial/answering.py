"""Takes one call after another on a serial line, and opens the line again if it goes away."""

from hal import Line, LineError
from hal.lines.settings import PortSettings
from retro.failure import Failure
from retro.serve.serial.cable import Cable
from retro.serve.serial.forwarding import forward_call
from retro.serve.serial.modem import HayesModem
from retro.serve.serial.served_line import LineDown, ServedLine
from retro.serve.server.server import Server
from retro.session.connection import open_watched
from retro.session.signals import StopRequest

RETRY_SECONDS = 2.0


class Answerer:
    def __init__(
        self, name: str, settings: PortSettings, init: str | None, server: Server, stop: StopRequest
    ) -> None:
        """`init` is the modem's init string, or None for a null-modem line."""
        self._name, self._settings, self._init = name, settings, init
        self._server, self._stop = server, stop
        self._has_worked = self._is_up = False

    def run(self) -> None:
        """A line that has never worked is a failure. One that stops working is tried again."""
        server = self._server
        while True:
            try:
                with self._open() as line:
                    self._take_calls(ServedLine(self._name, line, server.clock, server.wait))
            except (LineDown, LineError) as trouble:
                if isinstance(trouble, LineDown) and self._is_inherited and self._init is None:
                    return  # the one caller of stdio or fd:N has gone
                if self._is_inherited or not self._has_worked:
                    raise Failure(str(trouble)) from None
                if self._is_up:
                    server.log.note(f"{trouble} (trying again every {RETRY_SECONDS:.0f} seconds)")
                self._is_up = False
            until = server.clock.now() + RETRY_SECONDS
            while server.clock.now() < until:
                self._stop.watch()
                server.wait()

    @property
    def _is_inherited(self) -> bool:
        return self._name == "stdio" or self._name.startswith("fd:")

    def _open(self) -> Line:
        line = open_watched(self._name, self._settings, self._server.log.note)
        line.attach(self._server.clock.now, lambda: None)
        return line

    def _take_calls(self, served: ServedLine) -> None:
        log = self._server.log
        device = Cable(served) if self._init is None else HayesModem(served, self._init, log.note)
        while True:
            self._stop.watch()
            device.prepare()
            if not self._is_up:
                log.say(f"Waiting on {self._name}")
            self._has_worked = self._is_up = True
            line, baud = device.answer(self._stop)
            try:
                forward_call(served, line, baud, self._server, self._stop)
            finally:
                device.hang_up()
