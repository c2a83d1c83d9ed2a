"""INT 24h, by which DOS asks a program what to do about a sharing or lock violation."""

from collections.abc import Callable

from hal.dos import layout
from hal.dos.disk.drive import DRIVE_NUMBER
from hal.dos.errors import Clash, Error
from hal.dos.processes import BY_CRITICAL_ERROR
from hal.dos.state import State
from hal.dos.system import Call, DosState

IGNORE, RETRY, ABORT, FAIL = range(4)

_STACKED = ("ax", "bx", "cx", "dx", "si", "di", "bp", "ds", "es")  # from the top of the stack
_MAY_FAIL_OR_RETRY, _IN_DIRECTORY, _IN_DATA = 0x18, 0x04, 0x06
_GENERAL_FAILURE = 0x0C  # the true cause is to be had from function 59h


class CriticalErrors:
    """The call is left on the program's stack, as DOS leaves it, and nothing is kept here.

    Turbo Pascal's handler needs that: it takes the registers off the stack and never returns.
    """

    def __init__(self, system: DosState, retry: Call, fail: Callable[[State, Error], None]) -> None:
        self._system, self._cpu, self._retry, self._fail = system, system.cpu, retry, fail
        system.cpu.trap((layout.SEGMENT, layout.AFTER_CRITICAL_ERROR), self._obey)

    def ask(self, regs: State, clash: Clash) -> None:
        """`regs` are those with which the program called DOS."""
        self._cpu.push(regs, regs.words()[-1], regs.cs, regs.ip)
        self._cpu.push(regs, *(getattr(regs, name) for name in reversed(_STACKED)))
        self._system.last_error = clash.code
        area = _IN_DATA if clash.code == Error.LOCK_VIOLATION else _IN_DIRECTORY
        regs.ah, regs.al = _MAY_FAIL_OR_RETRY | area | clash.is_write, DRIVE_NUMBER
        regs.di, regs.bp, regs.si = _GENERAL_FAILURE, layout.SEGMENT, layout.DISK_DRIVER
        regs.cs, regs.ip = layout.SEGMENT, layout.CRITICAL_ERROR

    def _obey(self, regs: State) -> None:
        answer = regs.al
        for name in _STACKED:
            setattr(regs, name, self._cpu.pop(regs))
        self._cpu.pop_frame(regs)
        if answer == RETRY:
            self._retry(regs)
        elif answer in (FAIL, IGNORE):
            self._fail(regs, Error.FAILED_BY_INT_24H)
        else:
            self._system.processes.end(regs, 0, BY_CRITICAL_ERROR)
