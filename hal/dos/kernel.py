"""DOS's interrupts: 21h, which leads to the groups in `calls`, and the small ones round it."""

from collections.abc import Callable
from functools import partial
from typing import cast

from hal.bios.vectors import Routine
from hal.dos import layout
from hal.dos.calls import fcb_files, sectors
from hal.dos.calls.characters import Characters
from hal.dos.calls.critical_errors import FAIL, CriticalErrors
from hal.dos.calls.directories import Directories
from hal.dos.calls.fcb_files import FcbFiles
from hal.dos.calls.handle_files import HandleFiles
from hal.dos.calls.ioctl import ioctl
from hal.dos.calls.multiplex import multiplex
from hal.dos.calls.programs import Programs
from hal.dos.calls.settings import SettingCalls
from hal.dos.disk.open_files import DiskFile
from hal.dos.ems import Ems
from hal.dos.errors import Clash, Crash, DosError, Error, UnknownCall
from hal.dos.handles import STDERR
from hal.dos.processes import BY_CTRL_C
from hal.dos.state import State
from hal.dos.system import Call, DosState
from hal.dos.terminals import CtrlC

# These report by the carry flag. The older functions, and a few newer ones, leave it alone.
_USE_CARRY = frozenset(range(0x38, 0x6D)) - {0x4C, 0x50, 0x51, 0x52, 0x54, 0x55, 0x59, 0x62, 0x63}
_DO_NOTHING = (0x18, 0x1D, 0x1E, 0x20, 0x61, 0x64, 0x6B)
_LAST_FUNCTION, _LAST_BY_CALL_5 = 0x6C, 0x24  # of MS-DOS 5
_MOVE_DATA = (0x3F, 0x40)
_ON_FILES = frozenset([*range(0x0F, 0x18), 0x21, 0x22, 0x23, 0x27, 0x28, *range(0x39, 0x3F)])
_ON_FILES |= {0x41, 0x42, 0x43, 0x4E, 0x4F, 0x56, 0x5A, 0x5B, 0x5C, 0x6C}
_COST = 150  # instructions, for the way into a real DOS and out again
_SHARING_ERRORS = (Error.SHARING_VIOLATION, Error.LOCK_VIOLATION, Error.FAILED_BY_INT_24H)
_USER_VECTORS = range(0x60, 0x67)  # programs look for a free one by its being zero
# Nothing is wrong if nobody serves these: traps, hooks, and the ways to look for a network.
_OPTIONAL = (0x01, 0x02, 0x03, 0x04, 0x05, 0x1C, 0x2A, 0x5C, 0x7A)


