"""The functions for dates, vectors, the version, the country and the last error."""

import struct
from functools import partial

from hal.dos import delays, layout
from hal.dos.disk import names
from hal.dos.disk.drive import DRIVE_NUMBER
from hal.dos.errors import DosError, Error, UnknownCall
from hal.dos.state import State
from hal.dos.system import Call, DosState
from hal.registers import linear

VERSION, COUNTRY, CODE_PAGE = 0x0005, 1, 437

_TABLES = {
    2: layout.CAPITALS,
    4: layout.CAPITALS,
    5: layout.NAME_CHARACTERS,
    6: layout.COLLATING,
    7: layout.NO_LEAD_BYTES,
}
_ERROR_ADVICE: dict[int, tuple[int, int, int]] = {  # the class, the action and the locus
    0: (0, 0, 0),
    Error.FILE_NOT_FOUND: (8, 3, 2),
    Error.PATH_NOT_FOUND: (8, 3, 2),
    Error.TOO_MANY_OPEN_FILES: (1, 4, 1),
    Error.ACCESS_DENIED: (3, 3, 2),
    Error.ARENA_TRASHED: (7, 5, 5),
    Error.INSUFFICIENT_MEMORY: (1, 4, 5),
    Error.INVALID_BLOCK: (7, 4, 5),
    Error.BAD_ENVIRONMENT: (7, 4, 5),
    Error.BAD_FORMAT: (9, 3, 1),
    Error.INVALID_DRIVE: (8, 3, 2),
    Error.CURRENT_DIRECTORY: (3, 3, 2),
    Error.NO_MORE_FILES: (8, 3, 2),
    Error.SHARING_VIOLATION: (10, 2, 2),
    Error.LOCK_VIOLATION: (10, 2, 2),
    Error.SHARING_BUFFER_FULL: (1, 4, 5),
    Error.FILE_EXISTS: (12, 3, 2),
    Error.FAILED_BY_INT_24H: (13, 4, 1),
}


