"""The devices CON and COM1 to COM4, and DOS's line editor."""

import re
from collections.abc import Callable
from contextlib import suppress

from hal.dos.disk.open_files import OpenFile
from hal.dos.errors import NoMoreKeys
from hal.machine import Machine
from hal.registers import Registers

RAW = 0x20  # in a device's information word: no editing, no echo and no Ctrl-C
IS_STANDARD_INPUT = 0x01
CTRL_C, BACKSPACE, TAB, LINE_FEED, ENTER, CTRL_Z, ESCAPE = 3, 8, 9, 10, 13, 26, 27

_LONGEST_LINE = 127
_F1, _F3, _LEFT, _RIGHT = 0x3B, 0x3D, 0x4B, 0x4D
_SET_MODE = re.compile(rb"\x1b\[=(\d|1[3-9])[hl]")


class CtrlC(Exception):
    """Ctrl-C was typed during a call that looks for it."""


class CharacterDevice:
    """Where a device's characters come from and go to."""

    def peek(self) -> int | None:
        raise NotImplementedError

    def take(self) -> int:
        """Wait for a character."""
        raise NotImplementedError

    def show(self, data: bytes) -> None:
        raise NotImplementedError


class ConsoleDevice(CharacterDevice):
    """The keyboard by INT 16h, so that a program's hook is heard, and the screen by ANSI.SYS."""

    def __init__(self, pc: Machine, copy: Callable[[bytes], object]) -> None:
        self._pc, self._copy = pc, copy
        self._typed = bytearray()  # the second half of a function key, or ANSI.SYS's answer

    def press_ctrl_break(self, regs: Registers) -> None:
        self._typed[:] = [CTRL_C]

    def peek(self) -> int | None:
        if self._typed:
            return self._typed[0]
        self._pc.vectors.interrupt(0x16, regs := Registers(ah=0x01))
        if not regs.zero and regs.ax == 0:  # what Ctrl-Break leaves behind
            self._pc.vectors.interrupt(0x16, Registers())
            return None
        return None if regs.zero else regs.al

    def take(self) -> int:
        vectors = self._pc.vectors
        while not self._typed:
            while vectors.is_hooked(0x28) and self.peek() is None:
                vectors.interrupt(0x28, Registers())  # resident programs work while DOS waits
                self._pc.wait(0.05, or_input=True)
            if not self._typed:
                vectors.interrupt(0x16, regs := Registers())
                self._typed += bytes([regs.al] if regs.al else [0, regs.ah] * bool(regs.ah))
        return self._typed.pop(0)

    def show(self, data: bytes) -> None:
        if not self._pc.vectors.is_hooked(0x29):
            return self.show_at_once(data)
        for byte in data:
            self._pc.vectors.interrupt(0x29, Registers(al=byte))

    def show_at_once(self, data: bytes) -> None:
        self._copy(data)
        *parts, rest = _SET_MODE.split(data)
        for text, mode in zip(parts[::2], parts[1::2], strict=True):
            self._feed(text + b"\x1b[=7h" * (mode == b"7"))
            if mode != b"7":
                self._pc.vectors.interrupt(0x10, Registers(ax=int(mode)))
        self._feed(rest)

    def _feed(self, data: bytes) -> None:
        if (answers := self._pc.console.feed(data)) and len(self._typed) < _LONGEST_LINE:
            self._typed += answers + b"\r"


class SerialPort(CharacterDevice):
    """A COM port, by INT 14h."""

    def __init__(self, pc: Machine, port: int) -> None:
        self._pc, self._port = pc, port

    def peek(self) -> int | None:
        code = self._call(0x0C00)
        return None if code > 0xFF else code

    def take(self) -> int:
        return self._call(0x0200) & 0xFF

    def show(self, data: bytes) -> None:
        for byte in data:
            self._call(0x0100 | byte)

    def _call(self, ax: int) -> int:
        self._pc.vectors.interrupt(0x14, regs := Registers(ax=ax, dx=self._port))
        return regs.ax


class TerminalFile(OpenFile):
    def __init__(self, terminal: CharacterDevice, is_console: bool) -> None:
        self.terminal = terminal
        self.information = 0x80D3 if is_console else 0x80C0
        self._line = self._template = b""

    def has_input(self) -> bool:
        return bool(self._line) or self.terminal.peek() is not None

    def read(self, count: int) -> bytes:
        if self.information & RAW:
            return bytes(self.terminal.take() for _ in range(count))
        if count and not self._line:
            with suppress(NoMoreKeys):  # it is the end of the file
                self._line = self._next_line()
        data, self._line = self._line[:count], self._line[count:]
        if CTRL_Z in data:
            data, self._line = data[: data.index(CTRL_Z)], b""
        return data

    def write(self, data: bytes) -> int:
        if not self.information & RAW:
            if isinstance(self.terminal, ConsoleDevice) and self.terminal.peek() == CTRL_C:
                self.terminal.take()
                raise CtrlC
            data = data.partition(bytes([CTRL_Z]))[0]
        self.terminal.show(data)
        return len(data)

    def _next_line(self) -> bytes:
        terminal = self.terminal
        if not self.information & IS_STANDARD_INPUT:
            return bytes([terminal.take()])
        self._template = edit_line(terminal.take, terminal.show, _LONGEST_LINE, self._template)
        terminal.show(b"\n")
        return self._template + b"\r\n"


def edit_line(
    take: Callable[[], int], show: Callable[[bytes], object], longest: int, template: bytes = b""
) -> bytes:
    """Read a line with backspace and Escape. F1 and F3 copy from `template`."""
    line = bytearray()
    while (key := take()) != ENTER:
        typed = bytes([key])
        if key == 0:
            scan, rest = take(), template[len(line) :]
            typed = {_F1: rest[:1], _RIGHT: rest[:1], _F3: rest}.get(scan, b"")
            key = BACKSPACE if scan == _LEFT else key
        if key == CTRL_C:
            raise CtrlC
        if key in (BACKSPACE, 0x7F):
            show(b"\b \b" * len(_echo(line[-1:])))
            del line[-1:]
        elif key == ESCAPE:
            show(b"\\\r\n")
            line.clear()
        elif key != LINE_FEED:
            show(_echo(typed) if len(line) + len(typed) <= longest else b"\a")
            line += typed * (len(line) + len(typed) <= longest)
    show(b"\r")
    return bytes(line)


def _echo(text: bytes | bytearray) -> bytes:
    return b"".join(bytes([it] if it >= 32 or it == TAB else [0x5E, it + 64]) for it in text)
