"""How a CPU joins the machine: `with pc.joined_by(cpu):`. This is the whole contract.

The CPU must:

- Reach memory and ports through `pc.bus`. The methods of `Machine` are for Python programs.
- Send every interrupt through the table at address 0, and tell `pc.bus.observers` of it. Where
  `pc.routines.at(address)` gives a routine in Python, it calls that in place of executing.
- Take `pc.pic.pending` by `pc.pic.acknowledge()`, between two instructions.
- Call `pc.scheduler.catch_up()` again no later than that call's last answer said, and
  `pc.scheduler.wait` every few milliseconds, which gives the hosts their turn.

In return, while it is joined:

- The machine's time moves only by `seconds_run` and by waits. The real clock holds it back.
- No device sleeps for a program that polls it. The CPU is told, and decides.
- A wait ends at an IRQ that cannot be served within it. Missed ticks are not made up for.
- Whatever Python calls through a vector or a far pointer may be 8086 code.
"""

from typing import Protocol

from hal.registers import FarPointer, Registers


class JoinedCpu(Protocol):
    @property
    def speed(self) -> float:
        """In times an AT. A host may change it."""

    @speed.setter
    def speed(self, speed: float) -> None: ...

    @property
    def place(self) -> FarPointer:
        """CS:IP, for a tool."""

    @property
    def interrupts_enabled(self) -> bool:
        """Whether an IRQ may be served now, through `call`. So it is while a service waits."""

    def call(self, pointer: FarPointer, regs: Registers, as_interrupt: bool) -> None:
        """Run the code there until its IRET or RETF, and leave its registers in `regs`."""

    def seconds_run(self) -> float:
        """How long the instructions so far would have taken, up to the one being executed."""

    def end_slice(self) -> None:
        """The last answer of `catch_up` no longer holds, so ask again soon."""

    def note_poll(self, question: str) -> None:
        """The program asked a device this, and there was nothing new."""

    def note_progress(self) -> None:
        """The program has taken input or given output."""
