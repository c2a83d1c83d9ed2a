"""Starts and ends programs: the program segment prefix (PSP), the environment and EXEC."""

import struct
from pathlib import Path
from typing import NamedTuple

from hal.dos import handles, layout
from hal.dos.arena import FREE, Arena
from hal.dos.cpu import Cpu
from hal.dos.disk.drive import SHELL, DosPath, text_of
from hal.dos.disk.files import Files
from hal.dos.errors import Crash, DosError, Error
from hal.dos.executable import LARGEST, Executable, read_executable, relocated
from hal.dos.state import INTERRUPTS_ON, State

TOP, EXIT_ADDRESS, PARENT, ENVIRONMENT, FCBS, TAIL = 0x02, 0x0A, 0x16, 0x2C, 0x5C, 0x80
NORMAL, BY_CTRL_C, BY_CRITICAL_ERROR, RESIDENT = range(4)  # how a program ended
LONGEST_TAIL, LARGEST_ENVIRONMENT = 126, 0x8000

_PSP_PARAGRAPHS = 16
_SAVED_VECTORS = 0x22 * 4  # the exit address, and the Ctrl-C and critical error handlers
_DOS = 8  # the owner of memory that is DOS's own


class ExecRequest(NamedTuple):
    path: DosPath
    environment: bytes  # each variable, with a zero byte after it
    tail: bytes = b""
    fcbs: bytes = (b"\0" + b" " * 11 + bytes(4)) * 2


