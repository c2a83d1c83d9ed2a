"""The built-in commands that work on files and folders. Each takes the rest of its line."""

from collections.abc import Callable, Iterator
from contextlib import closing

from hal.dos.calls.characters import Characters
from hal.dos.disk import names
from hal.dos.disk.drive import DIRECTORY, DosPath, text_of
from hal.dos.disk.open_files import OpenFile
from hal.dos.errors import DosError, Error
from hal.dos.shell.parser import Complaint, files_and_switches
from hal.dos.system import DosState

END_MARK = b"\x1a"

_CHUNK = 0x4000


class FileCommands:
    def __init__(self, system: DosState, characters: Characters) -> None:
        self._system, self._drive, self._files = system, system.drive, system.files
        self._characters, self._say = characters, characters.say
        self.commands: dict[str, Callable[[str], None]] = {
            **dict.fromkeys(("CD", "CHDIR"), self._change_folder),
            **dict.fromkeys(("MD", "MKDIR"), self._make_folder),
            **dict.fromkeys(("RD", "RMDIR"), self._remove_folder),
            **dict.fromkeys(("DEL", "ERASE"), self._delete),
            **dict.fromkeys(("REN", "RENAME"), self._rename),
            "TRUENAME": self._true_name,
            "TYPE": self._type,
        }

    def pattern(self, text: str) -> DosPath:
        """A folder's name stands for all the files in it."""
        path = self._drive.parse(text, wildcards=True)
        entry = None if self._drive.device(path) else self._drive.entry(path)
        return (*path, "*.*") if entry and entry.attributes & DIRECTORY else path

    def matching(self, pattern: DosPath) -> list[DosPath]:
        return [(*pattern[:-1], entry.name) for entry in self._system.searches.all(pattern)]

    def some(self, text: str) -> list[DosPath]:
        if found := self.matching(self.pattern(text)):
            return found
        raise Complaint(f"File not found - {names.upper(text)}")

    def renamed(self, path: DosPath, pattern: DosPath) -> DosPath:
        return self._drive.parse(text_of((*pattern[:-1], names.renamed(path[-1], pattern[-1]))))

    def chunks(self, file: OpenFile, as_text: bool) -> Iterator[bytes]:
        left = file.size  # a file that is being added to itself must still end
        while chunk := file.read(_CHUNK if file.is_device else min(_CHUNK, left)):
            left -= len(chunk)
            text, end, _ = chunk.partition(END_MARK) if as_text else (chunk, b"", b"")
            self._system.pc.wait(0)  # a signal is obeyed during a long copy
            yield text
            if end:
                return

    def _change_folder(self, tail: str) -> None:
        if tail.strip().upper() in ("", "C:"):
            return self._say(text_of(self._drive.current))
        self._on_folder(self._system.change_folder, tail, "Invalid directory")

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
        if not (found := self.matching(self.pattern(_arguments(tail, 1)[0]))):
            raise Complaint("File not found")
        asks, refusals = "/P" in files_and_switches(tail)[1], []
        for path in found:
            try:
                if not asks or self._agrees(f"{text_of(path)},    Delete (Y/N)?"):
                    self._files.delete(path)
            except DosError as error:
                refusals.append(error)
        if refusals:
            raise refusals[0]

    def _agrees(self, question: str) -> bool:
        self._say(question, end="")
        key = "N" if self._system.is_unattended() else chr(self._characters.take_checked())
        self._say("Y" if key in "Yy" else "N")
        return key in "Yy"

    def _rename(self, tail: str) -> None:
        old, new = _arguments(tail, 2)
        try:
            for path in self.some(old):
                if not (name := names.shortened(new, wildcards=True)):
                    raise Complaint("Invalid parameter")
                self._files.rename(path, self.renamed(path, (*path[:-1], name)))
        except DosError as error:
            if error.code == Error.SHARING_VIOLATION:
                raise
            raise Complaint("Duplicate file name or file not found") from None

    def _true_name(self, tail: str) -> None:
        self._say("\r\n" + text_of(self._drive.parse(tail.strip(), wildcards=True)))

    def _type(self, tail: str) -> None:
        for path in self.some(_arguments(tail, 1)[0]):
            with closing(self._files.open(path)) as file:
                for chunk in self.chunks(file, as_text=True):
                    self._characters.show(chunk)


def _arguments(tail: str, count: int) -> list[str]:
    parts, _ = files_and_switches(tail)
    if len(parts) != count:
        raise Complaint("Too many parameters" if parts[count:] else "Required parameter missing")
    return parts
