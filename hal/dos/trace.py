"""A line for each interrupt that a program raises, and for what DOS answers."""

from collections import deque
from collections.abc import Callable

from hal.dos.memory import Memory
from hal.dos.state import State
from hal.observer import Observer
from hal.registers import Registers

_NAME_AT_DX = {0x39: "make folder", 0x3A: "remove folder", 0x3B: "change folder", 0x3C: "create"}
_NAME_AT_DX |= {0x3D: "open", 0x41: "delete", 0x43: "attributes", 0x4B: "run", 0x4E: "find"}
_NAME_AT_DX |= {0x56: "rename", 0x5A: "create in", 0x5B: "create new"}
_NAME_AT_SI = {0x60: "full name", 0x6C: "open or create"}
_ALWAYS_SHOWN = {*_NAME_AT_DX, *_NAME_AT_SI, 0x3E, 0x3F, 0x40, 0x42, 0x4C, 0x5C}


class Trace(Observer):
    """Polls and characters would drown the rest, so a call from a recent place is left out."""

    def __init__(self, memory: Memory, write: Callable[[str], None]) -> None:
        self._memory, self._write = memory, write
        self._recent: deque[tuple[int, ...]] = deque(maxlen=16)
        self._is_shown = False

    def interrupt(self, number: int, regs: Registers, is_irq: bool) -> None:
        if is_irq or not isinstance(regs, State):  # the program did not ask for it
            return
        place = number, regs.ah, regs.cs, regs.ip
        is_new = place not in self._recent
        self._is_shown = is_new or (number == 0x21 and regs.ah in _ALWAYS_SHOWN)
        if is_new:
            self._recent.append(place)
        if self._is_shown:
            words = f"AX={regs.ax:04X} BX={regs.bx:04X} CX={regs.cx:04X} DX={regs.dx:04X}"
            about = self._about(regs) if number == 0x21 else ""
            self._write(f"{regs.cs:04X}:{regs.ip:04X} INT {number:02X}h {words}{about}")
            self._is_shown = number == 0x21 and regs.ah >= 0x39

    def note_return(self, regs: State) -> None:
        if self._is_shown and regs.carry:
            self._write(f"    failed with error {regs.ax:02X}h")

    def _about(self, regs: State) -> str:
        for verbs, offset in ((_NAME_AT_DX, regs.dx), (_NAME_AT_SI, regs.si)):
            if regs.ah in verbs:
                return f" {verbs[regs.ah]} {self._memory.text(regs.ds, offset)}"
        return ""
