"""The speed, framing and flow control that a user asks of a line."""

from typing import NamedTuple

from hal.lines.line import FLOW_CONTROLS, Framing, LineError

SLOWEST_BAUD, FASTEST_BAUD = 50, 4_000_000
DEFAULT_BAUD = 9600  # for a port that does not say what speed it has
_SPEED_TOLERANCE = 0.03  # a UART's divisor rounds, and a receiver bears a few percent


class PortSettings(NamedTuple):
    """None stands for what the user did not ask for."""

    baud: int | None = None
    framing: Framing | None = None
    flow: str | None = None

    @classmethod
    def parse(cls, baud: int | None, framing: str | None, flow: str | None) -> "PortSettings":
        if baud is not None and not SLOWEST_BAUD <= baud <= FASTEST_BAUD:
            raise LineError(f"{baud} is not a baud rate; try 2400, 9600 or 115200")
        if flow is not None and flow not in FLOW_CONTROLS:
            raise LineError(f"{flow!r} is not a kind of flow control; try rtscts, xonxoff or none")
        return cls(baud, None if framing is None else Framing.parse(framing), flow)

    def check_taken(self, name: str, baud: int, framing: Framing) -> None:
        """Drivers and servers do not refuse what they cannot do. They set something else."""
        if self.baud and abs(baud - self.baud) > self.baud * _SPEED_TOLERANCE:
            raise LineError(
                f"{name} runs at {baud} baud when asked for {self.baud}; "
                f"use {baud} at both ends, or another speed"
            )
        if self.framing and framing != self.framing:
            raise LineError(
                f"{name} runs {framing} when asked for {self.framing}; use {framing} at both ends"
            )
