"""Runs RTERM on a bare CPU, a fixed number of instructions a millisecond, on the virtual clock.

DOSBox is the judge of RTERM. This is for what DOSBox cannot do: give the same times on a busy
machine, run many cases quickly, and see every write to memory. It has only the hardware that
RTERM uses, and no pointer is drawn.
"""

import struct
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from unicorn import unicorn_const as unicorn
from unicorn import x86_const as x86
from unicorn.unicorn_py3.unicorn import Uc

from hal.ega.monitor import enhanced_colour, rgbi_colour
from hal.screens.tiles.simple.modes import MODES
from tools.dos.build import PACKAGED
from tools.dos.far_pc import XT_CYCLES

SEGMENT = 0x1000  # RTERM's, so that DOS and its drivers have 64 KB
GRAPHICS, TEXT, PLANE_BYTES = 0xA0000, 0xB8000, 28_000
_IRET, _RETURN = 0x500, 0x501  # where unhooked vectors lead, and where a mouse event returns
_BIOS_DATA, _KEY_BUFFER, _UART = 0x400, 0x1E, 0x3F8
_TIMER, _KEYBOARD, _SERIAL = 0x08, 0x09, 0x0C
_TICK_SECONDS, _INTERRUPTS_ON, _HLT = 4096 / 1_193_182, 0x200, b"\xf4"


def _register(name: str) -> int:
    return int(getattr(x86, f"UC_X86_REG_{name.upper()}"))


