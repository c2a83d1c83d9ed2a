"""A record of port accesses and interrupts, and of the mistakes that only they show."""

import heapq
import itertools
import os
import sys
from collections import defaultdict, deque
from collections.abc import Collection
from dataclasses import dataclass, replace
from types import FrameType

from hal.device import Device
from hal.inspector import interrupts, mistakes, ports
from hal.inspector.datasheet import Register
from hal.inspector.ega_registers import INPUT_STATUS_1
from hal.machine import Machine
from hal.observer import Observer
from hal.registers import Registers

KEPT = 1000  # entries of each device, so that a busy one cannot push out the others
_MOST_MISTAKES = 50
_LIBRARIES = ("hal.", "games.kit.", "retro.")
_UNNAMED, _UNANSWERED = Register(""), Register("Nothing answers")


@dataclass(slots=True)
class Entry:
    order: int
    time: float
    place: str
    action: str  # IN, OUT, INT or IRQ
    number: int  # of the port or the interrupt
    value: int
    about: Register | str  # a port's value is put into words only when someone looks
    is_mistake: bool = False
    count: int = 1

    def __str__(self) -> str:
        if isinstance(self.about, str):
            what = f"{self.action} {self.number:02X}h" if self.action == "INT" else "IRQ"
            words = self.about or f"INT {self.number:02X}h"
        else:
            what = f"{self.action:<3} {self.number:3X}h {self.value:02X}h"
            words = ": ".join(filter(None, [self.about.name, self.about.meaning(self.value)]))
        mark, repeats = "!" if self.is_mistake else " ", f" ({self.count} times)" * (self.count > 1)
        return f"{mark}{self.time:8.3f} {self.place[-14:]:<14} {what:<12} {words}{repeats}"


class Trace(Observer):
    def __init__(self, pc: Machine) -> None:
        self._pc = pc
        self._entries = defaultdict[str, deque[Entry]](lambda: deque(maxlen=KEPT))
        self._order = itertools.count()
        self.last_writes: dict[Register, Entry] = {}
        self.mistakes: dict[str, Entry] = {}  # each in words, with its first occurrence

    def entries(self, devices: Collection[str]) -> list[Entry]:
        kept = (entries for device, entries in self._entries.items() if device in devices)
        return list(heapq.merge(*kept, key=lambda entry: entry.order))

    def port_read(self, port: int, value: int, device: Device | None) -> None:
        self._note_port(port, value, device, is_write=False)

    def port_written(self, port: int, value: int, device: Device | None) -> None:
        self._note_port(port, value, device, is_write=True)

    def interrupt(self, number: int, regs: Registers, is_irq: bool) -> None:
        device, words = interrupts.describe(number, regs, is_irq)
        self._add(device, "IRQ" if is_irq else "INT", number, 0, words)

    def _note_port(self, port: int, value: int, device: Device | None, is_write: bool) -> None:
        pc = self._pc
        name, register = ports.reached(pc, port, value, is_write) or ("other", _UNNAMED)
        # DOS listens at a sound card's ports, but only to note that a program has tried them.
        if device is None or (not device.readers and ports.why_unanswered(port, is_write)):
            mistake = mistakes.of_unanswered(port, is_write)
            register = _UNANSWERED if mistake else register
        else:
            mistake = mistakes.of_write(pc, port, value) if is_write else None
        entry = self._add(name, "OUT" if is_write else "IN", port, value, register)
        if is_write:
            self.last_writes[register] = entry
        if mistake:
            entry.is_mistake = True
            if mistake not in self.mistakes and len(self.mistakes) < _MOST_MISTAKES:
                self.mistakes[mistake] = replace(entry)

    def _add(
        self, device: str, action: str, number: int, value: int, about: Register | str
    ) -> Entry:
        """A repeat of the device's last entry is only counted, or polls would drown the rest."""
        entries, place = self._entries[device], "" if action == "IRQ" else self._place()
        if entries:
            last = entries[-1]
            is_same = (last.action, last.number, last.about, last.place) == (
                action,
                number,
                about,
                place,
            )
            if is_same and (last.value == value or about is INPUT_STATUS_1):
                last.count, last.value = last.count + 1, value
                last.order, last.time = next(self._order), self._pc.now
                return last
        entries.append(Entry(next(self._order), self._pc.now, place, action, number, value, about))
        return entries[-1]

    def _place(self) -> str:
        """Where the program is: CS:IP, or the line of Python that called the machine or the kit."""
        if self._pc.cpu:
            return "{:04X}:{:04X}".format(*self._pc.cpu.place)
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals.get("__name__", "").startswith(_LIBRARIES):
            frame = frame.f_back
        return f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}" if frame else ""
