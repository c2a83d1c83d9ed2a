"""DIR and VOL, as in MS-DOS 5. /P is accepted, but there is no pause."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from hal.dos import layout
from hal.dos.disk import drive as drives
from hal.dos.disk import names
from hal.dos.disk.drive import DIRECTORY, HIDDEN, SYSTEM, DosPath, Entry, text_of
from hal.dos.shell.file_commands import FileCommands
from hal.dos.shell.parser import Complaint, files_and_switches, words
from hal.dos.system import DosState

VOLUME = (
    "\r\n Volume in drive C has no label\r\n Volume Serial Number is "
    f"{layout.SERIAL_NUMBER >> 16:04X}-{layout.SERIAL_NUMBER & 0xFFFF:04X}"
)

_ATTRIBUTES = {"R": drives.READ_ONLY, "H": HIDDEN, "S": SYSTEM, "D": DIRECTORY, "A": drives.ARCHIVE}
_ORDERS: dict[str, Callable[[Entry], Any]] = {
    "N": lambda entry: names.padded(entry.name)[:8],
    "E": lambda entry: names.padded(entry.name)[8:],
    "D": lambda entry: (entry.date, entry.time),
    "S": lambda entry: entry.size,
    "G": lambda entry: not entry.attributes & DIRECTORY,
}
_SWITCH = re.compile(r"/(-?)(?:([BLPSW])|(A):?((?:-?[RHSDA])*)|(O):?((?:-?[NEDSG])*))")
_COLUMNS = 5


class Listing:
    def __init__(self, system: DosState, on_files: FileCommands, say: Callable[[str], None]):
        self._system, self._on_files, self._say = system, on_files, say

    def show(self, tail: str, presets: str) -> None:
        """`presets` is the variable DIRCMD."""
        switches, parts = _switches(f"{presets} {tail}"), files_and_switches(tail)[0]
        if parts[1:]:
            raise Complaint(f"Too many parameters - {parts[1]}")
        text = re.sub(r"(^|[\\:])\.(?=[^.\\])", r"\1*.", "".join(parts))  # DIR .TXT
        pattern = self._on_files.pattern(text or ".")
        name = pattern[-1] + ".*" * ("." not in pattern[-1] and not text.endswith("."))
        if "B" not in switches:
            heading = "" if "S" in switches else f"\r\n Directory of {text_of(pattern[:-1])}\r\n"
            self._say(VOLUME + heading)
        listed: list[Entry] = []
        for folder in self._folders(pattern[:-1]) if "S" in switches else [pattern[:-1]]:
            found = self._system.searches.all((*folder, name), HIDDEN | SYSTEM | DIRECTORY)
            if entries := _chosen(found, switches):
                listed += entries
                for line in _lines(folder, entries, switches):
                    self._say(line)
        if not listed:
            raise Complaint("File not found")
        if "B" not in switches:
            if "S" in switches:
                self._say(f"\r\nTotal files listed:\r\n{_total(listed)}")
            free = layout.free_clusters(self._system.drive) * layout.CLUSTER
            self._say(f"{free:28} bytes free")

    def _folders(self, folder: DosPath, above: tuple[object, ...] = ()) -> Iterator[DosPath]:
        """A link that leads back up the tree is not followed."""
        self._system.pc.wait(0)  # a signal is obeyed during a long listing
        if (real := self._system.drive.folder(folder).resolve()) not in above:
            yield folder
            for entry in self._system.searches.all((*folder, "*.*"), HIDDEN | SYSTEM | DIRECTORY):
                if entry.attributes & DIRECTORY and entry.name[0] != ".":
                    yield from self._folders((*folder, entry.name), (*above, real))


def _switches(text: str) -> dict[str, str]:
    """Each letter with what follows it. A later /-X takes back an earlier /X."""
    switches: dict[str, str] = {}
    for word in (it for it in words(names.upper(text).replace("/", " /")) if it[0] == "/"):
        if not (found := _SWITCH.fullmatch(word)):
            raise Complaint(f"Invalid switch - {word}")
        letter = found[2] or found[3] or found[5]
        switches[letter] = found[4] or found[6] or ""
        if found[1]:
            del switches[letter]
    return switches


def _chosen(entries: list[Entry], switches: dict[str, str]) -> list[Entry]:
    for minus, letter in re.findall("(-?)(.)", switches.get("A", "-H-S")):
        entries = [it for it in entries if bool(it.attributes & _ATTRIBUTES[letter]) != bool(minus)]
    if "O" in switches:
        for minus, letter in reversed(re.findall("(-?)(.)", switches["O"] or "GNE")):
            entries.sort(key=_ORDERS[letter], reverse=bool(minus))
    return entries


def _lines(folder: DosPath, entries: list[Entry], switches: dict[str, str]) -> list[str]:
    def case(text: str) -> str:
        return text.encode("cp437").lower().decode("cp437") if "L" in switches else text

    if "B" in switches:
        shown = (it.name for it in entries if it.name[0] != ".")
        return [case(text_of((*folder, it)) if "S" in switches else it) for it in shown]
    if "W" in switches:
        cells = [f"[{it.name}]" if it.attributes & DIRECTORY else it.name for it in entries]
        rows = (cells[at : at + _COLUMNS] for at in range(0, len(cells), _COLUMNS))
        lines = [case("".join(f"{cell:16}" for cell in row).rstrip()) for row in rows]
    else:
        lines = [_long_line(entry._replace(name=case(entry.name))) for entry in entries]
    heading = [f"\r\nDirectory of {text_of(folder)}\r\n"] * ("S" in switches)
    return [*heading, *lines, _total(entries)]


def _long_line(entry: Entry) -> str:
    name, attributes, time, date, size = entry
    eleven, length = names.padded(name), "<DIR>    " if attributes & DIRECTORY else size
    day = f"{date >> 5 & 15:02}-{date & 31:02}-{((date >> 9) + 80) % 100:02}"
    hour = f"{(time >> 11) % 12 or 12:2}:{time >> 5 & 63:02}{'ap'[time >> 11 >= 12]}"
    return f"{eleven[:8]} {eleven[8:]} {length:>9} {day}  {hour}"


def _total(entries: list[Entry]) -> str:
    return f"{len(entries):9} file(s) {sum(it.size for it in entries):10} bytes"
