"""Functions 01h to 0Ch: characters and lines, on the standard handles."""

from hal.dos.disk.open_files import OpenFile
from hal.dos.errors import DosError
from hal.dos.handles import STDAUX, STDIN, STDOUT, STDPRN
from hal.dos.state import State
from hal.dos.system import Call, DosState
from hal.dos.terminals import CTRL_C, CTRL_Z, ENTER, CtrlC, TerminalFile, edit_line
from hal.registers import linear


class Characters:
    def __init__(self, system: DosState) -> None:
        self._system, self._memory = system, system.memory
        self.functions: dict[int, Call] = {
            0x01: self._read_and_echo,
            0x02: self._write_character,
            0x03: lambda regs: setattr(regs, "al", self.take(STDAUX)),
            0x04: lambda regs: self.show(bytes([regs.dl]), STDAUX),
            0x05: lambda regs: self.show(bytes([regs.dl]), STDPRN),
            0x06: self._direct,
            0x07: lambda regs: setattr(regs, "al", self.take()),
            0x08: lambda regs: setattr(regs, "al", self.take_checked()),
            0x09: self._write_string,
            0x0A: self._read_line,
            0x0B: self._input_status,
            0x0C: self._flush_and_read,
        }

    def take(self, handle: int = STDIN) -> int:
        file = self._file(handle)
        if isinstance(file, TerminalFile):
            return file.terminal.take()
        try:
            return (file.read(1) or [CTRL_Z])[0]
        except DosError:
            return CTRL_Z

    def take_checked(self) -> int:
        if (key := self.take()) == CTRL_C:
            raise CtrlC
        return key

    def show(self, data: bytes, handle: int = STDOUT) -> None:
        file = self._file(handle)
        try:
            if isinstance(file, TerminalFile):
                file.terminal.show(data)
            elif data:
                file.write(data)
        except DosError:
            return  # these functions have no way to fail

    def say(self, text: str, end: str = "\r\n") -> None:
        self.show((text + end).encode("cp437"))

    def read_line(self, longest: int, template: bytes = b"") -> bytes:
        def take() -> int:  # a file that has ended would otherwise never end the line
            file = self._file(STDIN)
            return self.take() if isinstance(file, TerminalFile) or file.has_input() else ENTER

        return edit_line(take, self.show, longest, template)

    def has_input(self) -> bool:
        return self._file(STDIN).has_input()

    def check_ctrl_c(self) -> None:
        file = self._file(STDIN)
        if isinstance(file, TerminalFile) and file.terminal.peek() == CTRL_C:
            file.terminal.take()
            raise CtrlC

    def _file(self, handle: int) -> OpenFile:
        return self._system.handles.get(handle) or OpenFile()

    def _read_and_echo(self, regs: State) -> None:
        regs.al = self.take_checked()
        self.show(bytes([regs.al]))

    def _write_character(self, regs: State) -> None:
        self.check_ctrl_c()
        self.show(bytes([regs.dl]))
        regs.al = regs.dl

    def _direct(self, regs: State) -> None:
        if regs.dl != 0xFF:
            self.show(bytes([regs.dl]))
            regs.al = regs.dl
        else:
            regs.zero = not self.has_input()
            regs.al = 0 if regs.zero else self.take()

    def _write_string(self, regs: State) -> None:
        self.check_ctrl_c()
        self.show(self._memory.read(linear(regs.ds, regs.dx), 0x10000).partition(b"$")[0])
        regs.al = ord("$")

    def _read_line(self, regs: State) -> None:
        buffer = linear(regs.ds, regs.dx)
        room, used = self._memory.read(buffer, 2)
        if room:
            before = self._memory.read(buffer + 2, used + 1)
            line = self.read_line(room - 1, before[:-1] if before[-1] == ENTER else b"")
            self._memory.write(buffer + 1, bytes([len(line)]) + line + b"\r")

    def _input_status(self, regs: State) -> None:
        self.check_ctrl_c()
        regs.al = 0xFF * self.has_input()

    def _flush_and_read(self, regs: State) -> None:
        if isinstance(file := self._file(STDIN), TerminalFile):
            for _ in range(32):  # a full keyboard buffer, but not an endless stream
                if file.terminal.peek() is None:
                    break
                file.terminal.take()
        if regs.al in (0x01, 0x06, 0x07, 0x08, 0x0A):
            self.functions[regs.al](regs)
        else:
            regs.al = 0
