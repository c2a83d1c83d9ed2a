"""The speaker through the sound card. Without one, the program plays on in silence.

Sound is made from what has already happened, so it starts with a little silence in hand. If the
card runs dry all the same, nothing is dropped: the rest comes later, and so has more in hand.
"""

import numpy as np

from hal.chips.timer import CLOCK_HZ
from hal.hosts.sound_card import RATE, SoundCard
from hal.hosts.view import WindowView
from hal.hosts.window_settings import USUAL_VOLUME, Choices
from hal.sound.cone import Cone
from hal.sound.synth import render

_USUAL_GAIN, _VOLUME_STEP = 0.27, 10 ** (3 / 20)
_SMALLEST_PIECE = int(0.005 * RATE)
_FURTHEST_BEHIND = RATE // 2
_RING_OUT = int(0.035 * RATE)


class Audio:
    def __init__(self, view: WindowView, card: SoundCard, choices: Choices) -> None:
        self._speaker, self._card, self._choices = view.pc.speaker, card, choices
        self._in_hand = int(view.sound_in_hand * RATE)
        self._cone: Cone | None = None  # there is one while a sound is under way
        self._next = int(self._speaker.known_until * RATE)  # the first sample not yet played

    def feed(self) -> bool:
        """Say whether a sound is under way, and so needs feeding again soon."""
        if not self._cone and self._speaker.still_since * RATE < self._next:
            return False
        now = int(self._speaker.known_until * RATE)
        self._next = max(self._next, now - _FURTHEST_BEHIND)
        began = self._first_sound(self._next - _RING_OUT, now)
        if began is None or self._choices.is_muted or not self._card.open():
            self._next, self._cone = max(self._next, now), None
            return False
        if self._cone is None:
            self._next = max(self._next, began)
        # A tick goes to the card in one piece, so that a late turn cannot cut it in two.
        is_start = self._cone is None or not self._card.queued
        if now - self._next >= (self._in_hand // 2 if is_start else _SMALLEST_PIECE):
            self._play(now - self._next, is_start)
        return True

    def _play(self, count: int, is_start: bool) -> None:
        samples = render(self._speaker, self._next, count, RATE)
        self._next += count
        self._cone = self._cone or Cone(RATE)
        if self._choices.speaker == "cone":
            samples = self._cone.play(samples)
        samples *= _USUAL_GAIN * _VOLUME_STEP ** (self._choices.volume - USUAL_VOLUME)
        queued = self._card.queued
        if is_start:  # if the last sound is still in the card, this also keeps the rest after it
            samples = np.pad(samples, (max(self._in_hand - queued - count, 0), 0))
        if queued < _FURTHEST_BEHIND:
            self._card.queue(samples)

    def _first_sound(self, first: int, last: int) -> int | None:
        """The sample, from `first` on, at which the speaker first moves."""
        waves = self._speaker.waves(first * CLOCK_HZ / RATE, last * CLOCK_HZ / RATE)
        if waves and waves[0].period:
            return first
        return int(waves[1].start * RATE / CLOCK_HZ) if len(waves) > 1 else None
