"""A 16550A UART as COM1: ports 3F8h-3FFh and IRQ 4.

Its FIFOs are the near ends of the line's buffers, which the FOSSIL driver also uses. So the two
can take turns without losing a byte, and input that is not read waits instead of overrunning.
Left out: parity, framing and break errors from the line, the ring indicator, and emptying the
transmit FIFO.
"""

import copy
import math
from collections import deque

from hal.device import IrqLine, TimedDevice
from hal.lines.buffers import LineBuffers
from hal.lines.line import Framing
from hal.scheduler import POLL_SLICE, Scheduler

COM1 = 0x3F8
CLOCK_BAUD = 115_200  # the rate for a divisor of 1
FIFO_SIZE = 16
# Interrupt Enable, and what Interrupt Identification gives for each source.
ON_DATA, ON_THR_EMPTY, ON_LINE_STATUS, ON_MODEM_STATUS = 0x01, 0x02, 0x04, 0x08
MODEM_CHANGED, NO_INTERRUPT, THR_EMPTIED, DATA_AVAILABLE, LINE_ERROR, TIMED_OUT = 0, 1, 2, 4, 6, 12
BREAK, DLAB = 0x40, 0x80  # Line Control
DTR, RTS, OUT1, OUT2, LOOP = 0x01, 0x02, 0x04, 0x08, 0x10  # Modem Control
DATA_READY, OVERRUN, THR_EMPTY, TRANSMITTER_EMPTY = 0x01, 0x02, 0x20, 0x40  # Line Status
CTS, DSR, RI, DCD = 0x10, 0x20, 0x40, 0x80  # Modem Status

_TRIGGER_LEVELS = (1, 4, 8, 14)
_LOOPED = {RTS: CTS, DTR: DSR, OUT1: RI, OUT2: DCD}
_FASTEST_BYTE = 10 / CLOCK_BAUD
_LEAD_SECONDS = 0.002  # more is asked for this early, or a late wake would leave the line idle


