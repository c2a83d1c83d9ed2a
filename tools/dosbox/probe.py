"""Run a case on an emulator, and give it back with what the emulator saw as expected."""

import hashlib
import struct
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from hal import Registers
from hal.conformance.vectors import Case, Op
from hal.registers import WORDS
from tools.dosbox import screen
from tools.dosbox.launch import PATIENCE, EmulatorError, assemble, dosbox, started

DOSBOX, QEMU = "dosbox-ega", "qemu-vga"

_SOURCE = Path(__file__).with_name("probe.asm")
_PUSHED = ("di", "si", "bp", "sp", "bx", "dx", "cx", "ax", "es", "ds", "flags")
_END_MARK = b"\xaa"
_QEMU_PC = "-nodefaults -display none -m 16 -vga std -serial null -no-reboot -monitor stdio"


def record(case: Case, emulator: str = DOSBOX) -> Case:
    size = sum(map(_size_seen, case.ops)) + len(_END_MARK)
    if size > 0xFFFF:
        raise EmulatorError(f"{case.name} reads more than 64 KB; split it")
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        output = folder / "SEEN.BIN"
        (folder / "ops.inc").write_text("".join(f"{_macro(op)}\n" for op in case.ops))
        hold = ["-DHOLD"] if case.rgb_sha256 else []
        if emulator == DOSBOX:
            assemble(_SOURCE, folder / "PROBE.COM", *hold)
            display = stack.enter_context(screen.private_display()) if hold else None
            child = stack.enter_context(dosbox(folder, "PROBE", display=display))
        else:
            assemble(_SOURCE, folder / "disk", "-DDISK", *hold)
            child = stack.enter_context(started(_qemu(folder / "disk", output)))
        deadline = time.monotonic() + PATIENCE
        while True:
            running = child.poll() is None and time.monotonic() < deadline
            if output.exists() and len(seen := output.read_bytes()) == size:
                break
            if not running:
                raise EmulatorError(f"{case.name} did not reach its end on {emulator}")
            time.sleep(0.02)
        if hold:
            shown = (
                screen.of_dosbox(display) if emulator == DOSBOX else screen.of_qemu(child, folder)
            )
            digest = hashlib.sha256(screen.native(shown, case.shape)).hexdigest()
            case = case._replace(rgb_sha256=digest)
    ops, at = [], 0
    for op in case.ops:
        ops.append(_with_seen(op, seen[at : at + _size_seen(op)]))
        at += _size_seen(op)
    return case._replace(ops=tuple(ops))


def _qemu(disk: Path, output: Path) -> list[str]:
    disk.write_bytes(disk.read_bytes().ljust(1 << 20, b"\0"))
    return [
        *f"qemu-system-i386 {_QEMU_PC} -device isa-debug-exit,iobase=0xf4".split(),
        *("-drive", f"file={disk},format=raw", "-debugcon", f"file:{output}"),
    ]


def _macro(op: Op) -> str:
    match op:
        case ("out" | "copy") as kind, *numbers:
            pass
        case "in" as kind, port, _, _:
            numbers = [port]
        case "wait" as kind, seconds:
            numbers = list(divmod(round(seconds * 1e6), 0x10000))
        case "write" as kind, address, data if data:
            numbers = [address, *data]
        case "read" as kind, address, data:
            numbers = [address, len(data)]
        case "int" as kind, number, inputs, _ if "routine" not in inputs:
            regs = Registers(**inputs)
            numbers = [number, *(getattr(regs, name) for name in WORDS)]
        case _:
            raise EmulatorError(f"the probe cannot do this {op[0]}; cite a document instead")
    return f"{kind.upper()}_ {', '.join(map(str, numbers))}"


def _size_seen(op: Op) -> int:
    return len(op[2]) if op[0] == "read" else {"in": 1, "int": 2 * len(_PUSHED)}.get(op[0], 0)


def _with_seen(op: Op, seen: bytes) -> Op:
    match op:
        case "in", port, _, mask:
            return "in", port, seen[0] & mask, mask
        case "read", address, _:
            return "read", address, seen
        case "int", number, inputs, outputs:
            pushed = dict(zip(_PUSHED, struct.unpack("<11H", seen), strict=True))
            regs = Registers(**{name: pushed[name] for name in WORDS})
            regs.carry, regs.zero = bool(pushed["flags"] & 0x01), bool(pushed["flags"] & 0x40)
            found = {
                name: (getattr(regs, name) & mask, mask) for name, (_, mask) in outputs.items()
            }
            return "int", number, inputs, found
    return op
