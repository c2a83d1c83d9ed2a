"""DOS's own memory: the tables that programs ask for, and its few pieces of 8086 code."""

import shutil
import struct

from hal.bios.vectors import entry
from hal.dos.arena import FIRST_BLOCK
from hal.dos.disk import names
from hal.dos.disk.drive import ARCHIVE, DRIVE_NUMBER, DosPath, Drive, as_dos_errors, text_of
from hal.dos.disk.open_files import MOST_OPEN, DiskFile, OpenFile
from hal.dos.memory import Memory

SEGMENT = 0x0070
LIST_OF_LISTS, DISK_PARAMETERS, MEDIA_BYTE = 0x026, 0x0B0, 0x0C7
NO_LEAD_BYTES = 0x0D0
SWAPPABLE, IN_DOS, CURRENT_PSP, SWAPPABLE_SIZE = 0x0E0, 0x0E1, 0x0F0, 0x1A
CAPITALS, NAME_CHARACTERS, COLLATING = 0x100, 0x190, 0x1B0
# A trap is an INT 3 at which the processor calls a routine in Python.
SHELL_START, SHELL_TURN, CTRL_C, AFTER_CTRL_C, CASE_MAP = range(0x2C0, 0x310, 0x10)
CRITICAL_ERROR, AFTER_CRITICAL_ERROR, SHELL_COMMAND = 0x310, 0x312, 0x320
EMS_DRIVER, EMS_ENTRY = 0x00B0, 0x12  # a segment of its own, with the driver's name at 0Ah
DRIVERS, FOLDER_TABLE, FILE_TABLE = 0x440, 0x540, 0x700  # the arena begins after the last
# The word at offset 6 of a PSP is both the size of a segment and the offset of this routine.
CALL_5 = 0xF000, 0xFEF0

SECTOR, SECTORS_A_CLUSTER, CLUSTERS = 512, 16, 0xFFF0  # 512 MB, which no program's sum overflows
CLUSTER, SERIAL_NUMBER, LAST_DRIVE = SECTOR * SECTORS_A_CLUSTER, 0x19910916, 5

_DRIVER = struct.Struct("<HHH4x8s")  # the next one's offset and segment, attributes, name
_DRIVERS = {b"CON": 0x8013, b"AUX": 0x8000, b"PRN": 0xA0C0, b"CLOCK$": 0x8008, b"\3": 0x08C2}
_DRIVERS |= {f"COM{port}".encode(): 0x8000 for port in (1, 2, 3, 4)}
_DRIVERS |= {f"LPT{port}".encode(): 0xA0C0 for port in (1, 2, 3)}
_CLOCK_DRIVER, DISK_DRIVER = DRIVERS + 3 * _DRIVER.size, DRIVERS + 4 * _DRIVER.size
_FILE_ENTRY = struct.Struct("<HHBHHH2xHHLL7x11s6xH8x")
_FOLDER_ENTRY = struct.Struct("<67sHHHH4sH7x")
_NOWHERE = b"\xff\xff\xff\xff"
_CODE = {
    SHELL_TURN + 2: b"\xeb\xfc",  # JMP back to the trap
    CTRL_C: b"\xf8\xcd\x23\xeb" + bytes([AFTER_CTRL_C - CTRL_C - 5]),  # CLC, INT 23h, JMP
    CRITICAL_ERROR: b"\xcd\x24",  # INT 24h
    CASE_MAP + 2: b"\xcb",  # RETF
}


def address(offset: int) -> int:
    return SEGMENT * 16 + offset


def jump(offset: int) -> bytes:
    """JMP FAR to DOS's own code."""
    return struct.pack("<BHH", 0xEA, offset, SEGMENT)


COMMAND_COM = jump(SHELL_START)


def file_entry(index: int) -> int:
    return FILE_TABLE + 6 + index * _FILE_ENTRY.size


