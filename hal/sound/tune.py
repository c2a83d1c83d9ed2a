"""Notes played in the background, as a timer hook would: the bell, ANSI music, remote tones."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import cycle

from hal.chips.timer import CLOCK_HZ, Timer
from hal.device import Device
from hal.scheduler import Scheduler
from hal.sound.speaker import DATA, GATE, Speaker

_MOST_NOTES = 4096
MOST_MUSIC_SECONDS = 600  # waiting to be played; a few bytes of music can ask for a note of 38
_BELL_HZ, _BELL_SECONDS = 896, 0.2

Note = tuple[float, float]  # hertz, or 0 for a rest; seconds


class Tune(Device):
    def __init__(self, timer: Timer, speaker: Speaker, scheduler: Scheduler) -> None:
        self._timer, self._speaker, self._scheduler = timer, speaker, scheduler
        self._notes: deque[Note] = deque()
        self._refrain: Iterator[Note] = iter(())  # played whenever the queue is empty
        self._starts = 0  # an alarm that was set before the last start is stale
        self._playing, self._ends_at = False, 0.0

    def beep(self) -> None:
        if not self._playing:
            self.add(_BELL_HZ, _BELL_SECONDS)

    def add(self, hertz: float, seconds: float) -> None:
        """Queue a note; 0 Hz is a rest."""
        now = self._scheduler.clock.now()
        if len(self._notes) < _MOST_NOTES and self._ends_at - now < MOST_MUSIC_SECONDS:
            self._ends_at = max(self._ends_at, now) + seconds
            self._notes.append((hertz, seconds))
        if not self._playing:
            self._play_next(now, self._starts)

    def start(self, notes: Sequence[Note], repeat: bool) -> None:
        """Play these at once, in place of the queue. With `repeat` they replace the refrain."""
        self._notes = deque(() if repeat else notes)
        self._refrain = cycle(notes) if repeat else self._refrain
        self._starts += 1
        self._play_next(self._scheduler.clock.now(), self._starts)

    def end_program(self) -> None:
        """Only a note that has begun is played to its end."""
        self._notes, self._refrain = deque(), iter(())
        if not self._playing:
            self._speaker.write(0)

    def _play_next(self, due: float, starts: int) -> None:
        if starts != self._starts:
            return
        hertz, seconds = self._notes.popleft() if self._notes else next(self._refrain, (0, -1))
        self._playing = seconds >= 0
        if hertz:
            self._timer.control(0xB6)
            for byte in max(2, min(round(CLOCK_HZ / hertz), 0xFFFF)).to_bytes(2, "little"):
                self._timer.counters[2].write(byte)
        self._speaker.write(GATE | DATA if hertz else 0)
        if self._playing:  # timed from when it was due, so that lateness does not add up
            self._scheduler.call_at(due + seconds, lambda: self._play_next(due + seconds, starts))
