"""Function 44h: what kind of thing a handle or a drive is."""

import struct

from hal.dos import layout
from hal.dos.disk.drive import DRIVE_NUMBER
from hal.dos.errors import DosError, Error
from hal.dos.state import State
from hal.dos.system import DosState
from hal.dos.terminals import RAW
from hal.registers import linear

_ANSWERS_FOR_DRIVES = {  # it is fixed and local, and has one letter
    0x08: ("ax", 1),
    0x09: ("dx", 0x0802),
    0x0E: ("al", 0),
    0x0F: ("al", 0),
}
_SET_MEDIA_ID, _GET_PARAMETERS, _GET_MEDIA_ID = 0x0846, 0x0860, 0x0866  # in CX, for 440Dh
_FIXED_DISK, _SECTORS_A_TRACK, _HEADS = 5, 63, 32


def check_drive(number: int) -> None:
    """0 is the current drive, and 1 is A:."""
    if number not in (0, DRIVE_NUMBER + 1):
        raise DosError(Error.INVALID_DRIVE)


def media_id(system: DosState, regs: State, sets: bool) -> None:
    check_drive(regs.bl)
    if sets:
        raise DosError(Error.ACCESS_DENIED)
    facts = struct.pack("<HL11s8s", 0, layout.SERIAL_NUMBER, b"NO NAME    ", b"FAT16   ")
    system.memory.write(linear(regs.ds, regs.dx), facts)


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
    elif regs.al == 0x0B and regs.dx:
        system.files.caller.tries, system.files.caller.loops_a_pause = regs.dx, regs.cx
    elif regs.al in (0x0D, 0x11) and regs.cx in (_SET_MEDIA_ID, _GET_PARAMETERS, _GET_MEDIA_ID):
        check_drive(regs.bl)
        if regs.al == 0x11:  # it only asks whether the request is known
            regs.ax = 0
        elif regs.cx == _GET_PARAMETERS:
            system.memory.write(linear(regs.ds, regs.dx) + 1, _device_parameters())
        else:
            media_id(system, regs, sets=regs.cx == _SET_MEDIA_ID)
    else:  # no driver takes the rest
        raise DosError(Error.INVALID_FUNCTION)


def _device_parameters() -> bytes:
    """The kind of drive, and then a BIOS parameter block that agrees with function 32h."""
    sectors = 545 + layout.CLUSTERS * layout.SECTORS_A_CLUSTER
    return struct.pack(
        "<BHHBHBHBHHBHHHLL",
        *(_FIXED_DISK, 1, -(-sectors // (_SECTORS_A_TRACK * _HEADS)), 0),
        *(layout.SECTOR, layout.SECTORS_A_CLUSTER, 1, 2, 512, 0, 0xF8, 256),
        *(_SECTORS_A_TRACK, _HEADS, _SECTORS_A_TRACK, sectors),
    )