class Kernel:
    def __init__(self, system: DosState, tell: Callable[[str], None]) -> None:
        """`tell` gets what is worth logging about the running program."""
        self._system, self._processes, self._tell = system, system.processes, tell
        self._cpu, self._scheduler = system.cpu, system.pc.scheduler
        self.on_return: Callable[[State], None] | None = None  # from INT 21h, for a trace
        self.characters, self._fcbs, settings = (
            Characters(system),
            FcbFiles(system),
            SettingCalls(system),
        )
        self._functions: dict[int, Call] = {0x44: partial(ioctl, system)}
        self._functions |= dict.fromkeys(_DO_NOTHING, lambda regs: setattr(regs, "al", 0))
        groups = (HandleFiles(system), Directories(system), Programs(system))
        for functions in (it.functions for it in (*groups, self.characters, self._fcbs, settings)):
            self._functions |= functions
        self._stack_at_ctrl_c = 0
        self._critical_errors = CriticalErrors(system, self._dos_call, self._fail)
        system.pc.plug(Ems(self._cpu, partial(self._note_unknown, 0x67)))
        end = self._processes.end
        services: dict[int, Callable[[State], object]] = {
            0x00: self._divide_overflow,
            0x13: partial(sectors.disk_bios, system),
            0x17: lambda regs: setattr(regs, "ah", 0x90),  # a printer that is ready, and is NUL
            0x1B: system.console.press_ctrl_break,
            0x20: lambda regs: end(regs, 0),
            0x21: self._dos_call,
            0x23: lambda regs: end(regs, 0, BY_CTRL_C),
            0x24: lambda regs: setattr(regs, "al", FAIL),
            0x25: partial(sectors.absolute_sectors, system),
            0x26: partial(sectors.absolute_sectors, system),
            0x27: lambda regs: self._processes.stay_resident(regs, 0, -(-regs.dx // 16)),
            0x28: lambda regs: self._scheduler.idle("DOS idle"),
            0x29: lambda regs: system.console.show_at_once(bytes([regs.al])),
            0x2F: partial(multiplex, system, tell),
        }
        for number, service in services.items():  # those that need a State come only from the CPU
            system.pc.vectors.install(number, cast(Routine, service))
        system.pc.bus.set_vector(0x67, layout.EMS_DRIVER, layout.EMS_ENTRY)
        for number in _USER_VECTORS:
            system.pc.bus.set_vector(number, 0, 0)
        self._cpu.trap((layout.SEGMENT, layout.AFTER_CTRL_C), self._after_ctrl_c)
        self._cpu.trap((layout.SEGMENT, layout.CASE_MAP), settings.case_map)
        self._cpu.trap(layout.CALL_5, self._call_5)
        self._cpu.on_unserved = self._note_unserved

    def _dos_call(self, regs: State) -> None:
        function, asked = regs.ax >> 8, regs.ax
        self._cpu.pace.left -= _COST
        if function in _USE_CARRY:
            regs.carry = False
        if function in _MOVE_DATA:
            self._cpu.pace.note_work()
        if function in _ON_FILES or (function in _MOVE_DATA and self._is_on_disk(regs.bx)):
            self._system.turns.note_file_call(self._processes.host_files.get(self._processes.psp))
        try:
            if call := self._functions.get(function):
                call(regs)
            else:
                if function <= _LAST_FUNCTION:  # a higher one only looks for a network or Windows
                    self._note_unknown(0x21, regs)
                regs.al = 0
        except DosError as error:
            regs.ax = asked
            if isinstance(error, UnknownCall):
                self._note_unknown(0x21, regs, whole=True)
            is_handled = self._system.pc.vectors.is_hooked(0x24)
            if isinstance(error, Clash) and error.is_critical and is_handled:
                return self._critical_errors.ask(regs, error)
            self._fail(regs, error.code)
        except CtrlC:
            regs.ax = asked
            self._ctrl_c(regs)
        if function in _USE_CARRY:
            self._system.handles.update_table()
        if self.on_return:
            self.on_return(regs)

    def _is_on_disk(self, handle: int) -> bool:
        return isinstance(self._system.handles.get(handle), DiskFile)

    def _fail(self, regs: State, code: Error) -> None:
        self._system.last_error = code
        if regs.ah in self._fcbs.functions:
            return fcb_files.fail(regs)
        is_hidden = code in _SHARING_ERRORS and regs.ah != 0x5C  # only function 59h tells those
        regs.ax, regs.carry = int(Error.ACCESS_DENIED if is_hidden else code), True

    def _call_5(self, regs: State) -> None:
        """CP/M's way in: a near call to the PSP's far call, with the function in CL."""
        self._cpu.pop(regs)
        regs.cs, regs.ip = self._cpu.pop(regs), self._cpu.pop(regs)
        if regs.cl > _LAST_BY_CALL_5:
            regs.al = 0
        else:
            regs.ah = regs.cl
            self._dos_call(regs)

    def _ctrl_c(self, regs: State) -> None:
        """Go to INT 23h with the caller's registers, and with its return address still stacked."""
        self.characters.show(b"^C\r\n", STDERR)
        self._cpu.push(regs, regs.words()[-1], regs.cs, regs.ip)
        self._stack_at_ctrl_c = regs.sp
        regs.cs, regs.ip = layout.SEGMENT, layout.CTRL_C

    def _after_ctrl_c(self, regs: State) -> None:
        """A handler that leaves by RETF with carry set ends the program. Others repeat the call."""
        if regs.sp != self._stack_at_ctrl_c:
            regs.sp = self._stack_at_ctrl_c
            if regs.carry:
                return self._processes.end(regs, 0, BY_CTRL_C)
        self._cpu.pop_frame(regs)
        self._dos_call(regs)

    def _divide_overflow(self, regs: State) -> None:
        self.characters.show(b"\r\nDivide overflow\r\n", STDERR)
        place = f"{regs.cs:04X}:{regs.ip:04X}"
        raise Crash(f"divided by zero at {place}; try another --speed, or check its files")

    def _note_unserved(self, number: int, regs: State) -> None:
        if number not in _OPTIONAL:
            self._tell(f"called INT {number:02X}h, which nothing serves")

    def _note_unknown(self, number: int, regs: State, whole: bool = False) -> None:
        function = f"{regs.ax:04X}" if whole else f"{regs.ah:02X}"
        self._tell(f"called INT {number:02X}h function {function}h, which this DOS lacks")
