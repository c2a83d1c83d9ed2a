"""Framing and XON/XOFF in software, for a line that has no UART or serial driver to do them."""

from hal.lines.filter import Filter
from hal.lines.line import Line
from hal.lines.settings import PortSettings

_XON, _XOFF = b"\x11", b"\x13"


class SoftUart(Filter):
    """It never sends XOFF, because input that is not read waits in the system."""

    def __init__(self, inner: Line, settings: PortSettings) -> None:
        super().__init__(inner)
        self.framing = inner.framing = settings.framing or inner.framing
        self.flow = settings.flow or inner.flow
        mask = (1 << self.framing.data_bits) - 1
        self._data_bits_only = bytes(byte & mask for byte in range(256))
        self._stopped = False

    def encode(self, data: bytes) -> bytes:
        return data.translate(self._data_bits_only)

    def decode(self, data: bytes) -> bytes:
        data = data.translate(self._data_bits_only)
        if self.flow == "xonxoff" and (_XON in data or _XOFF in data):
            self._stopped = data.rfind(_XOFF) > data.rfind(_XON)
            return data.translate(None, _XON + _XOFF)
        return data

    def write(self, data: bytes) -> int:
        return 0 if self._stopped and not self.ended else super().write(data)


def with_soft_uart(line: Line, settings: PortSettings) -> Line:
    """The line itself, if the settings leave nothing to do."""
    if settings.framing or settings.flow == "xonxoff":
        return SoftUart(line, settings)
    return line
