"""Where the beam is, by the clock: the status port, the blink, and what happens at a retrace."""

import math
from typing import NamedTuple

from hal.device import TimedDevice
from hal.ega import crtc
from hal.ega.adapter import Ega
from hal.scheduler import Scheduler

DISPLAY_OFF, VERTICAL_RETRACE = 0x01, 0x08
_LINE_RATE_350, _LINE_RATE_200 = 16_257_000 / 744, 14_318_180 / 912
_DISPLAYED_PART_OF_LINE = 640 / 744
_JUST_PAST = 1e-3  # of a line, so that rounding cannot leave the beam short of an edge
_LINE_EDGE_READS, _BLANK_READS = 4, 12
_MOST_READS_WITHOUT_A_WAIT = 2000


class _Lines(NamedTuple):
    displayed: int
    retrace: int  # its first line
    after_retrace: int
    total: int

    @classmethod
    def of(cls, chip: crtc.Crtc) -> "_Lines":
        total = max(chip.scan_line(crtc.VERTICAL_TOTAL), chip.lines + 2)
        start = min(chip.scan_line(crtc.VERTICAL_RETRACE_START), total - 1)
        length = (chip.registers[crtc.VERTICAL_RETRACE_END] - start) % 16 or 16  # it has four bits
        return cls(chip.lines, start, min(start + length, total), total)