class Uart(TimedDevice):
    irq = 4
    runs_during_handlers = True

    def __init__(self, buffers: LineBuffers, scheduler: Scheduler) -> None:
        self._buffers, self._scheduler, self._clock = buffers, scheduler, scheduler.clock
        self.readers = {
            COM1: self._read_data,
            COM1 + 1: lambda: self._divisor >> 8 if self._follow_line() & DLAB else self._ier,
            COM1 + 2: self._read_identification,
            COM1 + 3: self._follow_line,
            COM1 + 4: lambda: self._mcr if self._mcr & LOOP else self._mcr & ~DTR | buffers.dtr,
            COM1 + 5: self._read_line_status,
            COM1 + 6: self._read_modem_status,
            COM1 + 7: lambda: self._scratch,
        }
        self.writers = {
            COM1: self._write_data,
            COM1 + 1: self._write_enable,
            COM1 + 2: self._write_fifo_control,
            COM1 + 3: self._write_line_control,
            COM1 + 4: self._write_modem_control,
            COM1 + 7: lambda byte: setattr(self, "_scratch", byte),
        }
        self._ier = self._scratch = self._modem_changes = 0
        self._mcr = (DTR | RTS) * buffers.dtr
        self._lcr, self._divisor, self._has_new_divisor = 0x03, 1, False
        self._line_settings: object = None  # as they were when the registers last agreed
        self._trigger: int | None = None  # None while the FIFOs are off
        self._looped: deque[int] = deque()
        self._last_byte = 0
        self._overran = self._asks_for_output = self._was_thr_empty = False
        self._wires: int | None = None
        self._waiting, self._quiet_since = 0, 0.0
        self._read_until = 0.0  # when the bytes that handlers have read could all have come

    def advance(self) -> None:
        if self._ier:
            self._update()

    def longest_sleep(self) -> float:
        if not self._ier:
            return math.inf
        now, moments = self._clock.now(), []
        if self._ier & ON_DATA and self._input:
            moments += [self._read_until, self._quiet_since + self._timeout]
        if self._ier & ON_THR_EMPTY and not self._was_thr_empty:
            moments.append(now + self._until_thr_is_empty())
        return min((at - now + 1e-9 for at in moments if at > now), default=math.inf)

    def end_program(self) -> None:
        self._ier, self._mcr = 0, self._mcr & ~LOOP
        self._buffers.set_break(False)
        self._update()

    @property
    def _input(self) -> deque[int] | bytearray:
        return self._looped if self._mcr & LOOP else self._buffers.received

    @property
    def _available(self) -> int:
        """A paste is there all at once, but a handler gets it no faster than a UART can."""
        if self._ier & ON_DATA and not self._mcr & LOOP:
            ahead = (self._read_until - self._clock.now()) / _FASTEST_BYTE
            if ahead > FIFO_SIZE - 0.5:
                return 0
        return len(self._input)

    @property
    def _timeout(self) -> float:
        return 4 * (self._buffers.line.byte_time or _FASTEST_BYTE)

    @property
    def _queued(self) -> int:
        """Bytes that wait behind the one in the shift register."""
        if self._mcr & LOOP:
            return 0
        byte_time = self._buffers.line.byte_time
        lead = max(1, int(_LEAD_SECONDS / byte_time)) if byte_time else 1
        return max(0, len(self._buffers.unsent) - lead)

    def _until_thr_is_empty(self) -> float:
        return min(self._queued * self._buffers.line.byte_time, POLL_SLICE) or POLL_SLICE

    def _update(self) -> int:
        """Look at the line, set the interrupt output, and return its most urgent reason."""
        is_thr_empty, now = not self._queued, self._clock.now()
        self._asks_for_output = is_thr_empty and (self._asks_for_output or not self._was_thr_empty)
        self._was_thr_empty = is_thr_empty
        if self._waiting != len(self._input):
            self._waiting, self._quiet_since = len(self._input), now
        if self._ier & ON_MODEM_STATUS:
            self._sense_wires()
        available = self._available if self._ier & ON_DATA else 0
        if self._ier & ON_LINE_STATUS and self._overran:
            reason = LINE_ERROR
        elif available >= (self._trigger or 1):
            reason = DATA_AVAILABLE
        elif available and now >= self._quiet_since + self._timeout:
            reason = TIMED_OUT
        elif self._ier & ON_THR_EMPTY and self._asks_for_output:
            reason = THR_EMPTIED
        elif self._ier & ON_MODEM_STATUS and self._modem_changes:
            reason = MODEM_CHANGED
        else:
            reason = NO_INTERRUPT
        self.irq_line.set(reason != NO_INTERRUPT and bool(self._mcr & OUT2))  # a PC's gate
        return reason

    def _after_moving_a_byte(self) -> None:
        self._scheduler.note_progress()
        self.irq_line.set(False)  # so that the next byte makes a new edge
        self._update()

    def _read_data(self) -> int:
        if self._follow_line() & DLAB:
            return self._divisor & 0xFF
        if not self._input:
            return self._last_byte
        if self._mcr & LOOP:
            self._last_byte = self._looped.popleft()
        else:
            (self._last_byte,) = self._buffers.receive(1)
            if self._ier & ON_DATA:
                self._read_until = max(self._read_until, self._clock.now()) + _FASTEST_BYTE
        self._after_moving_a_byte()
        return self._last_byte

    def _write_data(self, byte: int) -> None:
        if self._follow_line() & DLAB:
            self._divisor, self._has_new_divisor = self._divisor & 0xFF00 | byte, True
            return
        if self._mcr & LOOP:
            self._loop_back(byte & 0xFF >> 3 - (self._lcr & 3))
        else:
            self._buffers.send(bytes([byte]))
        self._asks_for_output = self._was_thr_empty = False
        self._after_moving_a_byte()

    def _loop_back(self, byte: int) -> None:
        """An overrun loses the new byte if the FIFO is on, and otherwise the old one."""
        if self._looped and not self._trigger:
            self._looped.clear()
            self._overran = True
        if len(self._looped) < FIFO_SIZE:
            self._looped.append(byte)
        else:
            self._overran = True

    def _write_enable(self, byte: int) -> None:
        if self._follow_line() & DLAB:
            self._divisor, self._has_new_divisor = byte << 8 | self._divisor & 0xFF, True
            return
        if byte & ~self._ier & ON_THR_EMPTY:
            self._was_thr_empty = False  # enabling it asks at once, if the register is empty
        self._ier = byte & 0x0F
        self._update()

    def _read_identification(self) -> int:
        if self._update() == NO_INTERRUPT and not self.irq_line.is_in_service:
            self._poll()
        reason = self._update()
        if reason == THR_EMPTIED:
            self._asks_for_output = False
            self._update()
        return reason | (0xC0 if self._trigger else 0)

    def _write_fifo_control(self, byte: int) -> None:
        is_on, resets_receiver = bool(byte & 0x01), byte & 0x03 == 0x03
        if resets_receiver or is_on != bool(self._trigger):
            self._looped.clear()
        if resets_receiver and not self._mcr & LOOP:
            self._buffers.receive(FIFO_SIZE if self._trigger else 1)
        self._trigger = _TRIGGER_LEVELS[byte >> 6] if is_on else None
        self._update()

    def _follow_line(self) -> int:
        """Take over a speed or framing that was set otherwise. Returns Line Control."""
        line = self._buffers.line
        if self._line_settings != (settings := (line.baud, line.framing)):
            self._line_settings = settings
            bits, parity, stop_bits = line.framing
            framing = bits - 5 | (stop_bits - 1) << 2 | {"N": 0, "O": 0x08, "E": 0x18}[parity]
            self._lcr = self._lcr & (BREAK | DLAB) | framing
            self._divisor = min(max(1, round(CLOCK_BAUD / (line.baud or CLOCK_BAUD))), 0xFFFF)
        return self._lcr

    def _write_line_control(self, byte: int) -> None:
        before, self._lcr, line = self._follow_line(), byte, self._buffers.line
        if (before ^ byte) & BREAK and not self._mcr & LOOP:
            self._buffers.set_break(bool(byte & BREAK))
        if byte & DLAB:  # a real port is set once, when the program has finished
            return
        is_new = self._has_new_divisor and self._divisor
        baud = round(CLOCK_BAUD / self._divisor) if is_new else line.baud
        framing = Framing(5 + (byte & 3), "NONE"[byte >> 3 & 3], 2 if byte & 4 else 1)
        if baud and (baud, framing) != self._line_settings:
            line.configure(baud, framing)
        self._line_settings, self._has_new_divisor = (line.baud, line.framing), False

    def _write_modem_control(self, byte: int) -> None:
        self._sense_wires()
        self._mcr = byte & 0x1F
        # The chip drops both wires in loopback, but then a test for it would end a telnet call.
        if not byte & LOOP:
            self._buffers.set_dtr(bool(byte & DTR))
            self._buffers.line.set_rts(bool(byte & RTS))
        self._sense_wires()
        self._update()

    def _poll(self) -> None:
        seconds = self._until_thr_is_empty() if self._queued else POLL_SLICE
        if self._input and not self._available:
            seconds = FIFO_SIZE * _FASTEST_BYTE
        elif self._buffers.unsent:
            seconds = min(seconds, self._buffers.line.byte_time or POLL_SLICE)
        self._scheduler.idle("UART", seconds, patience=4, chip=True)
        if self._buffers.unsent or not self._buffers.received:
            self._buffers.advance()

    def _read_line_status(self) -> int:
        self._poll()
        status = self._line_status
        self._overran = self._buffers.overran = False
        self.advance()
        return status

    @property
    def _line_status(self) -> int:
        is_looped, buffers = self._mcr & LOOP, self._buffers
        return (
            DATA_READY * bool(self._available)
            | OVERRUN * (self._overran or buffers.overran)
            | THR_EMPTY * (not self._queued)
            | TRANSMITTER_EMPTY * bool(is_looped or buffers.drained)
        )

    def _sense_wires(self) -> int:
        if self._mcr & LOOP:
            wires = sum(wire for bit, wire in _LOOPED.items() if self._mcr & bit)
        else:
            wires = CTS * self._buffers.line.cts | (DSR | DCD) * self._buffers.has_carrier
        if self._wires is not None:  # RI counts only as it falls
            self._modem_changes |= ((wires ^ self._wires) & ~(wires & RI)) >> 4
        self._wires = wires
        return wires

    def _read_modem_status(self) -> int:
        self._poll()
        status = self._sense_wires() | self._modem_changes
        self._modem_changes = 0
        self.advance()
        return status

    def peek(self) -> dict[str, int]:
        """The registers, for a tool. It reads a copy of the chip, so that nothing changes."""
        chip = copy.copy(self)
        chip.irq_line = IrqLine()
        return {
            "Line Control": chip._follow_line(),
            "Divisor Latch": chip._divisor,
            "Interrupt Enable": chip._ier,
            "Interrupt Identification": chip._update() | (0xC0 if chip._trigger else 0),
            "FIFO Control": _TRIGGER_LEVELS.index(chip._trigger) << 6 | 1 if chip._trigger else 0,
            "Modem Control": self.readers[COM1 + 4](),
            "Line Status": chip._line_status,
            "Modem Status": chip._sense_wires() | chip._modem_changes,
            "Scratch": chip._scratch,
        }

    @property
    def dlab(self) -> bool:
        """Whether the first two ports reach the divisor latch."""
        return bool(self._lcr & DLAB)
