"""A batch file that is being run. It is read afresh for each line, as a door may rewrite it."""

import codecs

from hal.dos.disk.drive import DosPath
from hal.dos.disk.files import Files
from hal.dos.shell.parser import LONGEST_LINE, label_of

_LARGEST = 1 << 20
# Notepad puts one of these marks before the first line. Any other file is in code page 437.
_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


class Batch:
    def __init__(self, files: Files, path: DosPath, arguments: list[str]) -> None:
        self._files, self.path, self.arguments = files, path, arguments
        self._position = 0

    def next_line(self) -> str | None:
        data = self._text()[self._position : self._position + 4 * LONGEST_LINE]
        if not (data := data.partition(b"\x1a")[0]):
            return None
        line = data.splitlines(keepends=True)[0]
        self._position += len(line)
        return line.rstrip(b"\r\n").replace(b"\0", b"").decode("cp437")

    def go_to(self, label: str) -> bool:
        wanted, self._position = label_of(":" + label.removeprefix(":")), 0
        for line in self._text().partition(b"\x1a")[0].splitlines(keepends=True):
            self._position += len(line)
            if wanted and label_of(line.rstrip(b"\r\n").decode("cp437")) == wanted:
                return True
        return False

    def _text(self) -> bytes:
        data = self._files.contents(self.path, _LARGEST)
        for mark, encoding in _ENCODINGS.items():
            if data.startswith(mark):
                return data.decode(encoding, "replace").encode("cp437", "replace")
        return data
