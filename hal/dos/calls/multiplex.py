"""INT 2Fh: what is installed, and the few of DOS's inner routines that programs call."""

from collections.abc import Callable

from hal.dos import beyond, layout
from hal.dos.disk.open_files import MOST_OPEN
from hal.dos.errors import Error
from hal.dos.state import State
from hal.dos.system import DosState

_INSTALLED = (0x1000, 0x1200, 0x1A00)  # SHARE, DOS itself and ANSI.SYS


def multiplex(system: DosState, tell: Callable[[str], None], regs: State) -> None:
    if regs.ax in _INSTALLED:
        regs.al = 0xFF
    elif regs.ax == 0x1203:
        regs.ds = layout.SEGMENT
    elif regs.ax == 0x1216:  # an entry of the system file table
        system.handles.keep_table_in_memory()
        regs.carry = regs.bx >= MOST_OPEN
        if not regs.carry:
            regs.es, regs.di = layout.SEGMENT, layout.file_entry(regs.bx)
    elif regs.ax == 0x1220:  # a handle's byte in the program's own table
        segment, offset, size = system.handles.table()
        regs.carry = regs.bx >= size
        if regs.carry:
            regs.al = Error.INVALID_HANDLE
        else:
            regs.es, regs.di = segment, offset + regs.bx & 0xFFFF
    elif 0x1200 < regs.ax <= 0x122F:
        tell(f"called INT 2Fh function {regs.ax:04X}h, which this DOS lacks")
    elif regs.ax == 0x1680:  # the program gives up its time slice
        system.pc.scheduler.idle("time slice")
        regs.al = 0
    elif regs.ax == 0x1687:
        tell(beyond.PROTECTED_MODE)
