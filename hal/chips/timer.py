"""The 8254 Programmable Interval Timer, ports 40h-43h. Left out: the clock that a load takes."""

import copy
import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from hal.device import TimedDevice
from hal.scheduler import Scheduler

CLOCK_HZ = 1_193_182
LATCH, LOW_BYTE, HIGH_BYTE, LOW_THEN_HIGH = range(4)
TERMINAL_COUNT, ONE_SHOT, RATE_GENERATOR, SQUARE_WAVE, SOFTWARE_STROBE, HARDWARE_STROBE = range(6)
_READ_BACK = 3
_ROUNDING = 1e-3  # of a clock


class Wave(NamedTuple):
    """A counter's output from one moment on. Times are in timer clocks since power-on."""

    start: float
    period: int  # 0 for a steady level
    high: int  # for how much of each period, from its beginning; for a steady level, 0 or 1
    origin: float = 0.0  # when some period began

    def level(self, at: float) -> bool:
        return (at - self.origin) % self.period < self.high if self.period else bool(self.high)


class Counter:
    def __init__(self, now: Callable[[], float], mode: int, count: int, gate: bool) -> None:
        self._now = now
        self.changed: Callable[[], None] = lambda: None
        self._mode, self._access, self._bcd, self._gate = mode, LOW_THEN_HIGH, False, gate
        self._control = LOW_THEN_HIGH << 4 | mode << 1
        self._count: int | None = count  # None until a count is running
        self._armed: int | None = None  # in modes 1 and 5, the count that the gate will start
        self._is_null = False  # a count has been written, or is awaited, and is not yet loaded
        self._origin = 0.0
        self._held = 0.0  # clocks counted when the gate fell
        self._next: tuple[float, int, float] | None = None  # when, count, origin
        self._stopped_at = 0  # what it reads as while no count is running
        self._low_byte: int | None = None
        self._latched: list[int] = []
        self._status: int | None = None
        self._reads_high = False

    @property
    def _periodic(self) -> bool:
        return self._mode in (RATE_GENERATOR, SQUARE_WAVE)

    @property
    def _is_triggered(self) -> bool:
        """In modes 1 and 5 a rise of the gate starts the count, and a fall does not stop it."""
        return self._mode in (ONE_SHOT, HARDWARE_STROBE)

    @property
    def period(self) -> int | None:
        """Clocks between output pulses, if they repeat."""
        self._take_next_count()
        return self._count if self._periodic else None

    def control(self, word: int) -> None:
        access = word >> 4 & 3
        if access == LATCH:
            return self.latch_count()
        mode, self._stopped_at = word >> 1 & 7, self._value()
        self._mode, self._control = mode - 4 if mode > 5 else mode, word & 0x3F
        self._access, self._bcd = access, bool(word & 1)
        self._count = self._armed = self._next = self._low_byte = self._status = None
        self._latched, self._reads_high, self._is_null = [], False, True
        self.changed()

    def latch_count(self) -> None:
        if not self._latched:
            low, high = self._value().to_bytes(2, "little")
            self._latched = {LOW_BYTE: [low], HIGH_BYTE: [high]}.get(self._access, [low, high])

    def latch_status(self) -> None:
        if self._status is None:
            is_high = self.output()[0].level(self._now())
            self._status = is_high << 7 | (self._is_null or bool(self._next)) << 6 | self._control

    def write(self, byte: int) -> None:
        if self._access == LOW_THEN_HIGH and self._low_byte is None:
            self._low_byte = byte
            if self._mode == TERMINAL_COUNT:  # half a count stops it, and takes its output low
                self._stopped_at, self._count = self._value(), None
                self.changed()
            return
        value = byte if self._access == LOW_BYTE else byte << 8 | (self._low_byte or 0)
        self._low_byte = None
        if self._bcd:
            value = sum((value >> 4 * digit & 15) * 10**digit for digit in range(4))
        if value == 1 and self._mode == SQUARE_WAVE:  # it steps by two, past zero and round again
            value += self._modulus
        self._is_null = self._is_triggered
        if self._is_triggered:
            self._armed = value or self._modulus
        else:
            self._load(value or self._modulus)
        self.changed()

    def read(self) -> int:
        if self._status is not None:
            status, self._status = self._status, None
            return status
        if self._latched:
            return self._latched.pop(0)
        high = self._reads_high or self._access == HIGH_BYTE
        self._reads_high = self._access == LOW_THEN_HIGH and not high
        return self._value() >> 8 if high else self._value() & 0xFF

    def set_gate(self, gate: bool) -> None:
        if gate == self._gate:
            return
        if self._is_triggered:
            if gate and self._armed:
                self._count, self._origin, self._is_null = self._armed, self._now(), False
        elif gate:  # a periodic count starts afresh; modes 0 and 4 go on where they stopped
            if self._next:
                self._count, self._next = self._next[1], None
            self._origin = self._now() - (0 if self._periodic else self._held)
        else:
            self._held = self._elapsed()
        self._gate = gate

    def output(self) -> list[Wave]:
        """The output now, and any change to it that is already bound to come."""
        now, elapsed = self._now(), self._elapsed()
        if self._count is None or not (self._gate or self._is_triggered):
            expired = self._count is not None and elapsed >= self._count
            return [Wave(now, 0, self._mode != TERMINAL_COUNT or expired)]
        if not self._periodic:
            end = self._origin + self._count
            is_strobe = self._mode in (SOFTWARE_STROBE, HARDWARE_STROBE)
            steps = [(now, 1), (end, 0), (end + 1, 1)] if is_strobe else [(now, 0), (end, 1)]
            level = [high for start, high in steps if start <= now][-1]
            return [Wave(now, 0, level), *(Wave(at, 0, high) for at, high in steps if at > now)]
        runs = [(now, self._count, self._origin), *filter(None, [self._next])]
        return [Wave(start, count, self._high(count), origin) for start, count, origin in runs]

    def peek(self, at: float) -> dict[str, int]:
        """The registers at a moment, for a tool. It reads a copy, so that nothing changes."""
        counter = copy.copy(self)
        counter._now, counter._status = lambda: at, None
        counter.latch_status()
        count = counter._next[1] if counter._next else counter._armed or counter._count
        return {"Status": counter._status or 0, "Count": count or 0, "Now": counter._value()}

    @property
    def awaited(self) -> int:
        """Whether the next write is the LOW_BYTE or the HIGH_BYTE of a count."""
        return HIGH_BYTE if self._access == HIGH_BYTE or self._low_byte is not None else LOW_BYTE

    @property
    def _modulus(self) -> int:
        return 10_000 if self._bcd else 0x10000

    def _high(self, count: int) -> int:
        return (count + 1) // 2 if self._mode == SQUARE_WAVE else count - 1

    def _load(self, count: int) -> None:
        now, elapsed = self._now(), self._elapsed()
        if self._count is None or not (self._periodic and self._gate):
            self._count, self._origin, self._held, self._next = count, now, 0.0, None
            return
        # A running counter takes the new count at its next reload, so a sliding pitch is smooth.
        phase, high = elapsed % self._count, self._high(self._count)
        if self._mode == SQUARE_WAVE and phase < high:
            when = now + high - phase
            self._next = when, count, when - self._high(count)
        else:
            when = now + self._count - phase
            self._next = when, count, when

    def _take_next_count(self) -> None:
        if self._next and self._now() >= self._next[0]:
            (_, self._count, self._origin), self._next = self._next, None

    def _elapsed(self) -> float:
        self._take_next_count()
        return self._now() - self._origin if self._gate or self._is_triggered else self._held

    def _value(self) -> int:
        elapsed = math.floor(self._elapsed() + 1e-6)
        if (count := self._count) is None:
            return self._stopped_at
        if self._mode == SQUARE_WAVE:  # down by twos, once in each half
            phase, high = elapsed % count, self._high(count)
            value = (count & ~1) - 2 * (phase if phase < high else phase - high)
        elif self._mode == RATE_GENERATOR:
            value = count - elapsed % count
        else:
            value = count - elapsed
        value %= self._modulus
        return int(str(value), 16) if self._bcd else value


