"""Targets for the .EXE loader, the path resolver and the batch parser."""

import os
import struct
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hal import Machine, Quit
from hal.dos.boot import Dos
from hal.dos.disk.drive import Drive
from hal.dos.disk.files import Files
from hal.dos.errors import CannotRun, DosError
from hal.dos.processes import ExecRequest
from hal.dos.state import State
from hal.host import Watcher
from tools.fuzz.harness import Target

_SECRET = b"This lies outside the drive."
_EXE = struct.pack("<2s13H2H", b"MZ", 40, 1, 1, 2, 16, 64, 1, 256, 0, 0, 0, 28, 0, 1, 0)
_EXE += b"\xb8\0\0\xb4\x4c\xcd\x21\0"
_NUMBERS = (b"\0\0", b"\1\0", b"\xff\xff", b"\0\x80", b"\xff\x07", b"\0\x02", b"ZM")
_PATHS = [b"C:\\SUB\\..\\mine.txt", b"sub/new.txt", b"\\out\\SECRET.TXT", b"..\\SECRET.TXT"]
_PATH_WORDS = (b"..", b"\\", b"/", b"C:", b".", b" ", b"NUL", b"OUT", b"*", b"~1", b"\xff", b"SUB")
_BATCH = b"""@echo off
set a=%1%path%
:top
if exist sub\\*.* if not "%a%"=="" echo %0>>log.txt
for %%f in (*.txt x) do copy %%f+mine.txt sub\\*.bak
type mine.txt | command /c dir > list
ren list *.old
cd sub
del *.bak
copy /b mine.txt /a +,, sub
dir \\*.* /s /a:-d /o-n /w
date 3-17-94
time 1:05p
lh /l:1 truename ..
shift
if errorlevel 1 goto top
""".replace(b"\n", b"\r\n")
_BATCH_WORDS = (*_PATH_WORDS, b"%", b">", b"<", b"|", b'"', b"\r\n", b"call test ", b"==", b"\x1a")


@contextmanager
def _drive() -> Iterator[Path]:
    """Afterwards, what lies beside it must be as it was."""
    with tempfile.TemporaryDirectory() as name:
        outside = Path(name)
        (outside / "SECRET.TXT").write_bytes(_SECRET)
        (outside / "C" / "sub").mkdir(parents=True)
        (outside / "C" / "mine.txt").write_bytes(b"mine")
        if sys.platform != "win32":
            (outside / "C" / "out").symlink_to(outside)
        yield outside / "C"
        assert sorted(os.listdir(outside)) == ["C", "SECRET.TXT"]
        assert (outside / "SECRET.TXT").read_bytes() == _SECRET


def exe(data: bytes) -> None:
    """A program is refused, or is loaded into its own block. It is not run."""
    with _drive() as root:
        (root / "A.EXE").write_bytes(data)
        system = Dos(Machine(), root).system
        free, below = system.arena.largest(), system.memory.read(0x100, 0x1B00)
        try:
            system.processes.start(ExecRequest(("A.EXE",), b""), State()).words()
        except DosError:
            assert system.arena.largest() == free
        else:
            system.arena.free_all_of(system.processes.psp)
            system.processes.psp = 0  # the one word of DOS's own that a start changes
            assert system.arena.largest() == free
        assert system.memory.read(0x100, 0x1B00) == below


def path(data: bytes) -> None:
    with _drive() as root:
        files = Files(drive := Drive(root))
        try:
            parsed = drive.parse(data.decode("cp437"))
        except DosError:
            return
        with suppress(DosError):
            assert files.contents(parsed, 100) != _SECRET
        with suppress(DosError):
            files.save(parsed, b"new")
        for action in (files.delete, drive.make_folder, drive.remove_folder, drive.change_folder):
            with suppress(DosError):
                action(parsed)
        with suppress(DosError):
            files.rename(("MINE.TXT",), parsed)


def batch(data: bytes) -> None:
    pc, output = Machine(), bytearray()

    def stop() -> None:
        if pc.now > 0.1 or pc.scheduler.waits > 300:
            raise Quit

    pc.scheduler.attach(Watcher(stop))
    with _drive() as root, suppress(Quit, CannotRun):
        (root / "TEST.BAT").write_bytes(data)
        Dos(pc, root, copy=output.extend).run(root / "TEST.BAT", ["one"])
    assert _SECRET not in output


TARGETS = {
    "dos-exe": Target(exe, lambda: [_EXE], _NUMBERS, longest=600),
    "dos-path": Target(path, _PATHS.copy, _PATH_WORDS, longest=200),
    "dos-batch": Target(batch, lambda: [_BATCH], _BATCH_WORDS),
}
