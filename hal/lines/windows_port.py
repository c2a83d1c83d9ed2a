"""A Windows serial port, through pyserial."""

import ctypes
import errno
import sys
from contextlib import suppress
from typing import Any

import serial

from hal.lines.line import Framing, Stream, unplugged
from hal.lines.settings import DEFAULT_BAUD, PortSettings

assert sys.platform == "win32"

import _winapi  # noqa: E402
from ctypes import wintypes  # noqa: E402

from serial import win32  # noqa: E402

_DEVICES = "\\\\.\\"  # COM10 and above have no other name
_PARITIES = {win32.ODDPARITY: "O", win32.EVENPARITY: "E"}
_CE_FRAME = 0x0008
_LAST_WRITE_MILLISECONDS = 1000


class WindowsPort(Stream):
    """A `shared` port is one that a BBS has set up, and closed so that the door can open it."""

    needs_polling = True

    def __init__(self, name: str, settings: PortSettings, shared: bool) -> None:
        path = _DEVICES + name.removeprefix(_DEVICES).removesuffix(":")  # DOS wrote COM1:
        found = _present_settings(path)
        if not shared:  # an untouched port is 7E1 on Windows, which nobody expects
            found = PortSettings(found.baud)
        baud = settings.baud or found.baud or DEFAULT_BAUD
        super().__init__(baud)
        self.framing = settings.framing or found.framing or Framing()
        self.flow = settings.flow or found.flow or "none"
        self._name, self._shared = name, shared
        rtscts, xonxoff = self.flow == "rtscts", self.flow == "xonxoff"
        try:
            self._port = serial.Serial(path, baud, *self.framing, 0, xonxoff, rtscts)
        except serial.SerialException:
            raise OSError(errno.EINVAL, "the driver refuses the settings") from None
        # pyserial's own write either waits, or forgets a write that is still under way.
        self._handle: int = self._port._port_handle  # type: ignore[attr-defined]
        self._writing: Any = None
        self._framing_errors = 0

    def _signals(self) -> int | None:
        bits = wintypes.DWORD()
        is_known = not self._ended and win32.GetCommModemStatus(self._handle, ctypes.byref(bits))
        return int(bits.value) if is_known else None

    def _is_high(self, signal: int) -> bool:
        return (bits := self._signals()) is None or bool(bits & signal)

    def _set(self, name: str, value: object) -> None:
        with suppress(OSError, ValueError):
            setattr(self._port, name, value)

    @property
    def has_modem_signals(self) -> bool:
        return self._signals() is not None

    @property
    def carrier(self) -> bool:
        return not self._ended and self._is_high(win32.MS_RLSD_ON)

    @property
    def cts(self) -> bool:
        return self._is_high(win32.MS_CTS_ON)

    def set_dtr(self, on: bool) -> None:
        self._set("dtr", on)

    def set_rts(self, on: bool) -> None:
        self._set("rts", on)

    def set_break(self, on: bool) -> None:
        self._set("break_condition", on)

    def configure(self, baud: int, framing: Framing) -> None:
        """A shared port is locked at the BBS's speed, as a FOSSIL driver's can be."""
        if self._shared:
            return
        super().configure(baud, framing)
        wanted = zip(("baudrate", "bytesize", "parity", "stopbits"), (baud, *framing), strict=True)
        for name, value in wanted:
            if getattr(self._port, name) != value:  # pyserial reprograms the port for each
                self._set(name, value)

    @property
    def unsent(self) -> int:
        """Windows does not say reliably how much of a write is left, so it counts as one byte."""
        return int(not self._ended and not self._has_written(0))

    @property
    def framing_errors(self) -> int:
        return self._framing_errors

    @property
    def fault(self) -> str | None:
        return unplugged(self._name) if self._ended and self._port.is_open else None

    def _receive(self, limit: int) -> bytes | None:
        errors, status = wintypes.DWORD(), win32.COMSTAT()
        if not win32.ClearCommError(self._handle, ctypes.byref(errors), ctypes.byref(status)):
            raise ctypes.WinError()
        self._framing_errors += bool(errors.value & _CE_FRAME)
        return (self._port.read(min(status.cbInQue, limit)) or None) if status.cbInQue else None

    def _has_written(self, milliseconds: int) -> bool:
        """Collect the last write if it has finished. One that failed ends the line."""
        if self._writing and not _winapi.WaitForSingleObject(self._writing.event, milliseconds):
            writing, self._writing = self._writing, None
            try:
                writing.GetOverlappedResult(True)
            except OSError:
                self._ended = True
        return not self._writing

    def _send(self, data: bytes) -> int:
        if not (self._ended or self._has_written(0)):
            return 0
        if not self._ended:
            self._writing, _ = _winapi.WriteFile(self._handle, data, overlapped=True)
        return len(data)

    def close(self) -> None:
        if not self._has_written(_LAST_WRITE_MILLISECONDS):
            with suppress(OSError):
                self._writing.cancel()
            self._has_written(_LAST_WRITE_MILLISECONDS)  # a cancelled write is collected too
        self._ended = True
        with suppress(OSError):
            self._port.close()


def _present_settings(path: str) -> PortSettings:
    """What MODE or the BBS last set. pyserial cannot open a port without setting all of it."""
    try:
        handle = _winapi.CreateFile(path, _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    except PermissionError:  # Windows has no permissions on ports, and one user at a time
        raise OSError(errno.EBUSY, "in use") from None
    state = win32.DCB()
    state.DCBlength = ctypes.sizeof(state)
    is_port = win32.GetCommState(handle, ctypes.byref(state))
    _winapi.CloseHandle(handle)
    if not is_port:
        raise OSError(errno.ENOTTY, "not a port")
    stop_bits = 1 if state.StopBits == win32.ONESTOPBIT else 2
    return PortSettings(
        state.BaudRate,
        Framing(state.ByteSize, _PARITIES.get(state.Parity, "N"), stop_bits),
        "rtscts" if state.fOutxCtsFlow else "xonxoff" if state.fOutX else "none",
    )
