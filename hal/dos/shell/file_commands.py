"""The built-in commands that work on files and folders. Each takes the rest of its line."""

from collections.abc import Callable, Iterator
from contextlib import closing

from hal.dos.disk import names
from hal.dos.disk.drive import DIRECTORY, DosPath, text_of
from hal.dos.disk.files import READ_WRITE, DiskFile, OpenFile
from hal.dos.errors import DosError, Error
from hal.dos.shell.parser import files_and_switches
from hal.dos.system import DosState

_CHUNK = 0x4000


class Complaint(Exception):
    """What COMMAND.COM says when a command cannot be done."""


class FileCommands:
    def __init__(self, system: DosState, show: Callable[[bytes], None]) -> None:
        self._system, self._drive, self._files, self._show = (
            system,
            system.drive,
            system.files,
            show,
        )
        self.commands: dict[str, Callable[[str], None]] = {
            **dict.fromkeys(("CD", "CHDIR"), self._change_folder),
            **dict.fromkeys(("MD", "MKDIR"), self._make_folder),
            **dict.fromkeys(("RD", "RMDIR"), self._remove_folder),
            **dict.fromkeys(("DEL", "ERASE"), self._delete),
            **dict.fromkeys(("REN", "RENAME"), self._rename),
            "COPY": self._copy,
            "DIR": self._list,
            "TYPE": self._type,
        }

    def matching(self, text: str) -> list[DosPath]:
        """The files that a name with wildcards, or a folder's name, stands for."""
        pattern = self._pattern(text)
        return [(*pattern[:-1], entry.name) for entry in self._system.searches.all(pattern)]

    def _pattern(self, text: str) -> DosPath:
        path = self._drive.parse(text, wildcards=True)
        return (*path, "*.*") if self._is_folder(path) else path

    def _is_folder(self, path: DosPath) -> bool:
        entry = None if self._drive.device(path) else self._drive.entry(path)
        return bool(entry and entry.attributes & DIRECTORY)

    def _some(self, text: str) -> list[DosPath]:
        if found := self.matching(text):
            return found
        raise Complaint(f"File not found - {names.upper(text)}")

    def _say(self, line: str) -> None:
        self._show(line.encode("cp437") + b"\r\n")

    def _change_folder(self, tail: str) -> None:
        if tail.strip().upper() in ("", "C:"):
            return self._say(text_of(self._drive.current))
        self._on_folder(self._drive.change_folder, tail, "Invalid directory")

    def _make_folder(self, tail: str) -> None:
        self._on_folder(self._drive.make_folder, tail, "Unable to create directory")

    def _remove_folder(self, tail: str) -> None:
        complaint = "Invalid path, not directory,\r\nor directory not empty"
        self._on_folder(self._drive.remove_folder, tail, complaint)

    def _on_folder(self, action: Callable[[DosPath], None], tail: str, complaint: str) -> None:
        try:
            action(self._drive.parse(_arguments(tail, 1)[0]))
        except DosError:
            raise Complaint(complaint) from None

    def _delete(self, tail: str) -> None:
        if not (found := self.matching(_arguments(tail, 1)[0])):
            raise Complaint("File not found")
        refusals = []
        for path in found:
            try:
                self._files.delete(path)
            except DosError as error:
                refusals.append(error)
        if refusals:
            raise refusals[0]

    def _rename(self, tail: str) -> None:
        old, new = _arguments(tail, 2)
        try:
            for path in self._some(old):
                if not (name := names.shortened(new, wildcards=True)):
                    raise Complaint("Invalid parameter")
                self._files.rename(path, self._renamed(path, (*path[:-1], name)))
        except DosError:
            raise Complaint("Duplicate file name or file not found") from None

    def _renamed(self, path: DosPath, pattern: DosPath) -> DosPath:
        return self._drive.parse(text_of((*pattern[:-1], names.renamed(path[-1], pattern[-1]))))

    def _type(self, tail: str) -> None:
        for path in self._some(_arguments(tail, 1)[0]):
            with closing(self._files.open(path)) as file:
                for chunk in self._chunks(file, as_text=True):
                    self._show(chunk)

    def _chunks(self, file: OpenFile, as_text: bool) -> Iterator[bytes]:
        left = file.size  # a file that is being added to itself must still end
        while chunk := file.read(_CHUNK if file.is_device else min(_CHUNK, left)):
            left -= len(chunk)
            text, end, _ = chunk.partition(b"\x1a") if as_text else (chunk, b"", b"")
            self._system.pc.wait(0)  # a signal is obeyed during a long copy
            yield text
            if end:
                return

    def _copy(self, tail: str) -> None:
        parts, switches = files_and_switches(tail.replace("+", " + "))
        parts = " ".join(parts).replace(" + ", "+").split()
        if not 1 <= len(parts) <= 2:
            raise Complaint("Too many parameters" if parts else "Required parameter missing")
        first, *others = parts[0].split("+")
        sources = self._some(first) + [it for name in others if name for it in self.matching(name)]
        pattern = self._pattern(parts[1] if parts[1:] else ".")
        if others or (len(sources) > 1 and not names.has_wildcards(pattern[-1])):
            copies = [(sources, "/B" not in switches)]
        else:
            copies = [([source], "/A" in switches) for source in sources]
        for group, as_text in copies:
            self._join(
                group, self._renamed(group[0], pattern), as_text, len(group) > 1 or bool(others)
            )
        self._say(f"{len(copies):9} file(s) copied")

    def _join(self, sources: list[DosPath], target: DosPath, as_text: bool, adds: bool) -> None:
        is_target = [self._drive.is_same(it, target) for it in sources]
        if is_target[0] and not adds:
            raise Complaint("File cannot be copied onto itself\r\n        0 file(s) copied")
        self._files.open(sources[0]).close()  # the target is spared if the source cannot be read
        opened = (
            self._files.open(target, READ_WRITE) if is_target[0] else self._files.create(target)
        )
        with closing(opened) as output:
            if is_target[0]:
                output.position = sum(map(len, self._chunks(output, as_text)))
            for source in (it for it, skip in zip(sources, is_target, strict=True) if not skip):
                with closing(self._files.open(source)) as file:
                    for chunk in filter(None, self._chunks(file, as_text)):
                        if output.write(chunk) < len(chunk) and not output.is_device:
                            raise Complaint("Insufficient disk space")
                    if isinstance(file, DiskFile) and isinstance(output, DiskFile) and not adds:
                        output.given_time = file.time

    def _list(self, tail: str) -> None:
        parts, switches = files_and_switches(tail)
        pattern = self._pattern(parts[0] if parts else ".")
        pattern = (*pattern[:-1], pattern[-1] + ".*" * ("." not in pattern[-1]))
        if not (entries := self._system.searches.all(pattern, DIRECTORY)):
            raise DosError(Error.FILE_NOT_FOUND)
        if "/B" in switches:
            lines = (f"{it.name}\r\n" for it in entries if it.name[0] != ".")
            return self._show("".join(lines).encode("cp437"))
        self._say(f"\r\n Directory of {text_of(pattern[:-1])}\r\n")
        for name, attributes, time, date, size in entries:
            eleven, length = names.padded(name), "<DIR>    " if attributes & DIRECTORY else size
            day = f"{date >> 5 & 15:02}-{date & 31:02}-{((date >> 9) + 80) % 100:02}"
            hour = f"{(time >> 11) % 12 or 12:2}:{time >> 5 & 63:02}{'ap'[time >> 11 >= 12]}"
            self._say(f"{eleven[:8]} {eleven[8:]} {length:>9} {day}  {hour}")
        self._say(f"{len(entries):9} file(s) {sum(it.size for it in entries):10} bytes")


def _arguments(tail: str, count: int) -> list[str]:
    parts, _ = files_and_switches(tail)
    if len(parts) != count:
        raise Complaint("Too many parameters" if parts[count:] else "Required parameter missing")
    return parts
