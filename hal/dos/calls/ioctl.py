"""Function 44h: what kind of thing a handle or a drive is."""

from hal.dos.disk.drive import DRIVE_NUMBER
from hal.dos.errors import DosError, Error, UnknownCall
from hal.dos.state import State
from hal.dos.system import DosState
from hal.dos.terminals import RAW

_ANSWERS_FOR_DRIVES = {  # it is fixed and local, and has one letter
    0x08: ("ax", 1),
    0x09: ("dx", 0x0802),
    0x0E: ("al", 0),
    0x0F: ("al", 0),
}


def check_drive(number: int) -> None:
    """0 is the current drive, and 1 is A:."""
    if number not in (0, DRIVE_NUMBER + 1):
        raise DosError(Error.INVALID_DRIVE)


def ioctl(system: DosState, regs: State) -> None:
    if regs.al in _ANSWERS_FOR_DRIVES:
        check_drive(regs.bl)
        setattr(regs, *_ANSWERS_FOR_DRIVES[regs.al])
    elif regs.al == 0x00:
        regs.ax = regs.dx = system.handles[regs.bx].information
    elif regs.al == 0x01:
        file = system.handles[regs.bx]
        if not file.is_device:
            raise DosError(Error.INVALID_FUNCTION)
        file.information = file.information & ~RAW | regs.dl & RAW
    elif regs.al == 0x06:
        regs.al = 0xFF * system.handles[regs.bx].has_input()
    elif regs.al == 0x07:
        regs.al = 0xFF * bool(system.handles[regs.bx])
    elif regs.al == 0x0A:
        regs.dx = system.handles[regs.bx].information & 0x7FFF
    elif regs.al in (0x02, 0x03, 0x04, 0x05, 0x0C, 0x0D, 0x10, 0x11):  # no driver takes these
        raise DosError(Error.INVALID_FUNCTION)
    elif regs.al != 0x0B:  # how often to try a shared file again
        raise UnknownCall
