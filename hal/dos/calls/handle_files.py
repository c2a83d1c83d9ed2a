"""The functions that work on files by their handles."""

from hal.dos import handles
from hal.dos.disk.drive import DosPath, packed_time
from hal.dos.disk.open_files import NO_CRITICAL_ERROR, DiskFile
from hal.dos.errors import DosError, Error
from hal.dos.state import State
from hal.dos.system import Call, DosState
from hal.registers import linear

_OPENED, _CREATED, _REPLACED = 1, 2, 3


class HandleFiles:
    def __init__(self, system: DosState) -> None:
        self._system, self._memory = system, system.memory
        self._files, self._handles = system.files, system.handles
        self._unique = 0
        self.functions: dict[int, Call] = {
            0x3C: self._create,
            0x3D: self._open,
            0x3E: self._close,
            0x3F: self._read,
            0x40: self._write,
            0x42: self._seek,
            0x45: self._duplicate,
            0x46: lambda regs: self._handles.assign(regs.cx, self._handles[regs.bx]),
            0x57: self._file_time,
            0x5A: self._create_temporary,
            0x5B: self._create,
            0x5C: self._lock,
            0x67: self._set_handle_count,
            0x68: lambda regs: self._handles[regs.bx].commit(),
            0x6A: lambda regs: self._handles[regs.bx].commit(),
            0x6C: self._extended_open,
        }

    def _path(self, regs: State, offset: int) -> DosPath:
        if not self._memory.text(regs.ds, offset):
            raise DosError(Error.PATH_NOT_FOUND)
        return self._system.path_at(regs.ds, offset)

    def _open(self, regs: State) -> None:
        handle = self._handles.free_handle()
        regs.ax = self._handles.assign(handle, self._files.open(self._path(regs, regs.dx), regs.al))

    def _create(self, regs: State) -> None:
        handle = self._handles.free_handle()
        try:
            path = self._path(regs, regs.dx)
        except DosError:
            raise DosError(Error.PATH_NOT_FOUND) from None
        file = self._files.create(path, regs.cl, must_be_new=regs.ah == 0x5B)
        regs.ax = self._handles.assign(handle, file)

    def _create_temporary(self, regs: State) -> None:
        handle, folder = self._handles.free_handle(), self._memory.text(regs.ds, regs.dx)
        folder += "\\" * (folder[-1:] not in ("", "\\", "/", ":"))
        while True:
            self._unique += 1
            name = f"{folder}{self._system.now:%H%M}{self._unique & 0xFFFF:04X}"
            try:
                file = self._files.create(self._system.drive.parse(name), regs.cl, must_be_new=True)
                break
            except DosError as error:
                if error.code != Error.FILE_EXISTS:
                    raise
        self._memory.set_text(regs.ds, regs.dx, name)
        regs.ax = self._handles.assign(handle, file)

    def _extended_open(self, regs: State) -> None:
        if_missing, if_there = divmod(regs.dl, 16)
        if regs.dh > 1 or if_missing > 1 or if_there > 2 or not regs.dl:
            raise DosError(Error.INVALID_FUNCTION)
        handle, path = self._handles.free_handle(), self._path(regs, regs.si)
        drive, mode = self._system.drive, regs.bx & (0xFF | NO_CRITICAL_ERROR)
        exists = drive.device(path) or drive.entry(path)
        if not (if_there if exists else if_missing):
            raise DosError(Error.FILE_EXISTS if exists else Error.FILE_NOT_FOUND)
        if exists and if_there == 1:
            file, action = self._files.open(path, mode), _OPENED
        else:
            file = self._files.create(path, regs.cl, mode, must_be_new=not if_there)
            action = _REPLACED if exists else _CREATED
        regs.ax, regs.cx = self._handles.assign(handle, file), action

    def _close(self, regs: State) -> None:
        """Closing a duplicate is the old way to commit a file."""
        if (file := self._handles[regs.bx]).handles > 1:
            file.commit()
        self._handles.close(regs.bx)

    def _read(self, regs: State) -> None:
        data = self._handles[regs.bx].read(regs.cx)
        self._memory.write(linear(regs.ds, regs.dx), data)
        regs.ax = len(data)

    def _write(self, regs: State) -> None:
        regs.ax = self._handles[regs.bx].write(self._memory.read(linear(regs.ds, regs.dx), regs.cx))

    def _seek(self, regs: State) -> None:
        file = self._handles[regs.bx]
        if regs.al > 2:
            raise DosError(Error.INVALID_FUNCTION)
        if not file.is_device:
            start = file.size if regs.al == 2 else file.position * regs.al
            file.position = start + (regs.cx << 16 | regs.dx) & 0xFFFFFFFF
        regs.dx, regs.ax = divmod(file.position, 0x10000)

    def _duplicate(self, regs: State) -> None:
        file = self._handles[regs.bx]
        regs.ax = self._handles.assign(self._handles.free_handle(), file)

    def _file_time(self, regs: State) -> None:
        file = self._handles[regs.bx]
        if regs.al > 1:
            raise DosError(Error.INVALID_FUNCTION)
        if regs.al == 0:
            is_on_disk = isinstance(file, DiskFile) and file.time
            regs.cx, regs.dx = is_on_disk or packed_time(self._system.now.timestamp())
        elif isinstance(file, DiskFile):
            file.time = regs.cx, regs.dx

    def _lock(self, regs: State) -> None:
        file = self._handles[regs.bx]
        if regs.al > 1 or not isinstance(file, DiskFile):
            raise DosError(Error.INVALID_FUNCTION if regs.al > 1 else Error.LOCK_VIOLATION)
        change = file.unlock if regs.al else file.lock
        change(regs.cx << 16 | regs.dx, regs.si << 16 | regs.di)

    def _set_handle_count(self, regs: State) -> None:
        psp, entries = self._system.processes.psp, self._handles.entries()
        if regs.bx > len(entries):
            segment = self._system.arena.allocate(regs.bx // 16 + 1, psp)
            self._memory.write(segment * 16, entries.ljust(regs.bx, bytes([handles.UNUSED])))
            self._memory.set_word(psp * 16 + handles.TABLE_SIZE, regs.bx)
            self._memory.set_pointer(psp * 16 + handles.TABLE_POINTER, segment, 0)