class Beam(TimedDevice):
    runs_during_handlers = True

    def __init__(self, ega: Ega, scheduler: Scheduler) -> None:
        self._ega, self._clock, self._scheduler = ega, scheduler.clock, scheduler
        self.readers = {
            0x3DA: self.read_status,
            0x3BA: lambda: self.read_status() if ega.has_mono_ports else 0xFF,
        }
        ega.before_timed_write = self._catch_up
        self._registers, self._kept_lines = ega.crtc.registers.copy(), _Lines.of(ega.crtc)
        self._next_retrace = 0.0  # in seconds
        self._is_polled = False  # true while a read of the status sleeps
        self._position = 0.0  # in scan lines since power-on, at the last read
        self._changes_at_last_read = -1
        self._reads_in_a_row = self._reads_since_wait = self._waits = 0

    @property
    def _line_rate(self) -> float:
        return _LINE_RATE_350 if self._ega.enhanced else _LINE_RATE_200

    @property
    def _total(self) -> int:
        return self._lines().total

    def _lines(self) -> _Lines:
        """They are asked for many times at each read, so they are kept until a register changes."""
        chip = self._ega.crtc
        if chip.registers != self._registers:
            self._registers, self._kept_lines = chip.registers.copy(), _Lines.of(chip)
        return self._kept_lines

    @property
    def frame_seconds(self) -> float:
        return self._total / self._line_rate

    @property
    def retraces(self) -> int:
        """A number that rises as each vertical retrace begins."""
        return int((self._clock.now() * self._line_rate - self._lines().retrace) // self._total)

    def blink_phases(self) -> tuple[bool, bool]:
        """Whether the cursor (16 frames a blink) and blinking text (32) are lit."""
        frames = int(self._clock.now() * self._line_rate / self._total)
        return not frames & 8, not frames & 16

    def advance(self) -> None:
        if self._ega.crtc.awaits_retrace:
            self._catch_up()

    def _catch_up(self) -> None:
        # A program that polls for the retrace must see it before any host does. Otherwise the
        # host would show the new start address with the panning that is about to be replaced.
        if not self._is_polled:
            self._reach(self._clock.now())

    def longest_sleep(self) -> float:
        chip = self._ega.crtc
        if not chip.awaits_retrace:
            return math.inf
        will_latch = chip.is_watched and chip.has_new_start_address
        will_interrupt = chip.interrupts_at_retrace and not self._ega.is_interrupting
        if (will_latch or will_interrupt) and not self._is_polled:
            return max(self._next_retrace - self._clock.now(), 0)
        return math.inf

    def _reach(self, moment: float) -> None:
        """If a retrace has begun by `moment`, latch the start address and interrupt."""
        if moment < self._next_retrace:
            return
        ega, start = self._ega, self._lines().retrace
        frame = (moment * self._line_rate - start + _JUST_PAST) // self._total + 1
        self._next_retrace = (frame * self._total + start + _JUST_PAST / 2) / self._line_rate
        ega.latch_start_address()
        if ega.crtc.interrupts_at_retrace:
            ega.crtc.is_watched = True
            ega.set_interrupting(True)

    def read_status(self) -> int:
        """Input Status 1. A read straight after another is a poll, and skips to the next change.

        The first few skip to an edge of the scan line, which is all that a wait for horizontal
        blanking needs. After more than that, the program wants the vertical retrace, and sleeps.
        """
        self._ega.attributes.expects_data = False
        self._start_again_after_a_wait()
        if self._changes_at_last_read != self._ega.changes:
            self._changes_at_last_read, self._reads_in_a_row = self._ega.changes, 0
        self._reads_since_wait += 1
        if self._reads_since_wait > _MOST_READS_WITHOUT_A_WAIT:  # a loop that draws as it polls
            self._reads_in_a_row = self._reads_before_a_sleep() + 1
        now = self._clock.now() * self._line_rate
        if self._reads_in_a_row:
            self._ega.crtc.is_watched = True
        if self._reads_in_a_row == 0:
            self._position = now
        elif self._reads_in_a_row <= self._reads_before_a_sleep():
            line, part = divmod(self._position, 1)
            edge = _DISPLAYED_PART_OF_LINE if part < _DISPLAYED_PART_OF_LINE else 1
            self._position = line + edge + _JUST_PAST
        else:
            self._go_to_next_vertical_edge(now)
        self._reads_in_a_row += 1
        status = self._status(self._position)
        if status & VERTICAL_RETRACE:
            self._reach(max(self._position / self._line_rate, self._clock.now()))
        return status

    def _go_to_next_vertical_edge(self, now: float) -> None:
        """The status is that of the edge, so a sleep that runs long cannot miss the retrace."""
        edge = self._next_vertical_edge(max(now, self._position))
        self._position = edge
        self._sleep((edge - now) / self._line_rate)
        if self._scheduler.cpu:  # an IRQ may have ended the sleep before the edge
            self._position = min(edge, self._clock.now() * self._line_rate)

    def _reads_before_a_sleep(self) -> int:
        """8086 code may find the blank lines before the retrace by a run of blank readings."""
        displayed, retrace, _, total = self._lines()
        is_blank = self._scheduler.cpu and displayed <= self._position % total < retrace
        return _BLANK_READS if is_blank else _LINE_EDGE_READS

    def _sleep(self, seconds: float) -> None:
        was_polled, self._is_polled = self._is_polled, True
        try:
            self._scheduler.wait(seconds)
        finally:
            self._is_polled = was_polled
        self._start_again_after_a_wait()

    def _start_again_after_a_wait(self) -> None:
        if self._waits != self._scheduler.waits:
            self._waits, self._reads_in_a_row, self._reads_since_wait = self._scheduler.waits, 0, 0

    def _next_vertical_edge(self, position: float) -> float:
        lines = self._lines()
        frame, line = divmod(position, lines.total)
        edges = (
            lines if self._scheduler.cpu else lines[1:]
        )  # only a CPU stops where blanking starts
        return frame * lines.total + min(edge for edge in edges if edge > line) + _JUST_PAST

    def _status(self, position: float) -> int:
        displayed, retrace, after_retrace, total = self._lines()
        part, line = math.modf(position % total)
        if retrace <= line < after_retrace:
            return VERTICAL_RETRACE | DISPLAY_OFF
        return 0 if line < displayed and part < _DISPLAYED_PART_OF_LINE else DISPLAY_OFF
