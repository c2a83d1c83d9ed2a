"""Run a case on a new emulator through RPROBE, and give it back with what was seen as expected.

RPROBE is on COM2, which leaves COM1 to the cases. An emulator has no monitor to harm and is
thrown away afterwards, so nothing is skipped for safety here.
"""

import hashlib
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from hal.conformance.probe import coding
from hal.conformance.probe.link import ProbeError
from hal.conformance.probe.remote import Hang, Remote
from hal.conformance.vectors import Case
from hal.lines.sockets import SocketLine
from tools.dosbox import screen
from tools.dosbox.launch import PATIENCE, EmulatorError, assemble, dosbox, started

DOSBOX, QEMU = "dosbox-ega", "qemu-vga"
RPROBE = Path(__file__).parents[2] / "retro/commands/dos_tools/files/RPROBE.COM"

_BOOT_SECTOR = Path(__file__).with_name("boot.asm")
_QEMU_PC = "-nodefaults -display none -m 16 -vga std -no-reboot -monitor stdio -serial null"


def record(case: Case, emulator: str = DOSBOX) -> Case:
    for op in case.ops:
        if not coding.is_possible(op):
            raise EmulatorError(f"the probe cannot do this {op[0]}; cite a document instead")
    if not coding.fits(case.ops):
        raise EmulatorError(f"{case.name} is larger than 64 KB, with what it reads; split it")
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder, display = Path(name), None
        if case.rgb_sha256 and emulator == DOSBOX:
            display = stack.enter_context(screen.private_display())
        child, cable = stack.enter_context(probed(emulator, folder, display))
        try:
            case = case._replace(
                ops=tuple(Remote(SocketLine(cable, 115200), PATIENCE).run(case.ops))
            )
        except (Hang, ProbeError):
            raise EmulatorError(f"{case.name} did not reach its end on {emulator}") from None
        if not case.rgb_sha256:
            return case
        shown = screen.of_dosbox(display) if display else screen.of_qemu(child, folder)
    return case._replace(rgb_sha256=hashlib.sha256(screen.native(shown, case.shape)).hexdigest())


@contextmanager
def probed(
    emulator: str,
    folder: Path,
    display: str | None = None,
    commands: Sequence[str] = ("RPROBE COM2 115200",),
) -> Iterator[tuple["subprocess.Popen[bytes]", socket.socket]]:
    """An emulator that starts RPROBE, and our end of its cable. Only DOSBox takes `commands`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        if emulator == DOSBOX:
            shutil.copy(RPROBE, folder)
            cable = f"[serial]\nserial2=nullmodem server:127.0.0.1 port:{port} transparent:1"
            cable += " txdelay:1\n"
            starting = dosbox(
                folder, *commands, display=display, cycles="fixed 20000", overrides=cable
            )
        else:
            starting = started(_qemu(folder / "disk", port))
        with starting as child:
            listener.settimeout(PATIENCE)
            try:
                connection, _ = listener.accept()
            except TimeoutError:
                raise EmulatorError(f"{emulator} did not connect its serial port") from None
            with connection:
                yield child, connection


def _qemu(disk: Path, port: int) -> list[str]:
    assemble(_BOOT_SECTOR, disk)
    disk.write_bytes((disk.read_bytes() + RPROBE.read_bytes()).ljust(1 << 20, b"\0"))
    return [
        *f"qemu-system-i386 {_QEMU_PC} -serial tcp:127.0.0.1:{port},nodelay=on".split(),
        *("-drive", f"file={disk},format=raw"),
    ]
