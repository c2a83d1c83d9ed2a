"""DOS's own memory: the tables that programs ask for, and its few pieces of 8086 code."""

import struct

from hal.bios.vectors import entry
from hal.dos.arena import FIRST_BLOCK
from hal.dos.disk import names
from hal.dos.disk.drive import DRIVE_NUMBER
from hal.dos.memory import Memory

SEGMENT = 0x0070
LIST_OF_LISTS, FILE_TABLE, DISK_PARAMETERS, MEDIA_BYTE = 0x026, 0x0A0, 0x0B0, 0x0C7
NO_LEAD_BYTES = 0x0D0
SWAPPABLE, IN_DOS, CURRENT_PSP, SWAPPABLE_SIZE = 0x0E0, 0x0E1, 0x0F0, 0x1A
CAPITALS, NAME_CHARACTERS, COLLATING = 0x100, 0x190, 0x1B0
# A trap is an INT 3 at which the processor calls a routine in Python.
SHELL_START, SHELL_TURN, CTRL_C, AFTER_CTRL_C, CASE_MAP = range(0x2C0, 0x310, 0x10)
EMS_DRIVER, EMS_ENTRY = 0x00B0, 0x12  # a segment of its own, with the driver's name at 0Ah

SECTOR, SECTORS_A_CLUSTER, CLUSTERS = 512, 16, 0xFFF0  # 512 MB, which no program's sum overflows
COMMAND_COM = struct.pack("<BHH", 0xEA, SHELL_START, SEGMENT)  # JMP FAR

_NOWHERE = b"\xff\xff\xff\xff"
_CODE = {
    SHELL_TURN + 2: b"\xeb\xfc",  # JMP back to the trap
    CTRL_C: b"\xf8\xcd\x23\xeb" + bytes([AFTER_CTRL_C - CTRL_C - 5]),  # CLC, INT 23h, JMP
    CASE_MAP + 2: b"\xcb",  # RETF
}


def address(offset: int) -> int:
    return SEGMENT * 16 + offset


def lay_out(memory: Memory) -> None:
    capitals = names.upper(bytes(range(256)).decode("cp437")).encode("cp437")
    forbidden = b'."/\\[]:|<>+=;,'
    lists = struct.pack("<H4H", FIRST_BLOCK, DISK_PARAMETERS, SEGMENT, FILE_TABLE, SEGMENT)
    lists += _NOWHERE * 2 + struct.pack("<H", SECTOR) + _NOWHERE * 3 + b"\0\0\x03\x05"
    lists += struct.pack("<3H4x8s", 0, EMS_DRIVER, 0x8004, b"NUL     ")
    disk = struct.pack(
        "<BBHBBHBHHHHH4xBx4s",
        *(DRIVE_NUMBER, 0, SECTOR, SECTORS_A_CLUSTER - 1, 4, 1, 2, 512, 545, CLUSTERS + 1),
        *(256, 513, 0xF8, _NOWHERE),
    )
    pieces = _CODE | {
        LIST_OF_LISTS - 2: lists,
        FILE_TABLE: _NOWHERE + b"\0\0",
        DISK_PARAMETERS: disk,
        CAPITALS: struct.pack("<H", 128) + capitals[128:],
        NAME_CHARACTERS: bytes([22, 0, 1, 0, 0xFF, 0, 0, 0x20, 2, len(forbidden)]) + forbidden,
        COLLATING: struct.pack("<H", 256) + capitals,
    }
    for offset, data in pieces.items():
        memory.write(address(offset), data)
    segment, offset = entry(0x67)
    header = struct.pack("<4sH4x8sBHH", _NOWHERE, 0xC000, b"EMMXXXX0", 0xEA, offset, segment)
    memory.write(EMS_DRIVER * 16, header)


def country() -> bytes:
    """The United States, as function 38h gives it."""
    separators = b",\0.\0-\0:\0"
    return struct.pack("<H5s8s3BHH2s10x", 0, b"$", separators, 0, 2, 0, CASE_MAP, SEGMENT, b",")