class SettingCalls:
    def __init__(self, system: DosState) -> None:
        self._system, self._memory = system, system.memory
        self.functions: dict[int, Call] = {
            0x25: self._set_vector,
            0x29: self._parse_name,
            0x2A: self._get_date,
            0x2B: self._set_date,
            0x2C: self._get_time,
            0x2D: self._set_time,
            0x2E: lambda regs: setattr(system, "verifies", bool(regs.al & 1)),
            0x30: self._version,
            0x33: self._break_flag,
            0x34: partial(self._point_at, layout.IN_DOS),
            0x35: self._get_vector,
            0x37: self._switch_character,
            0x38: self._country,
            0x52: self._list_of_lists,
            0x54: lambda regs: setattr(regs, "al", system.verifies),
            0x59: self._last_error,
            0x5D: self._server_call,
            0x5E: self._no_network,
            0x5F: self._no_network,
            0x63: self._lead_bytes,
            0x65: self._extended_country,
            0x66: self._code_page,
        }

    def case_map(self, regs: State) -> None:
        regs.al = _upper(bytes([regs.al]))[0] if regs.al > 0x7F else regs.al

    def _point_at(self, offset: int, regs: State) -> None:
        regs.es, regs.bx = layout.SEGMENT, offset

    def _list_of_lists(self, regs: State) -> None:
        self._system.handles.keep_table_in_memory()
        self._point_at(layout.LIST_OF_LISTS, regs)

    def _set_vector(self, regs: State) -> None:
        self._memory.set_pointer(regs.al * 4, regs.ds, regs.dx)
        if regs.al == delays.CTRL_BREAK:
            delays.replace_counted_delay(self._memory, regs.ds)

    def _get_vector(self, regs: State) -> None:
        regs.es, regs.bx = self._memory.pointer(regs.al * 4)

    def _get_date(self, regs: State) -> None:
        now = self._system.now
        regs.cx, regs.dh, regs.dl, regs.al = now.year, now.month, now.day, now.isoweekday() % 7

    def _get_time(self, regs: State) -> None:
        self._system.pc.scheduler.idle("time")
        now = self._system.now
        regs.ch, regs.cl, regs.dh = now.hour, now.minute, now.second
        regs.dl = now.microsecond // 10_000

    def _set_date(self, regs: State) -> None:
        year = regs.cx if 1980 <= regs.cx <= 2099 else 0
        self._set(regs, year=year, month=regs.dh, day=regs.dl)

    def _set_time(self, regs: State) -> None:
        self._set(regs, hour=regs.ch, minute=regs.cl, second=regs.dh, microsecond=regs.dl * 10_000)

    def _set(self, regs: State, **parts: int) -> None:
        try:
            self._system.now, regs.al = self._system.now.replace(tzinfo=None, **parts), 0
        except ValueError:
            regs.al = 0xFF

    def _version(self, regs: State) -> None:
        regs.ax, regs.bx, regs.cx = VERSION, 0 if regs.al == 1 else 0xFF00, 0

    def _break_flag(self, regs: State) -> None:
        before = self._system.checks_break
        if regs.al in (1, 2):
            self._system.checks_break = bool(regs.dl & 1)
        if regs.al in (0, 2):
            regs.dl = before
        elif regs.al == 5:  # the drive that DOS started from
            regs.dl = DRIVE_NUMBER + 1
        elif regs.al == 6:
            regs.bx, regs.dx = VERSION, 0
        elif regs.al != 1:
            regs.al = 0xFF

    def _switch_character(self, regs: State) -> None:
        regs.dl = {0: ord("/"), 2: 0xFF}.get(regs.al, regs.dl)
        regs.al = 0xFF * (regs.al > 3)

    def _country(self, regs: State) -> None:
        if (regs.bx if regs.al == 0xFF else regs.al) not in (0, COUNTRY):
            raise DosError(Error.FILE_NOT_FOUND)
        if regs.dx != 0xFFFF:
            self._memory.write(linear(regs.ds, regs.dx), layout.country()[:24])
        regs.ax = regs.bx = COUNTRY

    def _extended_country(self, regs: State) -> None:
        memory, text = self._memory, linear(regs.ds, regs.dx)
        if regs.al == 1 or regs.al in _TABLES:
            if regs.cx < 5:
                raise DosError(Error.INVALID_FUNCTION)
            block = struct.pack("<BHHH", 1, 38, COUNTRY, CODE_PAGE) + layout.country()
            if regs.al != 1:
                block = struct.pack("<BHH", regs.al, _TABLES[regs.al], layout.SEGMENT)
            memory.write(linear(regs.es, regs.di), block[: regs.cx])
            regs.cx = min(regs.cx, len(block))
        elif regs.al & 0x7F == 0x20:
            regs.dl = _upper(bytes([regs.dl]))[0]
        elif regs.al & 0x7F == 0x21:
            memory.write(text, _upper(memory.read(text, regs.cx)))
        elif regs.al & 0x7F == 0x22:
            memory.write(text, _upper(memory.read(text, 0x10000).partition(b"\0")[0]))
        elif regs.al == 0x23:
            regs.ax = {"N": 0, "Y": 1}.get(chr(regs.dl).upper(), 2)
        else:
            raise DosError(Error.INVALID_FUNCTION)

    def _code_page(self, regs: State) -> None:
        if regs.al == 1:
            regs.bx = regs.dx = CODE_PAGE
        elif regs.al != 2 or regs.bx != CODE_PAGE:
            raise DosError(Error.FILE_NOT_FOUND)

    def _lead_bytes(self, regs: State) -> None:
        if regs.al == 0:
            regs.ds, regs.si = layout.SEGMENT, layout.NO_LEAD_BYTES + 2
        regs.al = 0xFF * bool(regs.al)

    def _last_error(self, regs: State) -> None:
        regs.ax = int(code := self._system.last_error)
        regs.bh, regs.bl, regs.ch = _ERROR_ADVICE.get(code, (7, 4, 1))

    def _server_call(self, regs: State) -> None:
        if regs.al == 0x06:  # what a resident program must swap
            regs.ds, regs.si = layout.SEGMENT, layout.SWAPPABLE
            regs.cx = regs.dx = layout.SWAPPABLE_SIZE
        elif regs.al == 0x0A:  # and puts back
            self._system.last_error = self._memory.word(linear(regs.ds, regs.dx))
        elif regs.al in (0x00, 0x02, 0x03, 0x04, 0x05):  # for a file server
            raise UnknownCall
        elif regs.al > 0x0A:  # the others commit files, or are for the network's printer
            raise DosError(Error.INVALID_FUNCTION)

    def _no_network(self, regs: State) -> None:
        if regs.ax != 0x5E00:
            raise DosError(Error.INVALID_FUNCTION)
        regs.ch = 0  # the machine has no name

    def _parse_name(self, regs: State) -> None:
        memory, fcb = self._memory, linear(regs.es, regs.di)
        text = memory.read(linear(regs.ds, regs.si), 256)
        drive, stem, extension, used = names.parse_for_fcb(text, bool(regs.al & 1))
        if drive or not regs.al & 2:
            memory.write(fcb, bytes([drive]))
        if stem or not regs.al & 4:
            memory.write(fcb + 1, (stem or " " * 8).encode("cp437"))
        if extension or not regs.al & 8:
            memory.write(fcb + 9, (extension or " " * 3).encode("cp437"))
        memory.write(fcb + 12, bytes(4))
        regs.si = regs.si + used & 0xFFFF
        is_wild = "?" in f"{stem}{extension}"
        regs.al = is_wild if drive in (0, DRIVE_NUMBER + 1) else 0xFF


def _upper(data: bytes) -> bytes:
    return names.upper(data.decode("cp437")).encode("cp437")