class BarePc:
    def __init__(
        self,
        baud: int = 9600,
        cycles: int = XT_CYCLES,
        kilobytes: int = 256,
        program: Path = PACKAGED / "RTERM.COM",
    ) -> None:
        self.baud = baud
        self.arriving, self.sent = bytearray(), bytearray()
        self.now, self.has_ended, self.mode, self.top = 0.0, False, 3, kilobytes * 1024
        self.tones: list[tuple[float, int]] = []  # when the speaker changed, and its timer count
        self.drawn_at = 0.0
        self._step, self._cycles = 10 / baud, cycles * 1000
        self._planes, self._plane, self._palette = [bytes(PLANE_BYTES)] * 4, 0, bytes(16)
        self._received: int | None = None
        self._has_room, self._line_control, self._scan, self._count = True, 0, 0, 0
        self._keys: deque[tuple[int, int, int]] = deque()
        self._clicks: deque[tuple[int, int, int]] = deque()
        self._pending: set[int] = set()
        self._mouse_routine, self._tick_at, self._is_halted = 0, 0.0, False
        self.cpu: Any = Uc(unicorn.UC_ARCH_X86, unicorn.UC_MODE_16)
        self._load(program.read_bytes(), b" COM1 %d" % baud)

    def _load(self, program: bytes, tail: bytes) -> None:
        cpu, base = self.cpu, SEGMENT * 16
        cpu.mem_map(0, 1 << 20)
        cpu.mem_write(0, struct.pack("<I", _IRET) * 256)
        cpu.mem_write(_IRET, b"\xcf" + b"\x5a\x59\x5b\x58\xcf")  # IRET; POP DX CX BX AX, IRET
        cpu.mem_write(base + 2, struct.pack("<H", self.top // 16))
        cpu.mem_write(base + 0x80, bytes([len(tail)]) + tail)
        cpu.mem_write(base + 0x100, program)
        self._set(cs=SEGMENT, ds=SEGMENT, es=SEGMENT, ss=SEGMENT, sp=0xFFFE, ip=0x100, eflags=0x202)
        cpu.hook_add(unicorn.UC_HOOK_INTR, lambda _, number, __: self._call(number))
        for hook, instruction in (self._read, x86.UC_X86_INS_IN), (self._write, x86.UC_X86_INS_OUT):
            cpu.hook_add(unicorn.UC_HOOK_INSN, hook, None, 1, 0, instruction)

    def key(self, byte: int, word: int = 0, shift: int = 0) -> None:
        """A byte from the keyboard, with the word and the shift flags that the BIOS makes of it."""
        self._keys.append((byte, word, shift))

    def mouse(self, x: int, y: int, buttons: int) -> None:
        self._clicks.append((buttons, x, y))

    def text(self) -> list[str]:
        cells = bytes(self.cpu.mem_read(TEXT, 4000))[::2].decode("cp437")
        return [cells[at : at + 80].rstrip() for at in range(0, 2000, 80)]

    def picture(self) -> NDArray[np.uint8] | None:
        if not (mode := next((it for it in MODES if it.number == self.mode), None)):
            return None
        self._select_plane(self._plane)
        dots = np.unpackbits(np.frombuffer(b"".join(self._planes), np.uint8)).reshape(4, -1)
        indices = (dots << np.arange(4, dtype=np.uint8)[:, None]).sum(axis=0, dtype=np.uint8)
        colour = enhanced_colour if mode.height == 350 else rgbi_colour
        palette = np.array([colour(value) for value in self._palette], np.uint8)
        shown = indices[: mode.width * mode.height].reshape(mode.height, mode.width)
        return np.asarray(palette[shown])

    def run_until(self, moment: float) -> None:
        """In steps of one byte's time on the line."""
        while self.now < moment and not self.has_ended:
            self.now += self._step
            if self.arriving and self._received is None:
                self._received = self.arriving.pop(0)
            if self._received is not None or not self._has_room:
                self._pending.add(_SERIAL)
            self._has_room = True
            if self.now >= self._tick_at:
                self._tick_at = max(self._tick_at, self.now - self._step) + _TICK_SECONDS
                self._pending.add(_TIMER)
            if self._get("eflags") & _INTERRUPTS_ON:
                self._interrupt()
            if not self._is_halted:
                self.cpu.emu_start(self._address(), 0, count=round(self._step * self._cycles))
                self._is_halted = self.cpu.mem_read(self._address() - 1, 1) == _HLT

    def _interrupt(self) -> None:
        """Start every handler that is due. Each returns into the one started before it."""
        if self._keys:
            self._scan, word, shift = self._keys.popleft()
            ring = struct.pack("<3H", _KEY_BUFFER, _KEY_BUFFER + 2 * bool(word), word)
            self.cpu.mem_write(_BIOS_DATA + 0x17, bytes([shift, 0, 0]) + ring)
            self._pending.add(_KEYBOARD)
        if self._clicks and self._mouse_routine:
            self._push(*map(self._get, ("eflags", "cs", "ip", "ax", "bx", "cx", "dx")), 0, _RETURN)
            bx, cx, dx = self._clicks.popleft()
            self._set(bx=bx, cx=cx, dx=dx)
            self._enter(self._mouse_routine, SEGMENT)
        while self._pending:
            self._push(*map(self._get, ("eflags", "cs", "ip")))
            self._enter(*struct.unpack("<HH", self.cpu.mem_read(4 * self._pending.pop(), 4)))

    def _enter(self, offset: int, segment: int) -> None:
        self._set(cs=segment, ip=offset, eflags=self._get("eflags") & ~_INTERRUPTS_ON)
        self._is_halted = False

    def _call(self, number: int) -> None:
        ax, dx = self._get("ax"), self._get("dx")
        function, al = divmod(ax, 256)
        match number, function:
            case 0x21, 0x35:
                offset, segment = struct.unpack("<HH", self.cpu.mem_read(4 * al, 4))
                self._set(bx=offset, es=segment)
            case 0x21, 0x25:
                self.cpu.mem_write(4 * al, struct.pack("<HH", dx, self._get("ds")))
            case 0x21, 0x4C:
                self.has_ended = True
                self.cpu.emu_stop()
            case 0x10, 0x00:
                self.mode, self._planes = al, [bytes(PLANE_BYTES)] * 4
                self.cpu.mem_write(GRAPHICS, bytes(PLANE_BYTES))
                self.cpu.mem_write(TEXT, b" \7" * 2000)
            case 0x10, 0x0F:
                self._set(al=self.mode)
            case 0x10, 0x10:
                self._palette = bytes(self.cpu.mem_read(SEGMENT * 16 + dx, 16))
            case 0x10, 0x12:
                self._set(bx=3, cx=9)  # 256 KB, and an Enhanced Color Display
            case 0x33, _ if ax in (0x00, 0x21):
                self._set(ax=0xFFFF)
            case 0x33, _ if ax == 0x0C:
                self._mouse_routine = dx
            case _ if number < _TIMER:
                raise AssertionError(f"the CPU raised exception {number}")

    def _read(self, _: object, port: int, size: int, __: object) -> int:
        if port == _UART:
            byte, self._received = self._received, None
            return byte or 0
        if port == _UART + 5:
            return (self._received is not None) | 0x60 * self._has_room
        return {_UART + 2: 0x01, 0x60: self._scan}.get(port, 0)

    def _write(self, _: object, port: int, size: int, value: int, __: object) -> None:
        if port == 0x3C4 and (value >> 8).bit_count() == 1:
            self._select_plane((value >> 8).bit_length() - 1)
            self.drawn_at = self.now
        elif port == _UART + 3:
            self._line_control = value
        elif port == _UART and not self._line_control & 0x80:
            self.sent.append(value)
            self._has_room = False
        elif port == 0x42:
            self._count = self._count >> 8 | value << 8
        elif port == 0x61:
            self.tones.append((self.now, self._count if value & 3 else 0))

    def _select_plane(self, plane: int) -> None:
        self._planes[self._plane] = bytes(self.cpu.mem_read(GRAPHICS, PLANE_BYTES))
        self.cpu.mem_write(GRAPHICS, self._planes[plane])
        self._plane = plane

    def _address(self) -> int:
        return self._get("cs") * 16 + self._get("ip")

    def _push(self, *words: int) -> None:
        self._set(sp=self._get("sp") - 2 * len(words))
        data = struct.pack(f"<{len(words)}H", *(word & 0xFFFF for word in reversed(words)))
        self.cpu.mem_write(SEGMENT * 16 + self._get("sp"), data)

    def _get(self, name: str) -> int:
        return int(self.cpu.reg_read(_register(name)))

    def _set(self, **values: int) -> None:
        for name, value in values.items():
            self.cpu.reg_write(_register(name), value)
