"""INT 13h, 25h and 26h. The drive is a folder and has no sectors, so no disk is ever ready."""

from hal.dos.state import CARRY, State
from hal.dos.system import DosState

_FLOPPY_STATUS, _HARD_DISK_STATUS = 0x441, 0x474  # in the BIOS's data area
_RESET, _LAST_STATUS, _DRIVE_TYPE = 0x00, 0x01, 0x15
_NOT_READY, _NO_DRIVE = 0x80, 0x00


def disk_bios(system: DosState, regs: State) -> None:
    place = _HARD_DISK_STATUS if regs.dl & 0x80 else _FLOPPY_STATUS
    if regs.ah == _LAST_STATUS:
        regs.ah = regs.al = system.memory.byte(place)
    else:
        regs.ah = {_RESET: 0, _DRIVE_TYPE: _NO_DRIVE}.get(regs.ah, _NOT_READY)
        system.memory.write(place, bytes([regs.ah]))
    regs.carry = bool(regs.ah)


def absolute_sectors(system: DosState, regs: State) -> None:
    system.cpu.push(regs, regs.flags | CARRY)  # these two leave the flags on the stack
    regs.ax, regs.carry = _NOT_READY << 8 | 0x02, True
