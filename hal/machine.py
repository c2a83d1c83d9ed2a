"""The PC: its devices, put together and offered through ports, memory and interrupts."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from hal.bios.equipment import Equipment
from hal.bios.key_buffer import KeyBuffer
from hal.bios.key_interrupt import KeyInterrupt
from hal.bios.keyboard import KeyboardBios
from hal.bios.real_time_clock import RealTimeClockBios
from hal.bios.system import SystemBios
from hal.bios.time_of_day import TimeOfDay
from hal.bios.vectors import Previous, Routine, Routines, Vectors
from hal.bios.video import VideoBios
from hal.bus import Bus
from hal.chips.cmos import Cmos
from hal.chips.keyboard_controller import KeyboardController
from hal.chips.pic import Pic, SecondPic
from hal.chips.timer import Timer
from hal.chips.uart import Uart
from hal.clock import Clock, RealClock, VirtualClock
from hal.cpu_socket import JoinedCpu
from hal.device import Device
from hal.drivers.fossil import Fossil
from hal.drivers.mouse import MouseDriver
from hal.ega.adapter import Ega
from hal.ega.beam import Beam
from hal.ega.frame import Frame
from hal.endless_wait import EndlessWait
from hal.events import Event, Key, KeyDown, KeyUp, Mouse
from hal.lines.buffers import LineBuffers
from hal.lines.line import Line
from hal.observer import Observer
from hal.registers import FarPointer, Registers, fit
from hal.scancodes import is_make_code
from hal.scheduler import Scheduler
from hal.sound.speaker import Speaker
from hal.sound.tune import Note, Tune

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from hal.drivers.console import Console

_END_OF_VECTORS, _END_OF_BIOS_DATA = 0x400, 0x500
_ADDRESS_BITS = 24

SomeDevice = TypeVar("SomeDevice", bound=Device)
Kept = TypeVar("Kept")


class Machine:
    """A PC in text mode 3, with nothing attached to look at it.

    Its clock is virtual, so waits take no time, unless `line` leads out of this process.
    The methods are public. The attributes, `plug` and the `clock` argument, are for hosts.
    """

    def __init__(
        self, line: Line | None = None, *, mouse: bool = True, clock: Clock | None = None
    ) -> None:
        if isinstance(line, str):
            raise TypeError(f"a machine's line must be a Line; use open_line({line!r})")
        self.clock = clock or (RealClock() if line and line.is_real else VirtualClock())
        self.bus = bus = Bus()
        self.pic = pic = Pic()
        self.scheduler: Scheduler = Scheduler(
            self.clock,
            pic,
            serve=lambda: self.vectors.serve(),
            drawn=lambda: self.ega.changes,
            new_check=lambda: (
                EndlessWait(self.scheduler, self.buffers, self.video.screen_text).check
            ),
        )
        scheduler = self.scheduler
        self.routines = routines = Routines(scheduler)
        self.vectors: Vectors = Vectors(bus, routines, pic, scheduler)
        vectors = self.vectors
        self.resident: dict[type, object] = {}  # what was left here for the program, by its type
        self._is_interruptible = False  # until the program has a routine or an alarm
        add = self.plug

        add(pic)
        self.second_pic = add(SecondPic(pic))
        add(vectors)
        self.buffers: LineBuffers = add(
            LineBuffers(line or Line(), self.clock, scheduler.note_input)
        )
        self.ega: Ega = add(Ega())
        self.beam = add(Beam(self.ega, scheduler))
        self.timer = add(Timer(scheduler))
        self.speaker = add(Speaker(self.timer, scheduler))
        self.tune = add(Tune(self.timer, self.speaker, scheduler))
        self.video: VideoBios = add(VideoBios(self.ega, bus, self.tune.beep))
        controller = add(KeyboardController(scheduler, lambda: vectors.is_hooked(0x09)))
        self.keyboard_controller = controller
        keys = KeyBuffer(bus, scheduler.clock.now)
        key_interrupt = add(KeyInterrupt(bus, pic, controller, keys, vectors))
        self.keyboard = add(KeyboardBios(bus, controller.keyboard, keys, scheduler))
        self.mouse = add(MouseDriver(bus, self.video, routines, scheduler, installed=mouse))
        self.cmos = add(Cmos(scheduler))
        pics = self.second_pic, pic
        clock_bios = add(RealTimeClockBios(bus, self.cmos, pics, vectors, scheduler))
        time_of_day = add(TimeOfDay(bus, pic, self.timer, vectors, routines, scheduler, clock_bios))
        self._time_of_day = time_of_day
        bios = self.video, self.keyboard, time_of_day
        fossil = Fossil(self.buffers, bus, *bios, routines, scheduler, self._write_ansi)
        key_interrupt.on_ctrl_c = add(fossil).count_ctrl_c
        self.uart = add(Uart(self.buffers, scheduler))
        add(SystemBios(bus, scheduler, self._expect_interruptions))
        add(Equipment(bus))

    def plug(self, device: SomeDevice) -> SomeDevice:
        """Connect a device's ports, memory, interrupts and IRQ. This is for hosts and the CPU."""
        self.bus.connect(device)
        self.scheduler.attach(device)
        for number, service in device.interrupts.items():
            self.vectors.install(number, service)
        if device.irq is not None:
            pic = self.pic if device.irq < 8 else self.second_pic
            device.irq_line = pic.line(device.irq, *device.other_irqs)
        return device

    @contextmanager
    def joined_by(self, cpu: JoinedCpu) -> Iterator[None]:
        """Let a CPU run the program. `hal/cpu_socket.py` says what each side then does."""
        if self.cpu:
            raise ValueError("this machine already has a CPU")
        self.scheduler.set_cpu(cpu)
        try:
            self.timer.advance()  # the ticks that have already passed are not for its program
            if self.scheduler.clock.is_in_step:
                self._time_of_day.set_by_calendar()
            yield
        finally:
            self.scheduler.set_cpu(None)

    @property
    def cpu(self) -> JoinedCpu | None:
        return self.scheduler.cpu

    def observe(self, observer: Observer) -> None:
        """Tell it of every port access and interrupt from now on. This is for tools."""
        self.bus.set_observers([*self.bus.observers, observer])

    def stop_observing(self, observer: Observer) -> None:
        self.bus.set_observers([it for it in self.bus.observers if it is not observer])

    def _expect_interruptions(self) -> None:
        if not self._is_interruptible:
            self._is_interruptible = True
            self.timer.advance()  # the ticks that have already passed are not for a new routine

    def _write_ansi(self, data: bytes) -> None:
        self.console.feed(data)

    # These are called for every pixel, so each calls `fit` only for a value that looks wrong.

    def outb(self, port: int, value: int) -> None:
        if type(port) is not int or type(value) is not int or port >> 16 or value >> 8:
            port, value = fit(port, 16, "a port number"), fit(value, 8, "a port")
        self.bus.writers[port](value)
        if self._is_interruptible:
            self.scheduler.work()

    def outw(self, port: int, value: int) -> None:
        """The low byte goes to `port` and the high byte to the next, as with OUT DX,AX."""
        if type(port) is not int or type(value) is not int or (port | value) >> 16:
            port, value = fit(port, 16, "a port number"), fit(value, 16, "a pair of ports")
        writers = self.bus.writers
        writers[port](value & 0xFF)
        writers[port + 1 & 0xFFFF](value >> 8)
        if self._is_interruptible:
            self.scheduler.work()

    def inb(self, port: int) -> int:
        if type(port) is not int or port >> 16:
            port = fit(port, 16, "a port number")
        if self._is_interruptible:
            self.scheduler.work()
        return self.bus.readers[port]()

    def write(self, address: int, data: bytes | bytearray | memoryview) -> None:
        """Store bytes at a linear address and upwards."""
        if type(data) is not bytes:
            if isinstance(data, int):
                raise TypeError("write takes bytes; for one value use bytes([value])")
            data = bytes(data)
        if type(address) is not int or address >> _ADDRESS_BITS:
            address = fit(address, _ADDRESS_BITS, "an address")
        self.bus.write(address, data)
        if self._is_interruptible and address >= _END_OF_VECTORS:  # a vector may be half written
            self.scheduler.work()

    def read(self, address: int, n: int) -> bytes:
        if type(address) is not int or type(n) is not int or (address | n) >> _ADDRESS_BITS:
            address, n = fit(address, _ADDRESS_BITS, "an address"), fit(n, _ADDRESS_BITS, "a count")
        if self._is_interruptible:
            self.scheduler.work()
        if address < _END_OF_BIOS_DATA:
            self.bus.note_poll(address, n)
        return self.bus.read(address, n)

    def copy(self, dst: int, src: int, n: int) -> None:
        """REP MOVSB. In write mode 1 this is a latch copy of all four planes."""
        self.bus.copy(*(fit(value, _ADDRESS_BITS, "an address") for value in (dst, src, n)))
        if self._is_interruptible:
            self.scheduler.work()

    def interrupt(self, number: int, **registers: int) -> Registers:
        """INT `number`, through the vector table. Registers that are not given are 0."""
        regs = Registers(**registers)
        if self._is_interruptible:
            self.scheduler.work()
        self.vectors.interrupt(fit(number, 8, "an interrupt"), regs)
        return regs

    def far_pointer(self, routine: Routine) -> FarPointer:
        """The segment and offset by which a vector or a driver can call `routine(regs)`."""
        if not callable(routine):
            raise TypeError(f"a far pointer needs a function that takes registers, not {routine!r}")
        self._expect_interruptions()
        return self.routines.pointer_to(routine)

    def hook(self, number: int, routine: Routine) -> Routine:
        """Point a vector at `routine(regs)`, and return what it held before.

        Call that with the registers to chain to it, or hook it again to put it back.
        """
        previous = Previous(self.routines, self.bus.vector(fit(number, 8, "an interrupt")))
        self.bus.set_vector(number, *self.far_pointer(routine))
        return previous

    @property
    def now(self) -> float:
        """Seconds since the machine was switched on."""
        return self.scheduler.clock.now()

    @property
    def waited(self) -> float:
        """Seconds spent in waits, or charged for work. Unlike `now`, a replay gives the same."""
        return self.scheduler.waited

    def wait(self, seconds: float, *, or_input: bool = False) -> float:
        """Let time pass, take input and show the screen; `or_input` stops when input comes.

        Returns the seconds waited. Unlike `now`, their sum is the same in a replay.
        """
        if not hasattr(seconds, "__float__"):
            raise TypeError(f"wait takes a number of seconds, not {seconds!r}")
        before = self.scheduler.waited
        self.scheduler.wait(seconds, or_input)
        return self.scheduler.waited - before

    def post(self, *events: Event) -> None:
        """Press keys or work the mouse. The program gets the events as it waits."""
        for event in events:
            if isinstance(event, Key):
                fit(event.code, 16, "a key's code")
                fit(event.shift, 8, "the shift flags")
            elif isinstance(event, KeyDown | KeyUp):
                if not is_make_code(event.scan):
                    raise ValueError(f"no key has the make code {event.scan:#x}")
                if isinstance(event, KeyDown):
                    fit(event.code or 0, 16, "a key's code")
            elif isinstance(event, Mouse):
                if not all(hasattr(it, "__float__") and math.isfinite(it) for it in event):
                    raise ValueError(f"a mouse event's x, y and buttons must be numbers: {event!r}")
            else:
                raise TypeError(f"post takes key and mouse events, not {event!r}")
            self.scheduler.post(event)

    def keep(self, thing: object) -> None:
        """Leave something with the machine, in place of any other of its class."""
        self.resident[type(thing)] = thing

    def kept(self, kind: type[Kept]) -> Kept | None:
        """What `keep` was last given of this class."""
        thing = self.resident.get(kind)
        return thing if isinstance(thing, kind) else None

    def play(self, notes: Sequence[Note], *, repeat: bool = False) -> None:
        """Start notes of (hertz, seconds) on the speaker, and return at once. 0 Hz is a rest.

        They interrupt a tune that repeats, which then goes on. No notes at all stop the music.
        """
        self.tune.start(notes, repeat or not notes)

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

        return Console(self.video, self.mouse, self.tune)
