"""A COM port, through pyserial."""

from contextlib import suppress

import serial

from hal.lines.line import Framing, Stream

DEFAULT_BAUD = 9600  # where the port's present speed cannot be asked


class ComPort(Stream):
    needs_polling = True

    def __init__(self, port: serial.Serial, baud: int | None) -> None:
        super().__init__(baud)
        self._port = port

    def _signal(self, name: str) -> bool | None:
        """None where there is no such wire, as on a pty."""
        try:
            return bool(getattr(self._port, name))
        except (OSError, TypeError):  # pyserial gives TypeError once the port is closed
            return None

    def _set(self, name: str, value: object) -> None:
        with suppress(OSError, ValueError):
            setattr(self._port, name, value)

    @property
    def has_modem_signals(self) -> bool:
        return self._signal("cd") is not None

    @property
    def carrier(self) -> bool:
        return not self._ended and self._signal("cd") is not False

    @property
    def cts(self) -> bool:
        return self._signal("cts") is not False

    def set_dtr(self, on: bool) -> None:
        self._set("dtr", on)

    def set_rts(self, on: bool) -> None:
        self._set("rts", on)

    def set_break(self, on: bool) -> None:
        self._set("break_condition", on)

    def configure(self, baud: int, framing: Framing) -> None:
        super().configure(baud, framing)
        wanted = zip(("baudrate", "bytesize", "parity", "stopbits"), (baud, *framing), strict=True)
        for name, value in wanted:
            if getattr(self._port, name) != value:  # pyserial reprograms the port for each
                self._set(name, value)

    def _receive(self, limit: int) -> bytes | None:
        waiting = self._port.in_waiting
        return self._port.read(min(waiting, limit)) if waiting else None

    def _send(self, data: bytes) -> int:
        return self._port.write(data) or 0

    def close(self) -> None:
        self._ended = True
        with suppress(OSError):
            self._port.close()
