"""Notes played in the background, as a timer hook would: the bell, ANSI music, remote tones."""

from collections import deque

from hal.chips.timer import CLOCK_HZ, Timer
from hal.clock import Clock
from hal.scheduler import Scheduler
from hal.sound.speaker import DATA, GATE, Speaker

_MOST_NOTES = 4096
_BELL_HZ, _BELL_SECONDS = 896, 0.2


class Tune:
    def __init__(self, pit: Timer, speaker: Speaker, scheduler: Scheduler, clock: Clock) -> None:
        self._pit, self._speaker, self._scheduler, self._clock = pit, speaker, scheduler, clock
        self._notes: deque[tuple[float, float]] = deque()
        self._playing = False

    def beep(self) -> None:
        if not self._playing:
            self.add(_BELL_HZ, _BELL_SECONDS)

    def add(self, hertz: float, seconds: float) -> None:
        """Queue a note; 0 Hz is a rest."""
        if len(self._notes) < _MOST_NOTES:
            self._notes.append((hertz, seconds))
        if not self._playing:
            self._play_next(self._clock.now())

    def _play_next(self, due: float) -> None:
        self._playing = bool(self._notes)
        hertz, seconds = self._notes.popleft() if self._notes else (0, 0)
        if hertz:
            self._pit.control(0xB6)
            for byte in max(2, min(round(CLOCK_HZ / hertz), 0xFFFF)).to_bytes(2, "little"):
                self._pit.counters[2].write(byte)
        self._speaker.write(GATE | DATA if hertz else 0)
        if self._playing:  # timed from when it was due, so that lateness does not add up
            self._scheduler.call_at(due + seconds, lambda: self._play_next(due + seconds))