class Timer(TimedDevice):
    """Counter 0 raises IRQ 0, counter 1 refreshed the RAM, and counter 2 feeds the speaker."""

    irq = 0
    runs_during_handlers = True

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        seconds = scheduler.clock.now
        self.now: Callable[[], float] = lambda: seconds() * CLOCK_HZ
        self.counters = (
            Counter(self.now, SQUARE_WAVE, 0x10000, gate=True),
            Counter(self.now, RATE_GENERATOR, 18, gate=True),
            Counter(self.now, SQUARE_WAVE, 1331, gate=False),  # as the power-on beep left it
        )
        # While no program listens to IRQ 0, the BIOS counts many ticks at once and nobody is woken.
        self.count_unheard: Callable[[int], bool] = lambda ticks: False
        ports = dict(enumerate(self.counters, 0x40))
        self.readers = {port: partial(self._read, counter) for port, counter in ports.items()}
        self.writers = {0x43: self.control} | {port: it.write for port, it in ports.items()}
        self._waves = self.counters[0].output()
        self._counted_to = self._next_tick = self.now()  # in timer clocks
        self.counters[0].changed = self._follow_counter

    def control(self, word: int) -> None:
        if word >> 6 != _READ_BACK:
            return self.counters[word >> 6].control(word)
        for number, counter in enumerate(self.counters):
            if word >> number & 2:
                if not word & 0x20:
                    counter.latch_count()
                if not word & 0x10:
                    counter.latch_status()

    def advance(self) -> None:
        now = self.now()
        if now < self._next_tick - 1:
            return
        ticks = _rises(self._waves, now) - _rises(self._waves, self._counted_to)
        self._counted_to, self._next_tick = now, _next_rise(self._waves, now)
        if not ticks or self.count_unheard(ticks):
            return
        if self._scheduler.cpu:  # it is never late, so there is only the edge that a PC has
            self.irq_line.set(False)
            self.irq_line.set(True)
        else:
            self.irq_line.pulse(ticks)

    def longest_sleep(self) -> float:
        if self.irq_line.is_masked or self.count_unheard(0):
            return math.inf
        return self.until_tick()

    def until_tick(self) -> float:
        # Wake a little late, so that rounding cannot leave the clock short of the tick.
        return (self._next_tick + 0.01 - self.now()) / CLOCK_HZ

    def end_program(self) -> None:
        if self.counters[0].period != 0x10000:
            self.control(0x36)
            self.counters[0].write(0)
            self.counters[0].write(0)

    def _follow_counter(self) -> None:
        self.advance()
        self._waves = self.counters[0].output()
        self._counted_to = self._waves[0].start
        self._next_tick = _next_rise(self._waves, self._counted_to)
        self._scheduler.reschedule()

    def _read(self, counter: Counter) -> int:
        self._scheduler.idle("timer", 100 / CLOCK_HZ, patience=16, chip=True)
        return counter.read()


def _rises(waves: list[Wave], until: float) -> int:
    """How often the output rises from the start of the first wave up to a moment."""
    count = 0
    for following, (start, period, high, origin) in enumerate(waves, 1):
        end = waves[following].start if following < len(waves) else math.inf
        if period and high and until > start:  # in mode 2, a count of 1 never lets it rise
            last = (min(until, end) - origin + _ROUNDING) // period
            count += int(last - (start - origin + _ROUNDING) // period)
        elif not period and until >= end:
            count += waves[following].high > high
    return count


def _next_rise(waves: list[Wave], after: float) -> float:
    """The first moment after this one at which the output may rise."""
    moments = [wave.start for wave in waves if wave.start > after]
    wave = waves[max(0, len(waves) - len(moments) - 1)]
    if wave.period and wave.high:
        moments.append(after + wave.period - (after - wave.origin + _ROUNDING) % wave.period)
    return min(moments, default=math.inf)
