"""A second PC for a DOS door, with a modem that leads to the caller.

A door draws a screen of its own for the sysop, and takes the sysop's keys. So it cannot share the
machine that shows the caller's side. Its COM port is joined to that machine's line, and whenever
it sleeps, that machine waits.
"""

import math
from collections.abc import Callable, Sequence
from datetime import datetime

from hal.bios import bda
from hal.bus import Bus
from hal.chips.uart import COM1, Uart
from hal.clock import RealClock
from hal.device import TimedDevice
from hal.events import Hangup
from hal.lines.buffers import BUFFER_SIZE, LineBuffers
from hal.lines.line import Line
from hal.machine import Machine
from hal.scheduler import Scheduler

GRACE_SECONDS = 5.0  # to save in. Synchronet kills a door 10 seconds after the hang-up.
BAUD = 38_400  # what a door is told, if the line has no speed

_PORTS = COM1, 0x2F8, 0x3E8, 0x2E8
_DTR_SECONDS = 0.5  # a modem hangs up if DTR stays low for this long
_UNREAD_SECONDS = 5.0
_TURN_SECONDS = 0.02


class Modem(Line, TimedDevice):
    """When the call ends, for whatever reason, it drops the carrier and later ends the door."""

    runs_during_handlers = True

    def __init__(self, caller: Machine) -> None:
        """Whatever is raised in a wait of the `caller`, such as a limit, ends the call."""
        super().__init__()
        self.ending: BaseException | None = None
        self._caller, self._far = caller, caller.buffers
        self._output = bytearray()
        self._turn_at = self._read_at = caller.now
        self._dtr_fell_at = self._give_up_at = math.inf
        self._unread = 0
        self.pc = Machine(self, mouse=False, clock=_Clock(caller, self.wait))
        self.pc.plug(self)
        self.pc.plug(_UartOnEveryPort(self.pc.buffers, self.pc.bus, self.pc.scheduler))
        self.pc.buffers.set_dtr(True)
        caller.interrupt(0x14, ah=0x14, al=0)  # a hang-up is ours to handle, not the watchdog's

    @property
    def carrier(self) -> bool:
        if self._dtr_fell_at == math.inf:
            return not self.ending
        return not self.ending and self._caller.now < self._dtr_fell_at + _DTR_SECONDS

    @property
    def ended(self) -> bool:
        return bool(self.ending)

    @property
    def unsent(self) -> int:
        return 0 if self.ending else len(self._far.unsent)

    def set_dtr(self, on: bool) -> None:
        self._dtr_fell_at = math.inf if on else min(self._dtr_fell_at, self._caller.now)

    def read(self, limit: int = 4096) -> bytes:
        if not self._far.received or self.ending:
            return b""
        return self._far.receive(limit)

    def write(self, data: bytes) -> int:
        # On a slow line little is taken ahead, so that a door can still purge its output.
        baud = self._far.line.baud
        room = (min(baud // 200 + 16, BUFFER_SIZE) if baud else BUFFER_SIZE) - len(self._far.unsent)
        taken = data[: max(room - len(self._output), 0)]
        self._output += taken
        self.bytes_sent += len(taken)
        return len(data if self.ending else taken)

    def flush(self) -> None:
        """Pass on all that the door has sent."""
        self.pc.buffers.advance()
        while (self._output or self.pc.buffers.unsent) and not self.ending:
            self.wait(_TURN_SECONDS if self.pc.buffers.unsent else 0)
            self.pc.buffers.advance()
        self._far.send(bytes(self._output))

    def advance(self) -> None:
        if self._caller.now - self._turn_at >= _TURN_SECONDS:  # the door is too busy to sleep
            self.wait(0)

    def wait(self, seconds: float) -> None:
        caller = self._caller
        if self._output:
            del self._output[: self._far.send(bytes(self._output))]
        if self.ending:
            caller.clock.sleep_until(min(caller.now + seconds, self._give_up_at))
            if caller.now >= self._give_up_at:
                raise self.ending
        else:
            try:
                caller.wait(seconds, or_input=True)
                self._check_carrier()
            except KeyboardInterrupt:  # it is the second, from somebody who will not wait
                raise
            except BaseException as ending:
                self.ending, self._give_up_at = ending, caller.now + GRACE_SECONDS
        self._turn_at = caller.now

    def _check_carrier(self) -> None:
        """Keys from a pipe that has ended count for as long as the door goes on taking them."""
        unread, now = len(self.pc.buffers.received), self._caller.now
        if unread != self._unread:
            self._unread, self._read_at = unread, now
        lingers = self._far.line.lingers and unread and now - self._read_at < _UNREAD_SECONDS
        if self._far.carrier_lost and not lingers:
            raise Hangup("the carrier has gone")


class _Clock(RealClock):
    is_stopped = False  # a pause holds the caller's machine, and with it the door

    def __init__(self, caller: Machine, wait: Callable[[float], None]) -> None:
        self.is_real, self._clock, self._wait = caller.clock.is_real, caller.clock, wait

    def now(self) -> float:
        return self._clock.now()

    def calendar(self) -> datetime:
        return self._clock.calendar()

    def sleep_until(
        self, moment: float, readable: Sequence[int] = (), writable: Sequence[int] = ()
    ) -> None:
        if (seconds := moment - self._clock.now()) > 0:
            self._wait(seconds)


class _UartOnEveryPort(Uart):
    """It answers as COM1 to COM4, and on each IRQ that those may have. The door unmasks its own."""

    other_irqs = (3, 5, 7)

    def __init__(self, buffers: LineBuffers, bus: Bus, scheduler: Scheduler) -> None:
        super().__init__(buffers, scheduler)
        offsets = [base - COM1 for base in _PORTS]
        self.readers = {port + by: it for port, it in self.readers.items() for by in offsets}
        self.writers = {port + by: it for port, it in self.writers.items() for by in offsets}
        for number, base in enumerate(_PORTS):
            bus.set_word(bda.COM1_PORT + 2 * number, base)
        bus.set_word(bda.EQUIPMENT, bus.word(bda.EQUIPMENT) & ~0x0E00 | len(_PORTS) << 9)
