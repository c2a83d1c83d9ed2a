"""Notes played in the background, as a timer hook would: the bell, ANSI music, remote tones."""

from collections import deque

from hal.chips.timer import CLOCK_HZ, Timer
from hal.device import Device
from hal.scheduler import Scheduler
from hal.sound.speaker import DATA, GATE, Speaker

_MOST_NOTES = 4096
MOST_MUSIC_SECONDS = 600  # waiting to be played; a few bytes of music can ask for a note of 38
_BELL_HZ, _BELL_SECONDS = 896, 0.2


class Tune(Device):
    def __init__(self, timer: Timer, speaker: Speaker, scheduler: Scheduler) -> None:
        self._timer, self._speaker, self._scheduler = timer, speaker, scheduler
        self._notes: deque[tuple[float, float]] = deque()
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
            self._play_next(now)

    def end_program(self) -> None:
        """Only a note that has begun is played to its end."""
        self._notes.clear()
        if not self._playing:
            self._speaker.write(0)

    def _play_next(self, due: float) -> None:
        self._playing = bool(self._notes)
        hertz, seconds = self._notes.popleft() if self._notes else (0, 0)
        if hertz:
            self._timer.control(0xB6)
            for byte in max(2, min(round(CLOCK_HZ / hertz), 0xFFFF)).to_bytes(2, "little"):
                self._timer.counters[2].write(byte)
        self._speaker.write(GATE | DATA if hertz else 0)
        if self._playing:  # timed from when it was due, so that lateness does not add up
            self._scheduler.call_at(due + seconds, lambda: self._play_next(due + seconds))
