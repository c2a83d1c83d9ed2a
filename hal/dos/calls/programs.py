"""The functions for memory, and for starting and ending programs."""

from hal.dos.arena import FREE, TooLittleMemory
from hal.dos.errors import DosError, Error
from hal.dos.processes import ExecRequest
from hal.dos.state import State
from hal.dos.system import Call, DosState
from hal.registers import linear

_RUN, _LOAD, _OVERLAY, _ABOUT_TO_RUN = 0, 1, 3, 5


class Programs:
    def __init__(self, system: DosState) -> None:
        self._system, self._memory, self._arena = system, system.memory, system.arena
        self._processes = processes = system.processes
        self.functions: dict[int, Call] = {
            0x00: lambda regs: processes.end(regs, 0),
            0x26: lambda regs: processes.copy_prefix(regs.dx),
            0x31: lambda regs: processes.stay_resident(regs, regs.al, regs.dx),
            0x48: self._allocate,
            0x49: lambda regs: self._arena.set_owner(regs.es, FREE),
            0x4A: self._allocate,
            0x4B: self._execute,
            0x4C: lambda regs: processes.end(regs, regs.al),
            0x4D: self._child_status,
            0x50: lambda regs: setattr(processes, "psp", regs.bx),
            0x51: lambda regs: setattr(regs, "bx", processes.psp),
            0x55: lambda regs: processes.make_child(regs.dx, regs.si, regs),
            0x58: self._strategy,
            0x62: lambda regs: setattr(regs, "bx", processes.psp),
        }

    def _allocate(self, regs: State) -> None:
        try:
            if regs.ah == 0x48:
                regs.ax = self._arena.allocate(regs.bx, self._processes.psp)
            else:
                self._arena.resize(regs.es, regs.bx)
                self._arena.set_owner(regs.es, self._processes.psp)
                regs.ax = regs.es
        except TooLittleMemory as error:
            regs.bx = error.largest
            raise

    def _strategy(self, regs: State) -> None:
        if regs.al == 0:
            regs.ax = self._arena.strategy
        elif regs.al == 1 and regs.bl & 0x3F <= 2:
            self._arena.strategy = regs.bl
        elif regs.al == 2:  # upper memory is not linked in
            regs.al = 0
        else:
            raise DosError(Error.INVALID_FUNCTION)

    def _execute(self, regs: State) -> None:
        if regs.al == _ABOUT_TO_RUN:  # a loader tells of a program, for which nothing need be done
            regs.ax = 0
            return
        if regs.al not in (_RUN, _LOAD, _OVERLAY):
            raise DosError(Error.INVALID_FUNCTION)
        memory, block = self._memory, linear(regs.es, regs.bx)
        path = self._system.path_at(regs.ds, regs.dx)
        if regs.al == _OVERLAY:
            self._processes.load_overlay(path, memory.word(block), memory.word(block + 2))
            regs.ax = 0
            return
        tail, *fcbs = (linear(*memory.pointer(block + at)) for at in (2, 6, 10))
        launch = ExecRequest(
            path,
            self._processes.environment(memory.word(block)),
            memory.read(tail + 1, memory.byte(tail)),
            b"".join(memory.read(fcb, 12) + bytes(4) for fcb in fcbs),
        )
        child = self._processes.start(launch, regs)
        if regs.al == _RUN:
            regs.load(child.words())
            return
        stack = child.ss, child.sp - 2 & 0xFFFF
        memory.set_word(linear(*stack), child.ax)
        memory.set_pointer(block + 0x0E, *stack)
        memory.set_pointer(block + 0x12, child.cs, child.ip)

    def _child_status(self, regs: State) -> None:
        regs.ax, self._processes.last_exit = self._processes.last_exit, 0
