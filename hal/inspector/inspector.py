"""The inspector as a programmer uses it: in a test, at a prompt or in a notebook."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from hal.inspector import mistakes, registers
from hal.inspector.ports import EGA_CHIPS
from hal.inspector.trace import Entry, Trace
from hal.machine import Machine

if TYPE_CHECKING:
    from PIL.Image import Image

_EGA_CHIPS = tuple(chip.device for chip in EGA_CHIPS)
CHIPS = ("ega", *_EGA_CHIPS, "timer", "pic", "uart", "keyboard")
DEVICES = (*CHIPS, "mouse", "dos", "other")


class Text(str):
    """A string that a prompt or a notebook shows as lines, without quotes."""

    def __repr__(self) -> str:
        return str(self) or "(nothing)"


class Inspector:
    """Looks inside a machine, and changes nothing in it.

    It traces ports and interrupts from now until `close`, or the end of a `with` block. If
    another is already open on the machine, it reads that one's trace instead.
    """

    def __init__(self, pc: Machine) -> None:
        if not isinstance(pc, Machine):
            raise TypeError(f"an inspector needs a Machine, such as game.pc, not {pc!r}")
        running = next((it for it in pc.bus.observers if isinstance(it, Trace)), None)
        self._pc, self._trace, self._owns_trace = pc, running or Trace(pc), not running
        if self._owns_trace:
            pc.observe(self._trace)

    def close(self) -> None:
        """Stop tracing. The trace so far, the registers and the pictures can still be read."""
        if self._owns_trace:
            self._pc.stop_observing(self._trace)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        warnings = self.warnings().splitlines() or ["No warnings."]
        wrapped = (textwrap.fill(it, 80, subsequent_indent="  ") for it in warnings)
        return "\n".join(
            [f"<Inspector at {self._pc.now:.3f} s: {registers.mode(self._pc)}>", *wrapped]
        )

    @property
    def frame_seconds(self) -> float:
        """How long a frame lasts in this mode. To step by one, wait that long."""
        return self._pc.beam.frame_seconds

    def warnings(self) -> Text:
        """A line for each mistake that was traced (!), and each doubtful state of the chips (?)."""
        trace = self._trace
        lines = [f"! {words}{_where('First', it)}" for words, it in trace.mistakes.items()]
        for words, register in mistakes.doubts(self._pc):
            write = trace.last_writes.get(register) if register else None
            if words not in trace.mistakes:
                lines.append(f"? {words}{_where('Set', write)}")
        return Text("\n".join(lines))

    def registers(self, *devices: str) -> Text:
        """The registers of these chips, or of all, in the words of their data sheets."""
        return Text("\n".join(registers.lines(self._pc, _chosen(devices, CHIPS))))

    def trace(self, *devices: str, last: int | None = 40) -> Text:
        """The last port accesses and interrupts of these devices, or of all. None is all kept."""
        entries = self._trace.entries(_chosen(devices, DEVICES))
        return Text(
            "\n".join(map(str, entries[0 if last is None else max(len(entries) - last, 0) :]))
        )

    def planes(self) -> Image:
        """The visible part of each plane, with its latch."""
        from hal.inspector import pictures

        return pictures.planes(self._pc)

    def memory(self) -> Image:
        """All of video memory, with the visible part marked."""
        from hal.inspector import pictures

        return pictures.memory(self._pc)

    def palette(self) -> Image:
        """The 16 colours and the overscan colour, with their registers."""
        from hal.inspector import pictures

        return pictures.palette(self._pc)


def _where(verb: str, entry: Entry | None) -> str:
    return f" {verb} at {entry.place}, {entry.time:.3f} s." if entry else ""


def _chosen(names: Sequence[str], known: Sequence[str]) -> set[str]:
    for name in names:
        if name not in known:
            raise ValueError(f"there is no device {name!r} here; choose from {', '.join(known)}")
    return {*(names or known), *(_EGA_CHIPS if "ega" in names else ())}
