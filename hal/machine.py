"""The PC: its devices, put together and offered through ports, memory and interrupts."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from hal.bios import bda
from hal.bios.keyboard import Keyboard
from hal.bios.time_of_day import TimeOfDay
from hal.bios.vectors import FarPointer, Routine, Routines
from hal.bios.video import VideoBios
from hal.bus import Bus
from hal.chips.timer import CLOCK_HZ, Timer
from hal.clock import Clock, RealClock, VirtualClock
from hal.drivers.fossil import Fossil
from hal.drivers.mouse import MouseDriver
from hal.ega.adapter import Ega
from hal.ega.beam import Beam
from hal.ega.frame import Frame
from hal.events import Event, Hangup, Key, Mouse
from hal.lines.buffers import LineBuffers
from hal.lines.line import Line
from hal.registers import Registers, fit, log_unknown
from hal.scheduler import LONGEST_SLICE, Scheduler
from hal.sound.speaker import REFRESH_CLOCKS, Speaker
from hal.sound.tune import Tune

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from hal.drivers.console import Console

_COLOUR_DISPLAY_AND_ONE_PORT = 0x0220
_ADDRESS_BITS = 24


class Machine:
    """A PC in text mode 3, with nothing attached to look at it.

    Its clock is virtual, so waits take no time, unless `line` leads out of this process.
    The methods are public. The attributes, and the `clock` argument, are for hosts.
    """

    def __init__(
        self, line: Line | None = None, *, mouse: bool = True, clock: Clock | None = None
    ) -> None:
        self.clock = clock or (RealClock() if line and line.is_real else VirtualClock())
        self.scheduler = scheduler = Scheduler(self.clock)
        self.watchers: list[Callable[[], object]] = []  # called in every slice of a wait
        self.on_event: Callable[[Event], None] = lambda event: None
        self.has_mouse = mouse

        self.ega = Ega()
        self.bus = bus = Bus(self.ega)
        self.beam = Beam(self.ega, self.clock, scheduler.wait)
        self.pit = Timer(self.clock.now)
        self.speaker = Speaker(self.pit)
        self.tune = Tune(self.pit, self.speaker, scheduler, self.clock)
        self.video = VideoBios(self.ega, bus, self.tune.beep)
        self.keyboard = Keyboard(bus, scheduler)
        self._routines = Routines()
        self.mouse = MouseDriver(self.ega, bus, self.video, self._routines, scheduler)
        self._time_of_day = TimeOfDay(bus, self.pit, self.clock, partial(scheduler.idle, "time"))
        self.port = LineBuffers(line or Line(), self.clock)
        self.fossil = Fossil(
            self.port,
            bus,
            self.video,
            self.keyboard,
            self._routines,
            scheduler,
            write_ansi=lambda data: self.console.feed(data),
        )

        self._interrupts: dict[int, Callable[[Registers], None]] = {
            0x10: self.video.interrupt,
            0x11: lambda regs: setattr(regs, "ax", bus.word(bda.EQUIPMENT)),
            0x12: lambda regs: setattr(regs, "ax", bus.word(bda.MEMORY_KB)),
            0x14: self.fossil.interrupt,
            0x16: self.keyboard.interrupt,
            0x1A: self._time_of_day.interrupt,
            0x33: lambda regs: self.mouse.interrupt(regs) if self.has_mouse else None,
        }
        bus.set_word(bda.COM1_PORT, 0x3F8)
        bus.set_word(bda.EQUIPMENT, _COLOUR_DISPLAY_AND_ONE_PORT)
        bus.set_word(bda.MEMORY_KB, 640)
        self._connect_ports()

        if line:
            scheduler.ports.append(self.port)
        scheduler.before_input.append(self._tick)
        scheduler.deliver = self._deliver
        scheduler.line_input_is_fresh = self._take_fresh
        scheduler.on_wait = self.beam.note_wait

    def outb(self, port: int, value: int) -> None:
        writer = self.bus.writers.get(fit(port, 16, "a port number"))
        value = fit(value, 8, "a port")
        if writer:
            writer(value)

    def outw(self, port: int, value: int) -> None:
        """The low byte goes to `port` and the high byte to the next, as with OUT DX,AX."""
        high, low = divmod(fit(value, 16, "a pair of ports"), 256)
        self.outb(port, low)
        self.outb(port + 1 & 0xFFFF, high)

    def inb(self, port: int) -> int:
        reader = self.bus.readers.get(fit(port, 16, "a port number"))
        return reader() if reader else 0xFF

    def write(self, address: int, data: bytes | bytearray | memoryview) -> None:
        """Store bytes at a linear address and upwards."""
        if isinstance(data, int):
            raise TypeError("write takes bytes; for one value use bytes([value])")
        self.bus.write(fit(address, _ADDRESS_BITS, "an address"), bytes(data))

    def read(self, address: int, n: int) -> bytes:
        address, n = fit(address, _ADDRESS_BITS, "an address"), fit(n, _ADDRESS_BITS, "a count")
        if bda.TICKS - n < address < bda.TICKS + 4:
            self.scheduler.idle("time")
        elif bda.SHIFT_FLAGS - n < address < bda.KEY_TAIL + 2:
            self.scheduler.idle("key buffer", patience=8)
        return self.bus.read(address, n)

    def copy(self, dst: int, src: int, n: int) -> None:
        """REP MOVSB. In write mode 1 this is a latch copy of all four planes."""
        self.bus.copy(*(fit(value, _ADDRESS_BITS, "an address") for value in (dst, src, n)))

    def interrupt(self, number: int, **registers: int) -> Registers:
        """INT `number`. Registers that are not given are 0."""
        regs = Registers(**registers)
        self._interrupts.get(fit(number, 8, "an interrupt"), partial(log_unknown, number))(regs)
        return regs

    def far_pointer(self, routine: Routine) -> FarPointer:
        """The segment and offset by which a driver can call `routine(regs)` back."""
        return self._routines.pointer_to(routine)

    @property
    def now(self) -> float:
        """Seconds since the machine was switched on."""
        return self.clock.now()

    def wait(self, seconds: float, *, or_input: bool = False) -> float:
        """Let time pass, take input and show the screen; `or_input` stops when input comes.

        Returns the seconds waited. Unlike `now`, their sum is the same in a replay.
        """
        before = self.scheduler.waited
        self.scheduler.wait(seconds, or_input)
        return self.scheduler.waited - before

    def post(self, *events: Key | Mouse) -> None:
        """Press keys or work the mouse. The program gets the events as it waits."""
        for event in events:
            if isinstance(event, Key):
                fit(event.code, 16, "a key's code")
                fit(event.shift, 8, "the shift flags")
            elif not isinstance(event, Mouse):
                raise TypeError(f"post takes Key and Mouse events, not {event!r}")
            self.scheduler.post(event)

    def frame(self, *, pointer: bool = True) -> Frame:
        """What the monitor shows now."""
        from hal.ega.scanout import scan_out

        if not pointer:
            with self.mouse.lifted():
                return scan_out(self.ega, *self.beam.blink_phases())
        frame = scan_out(self.ega, *self.beam.blink_phases())
        if arrow := self.mouse.pointer:
            arrow.lay_over(frame)
        return frame

    def sound(self, seconds: float, rate: int = 44_100) -> NDArray[np.float32]:
        """What the speaker played in the last `seconds`, as samples from -1 to 1."""
        from hal.sound.synth import render

        count = round(seconds * rate)
        if count < 0 or rate < 1000:
            raise ValueError(f"cannot give {seconds} seconds of sound at {rate} samples a second")
        return render(self.speaker, round(self.now * rate) - count, count, rate)

    @cached_property
    def console(self) -> Console:
        """ANSI.SYS: the local screen as an ANSI terminal."""
        from hal.drivers.console import Console

        return Console(self)

    def _connect_ports(self) -> None:
        def polled(read: Callable[[], int], clocks: int, patience: int) -> Callable[[], int]:
            def read_later() -> int:
                self.scheduler.idle("timer", clocks / CLOCK_HZ, patience, chip=True)
                return read()

            return read_later

        def set_speaker(value: int) -> None:
            self.scheduler.note_progress("timer")  # IN, change, OUT is no poll
            self.speaker.write(value)

        readers, writers = self.bus.readers, self.bus.writers
        readers |= self.ega.port_readers()
        writers |= self.ega.port_writers()
        readers[0x3DA] = self.beam.read_status
        for port, counter in enumerate(self.pit.counters, 0x40):
            readers[port], writers[port] = polled(counter.read, 100, patience=16), counter.write
        writers[0x43] = self.pit.control
        readers[0x61] = polled(self.speaker.read, REFRESH_CLOCKS, patience=2)
        writers[0x61] = set_speaker

    def _tick(self) -> float | None:
        ticks, chain = self._time_of_day.advance(), self.fossil.tick_chain
        for routine in chain * ticks:
            self._routines.call(routine, Registers())
        self.fossil.count_abort_keys()
        for watcher in self.watchers:
            watcher()
        if self.fossil.watchdog and self.port.carrier_lost:
            raise Hangup("the carrier has gone")
        if chain:
            return min(self._time_of_day.next_tick - self.now, LONGEST_SLICE)
        return LONGEST_SLICE if self.watchers else None

    def _deliver(self, event: Event) -> bool:
        if isinstance(event, Key) and not self.keyboard.press(event):
            return False
        self.on_event(event)
        if isinstance(event, Mouse) and self.has_mouse:
            self.mouse.move(event)
        return True

    def _take_fresh(self) -> bool:
        fresh, self.port.fresh = self.port.fresh, False
        return fresh