class Processes:
    def __init__(self, cpu: Cpu, arena: Arena, files: Files) -> None:
        self._cpu, self._memory = cpu, cpu.memory
        self._arena, self._files = arena, files
        self.handles = handles.Handles(self._memory, lambda: self.psp)
        files.caller.psp, files.caller.close_handles = lambda: self.psp, self.handles.close_each
        self.transfer_area = 0, 0  # the DTA
        self.last_exit = 0  # how the last child ended, then its status
        self.names: dict[int, str] = {}
        self.host_files: dict[int, Path | None] = {}  # of each program, by its PSP
        self._waiting: dict[int, tuple[tuple[int, ...], int]] = {}  # parents: registers, depth

    @property
    def psp(self) -> int:
        """Of the program that is running. Debuggers and resident programs change it in memory."""
        return self._memory.word(layout.address(layout.CURRENT_PSP))

    @psp.setter
    def psp(self, segment: int) -> None:
        self._memory.set_word(layout.address(layout.CURRENT_PSP), segment)

    def environment(self, segment: int = 0) -> bytes:
        segment = segment or self._memory.word(self.psp * 16 + ENVIRONMENT)
        block = self._memory.read(segment * 16, LARGEST_ENVIRONMENT) if segment else b"\0"
        if block.startswith(b"\0"):
            return b""
        if b"\0\0" not in block:
            raise DosError(Error.BAD_ENVIRONMENT)
        return block[: block.index(b"\0\0") + 1]

    def set_environment(self, variables: bytes, room: int = 0) -> None:
        """For a shell, whose variables may outgrow their block."""
        place = self.psp * 16 + ENVIRONMENT
        segment, block = self._memory.word(place), variables + b"\0\0\0\0"
        if max(len(block), room) > self._memory.word(segment * 16 - 13) * 16:
            larger = self._arena.allocate(max(len(block) + 256, room) // 16, self.psp)
            self._arena.set_owner(segment, FREE)
            self._memory.set_word(place, segment := larger)
        self._memory.write(segment * 16, block)

    def start(self, launch: ExecRequest, caller: State) -> State:
        """Load a child, make it the current process, and return its first registers."""
        program = self._read(launch.path)
        name = text_of(launch.path).encode("cp437")
        block = (launch.environment or b"\0") + b"\0\1\0" + name + b"\0"
        environment = self._arena.allocate(len(block) // 16 + 1, _DOS)
        try:
            psp, size = self._allocate(program)
        except DosError:
            self._arena.set_owner(environment, FREE)
            raise
        self._arena.set_owner(environment, psp)
        self._arena.set_owner(psp, psp, launch.path[-1].partition(".")[0])
        self._memory.write(environment * 16, block)
        self._memory.set_pointer(_SAVED_VECTORS, caller.cs, caller.ip)
        self.make_child(psp, psp + size, caller)
        tail = launch.tail[:LONGEST_TAIL]
        self._memory.set_word(psp * 16 + ENVIRONMENT, environment)
        self._memory.write(psp * 16 + FCBS, launch.fcbs)
        self._memory.write(psp * 16 + TAIL, bytes([len(tail)]) + tail + b"\r")
        self.transfer_area, self.names[psp] = (psp, TAIL), launch.path[-1]
        self.host_files[psp] = self._files.drive.find(launch.path)
        regs = self._load(program, psp, size)
        regs.al, regs.ah = (0 if drive in (0, 3) else 0xFF for drive in launch.fcbs[::16])
        return regs

    def load_overlay(self, path: DosPath, segment: int, factor: int) -> None:
        program = read_executable(self._files.contents(path, LARGEST), is_overlay=True)
        self._memory.write(segment * 16, relocated(program, factor))

    def make_child(self, psp: int, top: int, caller: State) -> None:
        table = self.handles.inherited() if self.psp else bytes([handles.UNUSED] * 20)
        environment = self._memory.word(self.psp * 16 + ENVIRONMENT) if self.psp else 0
        prefix = struct.pack(
            "<2sHxBHH12sH20sH4xHHH4s4xH14x3s45x128s",
            *(b"\xcd\x20", top, 0x9A, *reversed(layout.CALL_5)),
            self._memory.read(_SAVED_VECTORS, 12),
            *(self.psp or psp, table, environment, handles.USUAL_COUNT, handles.TABLE, psp),
            *(b"\xff" * 4, 5, b"\xcd\x21\xcb", b"\0\r"),
        )
        self._memory.write(psp * 16, prefix)
        self._waiting[self.psp] = caller.words(), self._cpu.depth
        self.psp = psp

    def copy_prefix(self, psp: int) -> None:
        self._memory.write(psp * 16, self._memory.read(self.psp * 16, 256))
        self._memory.write(psp * 16 + EXIT_ADDRESS, self._memory.read(_SAVED_VECTORS, 12))
        self._memory.set_pointer(psp * 16 + handles.TABLE_POINTER, psp, handles.TABLE)

    def end(self, regs: State, status: int, how: int = NORMAL) -> None:
        """Go back to the parent, as if its call to EXEC had returned."""
        memory, psp = self._memory, self.psp
        parent = memory.word(psp * 16 + PARENT)
        memory.write(_SAVED_VECTORS, memory.read(psp * 16 + EXIT_ADDRESS, 12))
        self.last_exit = how << 8 | status
        if how != RESIDENT and parent != psp:
            self.handles.close_all()
            self._files.close_all(psp)
            try:
                self._arena.free_all_of(psp)
            except DosError:
                raise Crash(
                    "wrote over DOS's list of memory blocks; check that it is undamaged"
                ) from None
        words, depth = self._waiting.get(parent, (regs.words(), self._cpu.depth))
        regs.load(words)
        regs.cs, regs.ip = memory.pointer(_SAVED_VECTORS)
        regs.carry = False
        regs.flags |= INTERRUPTS_ON
        self.psp, self.transfer_area = parent, (parent, TAIL)
        self._cpu.return_to_depth(depth, regs)

    def stay_resident(self, regs: State, status: int, paragraphs: int) -> None:
        try:
            self._arena.resize(self.psp, max(paragraphs, 6))
        except DosError as error:
            if error.code == Error.ARENA_TRASHED:
                raise
        self.end(regs, status, RESIDENT)

    def _read(self, path: DosPath) -> Executable:
        if path[-1:] == SHELL:  # another DOS's shell would refuse to run on this one
            return read_executable(layout.COMMAND_COM)
        if self._files.drive.device(path):
            raise DosError(Error.FILE_NOT_FOUND)
        return read_executable(self._files.contents(path, LARGEST))

    def _allocate(self, program: Executable) -> tuple[int, int]:
        largest, needed = self._arena.largest(), _PSP_PARAGRAPHS + program.paragraphs
        least = needed + (_PSP_PARAGRAPHS if program.is_com else program.least_extra)
        if least > largest:
            detail = f"it needs {least // 64} KB of memory, and {largest // 64} KB are free"
            raise DosError(Error.INSUFFICIENT_MEMORY, detail)
        size = max(least, min(needed + (program.most_extra or 0xFFFF), largest))
        return self._arena.allocate(size, _DOS), size

    def _load(self, program: Executable, psp: int, size: int) -> State:
        start = psp + _PSP_PARAGRAPHS
        if not (program.least_extra or program.most_extra):  # it was linked to load high
            start = psp + size - program.paragraphs
        self._memory.write(start * 16, relocated(program, start))
        regs = State()
        if program.is_com:
            regs.cs, regs.ip, regs.ss, regs.sp = psp, 0x100, psp, min(size * 16, 0x10000) - 2
            self._memory.set_word(psp * 16 + regs.sp, 0)  # so that RET reaches the INT 20h
        else:
            regs.cs, regs.ip = start + program.entry[0] & 0xFFFF, program.entry[1]
            regs.ss, regs.sp = start + program.stack[0] & 0xFFFF, program.stack[1]
        # These are the values that DOS leaves, and some programs rely on them.
        regs.ds = regs.es = regs.dx = psp
        regs.cx, regs.si, regs.di, regs.bp = 0xFF, regs.ip, regs.sp, 0x091C
        regs.set_flags(INTERRUPTS_ON | 2)
        return regs
