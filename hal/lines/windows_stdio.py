"""Standard input and output on Windows, where `select` takes neither a console nor a pipe."""

import ctypes
import os
import sys

from hal.lines.line import LineError, Stream

assert sys.platform == "win32"

import msvcrt  # noqa: E402
from ctypes import wintypes  # noqa: E402

_VIRTUAL_TERMINAL_INPUT, _EXTENDED_FLAGS = 0x0200, 0x0080  # the second turns Quick Edit off
_PROCESSED_OUTPUT, _WRAP_AT_EOL, _VIRTUAL_TERMINAL_OUTPUT, _NO_AUTO_RETURN = 1, 2, 4, 8
_UTF_8 = 65001
_KEY_EVENT = 1
_FILE_TYPE_PIPE = 3

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)


class _InputRecord(ctypes.Structure):
    """INPUT_RECORD, read as its KEY_EVENT_RECORD."""

    _fields_ = (
        ("kind", wintypes.WORD),
        ("down", wintypes.BOOL),
        ("repeats", wintypes.WORD),
        ("virtual_key", wintypes.WORD),
        ("scan_code", wintypes.WORD),
        ("character", wintypes.WORD),
        ("control_keys", wintypes.DWORD),
    )


def output_is_console() -> bool:
    """`os.isatty` will not do, because it is true of NUL and of a COM port too."""
    handle = wintypes.HANDLE(msvcrt.get_osfhandle(1))
    return bool(_kernel32.GetConsoleMode(handle, ctypes.byref(wintypes.DWORD())))


class WindowsStdio(Stream):
    needs_polling = True

    def __init__(self, baud: int | None, ctrl_c_ends: bool) -> None:
        super().__init__(baud)
        self._ctrl_c_ends = ctrl_c_ends
        if sys.__stdin__ is None or sys.__stdout__ is None:  # as under pythonw.exe
            raise LineError("there is no standard input or output; start in a console")
        self._input, output = (wintypes.HANDLE(msvcrt.get_osfhandle(fd)) for fd in (0, 1))
        self._typed = b""  # one key can be several bytes, which may not all fit
        self._text_modes = [msvcrt.setmode(fd, os.O_BINARY) for fd in (0, 1)]
        self._found: list[tuple[wintypes.HANDLE, int]] = []
        self._is_console = self._set_mode(self._input, _VIRTUAL_TERMINAL_INPUT | _EXTENDED_FLAGS)
        self.lingers = not self._is_console
        self._code_page = 0
        mode = _PROCESSED_OUTPUT | _WRAP_AT_EOL | _VIRTUAL_TERMINAL_OUTPUT | _NO_AUTO_RETURN
        if self._set_mode(output, mode):
            self._code_page = _kernel32.GetConsoleOutputCP()
            _kernel32.SetConsoleOutputCP(_UTF_8)

    def _set_mode(self, handle: wintypes.HANDLE, mode: int) -> bool:
        found = wintypes.DWORD()
        if not _kernel32.GetConsoleMode(handle, ctypes.byref(found)):
            return False
        self._found.append((handle, found.value))
        _kernel32.SetConsoleMode(handle, mode)
        return True

    def _receive(self, limit: int) -> bytes | None:
        if self._is_console:
            self._typed = self._typed or self._read_console(limit)
            data, self._typed = self._typed[:limit], self._typed[limit:]
            return b"" if self._ctrl_c_ends and b"\x03" in data else data or None
        if _kernel32.GetFileType(self._input) == _FILE_TYPE_PIPE:
            waiting = wintypes.DWORD()
            if not _kernel32.PeekNamedPipe(self._input, None, 0, None, ctypes.byref(waiting), None):
                return b""
            if not waiting.value:
                return None
        return os.read(0, limit)

    def _read_console(self, most: int) -> bytes:
        count = wintypes.DWORD()
        _kernel32.GetNumberOfConsoleInputEvents(self._input, ctypes.byref(count))
        if not count.value:
            return b""
        records = (_InputRecord * min(count.value, most))()
        _kernel32.ReadConsoleInputW(self._input, records, len(records), ctypes.byref(count))
        keys = (r for r in records[: count.value] if r.kind == _KEY_EVENT and r.down)
        text = "".join(chr(key.character) * max(key.repeats, 1) for key in keys if key.character)
        return text.encode(errors="ignore")

    def _send(self, data: bytes) -> int:
        return os.write(1, data)

    def close(self) -> None:
        for handle, mode in self._found:
            _kernel32.SetConsoleMode(handle, mode)
        if self._code_page:
            _kernel32.SetConsoleOutputCP(self._code_page)
        for fd, mode in enumerate(self._text_modes):
            msvcrt.setmode(fd, mode)
        self._ended = True
