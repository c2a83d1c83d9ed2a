"""The functions for drives, folders, searches, and files by their names."""

import struct

from hal.dos import layout
from hal.dos.calls.ioctl import check_drive, media_id
from hal.dos.disk import drive as drives
from hal.dos.disk.drive import DRIVE_NUMBER, DosPath, Entry
from hal.dos.disk.searches import PLACE_SIZE
from hal.dos.errors import DosError, Error
from hal.dos.state import State
from hal.dos.system import Call, DosState
from hal.registers import linear


class Directories:
    def __init__(self, system: DosState) -> None:
        self._system, self._memory, self._searches = system, system.memory, system.searches
        self._drive = drive = system.drive
        self.functions: dict[int, Call] = {
            0x0D: lambda regs: None,  # flush the disk's buffers
            0x0E: lambda regs: setattr(regs, "al", layout.LAST_DRIVE),
            0x19: lambda regs: setattr(regs, "al", DRIVE_NUMBER),
            0x1A: lambda regs: setattr(system.processes, "transfer_area", (regs.ds, regs.dx)),
            0x1B: self._allocation,
            0x1C: self._allocation,
            0x1F: self._disk_parameters,
            0x2F: self._get_transfer_area,
            0x32: self._disk_parameters,
            0x36: self._free_space,
            0x39: lambda regs: drive.make_folder(self._folder(regs)),
            0x3A: lambda regs: drive.remove_folder(self._folder(regs)),
            0x3B: lambda regs: system.change_folder(self._folder(regs)),
            0x41: lambda regs: system.files.delete(system.path_at(regs.ds, regs.dx)),
            0x43: self._attributes,
            0x47: self._current_folder,
            0x4E: self._find_first,
            0x4F: self._find_next,
            0x56: self._rename,
            0x60: self._true_name,
            0x69: lambda regs: media_id(system, regs, sets=bool(regs.al)),
        }

    def _folder(self, regs: State) -> DosPath:
        try:
            if self._memory.text(regs.ds, regs.dx):
                return self._system.path_at(regs.ds, regs.dx)
        except DosError:
            pass
        raise DosError(Error.PATH_NOT_FOUND)

    def _get_transfer_area(self, regs: State) -> None:
        regs.es, regs.bx = self._system.processes.transfer_area

    def _allocation(self, regs: State) -> None:
        if regs.ah == 0x1C and regs.dl not in (0, DRIVE_NUMBER + 1):
            regs.al = 0xFF
            return
        regs.al, regs.cx, regs.dx = layout.SECTORS_A_CLUSTER, layout.SECTOR, layout.CLUSTERS
        regs.ds, regs.bx = layout.SEGMENT, layout.MEDIA_BYTE

    def _disk_parameters(self, regs: State) -> None:
        if regs.ah == 0x32 and regs.dl not in (0, DRIVE_NUMBER + 1):
            regs.al = 0xFF
            return
        regs.al, regs.ds, regs.bx = 0, layout.SEGMENT, layout.DISK_PARAMETERS

    def _free_space(self, regs: State) -> None:
        if regs.dl not in (0, DRIVE_NUMBER + 1):
            regs.ax = 0xFFFF
            return
        regs.bx = layout.free_clusters(self._drive)
        regs.ax, regs.cx, regs.dx = layout.SECTORS_A_CLUSTER, layout.SECTOR, layout.CLUSTERS

    def _attributes(self, regs: State) -> None:
        if regs.al > 1:
            raise DosError(Error.INVALID_FUNCTION)
        text = self._memory.text(regs.ds, regs.dx)
        path = self._drive.parse(text)
        if regs.al:
            self._system.files.set_attributes(path, regs.cl)
        elif text and (entry := self._drive.entry(path)):
            regs.ax = regs.cx = entry.attributes
        else:
            raise DosError(Error.FILE_NOT_FOUND)

    def _current_folder(self, regs: State) -> None:
        check_drive(regs.dl)
        self._memory.set_text(regs.ds, regs.si, "\\".join(self._drive.current))
        regs.ax = 0x0100

    def _find_first(self, regs: State) -> None:
        text = self._memory.text(regs.ds, regs.dx)
        pattern = self._drive.parse(text, wildcards=True)
        if not pattern or text[-1:] in ("", "\\", "/", ":"):
            raise DosError(Error.NO_MORE_FILES)
        self._report(regs, *self._searches.first(pattern, regs.cl))

    def _find_next(self, regs: State) -> None:
        area = linear(*self._system.processes.transfer_area)
        self._report(regs, *self._searches.next(self._memory.read(area, PLACE_SIZE)))

    def _report(self, regs: State, entry: Entry | None, place: bytes) -> None:
        area = linear(*self._system.processes.transfer_area)
        self._memory.write(area, place)
        if not entry:
            raise DosError(Error.NO_MORE_FILES)
        found = struct.pack("<BHHL13s", *entry[1:], entry.name.encode("cp437"))
        self._memory.write(area + PLACE_SIZE, found)
        regs.ax = 0

    def _rename(self, regs: State) -> None:
        old, new = self._system.path_at(regs.ds, regs.dx), self._system.path_at(regs.es, regs.di)
        self._system.files.rename(old, new)

    def _true_name(self, regs: State) -> None:
        path = self._system.path_at(regs.ds, regs.si, wildcards=True)
        has_folder = {"\\", "/"} & set(self._memory.text(regs.ds, regs.si))
        is_device = not has_folder and self._drive.device(path)
        text = f"C:/{path[-1]}" if is_device else drives.text_of(path)
        self._memory.set_text(regs.es, regs.di, text)
