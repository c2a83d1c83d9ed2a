"""Calls on a null-modem line, where nothing rings and nothing can be hung up."""

from hal import Line
from retro.serve.serial.served_line import ServedLine
from retro.session.signals import StopRequest

_SETTLING_SECONDS = 0.3


class Cable:
    def __init__(self, served: ServedLine) -> None:
        self._served = served

    def prepare(self) -> None:
        served = self._served
        served.line.set_dtr(True)
        served.send(b"\r\n")
        # Drop the last caller's keys, and any echo of that CR LF, which would count as Enter.
        served.pause(_SETTLING_SECONDS + 10 * served.line.byte_time)
        served.send(b"Press Enter to log in. ")

    def answer(self, stop: StopRequest) -> tuple[Line, int | None]:
        """Wait for Enter, or for DCD to rise. Other bytes may be noise from a plug going in."""
        served = self._served
        had_carrier = served.has_carrier
        while True:
            stop.watch()
            data, has_carrier = served.read(), served.has_carrier
            if b"\r" in data or b"\n" in data or (has_carrier and not had_carrier):
                served.send(b"\r\n")
                return served.line, served.line.baud
            had_carrier = has_carrier

    def hang_up(self) -> None:
        """Only wait for the output to leave. Lowering DTR could make the terminal quit."""
        self._served.send(b"")