def describe_file(memory: Memory, index: int, file: OpenFile | None) -> None:
    """Write its entry in the system file table. DOS never reads that back."""
    entry = bytes(_FILE_ENTRY.size)
    if file:
        name = names.padded(file.name).encode("cp437")
        place = driver(file.name) if file.is_device else DISK_PARAMETERS
        time, attributes = (file.time, ARCHIVE) if isinstance(file, DiskFile) else ((0, 0), 0)
        entry = _FILE_ENTRY.pack(
            *(min(file.handles, 0xFFFF), file.mode, attributes, file.information, place, SEGMENT),
            *(*time, file.size, file.position, name, file.owner),
        )
    memory.write(address(file_entry(index)), entry)


def describe_folder(memory: Memory, current: DosPath) -> None:
    """Write the table that has each drive's current folder."""
    for drive in range(LAST_DRIVE):
        is_ours = drive == DRIVE_NUMBER
        path = text_of(current) if is_ours else f"{chr(ord('A') + drive)}:\\"
        facts = (0x4000, DISK_PARAMETERS, SEGMENT) if is_ours else (0, 0, 0)
        entry = _FOLDER_ENTRY.pack(path.encode("cp437"), *facts, 0xFFFF, _NOWHERE, 2)
        memory.write(address(FOLDER_TABLE + drive * len(entry)), entry)


def driver(name: str) -> int:
    """Where that device's header is. A device that has none is like NUL."""
    known = list(_DRIVERS)
    key = name.encode("cp437")
    return DRIVERS + known.index(key) * _DRIVER.size if key in known else LIST_OF_LISTS + 0x22


def free_clusters(drive: Drive) -> int:
    with as_dos_errors():
        return min(shutil.disk_usage(drive.root).free // CLUSTER, CLUSTERS // 2)


def lay_out(memory: Memory) -> None:
    capitals = names.upper(bytes(range(256)).decode("cp437")).encode("cp437")
    forbidden = b'."/\\[]:|<>+=;,'
    lists = struct.pack("<H4H", FIRST_BLOCK, DISK_PARAMETERS, SEGMENT, FILE_TABLE, SEGMENT)
    lists += struct.pack("<5H", _CLOCK_DRIVER, SEGMENT, DRIVERS, SEGMENT, SECTOR) + _NOWHERE
    lists += struct.pack("<2H4s2x2B", FOLDER_TABLE, SEGMENT, _NOWHERE, 3, LAST_DRIVE)
    lists += struct.pack("<3H4x8s", 0, EMS_DRIVER, 0x8004, b"NUL     ")
    disk = struct.pack(
        "<BBHBBHBHHHHHHHBx4s",
        *(DRIVE_NUMBER, 0, SECTOR, SECTORS_A_CLUSTER - 1, 4, 1, 2, 512, 545, CLUSTERS + 1),
        *(256, 513, DISK_DRIVER, SEGMENT, 0xF8, _NOWHERE),
    )
    pieces = _CODE | {
        LIST_OF_LISTS - 2: lists,
        FILE_TABLE: _NOWHERE + struct.pack("<H", MOST_OPEN),
        DISK_PARAMETERS: disk,
        CAPITALS: struct.pack("<H", 128) + capitals[128:],
        NAME_CHARACTERS: bytes([22, 0, 1, 0, 0xFF, 0, 0, 0x20, 2, len(forbidden)]) + forbidden,
        COLLATING: struct.pack("<H", 256) + capitals,
    }
    for at, (name, attributes) in enumerate(_DRIVERS.items(), 1):
        following = (DRIVERS + at * _DRIVER.size, SEGMENT) if at < len(_DRIVERS) else (0xFFFF,) * 2
        pieces[DRIVERS + (at - 1) * _DRIVER.size] = _DRIVER.pack(
            *following, attributes, name.ljust(8)
        )
    for offset, data in pieces.items():
        memory.write(address(offset), data)
    segment, offset = entry(0x67)
    header = _DRIVER.pack(DRIVERS, SEGMENT, 0xC000, b"EMMXXXX0")
    header += struct.pack("<BHH", 0xEA, offset, segment)
    memory.write(EMS_DRIVER * 16, header)


def country() -> bytes:
    """The United States, as function 38h gives it."""
    separators = b",\0.\0-\0:\0"
    return struct.pack("<H5s8s3BHH2s10x", 0, b"$", separators, 0, 2, 0, CASE_MAP, SEGMENT, b",")
